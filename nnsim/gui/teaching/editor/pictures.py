"""A picture's file, as the text that a lab embeds."""

from base64 import b64encode
from pathlib import Path

from PySide6.QtGui import QImageReader

from nnsim.core.errors import place
from nnsim.gui.teaching.typeset.pictures import embed_picture
from nnsim.language import tr
from nnsim.project.file.reader import saved_bytes
from nnsim.text.embedded.pictures import picture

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
