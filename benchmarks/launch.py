"""Starting up, in a process of its own."""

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
def report(measure="VmRSS"):
    status = pathlib.Path("/proc/self/status").read_text()
    print(re.search(measure + ":[^0-9]*([0-9]+)", status)[1], flush=True)
def once_painted(window):
    from PySide6.QtWidgets import QApplication
    while not window.windowHandle().isExposed():
        QApplication.processEvents()
    for _ in range(3):
        QApplication.processEvents()
    report()
"""
SIMPLEST = """
import PySide6.QtWidgets, pyqtgraph as pg
once_painted(pg.plot([1, 2]))
"""
OURS = """
import nnsim.cli
from nnsim.gui import open_window
once_painted(window := open_window())
"""


def launched(code: str, **variables: str) -> tuple[float, list[float]]:
    """The seconds to its first report, and the megabytes of each."""
    # With compiled bytecode, as an installed program has.
    env = {
        **os.environ,
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": os.environ["NNSIM_HOME"],
        "QT_LOGGING_RULES": "default.warning=false",  # that offscreen has no window manager
        **variables,
    }
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", _REPORT + code], stdout=subprocess.PIPE, env=env
    ) as child:
        assert child.stdout is not None
        lines = [child.stdout.readline()]
        elapsed = time.perf_counter() - start
        return elapsed, [int(line) / 1024 for line in [*lines, *child.stdout]]


def _time(where: str, **variables: str) -> Row:
    laps = [[launched(code, **variables)[0] for code in (OURS, SIMPLEST)] for _ in range(16)][1:]
    mine, peer = map(statistics.median, zip(*laps, strict=True))
    work = f"launch to the first painted window, {where}"
    return Row(work, duration(mine), f"`pg.plot([1, 2])` {duration(peer)}", mine / peer, "≤", 1.5)


def rows() -> Iterator[Row]:
    if os.environ.get("QT_QPA_PLATFORM") != "offscreen":
        yield _time("on a display")
    yield _time("offscreen", QT_QPA_PLATFORM="offscreen")
