"""A lesson, and one student's attempt at it. Both are immutable, and lie beside a document."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from nnsim.core.errors import require_range
from nnsim.language import tr

if TYPE_CHECKING:
    from .work import AnyDocument

MAX_PARTS = 20
MAX_TASKS = 100
MAX_CHECKS = 20  # of one task, and as many hints and options
MAX_TEXT = 20_000  # characters
MAX_LINE = 200  # of a title, an id or a typed number
MAX_POINTS = 1000


class Check(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One condition of a task, as in the file. `checks.CHECKS` says which keys each kind reads."""

    check: str
    of: str = ""
    value: float | None = None
    tolerance: float | None = None
    part: str = "training"
    layer: int | None = None
    neuron: int = 1
    source: int = 1
    sample: int = 1
    input: tuple[float, ...] = ()
    after: int = 0
    sizes: tuple[int, ...] = ()
    outcome: str = "stored"
    options: tuple[str, ...] = ()


class Task(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    checks: tuple[Check, ...]  # all must hold
    points: float = 1.0
    hints: tuple[str, ...] = ()
    explanation: str = ""  # shown once it is solved

    @property
    def predicts(self) -> int:
        """How many steps it asks to be predicted."""
        return next((int(c.value or 1) for c in self.checks if c.check == "predict"), 0)


@dataclass(frozen=True)
class Part:
    """Tasks that share one network."""

    start: AnyDocument
    tasks: tuple[Task, ...]
    locked: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    vary: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lesson:
    title: str
    text: str
    parts: tuple[Part, ...]
    feedback: bool = True  # without it, nothing says whether an answer is right
    handout: bool = False  # a student's copy, which is no lab to edit or to mark against

    def __post_init__(self) -> None:
        require_range(tr("The number of parts"), len(self.parts), 1, MAX_PARTS)
        require_range(tr("The number of tasks"), len(self.tasks), 1, MAX_TASKS)
        require_range(tr("The title's length"), len(self.title), 0, MAX_LINE)
        require_range(tr("The text's length"), len(self.text), 0, MAX_TEXT)
        for part in self.parts:
            require_range(tr("The number of tasks in a part"), len(part.tasks), 1, MAX_TASKS)

    @cached_property
    def tasks(self) -> tuple[Task, ...]:
        """Of all the parts. A task's number is its place here."""
        return tuple(task for part in self.parts for task in part.tasks)

    @cached_property
    def part_numbers(self) -> tuple[int, ...]:
        """For each task."""
        return tuple(k for k, part in enumerate(self.parts) for _ in part.tasks)

    def part_of(self, task: int) -> Part:
        return self.parts[self.part_numbers[task]]

    def with_part(self, number: int, part: Part) -> Lesson:
        return replace(self, parts=(*self.parts[:number], part, *self.parts[number + 1 :]))

    @property
    def varies(self) -> bool:
        return any(part.vary for part in self.parts)

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)


@dataclass(frozen=True)
class Attempt:
    """What a student did. It holds no score: every mark is worked out from these again."""

    task: int = field(default=0, compare=False)  # the one on show
    student: str = ""
    variant: str = ""  # tells whose numbers the work began with
    copy: str = ""  # drawn at random with the first work, and so the same in a copied file
    answers: Mapping[int, str] = field(default_factory=dict)  # by task
    predictions: Mapping[int, tuple[tuple[str, ...], ...]] = field(default_factory=dict)
    kept: Mapping[int, AnyDocument] = field(default_factory=dict)  # the network that solved a task
    left: Mapping[int, AnyDocument] = field(default_factory=dict)  # by part, as it was left
    editing: bool = False  # the teacher is at work, and the open network is the part's start

    @property
    def begun(self) -> bool:
        return bool(self.answers or self.predictions or self.kept or self.left)
