"""Paints the network."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from nnsim.core.network.wiring import NeuronIndex
from nnsim.core.training.symmetry import twins
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import LEFT, first_that_fits, ring, text_width, write
from nnsim.gui.layered.diagram.label_places import label_box
from nnsim.gui.layered.diagram.layout import DiagramLayout, Part
from nnsim.gui.widgets.plots.shading import output_colours
from nnsim.language import tr
from nnsim.project.edits.weight_edits import bias_mode
from nnsim.project.sessions.layered import Session
from nnsim.project.viewmodels.dropped import dropped
from nnsim.text.notation import sub
from nnsim.text.numbers import briefs, number

from . import link_numbers, names
from .link_numbers import Label
from .links import Links
from .portraits import Portraits

TYPE_SIZES = ((24, 15), (19, 13), (14, theme.SMALL))  # in a neuron of at least this radius
ROOM_FOR_BOTH = 22  # half the side of a picture that can carry its number too
TINT = 0.42


class Extras(NamedTuple):
    """What the canvas adds to the session."""

    portraits: Portraits | None
    pointed: Part | None
    exporting: bool
    paint_glow: Callable[[QPainter, DiagramLayout], None]
    paint_signals: Callable[[QPainter, DiagramLayout], None]


@lru_cache(maxsize=256)
def square(layout: DiagramLayout, node: NeuronIndex) -> QRectF:
    """On whole pixels, so that its edges are sharp."""
    (x, y), half = layout.nodes[node], layout.size(node)
    side = round(2 * half)
    return QRectF(round(x - side / 2), round(y - side / 2), side, side)


@lru_cache(maxsize=1)
def _frames(layout: DiagramLayout) -> list[QRectF]:
    neurons = (node for node in layout.nodes if not layout.is_bias(node))
    return [square(layout, node).adjusted(-0.5, -0.5, 0.5, 0.5) for node in neurons]


def outline(
    painter: QPainter,
    layout: DiagramLayout,
    node: NeuronIndex,
    gap: float,
    colour: QColor,
    width: float,
) -> None:
    if not layout.plan.pictures:
        ring(painter, QPointF(*layout.nodes[node]), layout.size(node) + gap, colour, width)
        return
    painter.setPen(theme.pen(colour, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(square(layout, node).adjusted(-gap, -gap, gap, gap), gap, gap)


class Picture:
    def __init__(
        self, painter: QPainter, layout: DiagramLayout, session: Session, extras: Extras
    ) -> None:
        self.painter, self.layout, self.selection = painter, layout, session.selection
        self.session, self.phase, self.signals = session, session.phase, session.signals
        self.network, self.notation = session.document.network, session.document.notation
        self.extras, self.predicting = extras, session.restraint.predicting
        self.walking = session.walking
        self._tags: list[tuple[QRectF, str]] = []

    def paint(self) -> list[Label]:
        """Gives the numbers that it wrote on the links."""
        painter, layout, pointed = self.painter, self.layout, self.extras.pointed
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        layers = [
            Links(painter, layout, self.session, k + 1, pointed)
            for k in range(self.network.layer_count)
        ]
        for links in layers:
            links.paint()
        self.extras.paint_glow(painter, layout)
        if self.walking:
            self._errors()
        elif self.session.document.state.rule.gradient:
            self._twins()
        taken = [box for box, _ in self._tags]
        folded = [links for links in layers if links.folded and not links.arcs]
        taken += [links.paint_loop(not self.extras.exporting) for links in folded]
        labels = []
        for links in layers:
            labels += link_numbers.on_straight_links(links, taken, bool(self._tags))
        for links in layers if layout.has_arcs else ():
            labels += link_numbers.on_arcs(links, taken)
        for label in labels:
            label.paint(painter)
        self.extras.paint_signals(painter, layout)
        self._nodes()
        for k in range(1, self.network.layer_count):
            names.paint_hidden(painter, layout, self.notation, k, taken)
        for box, text in self._tags:
            x, y = box.center().toTuple()
            write(painter, x, y, text, size=theme.SMALL, colour=theme.PAPER, plate=theme.SELECTED)
        return labels

    def _nodes(self) -> None:
        painter, layout, portraits = self.painter, self.layout, self.extras.portraits
        for k, neurons in enumerate(layout.neurons):
            fills = self._fills(k) if portraits is None else []
            lost = dropped(self.session, k)
            for row, j in enumerate(neurons):
                if lost is not None and lost[j]:
                    self._dropped(NeuronIndex(k, j))
                elif portraits is None:
                    self._circle(NeuronIndex(k, j), fills[row])
                else:
                    self._portrait(NeuronIndex(k, j), portraits)
                if k in (0, self.network.layer_count):
                    self._name(NeuronIndex(k, j))
            if k < self.network.layer_count:
                self._bias_node(NeuronIndex(k, self.network.sizes[k]))
        if portraits is not None:
            painter.setPen(theme.pen(theme.MUTED, 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRects(_frames(layout))
        for x, y in layout.gaps:
            write(painter, x, y, "⋮", colour=theme.MUTED, bold=True)
        for node, strength in ((self.extras.pointed, 0.55), (self.selection.neuron, 1)):
            if isinstance(node, NeuronIndex) and node in layout.nodes and not layout.is_bias(node):
                outline(painter, layout, node, 2, theme.mix(theme.SELECTED, strength), 3)

    # Tags

    def _errors(self) -> None:
        """Dropout's factors on the way forward, then the targets, and each δ that is known."""
        phase, step = self.phase, self.session.shown_step
        if phase is None or step is None:
            return
        if phase.kind == "forward":
            self._scalings(phase.layer)
            return
        column = self.session.column(step)
        for node in self.layout.nodes:
            if node.layer < phase.layer or self.layout.is_bias(node):
                continue
            name, values = "δ", step.deltas[node.layer - 1]
            if phase.kind == "loss":
                name, values = self.notation.compared("y"), step.y
            self._tag(node, f"{name} = {number(values.item(node.neuron, column), 3)}")

    def _scalings(self, layer: int) -> None:
        """Beside each neuron of that layer that dropout keeps, the factor that it gets."""
        if (mask := self.signals.masks.get(layer)) is None:
            return
        for node in self.layout.nodes:
            if node.layer == layer and not self.layout.is_bias(node) and mask[node.neuron]:
                self._tag(node, f"× {number(mask.item(node.neuron), 3)}")

    def _tag(self, node: NeuronIndex, text: str, may_cover: bool = False) -> None:
        """Under the neuron or, where the next is too near, on the side that δ has not come by.

        One that `may_cover` the neuron goes on it instead, which leaves the links their numbers.
        """
        (x, y), radius = self.layout.nodes[node], self.layout.size(node)
        width = text_width(text, theme.SMALL)
        below = self.layout.nodes.get(node._replace(neuron=node.neuron + 1))
        is_clear = below is None or below[1] - y > 2 * radius + 16
        if is_clear and self.network.sizes[node.layer] <= 3:
            y += radius + 9
        elif may_cover:
            y -= max(0, radius - 8) if self.layout.plan.pictures else 0
        elif node.layer == self.network.layer_count or self.phase == ("backward", node.layer):
            x -= radius + 9 + width / 2
        else:
            x += radius + 9 + width / 2
        self._tags.append((label_box((x, y), width + 6), text))

    def _twins(self) -> None:
        for layer, groups in twins(self.network).items():
            for first, *others in groups:
                for j in others:
                    if (node := NeuronIndex(layer, j)) in self.layout.nodes:
                        original = self.notation.activation(NeuronIndex(layer, first))
                        self._tag(node, f"= {original}", may_cover=True)

    # Neurons

    def _is_known(self, layer: int) -> bool:
        phase = self.phase
        reached = phase is None or phase.kind != "forward" or layer <= phase.layer
        return reached and not (layer and self.predicting)

    def _fills(self, layer: int) -> list[QColor]:
        neurons, state = self.layout.neurons[layer], self.session.document.state
        if not self._is_known(layer):
            return [theme.PAPER] * len(neurons)
        a = self.signals.a[layer]
        if layer < self.network.layer_count or state.classes is None:
            scale = theme.scale_of(a)
            return [theme.tint(a.item(j), scale) for j in neurons]
        colours = output_colours(state, layer, a[neurons, None], TINT, np.array(neurons))
        return [QColor(rgb) for rgb in colours[:, 0].tolist()]

    def _circle(self, node: NeuronIndex, fill: QColor) -> None:
        radius = self.layout.size(node)
        self.painter.setPen(theme.pen(theme.INK, 1))  # any wider is several times slower
        self.painter.setBrush(fill)
        self.painter.drawEllipse(QPointF(*self.layout.nodes[node]), radius, radius)
        self._value(node)

    def _dropped(self, node: NeuronIndex) -> None:
        """Grey and crossed out: in this step it passed nothing on."""
        painter, rect = self.painter, square(self.layout, node)
        painter.setPen(theme.pen(theme.MUTED, 1))
        painter.setBrush(theme.RULE)
        (painter.drawEllipse if self.extras.portraits is None else painter.drawRect)(rect)
        inset = 0.32 * rect.width()
        cross = rect.adjusted(inset, inset, -inset, -inset)
        painter.setPen(theme.pen(theme.MUTED, 2))
        painter.drawLine(cross.topLeft(), cross.bottomRight())
        painter.drawLine(cross.bottomLeft(), cross.topRight())

    def _portrait(self, node: NeuronIndex, portraits: Portraits) -> None:
        """A phase is about one sample's numbers, so then they are written over the pictures."""
        painter, rect = self.painter, square(self.layout, node)
        portraits.paint(painter, node, rect)
        if self.walking:
            painter.fillRect(rect, theme.veil(170))
            self._value(node)
        elif self.selection.probes or self.selection.inspecting:
            if self.layout.size(node) >= ROOM_FOR_BOTH:
                text = self._brief(node, rect.width() - 6, theme.SMALL)
                x, y = rect.center().x(), rect.bottom() - 7
                write(painter, x, y, text, size=theme.SMALL, plate=theme.veil(215))
            portraits.mark(painter, node, rect)

    def _brief(self, node: NeuronIndex, width: float, size: int) -> str:
        return first_that_fits(width, size, *briefs(self.signals.a[node.layer].item(node.neuron)))

    def _value(self, node: NeuronIndex) -> None:
        (x, y), radius = self.layout.nodes[node], self.layout.size(node)
        size = next((size for least, size in TYPE_SIZES if radius >= least), 9)
        if not self._is_known(node.layer):
            write(self.painter, x, y, "?", size=size, colour=theme.MUTED)
        elif radius >= 11:
            fullest = next(briefs(self.signals.a[node.layer].item(node.neuron)))
            size = size if text_width(fullest, size) < 1.7 * radius else max(9, size - 2)
            write(self.painter, x, y, self._brief(node, 2 * radius - 1, size), size=size)

    def _name(self, node: NeuronIndex) -> None:
        layout, notation = self.layout, self.notation
        name = names.name_of(notation, node)
        predicts = node.layer and notation.scaled_output and layout.spacings[node.layer] >= 32
        rise = 8 if predicts else 0  # so that the two lines are level with their neuron
        lines = names.paint_name(self.painter, layout, node, notation.activation(node), name, rise)
        below = 9 + 7 * lines  # the prediction, where the next neuron leaves room
        if predicts and layout.spacings[node.layer] >= 2 * below and self._is_known(node.layer):
            value = number(self.session.prediction.item(node.neuron))
            free, (x, y) = names.room_beside(layout, node), layout.nodes[node]
            text = first_that_fits(free, 12, f"{notation.result(node)} = {value}", value)
            x += layout.size(node) + names.PADDING
            write(self.painter, x, y + below - rise, text, align=LEFT, size=12)

    def _bias_node(self, node: NeuronIndex) -> None:
        painter, layout = self.painter, self.layout
        (x, y), half = layout.nodes[node], layout.size(node)
        rect = QRectF(x - half, y - half, 2 * half, 2 * half)
        mode = bias_mode(self.network.layers[node.layer])
        if mode == "off":
            # Still there, so that it can be clicked to switch the bias on again.
            painter.setPen(theme.pen(theme.FAINT, 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(rect, 3, 3)
            names.paint_name(painter, layout, node, tr("no bias"))
            return
        fixed = mode == "fixed"
        painter.setPen(theme.pen(theme.INK if fixed else theme.MUTED, 2.5 if fixed else 1))
        painter.setBrush(theme.DESK)
        painter.drawRoundedRect(rect, 3, 3)
        size = theme.TEXT_SIZE if half > 11 else 9
        write(painter, x, y, number(self.notation.bias.input), size=size)
        name = tr("bias") if self.notation.bias_form == "bias" else f"x{sub(0)}"
        if fixed or node.layer == 0:
            names.paint_name(painter, layout, node, tr("fixed") if fixed else name)
