"""Pages as they will print, one under another."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.base.guard import guarded
from nnsim.teaching.worksheets.blocks import Booklet
from nnsim.teaching.worksheets.options import PAPERS

from .boxes import WHITE
from .lettering import DOTS
from .pages import Page, pages_of, paint

_EDGE = 10


@guarded
class PagePreview(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.booklet: Booklet | None = None
        self._pages, self._paper = list[Page](), PAPERS["a4"]
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def present(self, booklet: Booklet | None) -> None:
        self.booklet, self._pages = booklet, [] if booklet is None else list(pages_of(booklet))
        self._paper = self._paper if booklet is None else PAPERS[booklet.style.paper]
        self.updateGeometry()
        self.update()

    def _page_size(self, width: int) -> tuple[int, int]:
        inner = max(1, width - 2 * _EDGE)
        return inner, round(inner * self._paper[1] / self._paper[0])

    def heightForWidth(self, width: int) -> int:
        return _EDGE + len(self._pages) * (self._page_size(width)[1] + _EDGE)

    def sizeHint(self) -> QSize:
        return QSize(400, self.heightForWidth(400))

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height = self._page_size(self.width())
        scale = width / self._paper[0] / DOTS
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.RULE)
            for number, page in enumerate(self._pages):
                sheet = QRectF(_EDGE, _EDGE + number * (height + _EDGE), width, height)
                if sheet.intersects(QRectF(event.rect())):
                    painter.fillRect(sheet, WHITE)
                    painter.save()
                    painter.translate(sheet.topLeft())
                    painter.scale(scale, scale)
                    paint(painter, page)
                    painter.restore()
