"""The prototypes and the samples, as tables."""

from PySide6.QtCore import QItemSelectionModel, QObject, QSignalBlocker

from nnsim.explanation.competition import weight_name
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import elided
from nnsim.gui.base.spots import Spot
from nnsim.gui.map.hub import MapHub, MapView
from nnsim.gui.training.samples import LONGEST_HEADING, BaseSamplesModel, BaseSamplesView
from nnsim.gui.widgets.controls import tip
from nnsim.gui.widgets.tables.model import Cell, CellLook, NumberModel
from nnsim.gui.widgets.tables.table import NumberTable
from nnsim.language import tr
from nnsim.project.edits import map_edits
from nnsim.project.lessons.on_the_bench.pointers import Pointer
from nnsim.project.sessions.map import WINNER
from nnsim.text.data_names import input_name, target_name
from nnsim.text.notation import sub
from nnsim.text.numbers import number

HINT = tr("A row is a prototype. Type over it.")
SCALED = tr("A row is a prototype, in scaled inputs x̃.")


class PrototypesModel(NumberModel):
    hub: MapHub

    def __init__(self, hub: MapHub, parent: QObject) -> None:
        super().__init__(hub, parent)
        self._named: object = None
        self.read()

    def read(self) -> None:
        document, shown = self.hub.document, self.hub.session.shown
        self._weights, names = document.network.weights, document.data.names
        self.winner = shown.contest.winner if shown and shown.tells(WINNER) else None
        if (names, document.network.inputs) != self._named:
            self._named = names, document.network.inputs
            self._full = [input_name(names, i) for i in range(document.network.inputs)]
            self._headings = [elided(name, LONGEST_HEADING) for name in self._full]
        self.present(len(self._weights), self._headings)

    def value(self, row: int, column: int) -> float:
        return self._weights.item(row, column)

    def look(self, row: int, column: int) -> CellLook:
        background = theme.SELECTED_WASH if row == self.winner else theme.PAPER
        return CellLook(number(self.value(row, column)), background)

    def about(self, row: int, column: int) -> str:
        name = weight_name(self.hub.document.network, row, column)
        return tip(f"{name} = {number(self.value(row, column), 6)}")

    def column_about(self, column: int) -> str:
        return self._full[column]

    def row_heading(self, row: int) -> str:
        return f"w{sub(row + 1)}"

    def write(self, verb: str, values: dict[Cell, float], gesture: object = None) -> None:
        label = tr("{verb} weights", verb=verb)
        self.hub.session.apply(label, map_edits.set_weights, values, gesture=gesture)


class PrototypesView(MapView):
    title, key = tr("Weights"), "weights"

    def __init__(self, hub: MapHub) -> None:
        super().__init__(hub)
        self.model = PrototypesModel(hub, self)
        self._scrolled_to: int | None = None  # a winner; the table holds still in a run
        self.table = NumberTable(self.model, HINT, tallest_row=34)
        self.table.setObjectName("weights")
        self.table.setAccessibleName(tr("Weights"))
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.table.note)
        self.table.picked.connect(lambda row, _: self.session.select_unit(row))

    def spots(self, pointer: Pointer) -> list[Spot]:
        return self.table.spots(*pointer.at[-2:])

    def reveal(self, pointer: Pointer) -> None:
        self.table.reveal(*pointer.at[-2:])

    def refresh(self) -> None:
        table, model, unit = self.table, self.model, self.session.selection.unit
        with QSignalBlocker(table):
            column = max(0, table.columnAt(0))
            model.read()
            if unit is not None and unit != table.currentIndex().row():
                flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
                table.selectionModel().setCurrentIndex(model.index(unit, column), flag)
            elif unit is None and not table.editing:
                table.selectionModel().clear()
                if not self.session.running:
                    if model.winner is not None and model.winner != self._scrolled_to:
                        table.scrollTo(model.index(model.winner, column))
                    self._scrolled_to = model.winner
        hint = "" if "weights" in self.session.restraint.locked else HINT
        table.set_hint(hint if self.hub.document.network.scaling is None else SCALED)


class MapSamplesModel(BaseSamplesModel):
    hub: MapHub
    about_results = tr("The nearest unit, and the distance d to its present prototype")
    only_results = tr("The map finds the winner and d. Change the inputs or the weights.")
    some_results = tr("The cells that fell on the winner or d were left out: the map finds those.")

    def naming(self) -> object:
        return self.state.data.names, self.inputs, self.outputs

    def column_names(self) -> list[str]:
        names = self.state.data.names
        inputs = [input_name(names, i) for i in range(self.inputs)]
        targets = [target_name(names, j, self.outputs) for j in range(self.outputs)]
        return [*inputs, *targets, tr("winner"), "d"]

    def widest_number(self) -> str:
        return super().widest_number().replace("0", "", 1)  # a digit less, for a narrow card

    def result(self, row: int, column: int) -> float:
        winners, distances = self.state.network.nearest(self.state.data.inputs[row : row + 1])
        return float(distances[0] if column else winners[0] + 1)

    def result_look(self, row: int, column: int) -> CellLook:
        return CellLook(number(self.result(row, column)), ink=theme.MUTED)


class MapSamplesView(BaseSamplesView):
    model_kind = MapSamplesModel
    narrow_column = 0  # no wider than its numbers, since the card is narrow

    def __init__(self, hub: MapHub) -> None:
        super().__init__(hub)
        self.table.horizontalScrollBar().rangeChanged.connect(self._show_winner)

    def _show_winner(self) -> None:
        """And as many whole columns before it as there is room for."""
        header, winner = self.table.horizontalHeader(), len(self.model.headings) - 2
        least = header.sectionPosition(winner + 1) - self.table.viewport().width()
        starts = map(header.sectionPosition, range(winner + 1))
        self.table.horizontalScrollBar().setValue(next((x for x in starts if x >= least), 0))
