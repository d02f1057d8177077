"""The samples, one to a row, with what the model makes of each."""

from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QObject, QSignalBlocker
from PySide6.QtWidgets import QMenu

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import elided
from nnsim.gui.base.hub import AnyTrainedHub, AnyView
from nnsim.gui.base.spots import Spot
from nnsim.gui.widgets.controls import add_item, tip
from nnsim.gui.widgets.header import add_tool
from nnsim.gui.widgets.tables.model import Cell, CellLook, NumberModel
from nnsim.gui.widgets.tables.table import NumberTable
from nnsim.language import tr
from nnsim.project.edits import data_edits
from nnsim.project.lessons.on_the_bench.pointers import Pointer
from nnsim.text.numbers import number

HINT = tr("Type over a cell, or paste rows from a spreadsheet.")
LONGEST_HEADING = 400  # pixels; a whole survey question is left to the tooltip
PART_LABELS = ("", tr("val"), tr("test"))


class BaseSamplesModel(NumberModel):
    """The inputs and the targets, and then some columns of results, which cannot be edited."""

    hub: AnyTrainedHub
    grows = True
    about_results: ClassVar[str]
    only_results: ClassVar[str]  # refuses a write to them
    some_results: ClassVar[str]  # says that they were left out of one

    def __init__(self, hub: AnyTrainedHub, parent: QObject) -> None:
        super().__init__(hub, parent)
        self._named: object = None
        self.read()

    def naming(self) -> object:
        """While this stays equal, so do the columns' names."""
        raise NotImplementedError

    def column_names(self) -> list[str]:
        raise NotImplementedError

    def result(self, row: int, column: int) -> float:
        """Here the first of the results is column 0."""
        raise NotImplementedError

    def result_look(self, row: int, column: int) -> CellLook:
        raise NotImplementedError

    def read(self) -> None:
        self.state = state = self.hub.document.state
        self.inputs, self.outputs = state.data.inputs.shape[1], state.data.targets.shape[1]
        self.current = self.hub.session.sample
        if (naming := self.naming()) != self._named:
            self._named, self._full = naming, self.column_names()
            self._headings = [elided(name, LONGEST_HEADING) for name in self._full]
        self._holds_out = state.batches.epoch_size < len(state.split.starts)
        labelled = state.split.sequential or self._holds_out  # the rows' headings
        self.present(len(state.data), self._headings, state.split if labelled else None)

    def value(self, row: int, column: int) -> float | None:
        data = self.state.data
        if column < self.inputs:
            return float(data.inputs[row, column])
        if column < self.inputs + self.outputs:
            return float(data.targets[row, column - self.inputs])
        return None

    def number_to_copy(self, row: int, column: int) -> float:
        value = self.value(row, column)
        return self.result(row, column - self.inputs - self.outputs) if value is None else value

    def look(self, row: int, column: int) -> CellLook:
        text = number(self.number_to_copy(row, column), 6)
        striped = self.state.split.sequential and self.state.split.item_of(row) % 2
        background = theme.DESK if striped else theme.PAPER
        if row == self.current:
            background = theme.SELECTED_WASH
        if self.value(row, column) is not None:
            ink = theme.MUTED if self._is_gap(row, column) else theme.INK
            return CellLook(text, background, ink, marker=self._class_in(row, column))
        look = self.result_look(row, column - self.inputs - self.outputs)
        return look._replace(background=background)

    def _class_in(self, row: int, column: int) -> int | None:
        """The sample's class, for the target that names it."""
        if column < self.inputs or (classes := self.state.classes) is None:
            return None
        own = int(classes.of(self.state.data.targets[row, :, None])[0])
        return own if column - self.inputs == (own if classes.one_hot else 0) else None

    def about(self, row: int, column: int) -> str:
        text = f"{self.headings[column]} = {number(self.number_to_copy(row, column), 6)}"
        if self.value(row, column) is None:
            text += "\n" + self.about_results
        elif self._is_gap(row, column):
            text += "\n" + tr("This cell was empty. It holds the mean of the training part.")
        return tip(text)

    def _is_gap(self, row: int, column: int) -> bool:
        gaps = self.state.data.gaps
        return gaps is not None and column < self.inputs and bool(gaps[row, column])

    def column_about(self, column: int) -> str:
        return self._full[column]

    def row_heading(self, row: int) -> str:
        """3, or 3.2 for the second step of the third sequence."""
        split = self.state.split
        if row >= len(split.part):
            return ""
        item = split.item_of(row)
        name = f"{item + 1}.{row - split.starts[item] + 1}" if split.sequential else row + 1
        return f"{name} {PART_LABELS[split.part[row]]}".strip()

    def longest_heading(self) -> str:
        last = self.row_heading(max(0, self.rows - 1)).split(" ")[0]
        return f"{last} {max(PART_LABELS, key=len)}" if self._holds_out else last

    def write(self, verb: str, values: dict[Cell, float], gesture: object = None) -> None:
        # A block copied from this table may bring its results along.
        own = {cell: v for cell, v in values.items() if cell[1] < self.inputs + self.outputs}
        if not own:
            raise NnsimError(self.only_results)
        label = tr("{verb} samples", verb=verb)
        self.hub.session.apply(label, data_edits.set_cells, own, gesture=gesture)
        if len(own) < len(values):
            self.refused.emit(self.some_results)


class SamplesTable(NumberTable):
    numbers: BaseSamplesModel

    def delete_selection(self) -> None:
        blocks = self.selected_blocks()
        rows = {row for block in blocks for row in range(block.top(), block.bottom() + 1)}
        if rows:
            self.numbers.hub.apply(tr("Delete samples"), data_edits.delete_samples, rows)
        else:
            self.say(tr("Select the rows to delete first."))

    def menu_items(self, menu: QMenu) -> None:
        super().menu_items(menu)
        menu.addSeparator()
        add_item(menu, tr("Delete samples"), self.delete_selection)


class BaseSamplesView(AnyView):
    title, key = tr("Samples"), "samples"
    model_kind: type[BaseSamplesModel]
    table_kind: type[SamplesTable] = SamplesTable
    narrow_column = 72  # pixels, once the columns do not all fit
    hub: AnyTrainedHub
    session: Any  # it has a `selection` with a `sample`

    def __init__(self, hub: AnyTrainedHub) -> None:
        super().__init__(hub)
        self.model = self.model_kind(hub, self)
        self.table = self.table_kind(self.model, HINT, 30, self.narrow_column)
        self.table.setObjectName("samples")
        self.table.setAccessibleName(tr("Samples"))
        self.tools.addStretch()
        about = tr("Add a sample at the end")
        self.add = add_tool(self, "", tr("Add"), about, self.add_sample, flat=False)
        about, delete = tr("Delete the selected samples"), self.table.delete_selection
        self.delete = add_tool(self, "", tr("Delete"), about, delete, flat=False)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.table.note)
        self.table.picked.connect(lambda row, _: self.session.select_sample(row))

    def add_sample(self) -> None:
        data, classes = self.hub.document.data, self.hub.document.state.classes
        x, y = np.zeros(data.inputs.shape[1]), np.zeros(data.targets.shape[1])
        y = y if classes is None else classes.target(0)
        if self.hub.apply(tr("Add sample"), data_edits.add_sample, x, y):
            self.session.select_sample(len(self.hub.document.data) - 1)
            self.table.setFocus()

    def spots(self, pointer: Pointer) -> list[Spot]:
        return self.table.spots(*pointer.at)

    def reveal(self, pointer: Pointer) -> None:
        self.table.reveal(*pointer.at)

    def restyle(self) -> None:
        self.model.current = None  # so that it is scrolled back into view
        super().restyle()

    def refresh(self) -> None:
        for tool in (self.add, self.delete):
            tool.setVisible(self.session.restraint.offers("data"))
        with QSignalBlocker(table := self.table):
            previous = self.model.current
            self.model.read()
            current, chosen = self.model.current, self.session.selection.sample
            across = table.horizontalScrollBar().value()
            if chosen is not None and chosen != table.currentIndex().row():
                flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
                table.selectionModel().setCurrentIndex(self.model.index(chosen, 0), flag)
            elif current is not None and current != previous and not table.editing:
                table.scrollTo(self.model.index(current, 0))
            table.horizontalScrollBar().setValue(across)  # following a sample is only up and down
