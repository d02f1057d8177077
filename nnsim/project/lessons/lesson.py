"""A lesson, and one student's attempt at it. Both are immutable, and lie beside a document."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isfinite
from typing import Any, ClassVar, NamedTuple

import msgspec

from nnsim.core.data.split import PARTS
from nnsim.core.errors import refusal, require_choice, require_range
from nnsim.core.limits import MAX_SEQUENCE
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument
from nnsim.text.embedded.pictures import require_pictures

from .evidence import Evidence

MAX_PARTS = 20
MAX_TASKS = 100
MAX_CHECKS = 20  # of one task, and as many hints and options
MAX_TEXT = 20_000  # characters
MAX_LINE = 200  # of a title, an id or a typed number
MAX_POINTS = 1000
MAX_OTHER_IDS = 8
MOST_STEPS = 10_000  # of training for one expected answer, so that no lesson keeps the app busy
OUTCOMES = {
    "stored": tr("a stored memory"),
    "inverse": tr("the inverse of a memory"),
    "spurious": tr("a spurious state"),
    "cycle": tr("a two-cycle"),
}


class Mistake(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A wrong number that the author foresaw."""

    value: float
    why: str


class Check(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One condition of a task. Each kind is a subclass, which `checks.CHECKS` lists by its tag.

    They share these keys, so that the file and the editor's form serve them all.
    """

    label: ClassVar[str]  # in the editor
    kinds: ClassVar[tuple[str, ...]] = ()  # of document that it can check; none stands for any
    keys: ClassVar[tuple[str, ...]] = ()  # those that it reads
    value_label: ClassVar[str] = tr("Value")
    example: ClassVar[Mapping[str, Any]] = {}  # the keys of a new one in the editor
    needs_pictures: ClassVar[bool] = False  # or else the editor does not offer it
    fixed_quantity: ClassVar[str] = ""  # what it measures, if it has no `of` to say so
    value_is_secret: ClassVar[bool] = False  # it is the answer, which a handout may leave out

    check: str  # the tag
    of: str = ""
    value: float | None = None
    tolerance: float | None = None
    part: str = "training"
    layer: int | None = None
    neuron: int = 1
    source: int = 1
    filter: int = 1
    channel: int = 1
    row: int = 1
    column: int = 1
    sample: int = 1
    input: tuple[float, ...] = ()
    after: int = 0
    sizes: tuple[int, ...] = ()
    layers: str = ""
    outcome: str = "stored"
    options: tuple[str, ...] = ()
    why: tuple[str, ...] = ()  # for each option, why it is wrong
    mistakes: tuple[Mistake, ...] = ()

    @classmethod
    def new(cls, tag: str, start: BaseDocument) -> "Check":
        """A valid one, to change from."""
        return cls(tag, **cls.example)

    @property
    def quantity(self) -> str:
        return self.fixed_quantity or self.of

    @property
    def predicts(self) -> int:
        """How many steps it asks to be predicted."""
        return 0

    def keys_for(self, start: BaseDocument) -> tuple[str, ...]:
        """Those that it reads, on this document."""
        return self.keys

    def validate(self, start: BaseDocument, has_answers: bool) -> None:
        """Refuse it if it is not well formed."""
        keys, usual = self.keys_for(start), Check(self.check)
        for key in self.__struct_fields__:
            if key not in keys and getattr(self, key) != getattr(usual, key):
                raise refusal(
                    'This {check} check does not use "{key}". Remove it.', check=self.check, key=key
                )
        self.require_keys(start, has_answers)
        if not all(map(isfinite, (self.value or 0, self.tolerance or 0, *self.input))):
            raise refusal("A check's numbers must be finite.")
        require_range(tr("The tolerance"), self.tolerance or 0, 0, 10**12)
        require_range(tr("The number of steps before it"), self.after, 0, MOST_STEPS)
        require_range(tr("The input's length"), len(self.input), 0, MAX_SEQUENCE)
        require_choice(tr("The part of the data"), self.part, PARTS)
        require_choice(tr("The outcome"), self.outcome, OUTCOMES)
        if self.quantity == "accuracy" and self.value is not None:
            require_range(tr("An accuracy"), self.value, 0, 1)

    def require_keys(self, start: BaseDocument, has_answers: bool) -> None:
        """Refuse it if it lacks one that has no default."""
        needs_value = "value" in self.keys_for(start) and (has_answers or not self.value_is_secret)
        if needs_value and self.value is None:
            raise refusal('This {check} check needs a "value".', check=self.check)

    def require_answer(self, start: BaseDocument) -> None:
        """Refuse it if no student who begins with `start` could ever meet it."""

    def without_answer(self) -> "Check":
        if not self.value_is_secret:
            return self
        return msgspec.structs.replace(self, value=None, why=(), mistakes=())


class Target(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a task marks on a plot: a point, or the line w₁x₁ + w₂x₂ + b = 0."""

    at: tuple[float, float] | None = None
    line: tuple[float, float, float] | None = None
    label: str = ""
    view: str = "input_space"


class Task(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    checks: tuple[Check, ...]  # all must hold
    points: float = 1.0
    hints: tuple[str, ...] = ()
    explanation: str = ""  # shown once it is solved
    title: str = ""
    reading: tuple[str, ...] = ()  # pages that teach, which come before it
    targets: tuple[Target, ...] = ()

    @property
    def predicts(self) -> int:
        """How many steps it asks to be predicted."""
        return sum(check.predicts for check in self.checks)

    @property
    def texts(self) -> tuple[str, ...]:
        """All its Markdown."""
        why = [x for check in self.checks for x in (*check.why, *(m.why for m in check.mistakes))]
        return *self.reading, self.text, *self.hints, self.explanation, *why


class Varying(NamedTuple):
    """All that decides how an id changes a part's start."""

    what: frozenset[str]
    draw: int


@dataclass(frozen=True)
class Part:
    """Tasks that share one network."""

    start: BaseDocument
    tasks: tuple[Task, ...]
    locked: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    vary: tuple[str, ...] = ()
    own_data: bool = False  # its checks measure on the student's data, and not on the start's
    # Which of a student's variants it gets. None until it has varied, and counts as the first, 0.
    draw: int | None = None

    @property
    def variation(self) -> Varying:
        return Varying(frozenset(self.vary), (self.draw or 0) if self.vary else 0)


@dataclass(frozen=True)
class Lesson:
    title: str
    text: str
    parts: tuple[Part, ...]
    feedback: bool = True  # without it, nothing says whether an answer is right
    handout: bool = False  # a student's copy, which is no lab to edit or to mark against
    summary: str = ""  # what it teaches, in a line
    recap: str = ""  # its last page
    pictures: Mapping[str, str] = field(default_factory=dict, hash=False)  # SVG or base64, by name
    expressions: bool = True  # whether an answer may be one, such as 1/(1+exp(-1))

    def __post_init__(self) -> None:
        require_range(tr("The number of parts"), len(self.parts), 1, MAX_PARTS)
        require_range(tr("The number of tasks"), len(self.tasks), 1, MAX_TASKS)
        require_range(tr("The title's length"), len(self.title), 0, MAX_LINE)
        require_range(tr("The text's length"), len(self.text), 0, MAX_TEXT)
        require_range(tr("The summary's length"), len(self.summary), 0, MAX_LINE)
        require_range(tr("The recap's length"), len(self.recap), 0, MAX_TEXT)
        require_pictures(self.pictures)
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

    def with_part(self, number: int, part: Part) -> "Lesson":
        return replace(self, parts=(*self.parts[:number], part, *self.parts[number + 1 :]))

    def without_unused_pictures(self) -> "Lesson":
        text = "\n".join([self.text, self.recap, *(x for task in self.tasks for x in task.texts)])
        used = {name: x for name, x in self.pictures.items() if name in text}
        return self if len(used) == len(self.pictures) else replace(self, pictures=used)

    @property
    def varies(self) -> bool:
        return any(part.vary for part in self.parts)

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)


Predictions = Mapping[int, tuple[tuple[str, ...], ...]]  # by task, a row of entries for each step


@dataclass(frozen=True)
class Attempt:
    """What a student did. It holds no score: every mark is worked out from these again."""

    task: int = field(default=0, compare=False)  # the one on show
    student: str = ""
    variant: str = ""  # tells whose numbers the work began with
    copy: str = ""  # drawn at random with the first work, and so the same in a copied file
    answers: Mapping[int, str] = field(default_factory=dict)  # by task
    predictions: Predictions = field(default_factory=dict)
    kept: Mapping[int, BaseDocument] = field(default_factory=dict)  # the network that solved a task
    left: Mapping[int, BaseDocument] = field(default_factory=dict)  # by part, as it was left
    editing: bool = False  # the teacher is at work, and the open network is the part's start
    evidence: Mapping[int, Evidence] = field(default_factory=dict)  # by task
    worked: frozenset[int] = frozenset()  # tasks of the network that show as answered
    # Final predictions that were made under another id, by that id. They come back with it.
    other_ids: Mapping[str, Predictions] = field(default_factory=dict)

    @property
    def begun(self) -> bool:
        return bool(self.answers or self.predictions or self.evidence or self.kept or self.left)
