"""Which cards show together, where there is no room for them all. The user calls these pages."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from nnsim.language import tr

# A bench's places: two rows of three cards, and the timeline.
SIDE, MODEL, SPACE, WEIGHTS, WORKING, SIGNALS, TIMELINE = PLACES = range(7)
ROWS = ({SIDE, MODEL, SPACE}, {WEIGHTS, WORKING, SIGNALS}, {TIMELINE})
LEAST_HEIGHTS = (210, 180, 70)  # of the rows


class Page(NamedTuple):
    title: str
    places: set[int]
    abreast: bool = False  # the rows stand side by side


Book = Sequence[Page]
WHOLE: Book = [Page(tr("All"), set(PLACES))]


def _only(book: Book, wanted: Collection[int]) -> Book:
    """Without the places that a lesson hides, or the spreads that then add nothing."""
    left = [spread._replace(places=spread.places & set(wanted)) for spread in book]
    return [
        spread
        for k, spread in enumerate(left)
        if not any(spread.places < other.places for other in left)
        and not any(spread.places == other.places for other in left[:k])
    ]


def _fits(spread: Page, widths: Sequence[int], width: float, height: float) -> bool:
    rows = [
        (sum(widths[k] for k in row & spread.places), high)
        for row, high in zip(ROWS, LEAST_HEIGHTS, strict=True)
        if row & spread.places
    ]
    across, down = [x for x, _ in rows] or [0], [y for _, y in rows] or [0]
    if spread.abreast:
        return sum(across) <= width and max(down) <= height
    return max(across) <= width and sum(down) <= height


def choose(
    books: Sequence[Book],
    wanted: Collection[int],
    widths: Sequence[int],
    width: float,
    height: float,
) -> Book:
    """The first book that fits, given each place's least width; or else the last."""
    for book in books:
        if height < LEAST_HEIGHTS[0] + LEAST_HEIGHTS[2]:
            book = [spread._replace(places=spread.places - {TIMELINE}) for spread in book]
            book = [*book, Page(tr("Timeline"), {TIMELINE})]
        book = _only(book, wanted)
        if all(_fits(spread, widths, width, height) for spread in book):
            break
    return book


def singles(*titles: str) -> Book:
    """One card at a time, by the cards' titles."""
    order = (MODEL, SPACE, WORKING, WEIGHTS, SIGNALS, SIDE)
    return [Page(titles[k], {k, TIMELINE}) for k in order]
