"""Lays out a bench's cards: which of them show, how large they are, and which has the focus."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import AnyHub, AnyView
from nnsim.gui.widgets import focus

from . import plans
from .card import Card, refuse_drops
from .gap import GapHandle
from .pages import MODEL, PLACES, SIDE, TIMELINE, Book, Books, Page, whole
from .plans import STACKED, Box, Gap, Need, Plan, Split

KEY_STEP = 24  # pixels by which a key resizes a card


@guarded
class CardGrid(QWidget):
    """What the cards need is measured for new work or data, so that no other edit moves them."""

    arranged = Signal()  # other cards or views are on show

    hub: AnyHub
    cards: list[Card]
    timeline: AnyView

    def __init__(self) -> None:
        super().__init__()
        self.book: Book = whole(plans.row())
        self.page = self.book[0]
        self.enlarged: Card | None = None
        self.dragged: dict[str, list[float]] = {}  # the lengths of a split's parts, by `_name`
        self._wanted: list[int] = list(PLACES)
        self._raised: list[int] = list(PLACES)  # in a stack, the first of these is in front
        self._plan: Plan = plans.row()
        self._shown: list[int] = []
        self._handles: dict[tuple[Split, int], GapHandle] = {}
        self._look = theme.look

    def books(self, wanted: Collection[int]) -> Books:
        raise NotImplementedError

    def needs(self) -> Sequence[Need]:
        """Of each place, for the present document and the views in front."""
        raise NotImplementedError

    def kind_of_data(self) -> object:
        """When this changes, the cards are measured again."""
        return None

    def lay_out(self, cards: Sequence[Card], timeline: QWidget) -> None:
        self.cards, self.parts = list(cards), [*cards, timeline]
        for part in self.parts:
            part.setParent(self)
            part.hide()
        for card in cards:
            card.toggled.connect(partial(self.toggle_enlarged, card))
            card.turned.connect(self._place)
            card.turned.connect(self.arranged)
        refuse_drops(timeline)
        self._measure()
        self.hub.changed.connect(self.hide_unwanted)

    # Which cards show

    def _measure(self) -> None:
        self._wanted, self._measured_for = self._now_wanted(), self.kind_of_data()
        self._books, self._needs = self.books(self._wanted), self.needs()

    def _now_wanted(self) -> list[int]:
        wanted = [k for k, card in enumerate(self.cards) if card.wanted]
        hidden = self.timeline.key in self.hub.session.restraint.hidden
        return wanted if hidden else [*wanted, TIMELINE]

    def hide_unwanted(self) -> None:
        """A lesson shows only the views that it needs."""
        if self._now_wanted() != self._wanted:
            self._measure()
            self.enlarge(None)
        elif self.kind_of_data() != self._measured_for:
            self.measure_again()

    def measure_again(self) -> None:
        self._measure()
        self._arrange()

    def start_afresh(self, in_front: Sequence[int]) -> None:
        """For newly opened work, which wants these places on show."""
        self._raised = [*in_front, *(k for k in PLACES if k not in in_front)]
        self._measure()
        self.open_at(Page("", plans.row()))

    def minimumSizeHint(self) -> QSize:
        return QSize(px(300), px(220))  # it shows fewer cards, and never overflows the screen

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def restyle(self) -> None:
        if (theme.look.zoom, theme.look.heavy) != (self._look.zoom, self._look.heavy):
            self._look = theme.look
            self._arrange()

    def _arrange(self) -> None:
        size, before = zoom.area_of(self).size().toTuple(), (self.book, self._plan, self._shown)
        self.book = self._books.choose(self._wanted, self._needs, size, theme.look.heavy)
        self.page = next((x for x in self.book if x.title == self.page.title), self.book[0])
        had = self.focused
        self._plan = self.page.plan if self.enlarged is None else self.cards.index(self.enlarged)
        self._shown = sorted({self._front_of(k) for k in plans.places_in(self._plan)})
        for k, card in enumerate(self.cards):
            card.enlarge.setChecked(card is self.enlarged)
            card.share_tabs([self.cards[other] for other in self._stack_of(k)])
        self._place()
        if (self.book, self._plan, self._shown) != before:
            self._show(had)

    def _stack_of(self, place: int) -> list[int]:
        stacks = (plans.places_in(x) for x in plans.splits_in(self.page.plan) if x.way == STACKED)
        return next((places for places in stacks if place in places), [place])

    def _front_of(self, place: int) -> int:
        return min(self._stack_of(place), key=self._raised.index)

    def in_place_of(self, card: Card) -> Card:
        """Itself, unless it is behind another in a stack."""
        return self.cards[self._front_of(self.cards.index(card))]

    def _show(self, had_focus: QWidget | None) -> None:
        if loses_focus := had_focus is not None and had_focus not in self.on_show():
            self.window().focusWidget().clearFocus()
        for k, part in enumerate(self.parts):
            part.setVisible(k in self._shown)
        if loses_focus and (stop := next(filter(None, map(_main_stop, self.on_show())), None)):
            stop.setFocus(Qt.FocusReason.MouseFocusReason)  # or a table would select a cell
        self.arranged.emit()

    def open_at(self, page: Page) -> None:
        self.page, self.enlarged = page, None
        self._arrange()

    def turn_page(self, by: int) -> None:
        self.open_at(self.book[(self.book.index(self.page) + by) % len(self.book)])

    def reveal(self, part: QWidget) -> None:
        place = self.parts.index(part)
        self._raised.sort(key=lambda k: k != place)
        if place in self._shown or place not in self._wanted:
            return
        if self.enlarged is not None and self.cards.index(self.enlarged) in self._stack_of(place):
            self.enlarge(self.cards[place])
        else:
            self.open_at(next(x for x in (self.page, *self.book) if place in x.places))

    def enlarge(self, card: Card | None) -> None:
        self.enlarged = card
        self._arrange()

    def toggle_enlarged(self, card: Card | None) -> None:
        self.enlarge(None if self.enlarged else card)

    def on_show(self) -> list[QWidget]:
        return [self.parts[k] for k in self._shown]

    # How large they are

    def _name(self, split: Split) -> str:
        """Each plan has sizes of its own, so that a lesson's do not distort the whole bench."""
        return f"{self._plan}{split}"

    def _place(self) -> None:
        dragged = {
            split: lengths
            for split in plans.splits_in(self._plan)
            if len(lengths := self.dragged.get(self._name(split), [])) == len(split.parts)
        }
        area = Box((0, 0), zoom.area_of(self).size().toTuple())
        old, self._handles = self._handles, {}
        for what, ((x, y), (width, height)) in plans.lay_out(
            self._plan, area, self._needs, dragged
        ):
            rect = QRect(px(x), px(y), px(x + width) - px(x), px(y + height) - px(y))
            if isinstance(what, int):
                self.parts[what].setGeometry(rect)
                continue
            if (handle := old.pop(what[:2], None)) is None:
                handle = GapHandle(self, what)
                handle.dragged.connect(self._move_gap)
                handle.show()
            self._handles[what[:2]], handle.gap = handle, what
            handle.setGeometry(rect)
        for handle in old.values():
            handle.hide()
            handle.deleteLater()

    def _move_gap(self, gap: Gap, by: float) -> None:
        split, k, lengths = gap.split, gap.before, list(gap.lengths)
        hints = (part.minimumSizeHint() / theme.look.zoom for part in self.parts)
        floors = [Need(hint.toTuple(), (0, 0), (0, 0)) for hint in hints]
        first, second = (
            max(0, lengths[j] - plans.need_of(split.parts[j], floors).least[split.way])
            for j in (k, k + 1)
        )
        by = min(max(by, -first), second)
        lengths[k] += by
        lengths[k + 1] -= by
        self.dragged[self._name(split)] = lengths
        self._place()

    def set_dragged(self, dragged: dict[str, list[float]]) -> None:
        self.dragged = dragged
        self._place()

    def stretch(self, across: int, down: int) -> None:
        """Make the card that has the keyboard larger or smaller, by the nearest gap."""
        place = self.parts.index(self.focused or self.cards[MODEL])
        for split in reversed(plans.splits_in(self._plan)):
            by = KEY_STEP * (across, down, 0)[split.way]
            if by and place in plans.places_in(split):
                own = next(k for k, x in enumerate(split.parts) if place in plans.places_in(x))
                last = own == len(split.parts) - 1
                if last and split.parts[own - 1] == SIDE and split is not self._plan:
                    continue  # the side panel stays put
                self._move_gap(self._handles[split, own - last].gap, -by if last else by)
                return

    # The keyboard

    @property
    def focused(self) -> QWidget | None:
        """The card, or the timeline, that has it."""
        now = self.window().focusWidget()
        return next((part for part in self.on_show() if now and part.isAncestorOf(now)), None)

    @property
    def card_in_use(self) -> Card | None:
        """The one that has the keyboard, or else the first on show but for the side panel."""
        parts = [self.focused, *(x for x in self.on_show() if x is not self.cards[SIDE])]
        return next((part for part in parts if isinstance(part, Card)), None)

    def move_focus(self, by: int) -> None:
        """To the next card, on whichever page that is."""
        parts = [self.parts[k] for k in self._wanted]
        outside = -1 if by > 0 else 0  # so that it enters at the first or at the last
        start = parts.index(now) if (now := self.focused) else outside
        for step in range(1, len(parts) + 1):
            part = parts[(start + by * step) % len(parts)]
            self.reveal(part)
            if self.focus_on(part):
                return

    def focus_on(self, part: QWidget) -> bool:
        if stop := _main_stop(part):
            focus.take(stop)
        return stop is not None


def _main_stop(part: QWidget) -> QWidget | None:
    """A card's plot or table, or failing that the tile that is chosen, or any control."""
    found = focus.stops(part.parts[-1] if isinstance(part, Card) else part) or focus.stops(part)
    chosen = [stop for stop in found if isinstance(stop, QToolButton) and stop.isChecked()]
    tall = [stop for stop in found if stop.height() >= px(60) and not isinstance(stop, QToolButton)]
    return next(iter(tall + chosen + found), None)
