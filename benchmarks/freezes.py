"""The longest that the window goes without hearing input, during heavy work and during light."""

import os
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, pairwise
from math import inf
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

import nnsim
from nnsim import Document
from nnsim.gui.base.job import Job
from nnsim.gui.shell.window import MainWindow
from nnsim.project.edits.settings_edits import set_notes

from .common import Row, circles, duration, pictures, widest
from .window import edit, showing, shown

ROUNDS = 3
STEPS = 200  # in the files of 2-8-1
RUN = 1.5  # seconds
QUIET = 0.4  # seconds without a job, by which time any that waits for quiet has begun
TARGET = 4

Act = Callable[[], object]
Scene = Callable[[MainWindow], float]  # plays something, and gives its longest freeze


def longest_freeze(window: MainWindow, act: Act, until: Callable[[], bool] = lambda: True) -> float:
    """Between the beats of a timer, from `act` until that holds and all that it set off is over."""
    loop, heart = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    jobs, beats = window.findChildren(Job), [time.perf_counter()]
    busy_at = beats[0]

    def beat() -> None:
        nonlocal busy_at
        beats.append(now := time.perf_counter())
        if not until() or any(job.busy for job in jobs):
            busy_at = now
        if now - busy_at > QUIET:
            loop.quit()

    heart.timeout.connect(beat)
    heart.start()
    QTimer.singleShot(0, act)
    loop.exec()
    return max(later - earlier for earlier, later in pairwise(beats))


def opening(path: Path, window: MainWindow) -> float:
    """Until its learning curve has been redrawn."""
    before = window.session.opened
    window.session.mark_saved(path)  # so that nothing is asked

    def is_open() -> bool:
        return window.session.opened is not before and not shown(window).timeline.unreplayed

    return longest_freeze(window, partial(window.files.open, path), is_open)


def running(window: MainWindow) -> float:
    first, end = shown(window).state.step, time.perf_counter() + RUN

    def has_paused() -> bool:
        if time.perf_counter() > end and shown(window).state.step > first:
            window.player.pause()
        return not window.player.running

    window.player.set_speed(inf)
    return longest_freeze(window, window.commands["run"].trigger, has_paused)


def editing(window: MainWindow) -> float:
    """A weight is typed in the middle of a step, and the run goes on from it."""
    before = shown(window).segment

    def act() -> None:
        window.commands["run"].trigger()
        QTimer.singleShot(300, partial(edit, window, count()))

    def has_paused() -> bool:
        if shown(window).segment is not before and not shown(window).just_edited:
            window.player.pause()
        return shown(window).segment is not before and not window.player.running

    return longest_freeze(window, act, has_paused)


def pressing(*names: str) -> Scene:
    """Each of these commands, once the last is over."""

    def scene(window: MainWindow) -> float:
        return max(longest_freeze(window, window.commands[name].trigger) for name in names)

    return scene


def seeking(window: MainWindow) -> float:
    step = shown(window).state.step // 2
    return longest_freeze(
        window, partial(window.player.seek, step), lambda: shown(window).state.step == step
    )


def _change(window: MainWindow) -> None:
    window.hub.apply("Edit notes", set_notes, str(time.time()))


def saving(window: MainWindow) -> float:
    _change(window)
    save = window.commands["save"].trigger
    return longest_freeze(window, save, lambda: not window.session.modified)


def autosaving(window: MainWindow) -> float:
    _change(window)
    autosave = window.files.autosave
    autosave.draft.path.unlink(missing_ok=True)
    return longest_freeze(window, autosave.write_soon, autosave.draft.path.exists)


def tracing(window: MainWindow) -> float:
    """Until the present step's row is written."""
    model = window.bench.trace.model  # type: ignore[attr-defined]

    def is_written() -> bool:
        return bool(model.index(shown(window).state.step - model.first, 1).data())

    return longest_freeze(window, window.commands["show_trace"].trigger, is_written)


@contextmanager
def saved(name: str, document: Document, steps: int) -> Iterator[Callable[[], Path]]:
    """What gives a fresh copy of its file, after so many steps."""
    path = Path(os.environ["NNSIM_HOME"], f"{name}.nnsim")
    nnsim.save(nnsim.train(document, steps=steps).document, path)
    content = path.read_bytes()

    def fresh() -> Path:
        path.write_bytes(content)
        return path

    yield fresh
    path.unlink()


def played(path: Path, scenes: dict[str, Scene]) -> dict[str, float]:
    with showing(nnsim.new([2, 1])) as (window, _):
        found = {"opening": opening(path, window)}
        return found | {what: scene(window) for what, scene in scenes.items()}


def compared(name: str, document: Document, steps: int, scenes: dict[str, Scene]) -> Iterator[Row]:
    """Opening is held to the light network's opening, and all else to its Run."""
    light = circles([2, 8, 1], points=1000)
    with saved("heavy", document, steps) as ours, saved("light", light, STEPS) as peers:
        laps = [(played(ours(), scenes), played(peers(), {"Run": running})) for _ in range(ROUNDS)]
    for what in laps[0][0]:
        beside = what if what == "opening" else "Run"
        mine = statistics.median(heavy[what] for heavy, _ in laps)
        peer = statistics.median(light[beside] for _, light in laps)
        yield Row(
            f"{name}: the longest freeze in {what}",
            duration(mine),
            f"{beside} with 1,000 samples {duration(peer)}",
            mine / peer,
            "≤",
            TARGET,
        )


def rows() -> Iterator[Row]:
    many = circles([2, 8, 1], points=100_000)
    yield from compared("2-8-1, 100,000 samples", many, STEPS, {"Run and Pause": running})
    scenes = {
        "Run and Pause": running,
        "Step, Epoch and Phase": pressing("step", "epoch", "phase"),
        "seeking": seeking,
        "an edit during Run": editing,
    }
    yield from compared("784-128-10, 20,000 pictures at once", pictures(20_000), 2, scenes)
    scenes = {"saving": saving, "autosaving": autosaving, "Trace": tracing}
    yield from compared("2,000,000 parameters", widest(), 12, scenes)
