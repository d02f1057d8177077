"""What the benchmarks share: their networks, and a way to compare with a peer."""

import operator
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import nnsim
from nnsim import Document
from nnsim.core.data.samples import Recipe
from nnsim.project.edits.data_edits import use_dataset

BOUNDS = {"≥": operator.ge, "≤": operator.le, ">": operator.gt}
FRAME = 1 / 60
PLAYGROUND = [2, 4, 2, 1]


class Row(NamedTuple):
    work: str
    ours: str
    peer: str
    figure: float
    bound: str  # one of BOUNDS
    target: float
    unit: str = "×"

    @property
    def met(self) -> bool:
        return bool(BOUNDS[self.bound](self.figure, self.target))

    def __str__(self) -> str:
        figure, target = f"{self.figure:.3g}{self.unit}", f"{self.bound} {self.target:g}{self.unit}"
        verdict = "met" if self.met else "MISSED"
        return f"| {self.work} | {self.ours} | {self.peer} | {figure} | {target} | {verdict} |"


def circles(sizes: list[int], batch: int = 10, points: int = 250) -> Document:
    """Noisy, so that training never converges."""
    document = use_dataset(nnsim.new(sizes), Recipe("circles", points, 0.3))
    return nnsim.set_training(
        document,
        batch_size=batch,
        loss="cross_entropy",
        learning_rate=0.03,
        order="shuffled",
        max_epochs=10**6,
    )


def digits() -> Document:
    return nnsim.set_training(nnsim.new(None, data="digits"), max_epochs=10**6)


def pictures(count: int) -> Document:
    """784-128-10, with them all in one batch."""
    document = use_dataset(nnsim.new([784, 128, 10]), Recipe("digits", count))
    return nnsim.set_training(document, batch_size="all", test=0, max_epochs=10**6)


def widest() -> Document:
    """With very nearly the 2,000,000 parameters that are allowed."""
    return circles([2, 1411, 1411, 1])


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def interleaved(*works: Callable[[], object], rounds: int = 7) -> list[float]:
    """The median seconds of each, taken in turns, after one turn to warm up."""
    laps = [[seconds(work) for work in works] for _ in range(rounds + 1)]
    return [statistics.median(times) for times in zip(*laps[1:], strict=True)]


def duration(value: float) -> str:
    unit, scale = ("µs", 1e6) if value < 1e-3 else ("ms", 1e3) if value < 1 else ("s", 1)
    return f"{value * scale:.3g} {unit}"
