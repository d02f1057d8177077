"""A lesson's pictures, read from the text that embeds them, within bounds."""

import base64
import io
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from nnsim.core.errors import NnsimError, place, refusal, require_range
from nnsim.core.limits import MAX_NAME
from nnsim.language import tr

from .svg import safe_svg

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PICTURES = 50  # in a lesson
MOST_CHARACTERS = 1_000_000  # of one
MOST_PIXELS = 4_000_000
SHARPEST = 1400  # pixels along a side, beyond which neither the panel nor a printer shows more
_MOST_SCANS = 100  # of a JPEG, each of which is a pass over all its pixels


class Picture(NamedTuple):
    content: str | bytes  # a safe SVG, or a PNG or JPEG file
    width: float  # in pixels, like its height
    height: float


def require_pictures(pictures: Mapping[str, str]) -> None:
    require_range(tr("The number of pictures"), len(pictures), 0, MOST_PICTURES)
    for name, text in pictures.items():
        require_range(tr("A name's length"), len(name), 1, MAX_NAME)
        with place(name):
            require_range(tr("A picture's length in characters"), len(text), 0, MOST_CHARACTERS)


@lru_cache(maxsize=64)
def picture(text: str) -> Picture:
    """From SVG text, base64, or a data: address."""
    require_range(tr("A picture's length in characters"), len(text), 0, MOST_CHARACTERS)
    if text.startswith("data:"):
        text = unquote(text.partition(",")[2])
    if "<" in text:
        return Picture(*safe_svg(text.lstrip("\ufeff")))
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise _unreadable() from None
    if data.lstrip().startswith(b"<"):
        return Picture(*safe_svg(data.decode(errors="replace")))
    return Picture(data, *pixels(data).size)


@lru_cache(maxsize=20)
def pixels(file: bytes) -> "Image":
    """Upright, on white, and no sharper than is of use. The result is shared."""
    from PIL import Image, ImageOps

    try:
        image = Image.open(io.BytesIO(file), formats=("PNG", "JPEG"))
        require_range(tr("A picture's pixels"), image.width * image.height, 1, MOST_PIXELS)
        if image.format != "PNG" and file.count(b"\xff\xda") > _MOST_SCANS:
            raise _unreadable()
        upright = ImageOps.exif_transpose(image)
        if upright.mode == "I;16":
            upright = upright.point(lambda grey: grey / 257)
        coloured = upright.convert("RGBA")
    except NnsimError:
        raise
    except Exception:  # Pillow has no one error for a damaged file
        raise _unreadable() from None
    coloured.thumbnail((SHARPEST, SHARPEST))
    return Image.alpha_composite(Image.new("RGBA", coloured.size, "white"), coloured).convert("RGB")


def _unreadable() -> NnsimError:
    return refusal("The picture is damaged, or is no SVG, PNG or JPEG. Put it in again.")
