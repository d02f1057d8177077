"""Which cards show together, and by which plan, in a window of a given size."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from nnsim.language import tr

from .plans import DOWN, Need, Pair, Plan, column, need_of, only, places_in

# A bench's places: six cards, and the timeline.
SIDE, MODEL, SPACE, WEIGHTS, WORKING, SIGNALS, TIMELINE = PLACES = range(7)
NEARLY = (0.93, 0.8)  # of a fair width and height is as good


class Page(NamedTuple):
    title: str
    plan: Plan

    @property
    def places(self) -> set[int]:
        return set(places_in(self.plan))


Book = Sequence[Page]  # one way to share all the places out over pages


def whole(plan: Plan) -> Book:
    return [Page(tr("All"), plan)]


class Books(NamedTuple):
    """A bench's layouts, best first."""

    roomy: Sequence[Book]  # taken only if every card gets nearly its fair size
    tight: Sequence[Book]  # taken if every card gets its least
    slides: Book  # for a presentation, and for a small window
    titles: Sequence[str]  # of the cards, for a window that can show only one at a time

    def choose(
        self, wanted: Collection[int], needs: Sequence[Need], size: Pair, presenting: bool
    ) -> Book:
        """The first that fits, or else one card to a page."""

        def fits(book: Book, fairly: bool) -> bool:
            of_pages = [need_of(page.plan, needs) for page in book]
            asked = [need.fair if fairly else need.least for need in of_pages]
            across, down = NEARLY if fairly else (1, 1)
            return all(across * wide <= size[0] and down * high <= size[1] for wide, high in asked)

        order = (MODEL, SPACE, WORKING, WEIGHTS, SIGNALS, SIDE)
        singly = [Page(self.titles[k], column(k, TIMELINE)) for k in order]
        choices = [(book, True) for book in self.roomy] + [(book, False) for book in self.tight]
        choices = [*([] if presenting else choices), (self.slides, False), (singly, False)]
        low = size[DOWN] < need_of(column(MODEL, TIMELINE), needs).least[DOWN]
        for book, fairly in choices:
            book = _only(_with_timeline_apart(book) if low else book, wanted)
            if fits(book, fairly):
                break
        return book


def _with_timeline_apart(book: Book) -> Book:
    pages = [page._replace(plan=only(page.plan, range(TIMELINE))) for page in book]
    return [*pages, Page(tr("Timeline"), TIMELINE)]


def _only(book: Book, wanted: Collection[int]) -> Book:
    """Without the places that a lesson hides, or the pages that then add nothing."""
    left = [page._replace(plan=only(page.plan, wanted)) for page in book]
    return [
        page
        for k, page in enumerate(left)
        if not any(page.places < other.places for other in left)
        and not any(page.places == other.places for other in left[:k])
    ]
