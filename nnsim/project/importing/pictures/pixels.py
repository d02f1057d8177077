"""One picture file as the pixels that a person sees in it."""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from nnsim.core.errors import NnsimError, refusal
from nnsim.core.limits import MAX_PICTURE_PIXELS
from nnsim.core.shape import Shape

# The content tells which, whatever the ending. Some of Pillow's other readers start programs.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_ORIENTATION, _SIDEWAYS = 0x0112, (5, 6, 7, 8)  # in EXIF
TINT = 8  # of 255: channels that differ by less are grey, as a scan or a JPEG leaves them
NEARLY_WHITE = 240


class Pixels(NamedTuple):
    values: NDArray[np.uint8]  # flat, channel by channel
    size: tuple[int, int]  # the file's rows and columns, the right way up
    has_colour: bool
    transparent: bool


def read_pixels(path: Path, shape: Shape) -> Pixels:
    """Stretched or shrunk to `shape`. A refusal gives the cause alone, and not the file's name."""
    if not path.is_file():
        raise refusal("it is a broken link, or no ordinary file")
    try:
        # Given a name, Pillow maps the file, and then scrambles a TIFF that lies on its side.
        with warnings.catch_warnings(action="ignore"), path.open("rb") as stream:
            return _decoded(Image.open(stream, formats=_FORMATS), shape)
    except (NnsimError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise _too_large() from None
    except PermissionError:
        raise refusal("you may not read it") from None
    except Exception:  # Pillow's readers raise errors of many kinds
        raise refusal("it is damaged, or not a picture") from None


def _too_large() -> NnsimError:
    return refusal("it has more than {most} million pixels", most=MAX_PICTURE_PIXELS // 10**6)


def _decoded(file: Image.Image, shape: Shape) -> Pixels:
    size, longest = (file.height, file.width), max(shape.rows, shape.columns)
    if size[0] * size[1] > MAX_PICTURE_PIXELS:
        raise _too_large()
    file.draft(None, (4 * longest, 4 * longest))  # a large JPEG then decodes several times faster
    if file.getexif().get(_ORIENTATION) in _SIDEWAYS and file.format != "TIFF":
        size = size[::-1]
    ImageOps.exif_transpose(file, in_place=True)
    image, transparent = _opaque(_in_bytes(file))
    image = image.resize((shape.columns, shape.rows), Image.Resampling.BILINEAR).convert("RGB")
    colours = np.asarray(image)
    values = colours.transpose(2, 0, 1) if shape.channels == 3 else np.asarray(image.convert("L"))
    return Pixels(values.ravel(), size, bool(np.ptp(colours, axis=2).max() > TINT), transparent)


def _in_bytes(file: Image.Image) -> Image.Image:
    """Pillow would cut 16-bit grey off at 255, which leaves nearly all of it white."""
    if file.mode.startswith("I;16") or (file.mode, file.format) == ("I", "PPM"):
        deep = np.asarray(file)
        image = Image.fromarray((deep >> 8).astype(np.uint8))
        if (clear := file.info.get("transparency")) is not None:
            image.putalpha(Image.fromarray(deep != clear))
        return image
    if file.mode in ("I", "F"):
        raise refusal("its pixels are 32-bit numbers, which have no set black and white")
    return file


def _opaque(image: Image.Image) -> tuple[Image.Image, bool]:
    """On white; or on black, if all that is drawn is white."""
    if not image.has_transparency_data:
        return image if image.mode in ("L", "RGB") else image.convert("RGB"), False
    image = image.convert("RGBA")
    alpha = image.getchannel("A")
    on_white = Image.new("RGB", image.size, "white")
    on_white.paste(image, mask=alpha)
    if np.asarray(alpha).min() == 255:
        return on_white, False
    if np.asarray(on_white).min() < NEARLY_WHITE or not alpha.getbbox():
        return on_white, True
    on_black = Image.new("RGB", image.size, "black")
    on_black.paste(image, mask=alpha)
    return on_black, True
