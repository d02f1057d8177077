"""The window: repainting, running, answering, seeking and resting."""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from itertools import count
from math import inf

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QWidget

import nnsim
from nnsim import Document
from nnsim.core.data.samples import Recipe
from nnsim.gui import open_window
from nnsim.gui.layered.tables.weights import WeightsView
from nnsim.gui.shell.window import MainWindow
from nnsim.project.edits.data_edits import use_dataset
from nnsim.project.lessons.work import Work

from .common import FRAME, PLAYGROUND, Row, circles, digits, duration, interleaved, seconds

ROUNDS = 100
# What a 1366×768 window shows. Without pictures, Activations is a tab behind Working.
PLOTTED = ("diagram", "weights", "input_space", "working", "timeline")
PICTURED = ("diagram", "weights", "pad", "activations", "working", "timeline")


class Paints(QObject):
    """Counts each view's paints, so that a time is known to cover them all."""

    def __init__(self, window: QWidget, names: tuple[str, ...]) -> None:
        super().__init__(window)
        self.counts: dict[QObject, int] = {}
        for name in names:
            view = window.findChild(QWidget, name)
            assert view is not None
            surface = view.viewport() if isinstance(view, QAbstractScrollArea) else view
            surface.installEventFilter(self)
            self.counts[surface] = 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.counts[watched] += 1
        return False

    def frames(self) -> int:
        """How often all of them have painted since it was last asked."""
        least, self.counts = min(self.counts.values()), dict.fromkeys(self.counts, 0)
        return least


def settle() -> None:
    for _ in range(3):  # a graphics scene asks for its repaint one pass later than a widget
        QApplication.processEvents()


def wait(span: float, then: Callable[[], object] = lambda: None) -> None:
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(then)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * span))
    loop.exec()


@contextmanager
def showing(document: Document) -> Iterator[tuple[MainWindow, Paints]]:
    window = open_window()
    window.workspace.show_work(Work(document), None)
    window.bench.bring_forward("network")
    window.player.set_speed(inf)
    wait(0.3)
    try:
        yield window, Paints(window, PICTURED if document.data.image else PLOTTED)
    finally:
        window.close_unasked()
        window.deleteLater()
        wait(0.05)


def shown(window: MainWindow) -> Document:
    assert isinstance(window.hub.document, Document)
    return window.hub.document


def edit(window: MainWindow, ticks: Iterator[int]) -> None:
    model = window.bench.view(WeightsView).model
    model.setData(model.index(0, model.columnCount() - 1), f"{2 + np.sin(next(ticks)):.3f}")


def repaints(name: str, document: Document, target: float) -> Iterator[Row]:
    import pyqtgraph as pg  # after PySide6, so that it takes the same binding

    with showing(document) as (window, paints):
        bare, x, ticks = pg.PlotWidget(), np.linspace(0, 10, 200), count(1)
        bare.setRange(xRange=(0, 10), yRange=(-1, 1))
        curve = bare.plot(x, np.sin(x))
        bare.resize(window.size())
        bare.move(window.screen().geometry().right() - window.width(), 0)
        bare.show()
        table = window.bench.view(WeightsView).table
        table.scrollTo(bias := table.numbers.index(0, table.numbers.columnCount() - 1))
        grip = table.visualRect(bias).adjusted(0, 8, -4, 0).topRight()

        def drag() -> None:
            QTest.mouseMove(table.viewport(), grip + QPoint(0, 5 + 5 * (next(drags) % 2)))

        def painted(change: Callable[[], object], views: bool) -> None:
            paints.frames()
            change()
            settle()
            if views and not paints.frames():
                raise SystemExit(f"{name}: a change did not repaint every view.")

        drags = count()
        works: dict[str, Callable[[], object]] = {
            "an edit": partial(edit, window, ticks),
            "a step": window.commands["step"].trigger,
            "a drag": drag,
        }
        for what, change in works.items():
            if change is drag:
                QTest.mousePress(table.viewport(), Qt.MouseButton.LeftButton, pos=grip)
            plot = partial(painted, lambda: curve.setData(x, np.sin(x + next(ticks) / 10)), False)
            mine, peer = interleaved(partial(painted, change, True), plot, rounds=ROUNDS)
            yield Row(
                f"{name}: {what}",
                duration(mine),
                f"a bare plot {duration(peer)}",
                mine / peer,
                "≤",
                target,
            )
        QTest.mouseRelease(table.viewport(), Qt.MouseButton.LeftButton, pos=grip)
        bare.close()
        bare.deleteLater()


def running() -> Iterator[Row]:
    document, live, alone, rates = circles(PLAYGROUND), [], [], []
    with showing(document) as (window, paints):
        for _ in range(5):
            alone.append(
                20_000
                / seconds(partial(nnsim.train, document.restarted(document.network), steps=20_000))
            )
            before = shown(window).state.step
            window.player.run()
            paints.frames()
            span = seconds(partial(wait, 2))
            window.player.pause()
            live.append((shown(window).state.step - before) / span)
            rates.append(paints.frames() / span)
    mine, peer, work = (
        statistics.median(live),
        statistics.median(alone),
        "2-4-2-1 flat out, every view live",
    )
    yield Row(
        work,
        f"{mine:,.0f} steps/s",
        f"no window {peer:,.0f} steps/s",
        100 * mine / peer,
        "≥",
        50,
        "%",
    )
    yield Row(work, "all painted", "", statistics.median(rates), "≥", 20, " frames/s")


def answering(name: str, document: Document) -> Iterator[Row]:
    """From when input falls due, at random within a run, until it has been acted on."""
    rng, ticks = np.random.default_rng(0), count()
    with showing(document) as (window, _):
        for what, act in (
            ("Pause", window.commands["run"].trigger),
            ("an edit", partial(edit, window, ticks)),
        ):
            delays: list[float] = []
            for span in rng.uniform(0.15, 0.3, 60).round(3).tolist():
                if not window.player.running:
                    window.player.run()
                wait(span, partial(_answer, act, time.perf_counter() + span, delays))
                if what == "Pause":
                    wait(0.1)
            window.player.pause()
            worst = float(np.percentile(delays, 95))
            yield Row(
                f"{name}: {what} during a run, 95th percentile",
                duration(worst),
                "",
                worst / FRAME,
                "≤",
                3,
                " frames",
            )


def _answer(act: Callable[[], object], due: float, delays: list[float]) -> None:
    act()
    delays.append(time.perf_counter() - due)


def seeking() -> Iterator[Row]:
    start, rng, work = circles(PLAYGROUND), np.random.default_rng(0), "a million steps of 2-4-2-1"
    trained, known = start, {}
    for step in sorted([*rng.integers(1, 10**6, 40).tolist(), 10**6]):
        trained = nnsim.train(trained, steps=step - trained.state.step).document
        known[step] = trained.network.flat()
    with showing(trained) as (window, _):
        times = []
        for step in rng.permutation(list(known)).tolist():
            times.append(seconds(partial(_seek, window, step)))
            if not np.array_equal(shown(window).network.flat(), known[step]):
                raise SystemExit(f"Seeking to step {step} gave other weights than training did.")
    yield Row(
        f"{work}: the slowest seek, painted",
        duration(max(times)),
        "bit-identical",
        max(times) / FRAME,
        "≤",
        6,
        " frames",
    )
    tracemalloc.start()
    copy = deepcopy(trained.timeline)
    held = tracemalloc.get_traced_memory()[0] / 2**20
    tracemalloc.stop()
    yield Row(
        f"{work}: its timeline",
        f"{copy.segments[0].numbers_held:,} numbers",
        "",
        held,
        "≤",
        100,
        " MB",
    )


def _seek(window: MainWindow, step: int) -> None:
    window.player.seek(step)
    settle()
    while shown(window).state.step != step:
        settle()


class Timers(QObject):
    fired = 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.fired += event.type() == QEvent.Type.Timer
        return False


def resting() -> Iterator[Row]:
    with showing(circles(PLAYGROUND)) as (window, _):
        window.player.run()
        wait(0.5)
        window.player.pause()
        wait(3)  # for the autosave
        timers, app = Timers(window), QApplication.instance()
        assert app is not None
        app.installEventFilter(timers)
        before = time.process_time()
        wait(5)
        used = time.process_time() - before
        app.removeEventFilter(timers)
    # One timer is the wait's own.
    yield Row(
        "five idle seconds after a run",
        f"{duration(used)} of processor time",
        "",
        timers.fired - 1,
        "≤",
        0,
        " timers",
    )


def rows() -> Iterator[Row]:
    pictures = digits()
    yield from running()
    yield from answering("2-4-2-1", circles(PLAYGROUND))
    yield from answering("784-128-10", pictures)
    yield from repaints(
        "a perceptron, 200 points", use_dataset(nnsim.new([2, 1]), Recipe("blobs", 200)), 6
    )
    yield from repaints("2-8-8-1, 500 points", circles([2, 8, 8, 1], points=500), 10)
    yield from repaints("784-128-10", pictures.restarted(pictures.network), 15)
    yield from seeking()
    yield from resting()
