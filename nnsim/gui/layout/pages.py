"""Which cards show together, in a window that is too small for them all."""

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
    side_by_side: bool = False  # the rows are not one above another


Book = Sequence[Page]  # one way to share all the places out over pages
WHOLE: Book = [Page(tr("All"), set(PLACES))]


def _only(book: Book, wanted: Collection[int]) -> Book:
    """Without the places that a lesson hides, or the pages that then add nothing."""
    left = [page._replace(places=page.places & set(wanted)) for page in book]
    return [
        page
        for k, page in enumerate(left)
        if not any(page.places < other.places for other in left)
        and not any(page.places == other.places for other in left[:k])
    ]


def _fits(page: Page, widths: Sequence[int], width: float, height: float) -> bool:
    rows = [
        (sum(widths[k] for k in row & page.places), high)
        for row, high in zip(ROWS, LEAST_HEIGHTS, strict=True)
        if row & page.places
    ]
    across, down = [x for x, _ in rows] or [0], [y for _, y in rows] or [0]
    if page.side_by_side:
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
            book = [page._replace(places=page.places - {TIMELINE}) for page in book]
            book = [*book, Page(tr("Timeline"), {TIMELINE})]
        book = _only(book, wanted)
        if all(_fits(page, widths, width, height) for page in book):
            break
    return book


def one_card_to_a_page(titles: Sequence[str]) -> Book:
    order = (MODEL, SPACE, WORKING, WEIGHTS, SIGNALS, SIDE)
    return [Page(titles[k], {k, TIMELINE}) for k in order]
