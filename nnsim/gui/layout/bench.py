"""What fills the window for one kind of document: its session, its player and its views."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from nnsim.gui.base.hub import BaseView
from nnsim.gui.base.player import Player
from nnsim.gui.widgets.controls import add_item
from nnsim.gui.widgets.tables.table import NumberTable
from nnsim.gui.widgets.working_text import WorkingText

from .card import Card, V
from .card_grid import CardGrid
from .pages import SIDE


class Bench(CardGrid):
    player: Player
    opens: type  # the kind of document
    saved_views: tuple[str, ...]  # the keys that its files may name

    def lay_out(self, top: Sequence[Card], middle: Sequence[Card], timeline: QWidget) -> None:
        super().lay_out(top, middle, timeline)
        self.hub.view_wanted.connect(self.bring_forward)

    # Its views

    def view(self, kind: type[V]) -> V:
        return next(card for card in self.cards if kind in card.kinds).view(kind)

    def bring_forward(self, key: str) -> None:
        for card in self.cards:
            for kind in card.kinds:
                if kind.key == key:
                    card.bring_forward(kind)
                    self.hide_unwanted()
                    self.reveal(card)

    def view_items(self, menu: QMenu) -> None:
        for card in self.cards:
            menu.addSeparator()
            for kind in card.kinds:
                if kind.key not in self.hub.session.restraint.hidden:
                    chosen = partial(self.bring_forward, kind.key)
                    add_item(menu, kind.title, chosen, kind is card.front)

    def turn_tab(self, by: int) -> None:
        if card := self.card_in_use:
            card.tabs.turn(by)
            self.focus_on(card)

    def show_saved_views(self) -> None:
        for card in self.cards:
            card.start_afresh()
            kinds = {kind.key: kind for kind in card.kinds}
            for key in filter(kinds.__contains__, self.hub.document.views):
                card.bring_forward(kinds[key])
        self.hide_unwanted()
        self.open_at(self.book[0])

    @property
    def front_views(self) -> tuple[str, ...]:
        return tuple(card.front.key for card in self.cards if card.front.key in self.saved_views)

    def pictured(self) -> list[BaseView]:
        """The views in front that have something to show, but for the side panel's."""
        return [view for view in self.views_on_show() if type(view) not in self.cards[SIDE].kinds]

    def views_on_show(self) -> list[BaseView]:
        parts = self.on_show()
        views = [
            card.view(card.front) for card in self.cards if card in parts and card.shows_a_view
        ]
        return views + [self.timeline] * (self.timeline in parts)

    # What the window asks of it

    def status(self) -> str:
        raise NotImplementedError

    def controls(self) -> tuple[dict[str, QWidget], Callable[[], None]]:
        """New controls for the toolbar, by caption, and what keeps them up to date."""
        raise NotImplementedError

    @property
    def table(self) -> NumberTable:
        """The one that Paste and Fill mean."""
        raise NotImplementedError

    @property
    def sheet(self) -> WorkingText:
        raise NotImplementedError
