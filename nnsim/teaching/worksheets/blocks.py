"""What is on a worksheet, whichever way it is printed. Lengths are in points."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from nnsim.text.embedded.pictures import Picture

from .options import Style

MARGIN = 51.0
MOST_ROWS = 20  # of one table, so that none need be split between pages

SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ,", "0123456789ijk,", strict=True))
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾˒⁻ˡᵀ", "0123456789(),−lT", strict=True))
_PIECE = re.compile(
    r"(?P<sub>[₀-₉ᵢⱼₖ]+(?:,[₀-₉]+)*)|(?P<sup>[⁰¹²³⁴-⁹⁽⁾˒⁻ˡᵀ]+)|(?P<fraction>[0-9]+/[0-9]+)"
    r"|(?P<word>[A-Za-z][A-Za-z_]+)|(?P<letter>[A-Za-zŷα-ω]\u0303?)|(?P<other>[0-9.]+|.)"
)


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    maths: bool = False  # written as the app writes it, like w₁₂⁽¹⁾; never a user's words
    formula: bool = False  # a user's LaTeX, which only `embedded.latex.atoms` makes safe


Text = tuple[Span, ...]
Point = tuple[float, float]


def pieces(formula: str) -> Iterator[tuple[str, str]]:
    """The kind and the text of each part of a formula. Indices become ordinary characters."""
    for match in _PIECE.finditer(formula):
        kind = match.lastgroup or ""
        plain = {"sub": SUBSCRIPTS, "sup": SUPERSCRIPTS}.get(kind)
        yield kind, "".join(plain[c] for c in match[0]) if plain else match[0]


@dataclass(frozen=True)
class Heading:
    text: Text
    minor: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: Text
    marker: str = ""  # of a list's item
    indent: int = 0
    tight: bool = False  # has little space above it
    leads: bool = False  # stays on the page of what follows


@dataclass(frozen=True)
class Equation:
    """A user's formula, on a line of its own."""

    source: str
    name: str = ""


@dataclass(frozen=True)
class Illustration:
    picture: Picture
    description: str

    @property
    def size(self) -> Point:
        """A pixel is three quarters of a point, unless that would be too large for the page."""
        _, width, height = self.picture
        scale = min(0.75, 440 / width, 360 / height)
        return width * scale, height * scale


@dataclass(frozen=True)
class RuledLines:
    """Ruled lines to write on."""

    lines: int


@dataclass(frozen=True)
class AnswerCell:
    """A cell for the student to fill."""

    text: Text = ()


Cell = Text | AnswerCell


def text_of(cell: Cell) -> Text:
    return cell.text if isinstance(cell, AnswerCell) else cell


@dataclass(frozen=True)
class PrintedTable:
    head: tuple[Text, ...]  # none for a grid of numbers, such as a picture
    rows: tuple[tuple[Cell, ...], ...]
    caption: Text = ()
    follows: bool = False  # stays beside the table before it, as a bias does beside its filter

    @property
    def asked(self) -> list[bool]:
        """For each column, whether it has a cell to fill."""
        columns = zip(*self.rows, strict=True)
        return [any(isinstance(cell, AnswerCell) for cell in cells) for cells in columns]

    @property
    def is_blank(self) -> bool:
        return any(AnswerCell() in row for row in self.rows)

    def blanked(self) -> "PrintedTable":
        empty = AnswerCell()
        rows = (tuple(empty if isinstance(c, AnswerCell) else c for c in row) for row in self.rows)
        return replace(self, rows=tuple(rows))


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    dashed: bool = False
    filled: bool = False


@dataclass(frozen=True)
class Circle:
    centre: Point
    radius: float


@dataclass(frozen=True)
class Label:
    centre: Point
    text: Text
    backed: bool = False  # in a frame, or the link behind it would read as a minus sign


Shape = Stroke | Circle | Label


@dataclass(frozen=True)
class Figure:
    """y runs down the page."""

    width: float
    height: float
    shapes: tuple[Shape, ...]


@dataclass(frozen=True)
class Beside:
    """Side by side, as far as they fit."""

    parts: tuple[PrintedTable | Figure, ...]

    @property
    def groups(self) -> list[list[PrintedTable | Figure]]:
        """The parts, in runs that are never separated."""
        found: list[list[PrintedTable | Figure]] = []
        for part in self.parts:
            if not (found and isinstance(part, PrintedTable) and part.follows):
                found.append([])
            found[-1].append(part)
        return found


_CORNERS = (1.0, 4.0), (489.0, 4.0), (489.0, 200.0), (1.0, 200.0), (1.0, 4.0)
SKETCH_BOX = Beside((Figure(490, 201, (Stroke(_CORNERS),)),))

Block = Heading | Paragraph | Equation | Illustration | RuledLines | PrintedTable | Beside


@dataclass(frozen=True)
class Copy:
    """One student's pages."""

    label: str
    title: str
    blocks: tuple[Block, ...]
    together: tuple[range, ...] = ()  # blocks that share a page if they fit; inner ones first


@dataclass(frozen=True)
class Booklet:
    copies: tuple[Copy, ...]
    style: Style
    is_key: bool
    front: tuple[Copy, ...] = ()  # printed before the copies
