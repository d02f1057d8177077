"""Memory, each figure from a process of its own."""

import os
from collections.abc import Iterator
from pathlib import Path

import nnsim

from .common import Row, pictures
from .launch import OURS, launched

BARE = """
import PySide6.QtWidgets, pyqtgraph as pg
app, window = pg.mkQApp(), pg.PlotWidget()
window.plot([0, 1, 4, 9])
window.resize(1366, 768)
window.show()
once_painted(window)
"""
LONG_RUN = """
from benchmarks.common import PLAYGROUND, circles
from benchmarks.window import wait
from nnsim.project.lessons.work import Work
window.workspace.show_unfiled(Work(circles(PLAYGROUND)), "Circles", saved=False)
window.player.set_speed(float("inf"))
window.player.run()
for _ in range(10):
    wait({minutes} * 6)
    assert window.player.running
    report()
window.close_unasked()
"""
# These two take three steps from a file, and report the most memory that they ever held.
BY_COMMAND = """
import contextlib, io, nnsim.cli
with contextlib.redirect_stdout(io.StringIO()):
    assert nnsim.cli.main(["train", {path!r}, "--steps", "3"]) == 0
report("VmHWM")
"""
IN_THE_WINDOW = """
import nnsim.cli
from nnsim.gui import open_window
from benchmarks.window import wait
window = open_window({path!r})
window.player.run()
while window.hub.document.state.step < 3:
    wait(0.1)
window.player.pause()
while window.session.last_step is None or window.hub.document.state.rough:
    wait(0.1)
report("VmHWM")
window.close_unasked()
"""
TRACED = """
from benchmarks.common import widest
from benchmarks.freezes import tracing
from benchmarks.window import showing
import nnsim
with showing(nnsim.train(widest(), steps={steps}).document) as (window, _):
    tracing(window)
    report("VmHWM")
"""


def _row(work: str, mine: float, beside: str, peer: float, target: float) -> Row:
    return Row(work, f"{mine:.0f} MB", f"{beside} {peer:.0f} MB", mine / peer, "≤", target)


def rows() -> Iterator[Row]:
    # Each for the second time, since compiling takes memory too.
    *_, mine, peer = (launched(code)[1][0] for code in (OURS, BARE) * 2)
    yield _row("memory on opening", mine, "a bare pyqtgraph window", peer, 1.6)
    nnsim.save(pictures(60_000), path := Path(os.environ["NNSIM_HOME"], "pictures.nnsim"))
    mine, peer = (
        launched(code.format(path=str(path)))[1][0] for code in (IN_THE_WINDOW, BY_COMMAND)
    )
    work = "784-128-10, 60,000 pictures at once: the most memory in Run"
    yield _row(work, mine, "`nnsim train`", peer, 1.5)
    mine, peer = (launched(TRACED.format(steps=steps))[1][0] for steps in (31, 4))
    work = "2,000,000 parameters: the most memory in a Trace of 31 steps"
    yield _row(work, mine, "of 4 steps", peer, 1.2)


def long_run(minutes: float) -> Iterator[Row]:
    _, (_, early, *_, late) = launched(OURS + LONG_RUN.format(minutes=minutes))
    yield _row(
        f"memory after {minutes:g} minutes of Run", late, "after the first tenth", early, 1.05
    )
