"""How much one text may hold, so that no file keeps the app busy."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from nnsim.core.errors import refusal

from .formulas import Piece, draft, typeset
from .pictures import Picture, picture

if TYPE_CHECKING:
    from markdown_it.token import Token

MOST_FORMULAS = 300
MOST_EFFORT = 20_000
MOST_PICTURES = 12


class Allowance:
    """Reads one text's formulas and pictures in turn, and refuses the bad and the excess."""

    def __init__(self, pictures: Mapping[str, str]) -> None:
        self._named = pictures
        self._formulas = self._effort = self._pictures = 0

    def formula(self, token: "Token") -> tuple[Piece, ...]:
        source, display = token.content, token.markup == "$$"
        self._formulas += 1
        if self._formulas <= MOST_FORMULAS and self._effort <= MOST_EFFORT:
            self._effort += draft(source, display).effort
        if self._formulas > MOST_FORMULAS or self._effort > MOST_EFFORT:
            raise refusal("The text has too many formulas. Split it.")
        return typeset(source, display)

    def picture(self, token: "Token") -> Picture:
        self._pictures += 1
        if self._pictures > MOST_PICTURES:
            raise refusal("A text shows at most {most} pictures. Split it.", most=MOST_PICTURES)
        return picture(self._named.get(token.info, token.info))
