"""W·a + b written out with its shapes, for one sample or a batch."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import CENTRE
from nnsim.gui.base.hub import Hub
from nnsim.gui.layered.rows_view import RowsView
from nnsim.gui.widgets.controls import Caption, Choice, sentences
from nnsim.gui.widgets.header import add_tool
from nnsim.gui.widgets.painted import PaintedWidget
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.viewmodels import matrices

from .equations import paint_equations, spoken


class MatrixView(RowsView):
    title, key = tr("Matrix"), "matrix"

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.sheet, self.caption = (
            PaintedWidget("matrix", self._paint),
            Caption(theme.SMALL, CENTRE),
        )
        self.layers = Choice(tr("The layer that is written out"), self._pick)
        self.layers.setObjectName("matrix_layer")
        self.layers.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.tools.addStretch()
        self.tools.addWidget(self.layers)
        about = tr("Several samples at once, as the columns of X")
        self.batched = add_tool(
            self, "matrix_batch", tr("Batch"), about, self.refresh, flat=False, checkable=True
        )
        self.body.addWidget(self.sheet, 1)
        self.body.addWidget(self.caption)
        self.layer, self.equation = 1, matrices.Equation()

    @classmethod
    def suits(cls, document: Document) -> bool:
        return document.state.rule.gradient or document.network.sizes[1:] != (1,)

    def _pick(self, layer: int) -> None:
        self.layer = layer
        self.session.select_neuron(None)
        self.refresh()

    def refresh(self) -> None:
        document, phase = self.hub.document, self.session.phase
        chosen, layers = self.session.selection.neuron, enumerate(document.network.layers, start=1)
        names = {k: document.notation.layer_name(k) for k, layer in layers if layer.matrix.size}
        wanted = (phase and phase.layer) or (chosen and chosen.layer) or self.layer
        self.layer = max((k for k in names if k <= wanted), default=min(names))  # pooling has none
        self.layers.present(names, self.layer)
        self.layers.setVisible(len(names) > 1)
        self.batched.setEnabled(len(document.data) > 0)
        self.batched.setVisible("batches" not in self.session.restraint.hidden)
        masked = bool(self.session.signals.masks)
        if self.batched.isChecked() and len(document.data):
            self.equation, what = matrices.batch(self.session, self.layer)
            masked &= document.state.split.sequential  # any other batch is worked out afresh
            text = tr("The columns are {what}; the bias goes to each.", what=what)
            shorter = tr("The columns are {what}.", what=what)
        else:
            self.equation = matrices.one_sample(self.session, self.layer)
            text = tr(
                "Each row of the weights, times the column beside it, gives one neuron's sum."
            )
            shorter = tr("Each row times the column gives one neuron's sum.")
        if document.network.wiring.window(self.layer):
            text = tr("A row of W is a filter, and a column beside it is the window at one place.")
            shorter = tr("A row is a filter; a column is one place.")
        if document.network.dropouts and not masked:
            whole = tr("No neuron is dropped here, unlike in a training step.")
            text, shorter = f"{whole} {shorter}", whole
        self.caption.present(text, shorter=shorter)
        self.sheet.update()

    def describe(self) -> str:
        return sentences(spoken(self.equation), self.caption.text())

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        chosen = self.session.selection.neuron
        wiring = self.hub.document.network.wiring
        row = wiring.row(chosen) if chosen and chosen.layer == self.layer else None
        paint_equations(painter, rect, [self.equation], row)
