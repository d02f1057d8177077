"""Pictures within a LaTeX file itself, so that it stays one file and reads no other."""

import zlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from nnsim.text.embedded.pictures import Picture, pixels

from .blocks import Illustration

if TYPE_CHECKING:
    from PIL.Image import Image

Rasteriser = Callable[[Picture, int, int], "Image"]  # of an SVG, to a width and a height
_DOTS = 3  # to a point


class LatexPictures:
    """Each is written once, as one of pdfTeX's objects, however many copies show it."""

    def __init__(self, rasterise: Rasteriser) -> None:
        self._rasterise = rasterise
        self._numbers: dict[Illustration, int] = {}

    def use(self, shown: Illustration) -> str:
        number = self._numbers.setdefault(shown, len(self._numbers))
        return rf"\csname picture{number}\endcsname"

    def definitions(self) -> Iterator[str]:
        for shown, number in self._numbers.items():
            width, height = (max(1.0, side) for side in shown.size)
            dots, content = (round(width * _DOTS), round(height * _DOTS)), shown.picture.content
            if isinstance(content, str):
                image = self._rasterise(shown.picture, *dots)
            else:
                (image := pixels(content).copy()).thumbnail(dots)
            yield (
                r"{\pdfcompresslevel=0 \immediate\pdfobj stream attr{/Type/XObject/Subtype/Image"
                f"/Width {image.width}/Height {image.height}/ColorSpace/DeviceRGB"
                "/BitsPerComponent 8/Filter[/ASCIIHexDecode/FlateDecode]}{%"
            )
            yield zlib.compress(image.tobytes()).hex("\n", -60) + ">}}"
            yield (
                rf"\setbox0\hbox to {width:.1f}bp{{\vrule width 0pt height {height:.1f}bp"
                rf"\pdfliteral{{q {width:.1f} 0 0 {height:.1f} 0 0 cm /Picture Do Q}}\hfil}}"
            )
            yield r"\pdfxform resources{/XObject<</Picture \the\pdflastobj\space 0 R>>}0"
            name = rf"\csname picture{number}\endcsname"
            yield rf"\expandafter\edef{name}{{\pdfrefxform\the\pdflastxform\relax}}"
