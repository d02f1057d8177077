"""A picture's file, as the text that a lab embeds."""

from base64 import b64encode
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize
from PySide6.QtGui import QImageReader

from nnsim.core.errors import place
from nnsim.language import tr
from nnsim.project.file.reader import saved_bytes
from nnsim.text.embedded.pictures import SHARPEST, picture

from .pictures import embed_picture, fitted, rastered

KINDS = {tr("Pictures"): ("*.png", "*.jpg", "*.jpeg", "*.svg")}
LARGEST_SVG = 1 << 20


def picture_in_file(path: Path) -> str:
    with place(path.name):
        if path.suffix.lower() == ".svg":
            picture(text := b64encode(saved_bytes(path, LARGEST_SVG)).decode())  # or it is refused
            return text
        reader = QImageReader(str(path))
        reader.setAutoTransform(True)
        return embed_picture(reader.read())


def pixels_in_file(path: Path) -> str:
    """As a PNG or JPEG, even if the file is a drawing."""
    found = picture(text := picture_in_file(path))
    if isinstance(found.content, bytes):
        return text
    size = fitted(found, SHARPEST, SHARPEST, SHARPEST).toSize().expandedTo(QSize(1, 1))
    return embed_picture(rastered(found, size.width(), size.height()))


def picture_file(source: QMimeData) -> Path | None:
    """One that was copied or dragged from a file manager."""
    paths = (Path(url.toLocalFile()) for url in source.urls() if url.isLocalFile())
    patterns = [pattern for each in KINDS.values() for pattern in each]
    return next((path for path in paths if f"*{path.suffix.lower()}" in patterns), None)
