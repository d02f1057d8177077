"""The keys of a .nnsim file. docs/files.md describes them."""

import hashlib
from dataclasses import asdict, astuple
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from nnsim.core.data.samples import Data
from nnsim.core.learning.settings import Training
from nnsim.core.learning.state import State
from nnsim.project.lessons.lesson import Task

FORMAT = "nnsim"
VERSION = 2  # the newest; see `version_for`
SUFFIX = ".nnsim"
HASHED_IN_FULL = 4_000_000  # cells; the fingerprint takes more by their digest, which is kept

# The keys of one of the core's settings classes, which checks them itself.
Settings = dict[str, Any]


class Entry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Packed(Entry, kw_only=True):
    shape: tuple[int, int]
    type: str
    packed: str


Rows = list[list[float]]
Matrix = Rows | Packed


class ScalingEntry(Entry, kw_only=True):
    offsets: list[float]
    scales: list[float]


class NamesEntry(Entry, kw_only=True):
    inputs: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()


class LayerEntry(Entry, kw_only=True):
    weights: Matrix
    biases: list[float] | None
    activation: str
    train_biases: bool = True
    mask: Matrix | None = None
    shortcuts: dict[str, Matrix] = {}
    shortcut_masks: dict[str, Matrix] = {}
    recurrent: Matrix | None = None
    recurrent_mask: Matrix | None = None
    inhibition: str = "weighted"


class NetworkEntry(Entry, kw_only=True):
    layers: list[LayerEntry]
    features: list[str] = []
    scaling: ScalingEntry | None = None
    output_scaling: ScalingEntry | None = None


class DataEntry(Entry, kw_only=True):
    inputs: Matrix | None = None  # a recipe alone will do
    targets: Matrix | None = None
    names: NamesEntry | None = None
    image: tuple[int, int] | None = None
    test_rows: tuple[int, int] | None = None
    gaps: Matrix | None = None
    recipe: Settings | None = None
    lengths: list[int] | None = None


class ConventionsEntry(Entry, kw_only=True):
    at_zero: str = "low"
    bias: str = "bias"


class AdamEntry(Entry, kw_only=True):
    steps: int
    m: list[Matrix]
    v: list[Matrix]


class MemoryEntry(Entry, kw_only=True):
    """Of any optimiser but the two that have keys of their own."""

    steps: int
    values: dict[str, list[Matrix]]


class BestEntry(Entry, kw_only=True):
    step: int
    epoch: int
    error: float
    layers: list[Matrix]


class StateEntry(Entry, kw_only=True):
    network: NetworkEntry
    data: DataEntry | None = None
    training: Settings = {}
    conventions: ConventionsEntry = msgspec.field(default_factory=ConventionsEntry)
    progress: Settings = {}
    velocity: list[Matrix] | None = None
    adam: AdamEntry | None = None
    memory: MemoryEntry | None = None
    best: BestEntry | None = None


class HistoryEntry(Entry, kw_only=True):
    segments: list[StateEntry]
    end: int
    fingerprint: str = ""


class FileEntry(StateEntry, kw_only=True):
    format: str
    version: int
    notes: str = ""
    initialisation: Settings = {}
    history: HistoryEntry | None = None
    views: list[str] = []
    lesson: Settings | None = None  # a LessonEntry, whose complaints lessons.file words
    attempt: Settings | None = None


class PartEntry(Entry, kw_only=True):
    tasks: tuple[Task, ...]
    start: Settings | None = None
    locked: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    vary: tuple[str, ...] = ()


class LessonEntry(Entry, kw_only=True):
    title: str
    parts: list[PartEntry]
    text: str = ""
    feedback: bool = True
    handout: bool = False


class AttemptEntry(Entry, kw_only=True):
    task: int = 1
    student: str = ""
    variant: str = ""
    copy: str = ""
    answers: dict[str, str] = {}
    predictions: dict[str, tuple[tuple[str, ...], ...]] = {}
    kept: dict[str, Settings] = {}
    left: dict[str, Settings] = {}


class HopfieldEntry(Entry, kw_only=True):
    kind: str
    patterns: Rows = []
    weights: Rows | None = None
    states: str | None = None
    scaled: bool = False
    columns: int | None = None
    update: str = "async"
    order: str | list[int] = "index"
    at_zero: str = "keep"
    seed: int = 0


class RecallEntry(Entry, kw_only=True):
    probe: list[float]
    step: int = 0
    end: int = 0


class HopfieldFileEntry(Entry, kw_only=True):
    format: str
    version: int
    notes: str = ""
    network: HopfieldEntry
    recall: RecallEntry | None = None
    views: list[str] = []
    lesson: Settings | None = None
    attempt: Settings | None = None


# Written even where they have their default, as a guide to someone who edits the file.
_ALWAYS = (
    "rule",
    "learning_rate",
    "loss",
    "batch_size",
    "reduce",
    "order",
    "seed",
    "momentum",
    "max_epochs",
)


def version_for(state: State) -> int:
    """The lowest that holds it, so that work which uses nothing new opens in an older nnsim."""
    known = state.training.optimiser in ("sgd", "adam")
    return 1 if known and state.network.output_scaling is None and state.data.gaps is None else 2


def training_keys(training: Training) -> Settings:
    usual = asdict(Training())
    return {k: v for k, v in asdict(training).items() if k in _ALWAYS or v != usual[k]}


_digests: WeakKeyDictionary[Data, list[int]] = WeakKeyDictionary()


def _digest(data: Data) -> list[int]:
    if data not in _digests:
        _digests[data] = list(hashlib.sha256(np.ascontiguousarray(data.inputs).data).digest())
    return _digests[data]


def fingerprint(state: State) -> str:
    """Tells whether a file's present state was changed by hand after its history was written.

    Saved files hold this value, so what goes into it must never change for existing settings.
    """
    t, layers = state.training, state.network.layers
    settings: list[object] = [
        t.rule,
        float(t.learning_rate),
        t.loss,
        t.batch_size,
        t.reduce,
        t.order,
        t.seed,
    ]
    settings += [float(t.momentum), t.max_epochs, state.at_zero, *astuple(state.progress)[:3]]
    settings += [f"{layer.activation} {layer.train_biases} {layer.size}" for layer in layers]
    settings += [
        f"{key} {value if isinstance(value, str) else float(value)}"
        for key, value in training_keys(t).items()
        if key not in _ALWAYS
    ]
    for k, layer in enumerate(layers):
        if layer.veto or not layer.plain:
            settings.append((k, state.network.wiring.sources[k], layer.veto))
    settings += state.network.features
    settings += state.data.test_rows or ()
    digest = hashlib.sha256(" ".join(map(str, settings)).encode())
    memory = dict(state.memory.values)
    arrays: list[ArrayLike | None] = [
        _digest(state.data) if state.data.inputs.size > HASHED_IN_FULL else state.data.inputs,
        state.data.targets,
        memory.pop("velocity", None),
        state.data.lengths,
    ]
    arrays += [*memory.values(), state.memory.steps] if memory else []
    for scaling in filter(None, (state.network.scaling, state.network.output_scaling)):
        arrays += [scaling.offsets, scaling.scales]
    for array in (*arrays, *(x.matrix for x in layers), *(x.links for x in layers)):
        if array is not None:
            digest.update((np.asarray(array, dtype="<f8") + 0.0).tobytes())
    return digest.hexdigest()[:16]
