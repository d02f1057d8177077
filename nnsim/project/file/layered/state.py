"""One state of training: the present one, or that which a segment of `history` starts from."""
# ruff: noqa: RUF012 (msgspec copies a default list or dict for each entry)

import sys
from dataclasses import asdict, replace

import msgspec
import numpy as np

from nnsim.core.arrays import Array, frozen
from nnsim.core.data.samples import Data
from nnsim.core.data.split import split
from nnsim.core.errors import place, refusal, require_range
from nnsim.core.learning.optimisers import NO_MEMORY, OPTIMISERS, Memory
from nnsim.core.learning.settings import Training, default_rule
from nnsim.core.limits import MAX_STEPS
from nnsim.core.network.network import Network
from nnsim.core.training.state import Best, Progress, State
from nnsim.project.file.packing import compact
from nnsim.project.file.parsing import matrix_of, settings_of
from nnsim.project.file.samples import DataEntry, data_keys, read_data
from nnsim.project.file.schema import Entry, Matrix, Settings

from .fingerprint import training_keys
from .network import NetworkEntry, network_keys, read_network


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


def _flat(key: str, matrices: list[Matrix], network: Network) -> Array:
    """A number for each cell of each layer's matrix."""
    if len(matrices) != network.layer_count:
        raise refusal("{key}: There should be one matrix for each layer.", key=key)
    parts = zip(matrices, network.layers, strict=True)
    return frozen(
        np.concatenate([matrix_of(key, rows, *x.matrix.shape).ravel() for rows, x in parts])
    )


def _memory(entry: StateEntry, network: Network, name: str) -> Memory:
    """What the optimiser of that name remembers. Any other's memory is of no use to it."""
    if name == "sgd":
        if entry.velocity is None:
            return NO_MEMORY
        return Memory({"velocity": _flat("velocity", entry.velocity, network)})
    key, found = "memory", entry.memory
    if name == "adam" and (adam := entry.adam) is not None:
        key, found = "adam", MemoryEntry(steps=adam.steps, values={"m": adam.m, "v": adam.v})
    if found is None:
        return NO_MEMORY
    values = {}
    with place(key):
        require_range("steps", found.steps, 1, MAX_STEPS)
        for each in OPTIMISERS[name].remembers:
            values[each.name] = _flat(each.name, found.values.get(each.name.lower(), []), network)
            if each.squared and (values[each.name] < 0).any():
                raise refusal("{key}: A mean of squares cannot be negative.", key=each.name)
    return Memory(values, found.steps)


def read_state(entry: StateEntry, data: Data | None) -> State:
    """`data` stands in where the entry has none of its own."""
    with place("network"):
        network = read_network(entry.network)
    with place("training"):
        training = settings_of(Training, {"rule": default_rule(network), **entry.training})
    with place("data"):
        shape = network.inputs, network.output.size
        if entry.data is not None:
            data = read_data(entry.data, shape, network.output.f.levels)
        elif data is None:
            data = Data.empty(*shape)
        if entry.network.input_shape and data.image is None:
            data = replace(data, image=entry.network.input_shape[1:])
        epoch_size = len(split(data, network.wiring.recurrent, *training.held_out).training)
    with place("progress"):
        progress = settings_of(Progress, entry.progress)
    if progress.place >= max(1, epoch_size):
        # Samples were removed by hand, so that epoch is over.
        progress = replace(progress, epoch=progress.epoch + 1, place=0)
    memory, best = _memory(entry, network, training.optimiser), None
    if (kept := entry.best) is not None:
        with place("best"):
            require_range("step", kept.step, 0, progress.step)
            require_range("epoch", kept.epoch, 0, progress.epoch)
            require_range("error", kept.error, 0, sys.float_info.max)
            best = Best(kept.step, kept.epoch, kept.error, _flat("layers", kept.layers, network))
    at_zero = entry.conventions.at_zero.lower()
    return State(network, data, training, at_zero, progress, memory, best)


def state_keys(state: State, with_data: bool) -> Settings:
    def matrices(flat: Array) -> list[object]:
        return list(map(compact, network.as_matrices(flat)))

    network = state.network
    entry: Settings = {"network": network_keys(network)}
    if with_data:
        entry["data"] = data_keys(state.data)
    entry["training"] = training_keys(state.training)
    entry["conventions"] = {"at_zero": state.at_zero}
    if state.progress != Progress():
        entry["progress"] = asdict(state.progress)
    if remembered := {name: matrices(flat) for name, flat in state.memory.values.items()}:
        if state.training.optimiser == "sgd":
            entry |= remembered
        elif state.training.optimiser == "adam":
            entry["adam"] = {"steps": state.memory.steps, **remembered}
        else:
            entry["memory"] = {"steps": state.memory.steps, "values": remembered}
    if (best := state.best) is not None:
        entry["best"] = {"step": best.step, "epoch": best.epoch, "error": best.error}
        entry["best"]["layers"] = matrices(best.parameters)
    return entry
