"""Lays out a bench's cards: which of them show, how large they are, and which has the focus."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import AnyHub, AnyView
from nnsim.gui.widgets import focus

from . import pages
from .card import Card, refuse_drops
from .pages import MODEL, PLACES, ROWS, SIDE, SPACE, TIMELINE, WEIGHTS, WHOLE, Book, Page

GUTTER, KEY_STEP = 5, 24  # pixels: between cards, and by which a key resizes one


@guarded
class CardGrid(QSplitter):
    arranged = Signal()  # other cards or views are on show

    hub: AnyHub
    cards: list[Card]
    timeline: AnyView
    usual_shares: Sequence[int]  # the cards' widths and the rows' heights, at 1366×768
    least_widths: Sequence[int]  # in which each card, and the timeline, is still of use
    books: Sequence[Book]  # for ever smaller windows; a presentation starts at the second
    card_titles: Sequence[str]  # for the smallest, which shows one card at a time

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GUTTER)
        self.shares = list(self.usual_shares)
        self.book, self.page, self.enlarged = WHOLE, WHOLE[0], cast(Card | None, None)
        self._wanted: list[int] = list(PLACES)
        self._shown, self._look = WHOLE[0], theme.look

    def lay_out(self, top: Sequence[Card], middle: Sequence[Card], timeline: QWidget) -> None:
        self.cards, self._rows = [*top, *middle], []
        for cards in (top, middle):
            row = QSplitter(childrenCollapsible=False, handleWidth=GUTTER)
            for place, card in enumerate(cards):
                row.addWidget(card)
                row.setStretchFactor(place, 0 if card is top[0] else 1)  # the side panel stays put
                card.toggled.connect(partial(self.toggle_enlarged, card))
                card.turned.connect(self.arranged)
            row.splitterMoved.connect(self._note_shares)
            self.addWidget(row)
            self._rows.append(row)
        self.addWidget(timeline)
        refuse_drops(timeline)
        for place in range(self.count()):
            self.setStretchFactor(place, 1)
        self.share_out(self.shares)
        self.splitterMoved.connect(self._note_shares)
        self.hub.changed.connect(self.hide_unwanted)

    # Which cards show

    def hide_unwanted(self) -> None:
        """A lesson shows only the views that it needs."""
        wanted = [k for k, card in enumerate(self.cards) if card.wanted]
        if self.timeline.key not in self.hub.session.restraint.hidden:
            wanted.append(TIMELINE)
        if wanted != self._wanted:
            self._wanted, self.enlarged = wanted, None
            self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(px(300), px(220))  # it shows fewer cards, and never overflows the screen

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()
        if self._shown.places != set(PLACES):
            self.share_out(self.shares)

    def restyle(self) -> None:
        if (theme.look.zoom, theme.look.heavy) != (self._look.zoom, self._look.heavy):
            self._look = theme.look
            self._arrange()
            self.share_out(self.shares)

    def _arrange(self) -> None:
        books = self.books[1:] if theme.look.heavy else [WHOLE, *self.books]
        books = [*books, pages.one_card_to_a_page(self.card_titles)]
        area = zoom.area_of(self)
        book = pages.choose(books, self._wanted, self.least_widths, area.width(), area.height())
        if changed := book != self.book:
            self.book = book
            self.page = next((x for x in book if x.title == self.page.title), book[0])
        shown = self.page
        if self.enlarged is not None:
            shown = Page("", {self.cards.index(self.enlarged)})
        for card in self.cards:
            card.enlarge.setChecked(card is self.enlarged)
        if changed or shown != self._shown:
            self._show(shown)

    def _show(self, page: Page) -> None:
        had, self._shown = self.focused, page
        if loses_focus := had is not None and had not in self.on_show():
            self.window().focusWidget().clearFocus()
        parts = [*self.cards, *self._rows, self.timeline]
        visible = [k in page.places for k in range(TIMELINE)]
        visible += [bool(row & page.places) for row in ROWS]
        # Hiding comes first, so that the cards never ask for more space than there is.
        for part, shows in sorted(zip(parts, visible, strict=True), key=lambda pair: pair[1]):
            part.setVisible(shows)
        turned = Qt.Orientation.Horizontal if page.side_by_side else Qt.Orientation.Vertical
        self.setOrientation(turned)
        self.share_out(self.shares)
        if loses_focus and (stop := next(filter(None, map(_main_stop, self.on_show())), None)):
            stop.setFocus(Qt.FocusReason.MouseFocusReason)  # or a table would select a cell
        self.arranged.emit()

    def open_at(self, page: Page) -> None:
        self.page, self.enlarged = page, None
        self._arrange()

    def turn_page(self, by: int) -> None:
        self.open_at(self.book[(self.book.index(self.page) + by) % len(self.book)])

    def enlarge(self, card: Card | None) -> None:
        self.enlarged = card
        self._arrange()

    def toggle_enlarged(self, card: Card | None) -> None:
        self.enlarge(None if self.enlarged else card)

    def on_show(self) -> list[QWidget]:
        return [
            part for k, part in enumerate([*self.cards, self.timeline]) if k in self._shown.places
        ]

    # How large they are

    def share_out(self, shares: Sequence[int]) -> None:
        """Only the whole bench is laid out as the user left it."""
        self.shares, shown = list(shares), self._shown
        whole = shown.places == set(PLACES)
        sizes = [px(share) for share in (shares if whole else self.usual_shares)]
        rows = sizes[TIMELINE:]
        if shown.side_by_side:
            rows = [px(sum(self.least_widths[k] for k in row & shown.places)) for row in ROWS]
        elif not whole:
            sizes[MODEL], sizes[SPACE] = (px(self.least_widths[k]) for k in (MODEL, SPACE))
            cards = [size for size, row in zip(rows, ROWS[:2], strict=False) if row & shown.places]
            rest = self.height() - rows[2]
            rows[:2] = [max(1, size * rest // max(1, sum(cards))) for size in rows[:2]]
        self.setSizes(rows)
        for row, first in zip(self._rows, (SIDE, WEIGHTS), strict=True):
            row.setSizes(sizes[first : first + 3])

    def _note_shares(self) -> None:
        if self._shown.places == set(PLACES):
            sizes = [size for splitter in (*self._rows, self) for size in splitter.sizes()]
            self.shares = [max(1, round(size / theme.look.zoom)) for size in sizes]

    def stretch(self, across: int, down: int) -> None:
        """Make the card that has the keyboard larger or smaller."""
        part: QWidget | None = self.focused or self.cards[MODEL]
        while part is not self and isinstance(splitter := part and part.parent(), QSplitter):
            flat = splitter.orientation() == Qt.Orientation.Horizontal
            sizes, own = splitter.sizes(), splitter.indexOf(cast(QWidget, part))
            others = [k for k, size in enumerate(sizes) if size and k != own]
            if others:
                other = min(others, key=lambda k: (abs(k - own), k < own))  # the next, if it can
                by = across if flat else down
                spare = sizes[own if by < 0 else other] - px(90)
                sizes[own] += (by := by * max(0, min(px(KEY_STEP), spare)))
                sizes[other] -= by
                splitter.setSizes(sizes)
            part = splitter
        self._note_shares()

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
        parts = [[*self.cards, self.timeline][k] for k in self._wanted]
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

    def reveal(self, part: QWidget) -> None:
        place = [*self.cards, self.timeline].index(part)
        if place not in self._shown.places and place in self._wanted:
            self.open_at(next(x for x in (self.page, *self.book) if place in x.places))


def _main_stop(part: QWidget) -> QWidget | None:
    """A card's plot or table, or failing that any control."""
    found = focus.stops(part.parts[-1] if isinstance(part, Card) else part) or focus.stops(part)
    return min(found, key=lambda stop: stop.height() < px(60), default=None)
