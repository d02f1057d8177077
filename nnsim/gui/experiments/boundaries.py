"""A small picture of each run's last weights, in a grid under its setting."""

from collections.abc import Mapping
from math import ceil
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QFrame, QScrollArea

from nnsim.core.analysis.geometry import Box, Plane
from nnsim.core.training.state import State
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import LEFT, elided, write
from nnsim.gui.appearance.zoom import area_of, point, px
from nnsim.gui.base.keys import Key, Keys
from nnsim.gui.widgets.controls import sentences
from nnsim.gui.widgets.painted import PaintedWidget
from nnsim.gui.widgets.plots.base import Frame
from nnsim.gui.widgets.plots.points import paint_points, shades
from nnsim.gui.widgets.plots.regions import class_picture
from nnsim.language import tr
from nnsim.project.experiments import Run
from nnsim.project.viewmodels.working import standing
from nnsim.text.notation import counted, number

from .curves import NO_RUNS

HEADING, GAP = 20, 3  # pixels
BOLDER = 1.15  # the width of bold type, over that of plain
GRID = 32
WORK = 3_000_000  # of one picture
ENDINGS = {"succeeded": tr("succeeded"), "diverged": tr("diverged"), "limit": tr("still going")}


def _plane(state: State) -> tuple[Plane, Box] | None:
    """Through the middle of the data, if a picture can show the network."""
    network, data = state.network, state.data
    if network.wiring.recurrent or data.image or network.work * 100 > WORK:
        return None
    stride = len(data) // 500 + 1
    x = data.inputs[::stride].clip(-1e30, 1e30)
    if network.inputs == 1:
        return Plane((0,), x[0]), Box.around(np.column_stack([x, data.targets[::stride, 0]]))
    return Plane(data.telling_inputs, x.mean(axis=0)), Box.around(x[:, data.telling_inputs])


def thumbnail(state: State) -> QImage | None:
    if (found := _plane(state)) is None:
        return None
    (plane, box), classes = found, state.classes
    side = min(GRID, int((WORK / state.network.work) ** 0.5))
    grid = box.grid(side, side)[:, ::-1].reshape(2, -1)
    outputs = np.nan_to_num(state.network.predict(plane.embed(grid), state.at_zero))
    if classes is not None:
        return class_picture(classes.of(outputs).reshape(side, side), 0.35)
    # A fitted curve is the edge between what lies under it and over it.
    values = np.sign(outputs[0] - grid[1]) if len(plane.axes) == 1 else shades(state, outputs[0])
    return theme.heat(values.reshape(side, side), 0.45)


def _outcome(run: Run | None) -> str:
    if run is None or run.end is None:
        return ""
    ending, epochs = ENDINGS[run.outcome], counted(run.epochs, "epoch")
    text = tr("Seed {seed}: {ending} after {epochs}, {standing}.")
    return text.format(seed=run.seed, ending=ending, epochs=epochs, standing=standing(run.end))


class Boundaries(QScrollArea):
    chosen = Signal(object)
    keymap = Keys(
        tr("Experiments"),
        Key("Arrows", tr("Select a run"), lambda grid, *way: grid._move(*way)),
        Key("Space", tr("Open it in the workbench"), lambda grid: grid.chosen.emit(grid.current)),
    )

    def __init__(self) -> None:
        super().__init__()
        self.sheet = PaintedWidget("boundaries", self._paint, self._about)
        self.sheet.setCursor(Qt.CursorShape.PointingHandCursor)
        self.sheet.pointed.connect(self._point)
        self.sheet.setAccessibleName(tr("Each run's last boundary"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(self.sheet)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._groups: Mapping[str, list[Run]] = {}
        self._pictures: WeakKeyDictionary[Run, QImage | None] = WeakKeyDictionary()
        self.tiles: dict[Run, QRectF] = {}
        self._headings: list[tuple[str, float]] = []
        self.current: Run | None = None
        self._across, self.has_goal = 1, True
        self._laid_out: object = None
        self._describe()

    def present(self, groups: Mapping[str, list[Run]]) -> None:
        self._groups, self._laid_out = groups, None
        self._lay_out()
        if self.current not in self.tiles:
            self.current = None
        self._describe()
        self.sheet.update()

    def restyle(self) -> None:
        self._pictures.clear()
        self.present(self._groups)

    def _lay_out(self) -> None:
        """With tiles as large as lets them all show, within reason."""
        width, height = int(area_of(self).width()) - 20, area_of(self).height()
        if (width, height) == self._laid_out:
            return
        self._laid_out = width, height
        for side in range(110, 31, -2):
            self._across = across = max(1, width // (side + GAP))
            rows = sum(ceil(len(runs) / across) for runs in self._groups.values())
            if rows * (side + GAP) + HEADING * len(self._groups) + 4 <= height:
                break
        self.tiles, self._headings, y = {}, [], 0
        for name, runs in self._groups.items():
            self._headings.append((name, y + HEADING / 2))
            for k, run in enumerate(runs):
                row, column = divmod(k, across)
                left, top = 4 + column * (side + GAP), y + HEADING + row * (side + GAP)
                self.tiles[run] = QRectF(left, top, side, side)
            y += HEADING + ceil(len(runs) / across) * (side + GAP)
        self.sheet.setMinimumHeight(px(y))

    def _at(self, pixel: QPointF) -> Run | None:
        return next((run for run, tile in self.tiles.items() if tile.contains(pixel)), None)

    def _point(self, pixel: QPointF, pressed: bool) -> None:
        if pressed and (run := self._at(pixel)) is not None:
            self.current = run
            self.chosen.emit(run)

    def _move(self, across: int, down: int) -> None:
        if runs := list(self.tiles):
            by = across + down * self._across
            place = 0 if self.current is None else runs.index(self.current) + by
            self.current = runs[min(max(place, 0), len(runs) - 1)]
            self.ensureVisible(0, px(self.tiles[self.current].center().y()))
            self._describe()
            self.sheet.update()

    def _about(self, pixel: QPointF) -> str:
        words = _outcome(self._at(pixel))
        return words and "\n".join([words, tr("Click to open it.")])

    def _describe(self) -> None:
        parts = [_outcome(self.current)]
        for name, runs in self._groups.items():
            succeeded = sum(run.outcome == "succeeded" for run in runs)
            count = counted(len(runs), "run")
            share = tr("{succeeded} of {runs} succeeded", succeeded=succeeded, runs=count)
            parts.append(f"{name}: {share if self.has_goal else count}")
        self.sheet.setAccessibleDescription(sentences(*parts) or NO_RUNS)

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        self._lay_out()
        shown = self.sheet.visibleRegion().boundingRect()
        seen = QRectF(point(shown.topLeft()), point(shown.bottomRight()))
        for name, y in self._headings:
            shorter = elided(name, (rect.width() - 8) / BOLDER, 12)
            write(painter, 4, y, shorter, align=LEFT, size=12, bold=True)
        if not self._groups:
            painter.setPen(theme.MUTED)
            painter.setFont(theme.font(12))
            wrapped = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            hint = tr("Each run's last boundary appears here.")
            painter.drawText(rect.adjusted(8, 0, -8, 0), wrapped, hint)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for run, tile in self.tiles.items():
            if tile.intersects(seen):
                self._tile(painter, run, tile)

    def _tile(self, painter: QPainter, run: Run, tile: QRectF) -> None:
        painter.fillRect(tile, theme.DESK)
        if (state := run.end) is None:
            return
        if run not in self._pictures:
            self._pictures[run] = thumbnail(state)
        if (picture := self._pictures[run]) is None:
            last = number(run.curve[-1, 1], 2)
            write(painter, tile.center().x(), tile.center().y(), last, size=10)
        else:
            painter.drawImage(tile, picture)
            if len(state.data) <= 16 and state.network.inputs == 2:
                pixels = Frame(Box.around(state.data.inputs), tile).pixels(state.data.inputs)
                size = 5 if tile.width() < 60 else 8
                paint_points(painter, pixels, state, np.arange(len(pixels)), size)
        if run.outcome != "succeeded" and self.has_goal:
            painter.setPen(theme.pen(theme.BAD, 1.5))
            painter.drawRect(tile.adjusted(0.5, 0.5, -0.5, -0.5))
            write(painter, tile.right() - 6, tile.top() + 6, "✗", size=10, colour=theme.BAD)
        if run is self.current:
            painter.setPen(theme.pen(theme.SELECTED, 3))
            painter.drawRect(tile)
