"""Paints the links and their numbers."""

from collections import defaultdict
from collections.abc import Collection
from math import copysign, hypot

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from nnsim.core.analysis.geometry import Point
from nnsim.core.network.wiring import WeightIndex
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import LEFT, arrowhead, text_width, write
from nnsim.language import tr
from nnsim.project.sessions.layered import Session
from nnsim.text.notation import brief, number, signed

from .layout import LABEL_HEIGHT, DiagramLayout

# Beyond this many links, they are drawn as hairlines: wide smooth ones are slow, and a blur.
CROWD = 100
FEW_ARCS, FEW_LOOPS = 9, 4
LEVELS = 6  # of a link's strength; those of one level are drawn together
NUMBER_WIDTH = 38


def is_folded(session: Session, layer: int) -> bool:
    """Whether a layer's feedback links are so many that one loop stands for them."""
    each = session.document.network.layer(layer)
    return each.feeds_back and int(each.links[:, -1 - each.size : -1].sum()) > FEW_LOOPS


def is_hidden(session: Session, at: WeightIndex) -> bool:
    """A cut shortcut or feedback link is not drawn, so that one can be drawn alone."""
    network, selection = session.document.network, session.selection
    if not network.layer(at.layer).links.item(at[1:]):
        return at != selection.weight
    back = network.wiring.origin(at).layer == at.layer
    return back and selection.neuron != at[:2] and is_folded(session, at.layer)


def label_box(centre: Point, width: float = NUMBER_WIDTH) -> QRectF:
    return QRectF(centre[0] - width / 2, centre[1] - LABEL_HEIGHT / 2, width, LABEL_HEIGHT)


class Links:
    """Those into one layer."""

    def __init__(
        self, painter: QPainter, layout: DiagramLayout, session: Session, layer: int
    ) -> None:
        self.painter, self.layout, self.number = painter, layout, layer
        self.selection, self.phase = session.selection, session.phase
        self.notation = session.document.notation
        self.layer = session.document.network.layer(layer)
        self.straight = layout.links[layer - 1]
        self.arcs = {
            at: x for at, x in layout.arcs[layer - 1].items() if not is_hidden(session, at)
        }
        self.values = {
            at: self.layer.matrix.item(at[1:]) * self.notation.sign(at)
            for at in (*self.straight, *self.arcs)
        }
        step = session.shown_step if self.phase and self.phase.kind == "update" else None
        self.changes = None if step is None else step.changes[layer - 1]
        self.folded = is_folded(session, layer)
        skips = (x for k, x in enumerate(layout.arcs) if session.document.network.layers[k].skips)
        self._tangled = len(self.arcs) > FEW_ARCS or sum(map(len, skips)) > CROWD
        chosen = self.selection.neuron
        # The selected neuron, in a layer too crowded for every link to have its number.
        self.singled_out = None
        if chosen and chosen.layer == layer:
            crowded = self._tangled or self.folded or not layout.labels(layer, NUMBER_WIDTH)
            self.singled_out = chosen.neuron if crowded else None
        self.lit = [at for at in self.values if self._is_lit(at)]

    def _is_lit(self, at: WeightIndex) -> bool:
        phase, wiring = self.phase, self.notation.wiring
        if phase is None or phase.kind == "update":
            return self.singled_out in (None, at.neuron)
        if phase.kind == "backward":
            return not wiring.is_bias(at) and wiring.origin(at).layer == phase.layer
        return phase == ("forward", self.number) and self.singled_out in (None, at.neuron)

    def paint(self) -> None:
        crowded = self.singled_out is None and sum(map(len, self.layout.links)) > CROWD
        if len(self.lit) < len(self.values):
            self.painter.setOpacity(0.35)
            self._lines(self.values.keys() - self.lit, True)
            self.painter.setOpacity(1)
        chosen = self.selection.weight
        if chosen in self.values:
            self.painter.setPen(theme.pen(theme.mix(theme.SELECTED, 0.3), 11))
            self.painter.drawPolyline(self._course(chosen))
        self._lines(self.lit, crowded)
        if self.phase is not None and self.phase.kind != "update" and len(self.lit) <= CROWD:
            for at in self.lit:
                self._show_flow(at, self.phase.kind == "backward")

    def paint_loop(self) -> QRectF:
        """A frame round the layer, with an arrow back to itself. Gives the room that it takes."""
        layout, painter, radius = self.layout, self.painter, self.layout.radius
        neurons = (at for at in layout.nodes if at.layer == self.number and not layout.is_bias(at))
        ys = [layout.nodes[at][1] for at in neurons]
        x, top, reach = layout.xs[self.number], min(ys), radius + 3
        painter.setPen(theme.pen(theme.MUTED, 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        frame = QRectF(x - reach, top - reach, 2 * reach, max(ys) - top + 2 * reach)
        painter.drawRoundedRect(frame, reach, reach)
        loop = QRectF(x + reach - 7, top - reach + 1, 24, 20)
        painter.setPen(theme.pen(theme.INK, 1.8))
        painter.drawArc(loop, 165 * 16, -270 * 16)
        tip = QPointF(loop.left() + 5, loop.bottom() - 2)
        arrowhead(painter, tip + QPointF(8, 2), tip, theme.INK, 8)
        text = tr("{matrix}: click a neuron", matrix=self.notation.matrix(self.number, self.number))
        x, y = loop.right() + 4, loop.top() + 7
        write(painter, x, y, text, align=LEFT, size=theme.SMALL, colour=theme.MUTED)
        return loop.adjusted(0, 0, text_width(text, theme.SMALL), -6)

    def _course(self, at: WeightIndex) -> QPolygonF:
        if at in self.straight:
            line = QLineF(*self.straight[at])
            return QPolygonF([line.p1(), line.p2()])
        return QPolygonF([QPointF(x, y) for x, y in self.arcs[at].tolist()])

    def _lines(self, links: Collection[WeightIndex], crowded: bool) -> None:
        painter, largest = self.painter, max(map(abs, self.values.values()))
        scale = (largest if crowded else max(1.0, largest)) or 1.0
        groups: dict[int | None, list[WeightIndex]] = defaultdict(list)
        for at in links:
            value = self.values[at]
            level = int(copysign(max(1, round(abs(value) / scale * LEVELS)), value)) if value else 0
            groups[level if self.layer.links.item(at[1:]) else None].append(at)
        many = sum(at in self.arcs for at in links) > FEW_ARCS
        for kind, group in sorted(groups.items(), key=lambda group: abs(group[0] or 0)):
            painter.setPen(self._pen(kind, crowded))
            painter.drawLines([QLineF(*self.straight[at]) for at in group if at in self.straight])
            for at in group:
                if at in self.arcs:
                    self._arc(at, self._pen(kind, crowded or many))
        if not self.layer.veto:
            return
        for at in links:
            if self.values[at] < 0 and self.layer.links[at[1:]] and not self.notation.is_bias(at):
                self._veto_ring(at)

    def _pen(self, level: int | None, thin: bool) -> QPen:
        if level is None:
            return theme.pen(theme.FAINT, 1, Qt.PenStyle.DotLine)
        size, thickest = abs(level) / LEVELS, min(4.5, max(2.0, self.layout.radius / 4))
        width = 1 if thin else 1 + (thickest - 1) * size
        strength = 0.15 + 0.85 * size if thin else 0.55 + 0.45 * size
        pen = theme.pen(theme.mix(theme.sign_colour(level), strength if level else 1), width)
        if level < 0:
            pen.setDashPattern([8 / width, 4 / width])
        return pen

    def _arc(self, at: WeightIndex, pen: QPen) -> None:
        course = self._course(at)
        self.painter.setPen(pen)
        self.painter.drawPolyline(course)
        if self.notation.wiring.origin(at).layer == self.number:
            size = 5 + 1.5 * pen.widthF()
            arrowhead(self.painter, course.at(course.size() - 3), course.last(), pen.color(), size)

    def _near_end(self, at: WeightIndex, gap: float, backwards: bool = False) -> QLineF:
        """A short piece of a link that leads to `gap` pixels from its neuron's rim."""
        course = self._course(at).toList()
        if backwards:
            course.reverse()
        end, reach = course[-1], self.layout.radius + gap
        start = next((p for p in course[::-1] if QLineF(p, end).length() > reach + 4), course[0])
        line = QLineF(end, start)
        return QLineF(start, line.pointAt(reach / (line.length() or 1)))

    def _show_flow(self, at: WeightIndex, backwards: bool) -> None:
        if self.layer.links[at[1:]] and self.notation.wiring.origin(at).layer != self.number:
            piece, size = self._near_end(at, 4, backwards), min(11, 0.6 * self.layout.radius)
            arrowhead(self.painter, piece.p1(), piece.p2(), theme.SELECTED, size)

    def _veto_ring(self, at: WeightIndex) -> None:
        self.painter.setPen(theme.pen(theme.NEGATIVE, 2))
        self.painter.setBrush(theme.PAPER)
        self.painter.drawEllipse(self._near_end(at, 14).p2(), 4.5, 4.5)

    # Numbers

    def _text(self, at: WeightIndex, named: bool) -> str:
        value, name = self.values[at], self.notation.weight(at) if named else ""
        if not self.layer.links.item(at[1:]):
            return tr("{name} cut", name=name).strip()
        if self.changes is not None:
            change = self.changes.item(at[1:]) * self.notation.sign(at)
            if named:
                return f"Δ{name} = {signed(change, 2)}"
            return signed(change, 2 if abs(change) >= 0.01 else 1)
        if named:
            return f"{name} = {number(value, 3)}"
        return brief(value) if abs(value) >= 0.005 else number(value, 1)

    def paint_numbers(self, taken: list[QRectF], tagged: bool) -> None:
        """`taken` holds the labels so far, which these keep clear of."""
        size, chosen = 16 if self.layout.radius >= 30 else theme.TEXT_SIZE, self.selection.weight
        is_small = len(self.straight) <= 4 and self.layer.size == 1
        named = is_small and not (self.layout.has_arcs or tagged)
        places = self.layout.labels(self.number, 7 * size) if named else None
        if places is None:
            named = False
            places = self.layout.labels(self.number, NUMBER_WIDTH, self.singled_out) or {}
        tangled = self._tangled and self.singled_out is None
        places = {
            at: place
            for at, place in places.items()
            if at in self.lit and not tangled and not any(map(label_box(place).intersects, taken))
        }
        if chosen in self.straight and chosen not in places:
            middle = QLineF(*self.straight[chosen]).center()
            places[chosen] = middle.x(), middle.y()
        if self.layout.has_arcs:
            taken += map(label_box, places.values())
        for at, place in places.items():
            alone = len(places) == 1 and at == chosen
            self._write(at, place, named or alone, size if named else theme.SMALL)

    def paint_arc_numbers(self, taken: list[QRectF]) -> None:
        shown = [at for at in self.lit if at in self.arcs]
        if len(shown) > FEW_ARCS or (self.singled_out is None and self._tangled):
            shown = []
        chosen = self.selection.weight
        for at in dict.fromkeys([chosen, *shown] if chosen in self.arcs else shown):
            points = self.arcs[at].tolist()
            from_middle = sorted(range(len(points)), key=lambda k: abs(k - len(points) // 2))
            aside = (
                17 if self.notation.wiring.origin(at) == at[:2] else 0
            )  # clear of a neuron's own loop
            spots = [(points[k][0] + aside, points[k][1]) for k in from_middle]
            clear = (spot for spot in spots if self._is_clear(spot, taken))
            place = next(clear, spots[0] if at == chosen else None)
            if place is not None:
                taken.append(label_box(place))
                self._write(at, place, False, theme.SMALL)

    def _is_clear(self, place: Point, taken: list[QRectF]) -> bool:
        """Of the other labels, and of the neurons."""
        x, y = place
        return not any(map(label_box(place).intersects, taken)) and all(
            hypot(max(0, abs(x - u) - 14), max(0, abs(y - v) - 6)) > self.layout.radius
            for u, v in self.layout.nodes.values()
        )

    def _write(self, at: WeightIndex, place: Point, named: bool, size: int) -> None:
        chosen = at == self.selection.weight
        ink: QColor = theme.SELECTED if chosen or self.changes is not None else theme.INK
        plate = theme.SELECTED_WASH if chosen else theme.PAPER
        write(self.painter, *place, self._text(at, named), size=size, colour=ink, plate=plate)
