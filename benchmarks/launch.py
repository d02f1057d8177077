"""Starting up, and memory, each in a process of its own."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator

from .common import Row, duration

# Each prints its resident memory in kB whenever `report` is called, first on its first paint.
_REPORT = """
import re, pathlib
def report():
    status = pathlib.Path("/proc/self/status").read_text()
    print(re.search("VmRSS:[^0-9]*([0-9]+)", status)[1], flush=True)
def once_painted(window):
    from PySide6.QtWidgets import QApplication
    while not window.windowHandle().isExposed():
        QApplication.processEvents()
    for _ in range(3):
        QApplication.processEvents()
    report()
"""
BARE = """
import PySide6.QtWidgets, pyqtgraph as pg
app, window = pg.mkQApp(), pg.PlotWidget()
window.plot([0, 1, 4, 9])
window.resize(1366, 768)
window.show()
once_painted(window)
"""
OURS = """
import nnsim.cli
from nnsim.gui import open_window
once_painted(window := open_window())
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


def launched(code: str) -> tuple[float, list[float]]:
    """The seconds to its first report, and the megabytes of each."""
    # With compiled bytecode, as an installed program has.
    env = {
        **os.environ,
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": os.environ["NNSIM_HOME"],
    }
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", _REPORT + code], stdout=subprocess.PIPE, env=env
    ) as child:
        assert child.stdout is not None
        lines = [child.stdout.readline()]
        elapsed = time.perf_counter() - start
        return elapsed, [int(line) / 1024 for line in [*lines, *child.stdout]]


def rows(minutes: float) -> Iterator[Row]:
    laps = [(launched(OURS), launched(BARE)) for _ in range(8)][1:]
    mine, peer = (statistics.median(lap[k][0] for lap in laps) for k in (0, 1))
    yield Row(
        "launch to the first painted window",
        duration(mine),
        f"a bare pyqtgraph window {duration(peer)}",
        mine / peer,
        "≤",
        1.5,
    )
    mine, peer = (statistics.median(lap[k][1][0] for lap in laps) for k in (0, 1))
    yield Row(
        "memory on opening", f"{mine:.0f} MB", f"that window {peer:.0f} MB", mine / peer, "≤", 1.6
    )
    _, (_, early, *_, late) = launched(OURS + LONG_RUN.format(minutes=minutes))
    work = f"memory after {minutes:g} minutes of Run"
    yield Row(
        work, f"{late:.0f} MB", f"after the first tenth {early:.0f} MB", late / early, "≤", 1.05
    )
