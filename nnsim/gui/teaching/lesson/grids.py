"""Small grids of given numbers: a picture, a filter or a map."""

from collections.abc import Iterator
from itertools import accumulate

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnsim.explanation.practice.filter_step import ASKED
from nnsim.explanation.practice.form import Grid
from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.painting import text_width, write
from nnsim.gui.base.guard import guarded
from nnsim.gui.widgets.controls import named

SIZE, LINE, GAP = 11, 16, 10


def _edges(grid: Grid) -> list[float]:
    """Of its columns."""
    widths = (
        max(text_width(x, SIZE) for x in column) + 7 for column in zip(*grid.rows, strict=True)
    )
    return list(accumulate((max(LINE, width) for width in widths), initial=0.0))


@guarded
class GivenGrids(QWidget):
    """Side by side, as far as they fit. One that is too wide by itself is shrunk."""

    def __init__(self, name: str, grids: list[Grid]) -> None:
        super().__init__()
        spoken = (
            f"{x.caption}: {'; '.join(', '.join(row) for row in x.rows)}. {x.foot}" for x in grids
        )
        named(self, name, " ".join(spoken))
        self.grids = grids
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def _placed(self, width: float) -> Iterator[tuple[Grid, QRectF, float]]:
        """Each with its room and its scale."""
        left = top = bottom = 0.0
        for grid in self.grids:
            needed = (
                max(_edges(grid)[-1], *(text_width(x, SIZE) for x in (grid.caption, grid.foot))) + 1
            )
            scale = min(1, max(width, 1) / needed)
            if left and left + needed > width:
                left, top = 0, bottom
            room = QRectF(
                left,
                top,
                scale * needed,
                scale * LINE * (len(grid.rows) + (2.25 if grid.foot else 1)) + 4,
            )
            left, bottom = room.right() + GAP, max(bottom, room.bottom())
            yield grid, room, scale

    def heightForWidth(self, width: int) -> int:
        return zoom.px(max(room.bottom() for _, room, _ in self._placed(width / theme.look.zoom)))

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with zoom.painter(self) as painter:
            for grid, room, scale in self._placed(zoom.area_of(self).width()):
                painter.save()
                painter.translate(room.topLeft())
                painter.scale(scale, scale)
                _draw(painter, grid)
                painter.restore()


def _draw(painter: QPainter, grid: Grid) -> None:
    edges = _edges(grid)
    write(painter, 0, LINE / 2 - 1, grid.caption, align=0, size=SIZE, colour=theme.MUTED)
    write(painter, 0, LINE * (len(grid.rows) + 1.75), grid.foot, align=0, size=SIZE)
    for i, row in enumerate(grid.rows, start=1):
        for left, right, text in zip(edges, edges[1:], row, strict=False):
            box = QRectF(left, i * LINE, right - left, LINE)
            painter.setPen(theme.FAINT)
            painter.setBrush(theme.SELECTED_WASH if text == ASKED else Qt.BrushStyle.NoBrush)
            painter.drawRect(box)
            ink = theme.MUTED if text == "0" else theme.INK
            write(painter, box.center().x(), box.center().y(), text, size=SIZE, colour=ink)
