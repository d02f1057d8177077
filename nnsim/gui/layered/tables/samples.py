"""The samples, one to a row, with what the network makes of each."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QObject, QSignalBlocker
from PySide6.QtWidgets import QMenu

from nnsim.core.arrays import Array
from nnsim.core.errors import refusal
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import elided
from nnsim.gui.base.hub import Hub, View
from nnsim.gui.layered.header import add_tool
from nnsim.gui.widgets.controls import add_item, tip
from nnsim.gui.widgets.tables.model import Cell, CellLook, NumberModel
from nnsim.gui.widgets.tables.table import NumberTable
from nnsim.language import tr
from nnsim.project.edits import data_edits
from nnsim.text.notation import number

HINT = tr("Type over a cell, or paste rows from a spreadsheet.")
LONGEST_HEADING = 400  # pixels; a whole survey question is left to the tooltip
PART_LABELS = ("", tr("val"), tr("test"))


class SamplesModel(NumberModel):
    hub: Hub
    grows = True

    def __init__(self, hub: Hub, parent: QObject) -> None:
        super().__init__(hub, parent)
        self._notation: object = None
        self.read()

    def read(self) -> None:
        document = self.hub.document
        self.state, notation = document.state, document.notation
        self.inputs, self.outputs = document.network.inputs, notation.sizes[-1]
        self.current = self.hub.session.sample
        self._outputs: dict[int, Array] = {}
        if notation != self._notation:
            self._notation, outputs = notation, range(self.outputs)
            self._full = [
                *map(notation.raw_input, range(self.inputs)),
                *map(notation.target, outputs),
                *(notation.of_output("ŷ", j) for j in outputs),
            ]
            self._headings = [elided(name, LONGEST_HEADING) for name in self._full]
        labelled = self.state.split.sequential or len(self.state.scores) > 1  # the rows' headings
        self.present(len(document.data), self._headings, self.state.split if labelled else None)

    def value(self, row: int, column: int) -> float | None:
        data = self.state.data
        if column < self.inputs:
            return float(data.inputs[row, column])
        if column < self.inputs + self.outputs:
            return data.targets.item(row, column - self.inputs)
        return None

    def number_to_copy(self, row: int, column: int) -> float:
        value = self.value(row, column)
        if value is not None:
            return value
        if row not in self._outputs:
            rows = self.state.split.around(row)
            x, lengths = self.state.data.inputs[rows].T, np.array([len(rows)])
            outputs = self.state.network.predict(x, self.state.at_zero, lengths)
            self._outputs |= zip(rows.tolist(), outputs.T, strict=True)
        return self._outputs[row].item(column - self.inputs - self.outputs)

    def look(self, row: int, column: int) -> CellLook:
        text = number(self.number_to_copy(row, column), 6)
        striped = self.state.split.sequential and self.state.split.item_of(row) % 2
        background = theme.DESK if striped else theme.PAPER
        if row == self.current:
            background = theme.SELECTED_WASH
        if self.value(row, column) is not None:
            ink = theme.MUTED if self._is_gap(row, column) else theme.INK
            return CellLook(text, background, ink, marker=self._class_in(row, column))
        right = self.state.evaluation.right
        text = number(self.number_to_copy(row, column), 3)
        if right is None or right[row]:
            return CellLook(text, background, theme.MUTED)
        return CellLook(text, background, theme.BAD, "✗")

    def _class_in(self, row: int, column: int) -> int | None:
        """The sample's class, for the target that names it."""
        if column < self.inputs or (classes := self.state.classes) is None:
            return None
        own = int(classes.of(self.state.data.targets[row, :, None])[0])
        return own if column - self.inputs == (own if classes.one_hot else 0) else None

    def about(self, row: int, column: int) -> str:
        text = f"{self.headings[column]} = {number(self.number_to_copy(row, column), 6)}"
        if self.value(row, column) is None:
            text += "\n" + tr("The network's output, with the present weights")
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
        return f"{last} {max(PART_LABELS, key=len)}" if len(self.state.scores) > 1 else last

    def write(self, verb: str, values: dict[Cell, float], gesture: object = None) -> None:
        # A block copied from this table may bring its ŷ columns along.
        own = {cell: v for cell, v in values.items() if cell[1] < self.inputs + self.outputs}
        if not own:
            raise refusal("ŷ is the network's output. Change the inputs, y or the weights.")
        label = tr("{verb} samples", verb=verb)
        self.hub.session.apply(label, data_edits.set_cells, own, gesture=gesture)
        if len(own) < len(values):
            self.refused.emit(tr("The cells that fell on ŷ were left out: the network computes ŷ."))


class SamplesTable(NumberTable):
    numbers: SamplesModel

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
        state, row = self.numbers.hub.document.state, self.currentIndex().row()
        if state.split.sequential and row > 0:
            starts = row not in state.split.starts
            text = tr("Join this sequence to the one before")
            if starts:
                text = tr("Start a new sequence here")
            change = partial(self.numbers.hub.apply, text, data_edits.start_sequence, row, starts)
            add_item(menu, text, change)


class SamplesView(View):
    title, key = tr("Samples"), "samples"

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.model = SamplesModel(hub, self)
        self.table = SamplesTable(self.model, HINT, tallest_row=30)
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
        network, classes = self.hub.document.network, self.hub.document.state.classes
        y = np.zeros(network.output.size) if classes is None else classes.target(0)
        if self.hub.apply(tr("Add sample"), data_edits.add_sample, np.zeros(network.inputs), y):
            self.session.select_sample(len(self.hub.document.data) - 1)
            self.table.setFocus()

    def restyle(self) -> None:
        self.model.current = None  # so that it is scrolled back into view
        super().restyle()

    def refresh(self) -> None:
        with QSignalBlocker(table := self.table):
            previous = self.model.current
            self.model.read()
            current, chosen = self.model.current, self.session.selection.sample
            if chosen is not None and chosen != table.currentIndex().row():
                flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
                table.selectionModel().setCurrentIndex(self.model.index(chosen, 0), flag)
            elif current is not None and current != previous and not table.editing:
                table.scrollTo(self.model.index(current, max(0, table.columnAt(0))))
