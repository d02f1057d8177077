"""What a painter recorded, as the text of an SVG drawing."""

import re

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize
from PySide6.QtGui import QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator

# A browser blurs a picture's pixels in spite of what Qt writes.
_UNSMOOTHED, _SHARP = ' image-rendering="optimizeSpeed"', ' style="image-rendering:pixelated"'
_NAMES = re.compile(r' id="|="url\(#')  # where one is given, and where it is used


def drawing_of(recording: QPicture, size: QSize, title: str = "") -> str:
    buffer = QBuffer()
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    svg.setOutputDevice(buffer)
    svg.setResolution(recording.logicalDpiX())
    svg.setSize(size)
    svg.setViewBox(QRect(QPoint(), size))
    svg.setTitle(title)
    svg.setDescription("")
    with QPainter(svg) as painter:
        recording.play(painter)
    return bytes(buffer.data().data()).decode().replace(_UNSMOOTHED, _UNSMOOTHED + _SHARP)


def with_inset(drawing: str, recording: QPicture, place: QRect) -> str:
    """`recording` is laid over the drawing, and cut off at the edges of its `place`."""
    left, top, width, height = place.x(), place.y(), place.width(), place.height()
    name, whole = f"inset-{left}-{top}", drawing_of(recording, place.size())
    body = _NAMES.sub(rf"\g<0>{name}-", whole[whole.index("<defs>") : whole.rindex("</svg>")])
    inset = (
        f'<clipPath id="{name}"><path d="M0,0 L{width},0 L{width},{height} L0,{height} Z"/>'
        f'</clipPath>\n<g transform="translate({left},{top})">'
        f'<g clip-path="url(#{name})">\n{body}</g></g>\n'
    )
    return f"{drawing[: drawing.rindex('</svg>')]}{inset}</svg>\n"
