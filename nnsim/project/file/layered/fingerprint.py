"""The fingerprint in a file's `history`, and the training settings that go into it."""

import hashlib
from dataclasses import asdict, astuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from nnsim.core.data.samples import Data
from nnsim.core.learning.settings import Training
from nnsim.core.training.state import State
from nnsim.project.file.schema import Settings

HASHED_IN_FULL = 4_000_000  # cells; the fingerprint takes more by their digest, which is kept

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
# What format 1 knows.
_FIRST_RULES = ("perceptron", "perceptron_on_error", "hebb", "delta", "backprop")
_FIRST_OPTIMISERS = ("sgd", "adam")
_LATER_KEYS = {"schedule", "decay", "decay_every", "folds", "fold"}


def training_keys(training: Training) -> Settings:
    usual = asdict(Training())
    return {k: v for k, v in asdict(training).items() if k in _ALWAYS or v != usual[k]}


def training_version(training: Training) -> int:
    """The lowest format that holds these settings."""
    known = training.rule in _FIRST_RULES and training.optimiser in _FIRST_OPTIMISERS
    return 1 if known and _LATER_KEYS.isdisjoint(training_keys(training)) else 2


_digests: WeakKeyDictionary[Data, list[int]] = WeakKeyDictionary()


def hashed_inputs(data: Data) -> ArrayLike:
    """What stands for the inputs in a fingerprint."""
    if data.inputs.size <= HASHED_IN_FULL:
        return data.inputs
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
        if layer.veto or not layer.reads_one_layer:
            settings.append((k, state.network.wiring.sources[k], layer.veto))
        if layer.dropout:
            settings.append((k, "dropout", float(layer.dropout)))
    for layer in state.network.sliding:
        settings += [layer.window.source, *astuple(layer.plan)]
    settings += state.network.features
    settings += state.data.test_rows or ()
    digest = hashlib.sha256(" ".join(map(str, settings)).encode())
    memory = dict(state.memory.values)
    arrays: list[ArrayLike | None] = [
        hashed_inputs(state.data),
        [1] if state.data.targets_are_inputs else state.data.targets,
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
