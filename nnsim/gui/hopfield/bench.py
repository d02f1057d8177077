"""The bench for a Hopfield network."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import ClassVar

from PySide6.QtWidgets import QWidget

from nnsim.gui.layout.bench import Bench
from nnsim.gui.layout.card import Card
from nnsim.gui.layout.pages import Books
from nnsim.gui.layout.plans import Need
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import Choice
from nnsim.gui.widgets.tables.table import NumberTable
from nnsim.gui.widgets.working_text import WorkingText
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.edits import hopfield_edits
from nnsim.project.viewmodels.working.hopfield import contents, explain, position
from nnsim.text.reading.typed_numbers import parse_whole

from . import arrangement
from .charts import CapacityView, EnergyView, OverlapView
from .hub import HopfieldHub, HopfieldView
from .pictures import MatrixPicture, RingView
from .player import RecallPlayer
from .recall import RecallView
from .sidebar import HopfieldSettings, MemoriesPage
from .weights import SymmetricView

UPDATES = {"async": tr("one unit at a time"), "sync": tr("all units at once")}
ORDERS = {
    "index": "1, 2, 3, …",
    "shuffled": tr("shuffled each sweep"),
    "listed": tr("as I list them…"),
}


class RecallWorking(HopfieldView):
    title, key = tr("Working"), "working"

    def __init__(self, hub: HopfieldHub) -> None:
        super().__init__(hub)
        self.sheet = WorkingText()
        self.body.addWidget(self.sheet)

    def refresh(self) -> None:
        self.sheet.present(explain(self.session))


class HopfieldBench(Bench):
    hub: HopfieldHub
    opens = HopfieldDocument
    lab_variations: ClassVar = {"data": tr("the probe")}
    worksheet_variations: ClassVar = {
        "weights": tr("the stored patterns"),
        "data": tr("the starting state"),
    }

    def __init__(self, document: HopfieldDocument) -> None:
        super().__init__(document)
        self.hub = hub = HopfieldHub(document, self)
        self.player = RecallPlayer(hub)
        self.timeline = EnergyView(hub)
        cards = [
            Card(hub, MemoriesPage, HopfieldSettings),
            Card(hub, RecallView),
            Card(hub, OverlapView, CapacityView),
            Card(hub, SymmetricView),
            Card(hub, RecallWorking),
            Card(hub, MatrixPicture, RingView),
        ]
        self.lay_out(cards, self.timeline)
        self.recall, self.weights = self.view(RecallView), self.view(SymmetricView)
        self.working_text = self.view(RecallWorking).sheet
        self.setFocusProxy(self.recall.grids["probe"])

    def books(self, wanted: Collection[int]) -> Books:
        return arrangement.BOOKS

    def needs(self) -> Sequence[Need]:
        return arrangement.needs(self.hub.document, {card.front.key for card in self.cards})

    def status(self) -> str:
        if "score" in self.hub.session.restraint.hidden:
            return contents(self.hub.document.network)
        return position(self.hub.document)

    def controls(self) -> tuple[dict[str, QWidget], Callable[[], None]]:
        update = Choice(
            tr(
                "One at a time, the energy never rises. All at once, recall can end in a two-cycle."
            ),
            lambda key: self.hub.apply(
                tr("Change the update"), hopfield_edits.set_network, update=key
            ),
        )
        order = Choice(tr("The order in which the units are updated"), self._pick_order)
        update.setObjectName("update")
        order.setObjectName("order")

        def present() -> None:
            network = self.hub.document.network
            update.present(UPDATES, network.update)
            order.present(ORDERS, network.order if isinstance(network.order, str) else "listed")
            order.setEnabled(network.update == "async")

        return {tr("Update"): update, tr("Order"): order}, present

    def _pick_order(self, key: str) -> None:
        def use(text: str) -> None:
            first = [parse_whole(word) for word in re.findall(r"[^\s,;]+", text)]
            self.hub.session.apply(tr("Change the order"), hopfield_edits.set_order, first)

        if key != "listed":
            self.hub.apply(tr("Change the order"), hopfield_edits.set_network, order=key)
            return
        self.hub.changed.emit()  # the box shows the order in force until a list is given
        now = ", ".join(str(unit + 1) for unit in self.hub.document.network.sweep(0).tolist())
        prompt = tr("The units, in the order of their updates. Any that you leave out follow.")
        dialogs.ask_text(self, tr("Order"), prompt, now, use)

    @property
    def table(self) -> NumberTable:
        return self.weights.table

    @property
    def answers_depend_on(self) -> object:
        return self.hub.document.recall
