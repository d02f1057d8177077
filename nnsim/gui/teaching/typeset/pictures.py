"""Painting a lesson's picture, and turning a pasted one into text for the file."""

import base64
import io
from functools import lru_cache
from typing import TYPE_CHECKING
from xml.etree import ElementTree as ET

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from nnsim.core.errors import refusal
from nnsim.gui.appearance import fonts, theme
from nnsim.text.embedded.pictures import MOST_CHARACTERS, SHARPEST, Picture, pixels
from nnsim.text.embedded.svg import SVG

if TYPE_CHECKING:
    from PIL.Image import Image

_GENERIC = {"sans-serif": fonts.SANS, "serif": fonts.SERIF, "monospace": fonts.MONO}


def fitted(picture: Picture, scale: float, width: float, height: float) -> QSizeF:
    """Its size at `scale`, or less if that would be wider or taller than these."""
    scale = min(scale, width / picture.width, height / picture.height)
    return QSizeF(picture.width * scale, picture.height * scale)


def follows_theme(picture: Picture) -> bool:
    return isinstance(picture.content, str) and "currentColor" in picture.content


def _set_in_own_fonts(root: ET.Element) -> None:
    """Wherever it leaves the choice of type to the computer."""
    root.attrib.setdefault("font-family", "sans-serif")
    root.attrib.setdefault("font-size", str(theme.TEXT_SIZE))
    for element in root.iter():
        if family := _GENERIC.get(element.get("font-family", "")):
            element.set("font-family", family)


def _set_in_theme(root: ET.Element, dark: bool) -> None:
    for element in root.iter():
        for key, value in element.items():
            light = value.replace("currentColor", theme.LIGHT_INK)
            element.set(key, theme.darkened(light) if dark else light)


@lru_cache(maxsize=64)
def _renderer(svg: str, dark: bool) -> QSvgRenderer:
    root = ET.fromstring(svg.replace(f' xmlns="{SVG}"', "", 1))  # or each tag would get a prefix
    _set_in_own_fonts(root)
    if "currentColor" in svg:
        _set_in_theme(root, dark)
    return QSvgRenderer(ET.tostring(root, "unicode").encode())


@lru_cache(maxsize=12)
def _image(file: bytes) -> QImage:
    """A PDF holds one image once, however many pages show it."""
    image = pixels(file)
    data, rgb = image.tobytes(), QImage.Format.Format_RGB888
    return QImage(data, image.width, image.height, 3 * image.width, rgb).copy()


def draw_picture(painter: QPainter, picture: Picture, area: QRectF, dark: bool = False) -> None:
    if isinstance(picture.content, bytes):
        painter.drawImage(area, _image(picture.content))
        return
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    _renderer(picture.content, dark).render(painter, area)
    painter.restore()


@lru_cache(maxsize=16)
def rastered(picture: Picture, width: int, height: int, dark: bool = False) -> QImage:
    """On white, unless it follows the dark theme. The result is shared."""
    if isinstance(picture.content, bytes):
        smooth = Qt.TransformationMode.SmoothTransformation  # which a painter's shrinking is not
        return _image(picture.content).scaled(width, height, mode=smooth)
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill("transparent" if follows_theme(picture) else "white")
    with QPainter(image) as painter:
        draw_picture(painter, picture, QRectF(image.rect()), dark)
    return image


def as_pillow(image: QImage) -> "Image":
    """On white."""
    from PIL import Image

    flat = QImage(image.size(), QImage.Format.Format_RGBX8888)
    flat.fill("white")
    with QPainter(flat) as painter:
        painter.drawImage(flat.rect(), image)
    return Image.frombytes("RGBX", flat.size().toTuple(), bytes(flat.constBits())).convert("RGB")


def embed_picture(image: QImage) -> str:
    """For `Lesson.pictures`: a PNG, or a JPEG if that is too large, shrunk to be within limits."""
    if image.isNull():
        raise refusal("The picture is damaged, or is no SVG, PNG or JPEG. Put it in again.")
    (picture := as_pillow(image)).thumbnail((SHARPEST, SHARPEST))
    while True:
        for kind in ("PNG", "JPEG"):
            picture.save(file := io.BytesIO(), kind, quality=88)
            if len(text := base64.b64encode(file.getvalue()).decode()) <= MOST_CHARACTERS:
                return text
        picture = picture.reduce(2)
