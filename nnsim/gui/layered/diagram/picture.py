"""Paints the network."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from nnsim.core.network.wiring import NeuronIndex
from nnsim.core.training.symmetry import twins
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import (
    LEFT,
    RIGHT,
    elided,
    first_that_fits,
    ring,
    text_width,
    write,
)
from nnsim.language import tr
from nnsim.project.edits.weight_edits import bias_mode
from nnsim.project.sessions.layered import Session
from nnsim.text.notation import brief, number, sub

from .layout import DiagramLayout
from .links import Links, label_box

TYPE_SIZES = ((24, 15), (19, 13), (14, theme.SMALL))  # in a neuron of at least this radius


class Picture:
    def __init__(self, painter: QPainter, layout: DiagramLayout, session: Session) -> None:
        self.painter, self.layout, self.selection = painter, layout, session.selection
        self.session, self.phase, self.signals = session, session.phase, session.signals
        self.network, self.notation = session.document.network, session.document.notation

    def paint(self) -> None:
        painter, layout = self.painter, self.layout
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        layers = [Links(painter, layout, self.session, k + 1) for k in range(self.network.depth)]
        for links in layers:
            links.paint()
        scales = [theme.scale_of(a) for a in self.signals.a]
        for node, place in layout.nodes.items():
            if layout.is_bias(node):
                self._bias_node(node, *place)
            else:
                self._neuron(node, *place, scales[node.layer])
        for x, y in layout.gaps:
            write(painter, x, y, "⋮", colour=theme.MUTED, bold=True)
        self._tags: list[tuple[QRectF, str]] = []
        if self.session.walking:
            self._errors()
        elif self.session.document.state.rule.gradient:
            self._twins()
        taken = [box for box, _ in self._tags]
        taken += [links.paint_loop() for links in layers if links.folded and not links.arcs]
        for links in layers:
            links.paint_numbers(taken, bool(self._tags))
        if layout.has_arcs:
            for links in layers:
                links.paint_arc_numbers(taken)
        for box, text in self._tags:
            x, y = box.center().x(), box.center().y()
            write(painter, x, y, text, size=theme.SMALL, colour=theme.PAPER, plate=theme.SELECTED)

    def _errors(self) -> None:
        """The targets once the loss is reached, and each δ that is known by now."""
        phase, step = self.phase, self.session.shown_step
        if phase is None or step is None or phase.kind == "forward":
            return
        column = self.session.column(step)
        for node, (x, y) in self.layout.nodes.items():
            if node.layer < phase.layer or self.layout.is_bias(node):
                continue
            name, values = "δ", step.deltas[node.layer - 1]
            if phase.kind == "loss":
                name, values = self.notation.compared("y"), step.y
            self._tag(node, x, y, f"{name} = {number(values.item(node.neuron, column), 3)}")

    def _tag(self, node: NeuronIndex, x: float, y: float, text: str) -> None:
        """Under the neuron or, where the next is too near, beside it."""
        radius, width = self.layout.radius, text_width(text, theme.SMALL)
        below = self.layout.nodes.get(node._replace(neuron=node.neuron + 1))
        is_clear = below is None or below[1] - y > 2 * radius + 16
        if is_clear and self.network.sizes[node.layer] <= 3:
            y += radius + 9
        elif node.layer == self.network.depth:
            x -= radius + 9 + width / 2
        else:
            x += radius + 9 + width / 2
        self._tags.append((label_box((x, y), width), text))

    def _twins(self) -> None:
        for layer, groups in twins(self.network).items():
            for first, *others in groups:
                for j in others:
                    if place := self.layout.nodes.get(node := NeuronIndex(layer, j)):
                        twin = self.notation.activation(NeuronIndex(layer, first))
                        self._tag(node, *place, f"= {twin}")

    def _neuron(self, node: NeuronIndex, x: float, y: float, scale: float) -> None:
        painter, radius = self.painter, self.layout.radius
        value = self.signals.a[node.layer].item(node.neuron)
        phase = self.phase
        known = phase is None or phase.kind != "forward" or node.layer <= phase.layer
        known &= not (node.layer and self.session.restraint.predicting)
        painter.setPen(theme.pen(theme.INK, 1))  # any wider is several times slower
        painter.setBrush(theme.tint(value, scale) if known else theme.PAPER)
        painter.drawEllipse(QPointF(x, y), radius, radius)
        if node == self.selection.neuron:
            ring(painter, QPointF(x, y), radius + 2.5, theme.SELECTED, 3)
        size = next((size for least, size in TYPE_SIZES if radius >= least), 9)
        if not known:
            write(painter, x, y, "?", size=size, colour=theme.MUTED)
        elif radius >= 11:
            size = size if text_width(brief(value), size) < 2 * radius - 1 else max(9, size - 2)
            text = first_that_fits(2 * radius - 1, size, brief(value), number(round(value, 1), 2))
            write(painter, x, y, text, size=size)
        if given := self.notation.given_name(node):
            self._given_name(node, x, y, given)
        elif node.layer in (0, self.network.depth):
            self._name(node, x, y, self.notation.activation(node))
        if known and node.layer == self.network.depth and self.notation.scaled_output:
            self._prediction(node, x, y)

    def _prediction(self, node: NeuronIndex, x: float, y: float) -> None:
        """Under the output's name, where the next neuron leaves room."""
        below = self.layout.nodes.get(node._replace(neuron=node.neuron + 1))
        if below is None or below[1] - y >= 32:
            value = self.network.prediction(self.signals.a[-1]).item(node.neuron)
            text, x = f"{self.notation.result(node)} = {number(value)}", x + self.layout.radius + 5
            text = first_that_fits(self.layout.plan.width - x - 2, 12, text, number(value))
            write(self.painter, x, y + 16, text, align=LEFT, size=12)

    def _given_name(self, node: NeuronIndex, x: float, y: float, name: str) -> None:
        """Beyond the symbol, which the working uses."""
        symbol, side = self.notation.activation(node), 1 if node.layer else -1
        x += side * (self.layout.radius + 5)
        align, size = LEFT if node.layer else RIGHT, 12 if self.layout.radius < 24 else 14
        write(self.painter, x, y, symbol, align=align, size=size, colour=theme.MUTED)
        x += side * (text_width(symbol, size) + 4)
        free = (self.layout.plan.width - x if node.layer else x) - 4
        write(self.painter, x, y, elided(name, max(60, free), size), align=align, size=size)

    def _bias_node(self, node: NeuronIndex, x: float, y: float) -> None:
        painter, half = self.painter, max(6.0, self.layout.radius * 0.7)
        mode = bias_mode(self.network.layers[node.layer])
        if mode == "off":
            # Still there, so that it can be clicked to switch the bias on again.
            painter.setPen(theme.pen(theme.FAINT, 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(x - half, y - half, 2 * half, 2 * half), 3, 3)
            self._name(node, x, y, tr("no bias"))
            return
        fixed = mode == "fixed"
        painter.setPen(theme.pen(theme.INK if fixed else theme.MUTED, 2.5 if fixed else 1))
        painter.setBrush(theme.DESK)
        painter.drawRoundedRect(QRectF(x - half, y - half, 2 * half, 2 * half), 3, 3)
        size = theme.TEXT_SIZE if half > 11 else 9
        write(painter, x, y, number(self.notation.bias.input), size=size)
        name = tr("bias") if self.notation.bias_form == "bias" else f"x{sub(0)}"
        if fixed or node.layer == 0:
            self._name(node, x, y, tr("fixed") if fixed else name)

    def _name(self, node: NeuronIndex, x: float, y: float, name: str) -> None:
        radius, last = self.layout.radius, node.layer == self.network.depth
        size = 15 if radius >= 18 else theme.SMALL
        free = self.layout.pitch / 2 - radius - 4
        if text_width(name, size) > free:
            size = 9
        offset = radius + (7 if radius >= 18 else 4)
        x += offset if last else -offset
        write(self.painter, x, y, name, align=LEFT if last else RIGHT, size=size)
