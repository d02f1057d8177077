"""Frames a second at the automatic speed, against what repainting alone allows."""

import statistics
from collections.abc import Iterator
from functools import partial
from time import perf_counter

from nnsim import Document
from nnsim.core.data.samples import Recipe
from nnsim.gui.shell.window import MainWindow
from nnsim.project import new_run
from nnsim.project.edits import automatic, shape_edits, training
from nnsim.project.starters import first_document

from .common import FRAME, Row, seconds
from .window import Paints, settle, showing, shown, wait

LIVE = ("diagram", "input_space", "timeline")
SPAN = 3  # seconds of each run
STEPS_A_FRAME = 16


def spirals() -> Document:
    """What Spirals and two clicks on + layer give."""
    document = new_run.start_on(first_document(), Recipe("spirals"))
    for _ in range(2):
        document = automatic.suited(shape_edits.insert_layer(document, 1, roomy=True))
    return document


def _repaints_a_second(window: MainWindow, paints: Paints) -> float:
    """Of the same run, with the clock stopped while it trains."""
    run, times = object(), []

    def show(document: Document) -> None:
        window.hub.apply("Run", lambda _: document, gesture=run)
        settle()

    for _ in range(100):
        trained = training.play(shown(window), shown(window).state.step + STEPS_A_FRAME)
        paints.frames()
        times.append(seconds(partial(show, trained)))
        if not paints.frames():
            raise SystemExit("A frame did not repaint the diagram, the plot and the timeline.")
    return 1 / statistics.median(times)


def _frames_a_second(window: MainWindow, paints: Paints) -> float:
    window.player.set_speed(None)
    window.player.run()
    paints.frames()
    start = perf_counter()
    while window.player.running and perf_counter() - start < SPAN:
        wait(0.1)
    rate = paints.frames() / (perf_counter() - start)
    window.player.pause()
    return rate


def rows() -> Iterator[Row]:
    alone: list[float] = []
    live: list[float] = []
    for _ in range(5):
        for rates, measure in ((alone, _repaints_a_second), (live, _frames_a_second)):
            with showing(spirals()) as (window, _):
                rates.append(measure(window, Paints(window, LIVE)))
    mine, peer = statistics.median(live), statistics.median(alone)
    yield Row(
        "2-8-8-1 on spirals at the automatic speed, with the neurons' pictures",
        f"{mine:.0f} frames/s",
        f"repainting alone {peer:.0f} frames/s",
        100 * mine / min(peer, 1 / FRAME),
        "≥",
        80,
        "%",
    )
