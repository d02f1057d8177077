"""Two layers with nothing but the identity between them, written as one."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from nnsim.core.analysis.linear import collapsible
from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import CENTRE
from nnsim.gui.base.hub import Hub, View
from nnsim.gui.widgets.controls import Caption, sentences
from nnsim.gui.widgets.header import add_tool
from nnsim.gui.widgets.painted import PaintedWidget
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.edits import shape_edits
from nnsim.project.viewmodels import matrices

from .equations import paint_equations, spoken


class CollapseView(View):
    title, key = tr("Collapse"), "collapse"

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.sheet = PaintedWidget("collapse", self._paint)
        self.caption = Caption(theme.SMALL, CENTRE)
        self.tools.addStretch()
        text, about = tr("Replace by one layer"), tr("The outputs stay the same")
        add_tool(self, "collapse_layers", text, about, self._collapse, flat=False)
        self.body.addWidget(self.sheet, 1)
        self.body.addWidget(self.caption)
        self.layer, self.equations = 1, list[matrices.Equation]()

    @classmethod
    def lacks(cls, document: Document) -> str:
        reason = tr(
            "Nothing can be collapsed. That takes a hidden layer with the identity activation, "
            "and no shortcuts or feedback at it."
        )
        return "" if collapsible(document.network) else document.network.why_not_dense or reason

    def _collapse(self) -> None:
        self.hub.apply(tr("Collapse layers"), shape_edits.collapse, self.layer)

    def refresh(self) -> None:
        document, chosen = self.hub.document, self.session.selection.neuron
        layers = collapsible(document.network)
        self.layer = k = chosen.layer if chosen and chosen.layer in layers else layers[0]
        try:
            self.equations = matrices.collapsed(document, k)
            text = tr(
                "Layer {k} is linear, so W′ and b′ alone give what layers {k} and {above} give."
            )
            shorter = tr("W′ and b′ do the work of both layers.")
            self.caption.present(text.format(k=k, above=k + 1), shorter=shorter)
        except NnsimError as error:
            self.equations = []
            self.caption.present(str(error), theme.BAD)
        self.sheet.update()

    def describe(self) -> str:
        return sentences(*map(spoken, self.equations), self.caption.text())

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        if self.equations:
            paint_equations(painter, rect, self.equations)
