"""W⁽ˡ⁾ with a row for each neuron, and b beside it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QObject, QSignalBlocker
from PySide6.QtWidgets import QMenu

from nnsim.core.arrays import Array
from nnsim.core.errors import NnsimError
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.gui.appearance import theme
from nnsim.gui.base.hub import DenseView, Hub
from nnsim.gui.layered import network_menus
from nnsim.gui.widgets.controls import Choice, add_item, tip
from nnsim.gui.widgets.tables.model import Cell, CellLook, NumberModel
from nnsim.gui.widgets.tables.table import NumberTable
from nnsim.language import tr
from nnsim.project.edits import weight_edits
from nnsim.text.notation import number, signed

HINT = tr("Type 0.5, −2 or 1/3, or drag a cell's right edge.")
MODES = {
    "weights": tr("Weights"),
    "hinton": tr("Hinton"),
    "changes": tr("Changes"),
    "gradients": tr("Gradients"),
}


class WeightsModel(NumberModel):
    hub: Hub

    def __init__(self, hub: Hub, parent: QObject) -> None:
        super().__init__(hub, parent)
        self.mode, self.number, self.notation = "weights", 1, hub.document.notation
        if not hub.document.network.why_not_dense:  # else the table stays empty, and is never shown
            self.show_layer(1)

    def show_layer(self, number_: int) -> None:
        document, session = self.hub.document, self.hub.session
        self.number, self.notation = number_, document.notation
        self.layer = layer = document.network.dense(number_)
        step = None if session.walking else session.last_step
        self._changes: Array | None = None if step is None else step.changes[number_ - 1]
        # What the cells show in place of the weights, and the step that it is of.
        self._of_step: Array | None = None
        self.step = None
        if self.mode in ("changes", "gradients"):
            self.step = session.shown_step or session.next_step
            self._of_step = np.zeros_like(layer.matrix)
            if self.step is not None:
                self._of_step = getattr(self.step, self.mode)[number_ - 1]
        shown = layer.effective if self._of_step is None else self._of_step
        relative = self.mode != "weights" or layer.fan_in >= 30
        self._scale = (float(abs(shown).max()) or 1.0) if relative else theme.scale_of(shown)
        names = (number_, self.notation, layer.has_bias)
        headings = self.headings
        if names != self._names:
            headings = [
                self.notation.source(self.at(0, i)).replace("(t", "\n(t")
                for i in range(layer.fan_in)
            ]
            if layer.has_bias:
                headings.append(self.notation.bias_heading)
        self.present(layer.size, headings, names)

    def hint(self) -> str:
        if self.mode == "hinton":
            text = tr("A square's area is its weight's size, up to {scale}. Hollow is negative.")
            return text.format(scale=number(self._scale, 3))
        if self._of_step is None:
            return "" if "weights" in self.hub.session.restraint.locked else HINT
        if self.step is None:
            return tr("There is no step to show.")
        what = "Δw" if self.mode == "changes" else "∂E/∂w"
        step = self.step.number
        if step <= self.hub.document.state.step:
            return tr("{what} of step {step:,}, the last one taken.", what=what, step=step)
        return tr("{what} of step {step:,}, which comes next.", what=what, step=step)

    def at(self, row: int, column: int) -> WeightIndex:
        return WeightIndex(self.number, row, column)

    def value(self, row: int, column: int) -> float | None:
        if self._of_step is not None or not self.layer.links.item(row, column):
            return None
        return self.number_to_copy(row, column)

    def number_to_copy(self, row: int, column: int) -> float:
        shown = self.layer.effective if self._of_step is None else self._of_step
        return shown.item(row, column) * self._sign(column) + 0.0

    def _sign(self, column: int) -> float:
        return self.notation.bias.input if column == self.layer.fan_in else 1.0

    def _change(self, row: int, column: int) -> float:
        if self._changes is None:
            return 0.0
        return self._changes.item(row, column) * self._sign(column)

    def look(self, row: int, column: int) -> CellLook:
        value, change = self.number_to_copy(row, column), self._change(row, column)
        if not self.layer.links.item(row, column):
            return CellLook(tr("cut"), theme.DESK, theme.MUTED)
        if self.mode == "hinton":
            return CellLook(number(value, 6), area=value / self._scale)
        if self._of_step is not None:
            return CellLook(number(value, 4), theme.tint(value, self._scale))
        note = f"{'▲' if change > 0 else '▼'} {signed(change, 3)}" if change else ""
        if column == self.layer.fan_in and not self.layer.train_biases:
            note = tr("■ fixed")
        return CellLook(number(value, 6), theme.tint(value, self._scale), note=note)

    def about(self, row: int, column: int) -> str:
        name, value = self.notation.weight(self.at(row, column)), self.number_to_copy(row, column)
        if not self.layer.links.item(row, column):
            return tip(tr("{name} is cut. Right-click to restore it.", name=name))
        if self._of_step is not None:
            return tip(f"{'Δ' if self.mode == 'changes' else '∂E/∂'}{name} = {number(value, 6)}")
        text = f"{name} = {number(value, 6)}"
        if change := self._change(row, column):
            text += "\n" + tr("The last step added {change}", change=number(change, 6))
        return tip(text)

    def column_about(self, column: int) -> str:
        name = self.notation.given_name(self.notation.wiring.origin(self.at(0, column)))
        return name or self.headings[column]

    def row_heading(self, row: int) -> str:
        return self.notation.activation(NeuronIndex(self.number, row))

    def write(self, verb: str, values: dict[Cell, float], gesture: object = None) -> None:
        if self._of_step is not None:
            raise NnsimError(
                tr("The changes are worked out. Show the weights to edit them.")
                if self.mode == "changes"
                else tr("The gradients are worked out. Show the weights to edit them.")
            )
        weights = {self.at(*cell): value for cell, value in values.items()}
        stored = {at: value * self.notation.sign(at) for at, value in weights.items()}
        what = self.notation.weight(next(iter(stored))) if len(stored) == 1 else ""
        label = f"{verb} {what}" if what else tr("{verb} weights", verb=verb)
        self.hub.session.apply(label, weight_edits.set_weights, stored, gesture=gesture)
        if any(value and self.value(*cell) is None for cell, value in values.items()):
            self.refused.emit(tr("Cut links were passed over. Restore a link to give it a weight."))


class WeightsTable(NumberTable):
    numbers: WeightsModel

    def menu_items(self, menu: QMenu) -> None:
        super().menu_items(menu)
        model = self.numbers
        cells = [cell for cell in self.selected_cells() if cell[1] < model.layer.fan_in]
        menu.addSeparator()
        for text, present in ((tr("Cut links"), False), (tr("Restore links"), True)):
            links = [model.at(*cell) for cell in cells if model.layer.links[cell] != present]
            change = partial(network_menus.set_links, model.hub, links, present)
            add_item(menu, text, change, enabled=bool(links))


class WeightsView(DenseView):
    title, key = tr("Weights"), "weights"

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.model = WeightsModel(hub, self)
        self.table = WeightsTable(self.model, HINT, tallest_row=52)
        self.table.setObjectName("weights")
        self.table.setAccessibleName(tr("Weights"))
        self.layers = Choice(tr("The layer whose weights are shown"), self._pick_layer)
        self.layers.setObjectName("weights_layer")
        self.tools.addStretch()
        about = tr("Show the weights as numbers or as squares, or what a step does to them")
        self.modes = Choice(about, self._pick_mode)
        self.modes.setObjectName("weights_mode")
        for choice in (self.layers, self.modes):
            choice.setFont(theme.font(theme.SMALL))
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            self.tools.addWidget(choice)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.table.note)
        self.table.picked.connect(self._select)
        self._followed: object = None
        self._opened: object = None

    def _pick_layer(self, number_: int) -> None:
        self.model.show_layer(number_)
        self.session.select_neuron(None)

    def _pick_mode(self, mode: str) -> None:
        self.model.mode = mode
        self.refresh()

    def _select(self, row: int, column: int) -> None:
        at = self.model.at(row, column)
        self._followed = (NeuronIndex(at.layer, at.neuron), at)
        self.session.select_weight(at)

    def refresh(self) -> None:
        document, selection = self.hub.document, self.session.selection
        neuron, notation = selection.neuron, document.notation
        shown = (
            neuron.layer or 1 if neuron else min(self.model.number, document.network.layer_count)
        )
        modes = {
            key: text
            for key, text in MODES.items()
            if (key != "gradients" or document.state.rule.gradient)
            and not (key in ("changes", "gradients") and self.session.restraint.predicting)
        }
        if self.model.mode not in modes or self._opened is not self.session.opened:
            self.model.mode, self._opened = "weights", self.session.opened
        with QSignalBlocker(self.table):
            self.model.show_layer(shown)
            if self._followed != (neuron, selection.weight):
                self._followed = (neuron, selection.weight)
                self._highlight(neuron, selection.weight)
        names = {k: notation.layer_name(k) for k in range(1, notation.layer_count + 1)}
        self.layers.present(names, shown)
        self.layers.setVisible(len(names) > 1)
        self.modes.present(modes, self.model.mode)
        self.table.set_hint(self.model.hint())

    def _highlight(self, neuron: NeuronIndex | None, weight: WeightIndex | None) -> None:
        chooser, flag = self.table.selectionModel(), QItemSelectionModel.SelectionFlag
        if weight is not None:
            chooser.setCurrentIndex(self.model.index(*weight[1:]), flag.ClearAndSelect)
        elif neuron is None:
            chooser.clearSelection()
        elif neuron.layer:
            row = self.model.index(neuron.neuron, 0)
            chooser.setCurrentIndex(row, flag.ClearAndSelect | flag.Rows)
        else:
            column = self.model.index(0, neuron.neuron)
            chooser.setCurrentIndex(column, flag.ClearAndSelect | flag.Columns)
