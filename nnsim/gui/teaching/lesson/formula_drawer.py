"""The formulas that a lesson has given so far, which stay in view as its pages turn."""

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtWidgets import QSizePolicy

from nnsim.gui.appearance import theme, zoom
from nnsim.gui.base.guard import guarded
from nnsim.gui.teaching.prose import Prose, ScrollingColumn
from nnsim.gui.widgets.controls import fill, named
from nnsim.language import tr

TALLEST = 230


@guarded
class FormulaDrawer(ScrollingColumn):
    def __init__(self) -> None:
        super().__init__()
        self._prose = named(Prose(tr("Formulas")), "formula_list")
        self.add(self._prose)
        self.column.setContentsMargins(12, 8, 12, 8)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        fill(self._prose.parentWidget() or self, theme.DESK)
        self.hide()

    def present(self, formulas: list[tuple[str, str]]) -> None:
        lines = (f"$${source}$$" + (f" ({name})" if name else "") for name, source in formulas)
        self._prose.present("\n\n".join(lines))
        self.setVisible(bool(formulas))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(100, min(self.column.sizeHint().height(), zoom.px(TALLEST)))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # of the column, whose height this follows
            self.updateGeometry()
        return super().eventFilter(watched, event)
