"""z and a, layer by layer, for the current sample or a probe."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.painting import RIGHT
from nnsim.gui.base import keys
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import Hub, View
from nnsim.gui.base.keys import Key, Keys
from nnsim.gui.base.selection_keys import next_neuron
from nnsim.gui.layered.header import add_tool
from nnsim.gui.widgets.controls import Caption, Field, sentences, tip
from nnsim.language import tr
from nnsim.project.viewmodels.working.forward import sample_name
from nnsim.text.notation import exact, vector
from nnsim.text.typed_numbers import parse_vector

from .neuron_cards import Cards


@guarded
class _Sheet(pg.GraphicsObject):
    def __init__(self, cards: Cards) -> None:
        super().__init__()
        self._cards = cards

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e4, 1e4)

    def paint(self, painter: QPainter, *_: object) -> None:
        zoom.enlarge(painter)
        self._cards.paint(painter)


@guarded
class ActivationsPlot(pg.GraphicsView):
    """In pyqtgraph's pixel mode: a scene unit is a pixel."""

    def __init__(self, hub: Hub) -> None:
        self.cards = Cards(hub.session)
        super().__init__(background=theme.PAPER)
        self.setObjectName("activations")
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(tr("Activations"))
        self.setProperty("plot", True)  # so its view describes it
        self.setMinimumSize(220, 90)
        self._session = hub.session
        self._sheet = _Sheet(self.cards)
        self.addItem(self._sheet)

    def refresh(self) -> None:
        free = zoom.area_of(self)
        self.cards.read(free.width() - 6, free.height())
        self.viewport().update()

    def restyle(self) -> None:
        self.setBackground(theme.PAPER)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.isVisible():
            self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._session.select_neuron(self.cards.neuron_at(zoom.point(event.position())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys.answer(self, event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            at = self.cards.neuron_at(zoom.point(event.pos()))
            QToolTip.showText(event.globalPos(), tip(self.cards.describe(at)) if at else "", self)
            return True
        return bool(super().viewportEvent(event))


class ActivationsView(View):
    title, key = tr("Activations"), "activations"
    keymap = Keys(
        tr("Activations"),
        Key("Arrows", tr("Select a neuron"), lambda view, *way: next_neuron(view.session, *way)),
    )

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.plot, self.source = ActivationsPlot(hub), Caption(theme.SMALL, RIGHT)
        about = tr("Type any input, such as 0.5, 1, to see what it gives.")
        self.probe = Field(hub, about, self._type)
        self.probe.setObjectName("probe")
        self.probe.setAccessibleName(tr("Probe"))
        self.probe.setMaxLength(10**6)
        self.probe.setFixedWidth(110)
        self.tools.addWidget(self.source, 1)
        self.tools.addWidget(self.probe)
        about = tr("Go back to the current sample")
        self.clear = add_tool(self, "", "×", about, lambda: self.session.set_probe(None))
        self.body.addWidget(self.plot)

    def _type(self, text: str) -> None:
        size = self.hub.document.network.inputs
        self.session.set_probe(np.array(parse_vector(text, size)) if text.strip() else None)

    def describe(self) -> str:
        (zs, activations, *_), notation = self.session.signals, self.hub.document.notation
        parts = [tr("For the input {x}", x=vector(self.session.x.tolist(), 8))]
        for k, (z, a) in enumerate(zip(zs, activations[1:], strict=True), start=1):
            sums, outputs = vector(z.tolist(), 10), vector(a.tolist(), 10)
            parts.append(f"{notation.layer_name(k)}: z = {sums}, a = {outputs}")
        if (chosen := self.session.selection.neuron) is not None:
            numbers = ", ".join(self.plot.cards.describe(chosen).splitlines())
            parts.append(tr("Selected: {what}", what=numbers))
        return sentences(*parts)

    def refresh(self) -> None:
        session = self.session
        self.plot.refresh()
        probing, sample = session.selection.probe is not None, session.sample
        state = self.hub.document.state
        name = tr("probe") if probing or sample is None else sample_name(state, sample)
        self.source.present(tr("present weights, {name}:", name=name), shorter=f"{name}:")
        self.probe.present(", ".join(map(exact, session.x.tolist())))
        self.clear.setVisible(probing)
