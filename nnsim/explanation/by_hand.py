"""The app's own passes and steps, run on fractions, so that a key has the student's numbers."""

from dataclasses import replace

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.errors import refusal
from nnsim.core.network.network import Network
from nnsim.core.network.propagation import Signals
from nnsim.core.training.batches import Batch
from nnsim.core.training.record import Step
from nnsim.core.training.state import State
from nnsim.core.training.step import Learner
from nnsim.core.training.trainer import next_step

from .exact import LARGEST
from .exact_arrays import exactly
from .sample import Sample


def passes(state: State, inputs: Array) -> list[Sample]:
    """One for each row of `inputs`. To a recurrent network they are one sequence."""
    network = state.network
    _require_scales(network)
    weights, lengths = list(map(exactly, network.matrices)), np.array([len(inputs)])
    signals = _all_exact(network.forward(exactly(inputs.T), state.at_zero, lengths, weights))
    return [Sample(state, weights, signals, column) for column in range(len(inputs))]


def steps(state: State, count: int) -> tuple[list[Step], bool]:
    """The next steps, and whether the app's steps in floats agree with them.

    They may not where a number is 0 on paper but not in floats, at a ReLU's corner.
    """
    network, data, found, agree = state.network, state.data, list[Step](), True
    _require_scales(network)
    parameters = exactly(network.flat())
    memory = state.memory._replace(values={k: exactly(v) for k, v in state.memory.values.items()})
    for number in range(1, count + 1):
        if (own := next_step(state)) is None:
            raise refusal(
                "Training diverges at step {number}. Ask for fewer steps, or lower η.",
                number=number,
            )
        x = network.prepare(exactly(data.inputs[own.samples].T))
        y = network.scaled_targets(exactly(data.targets[own.samples].T))
        masks = {k: exactly(mask) for k, mask in own.signals.masks.items()}
        batch = Batch(own.samples, own.signals.lengths, own.size, x, y, own.divisor, masks)
        learner = Learner(state, parameters, state.training)
        with np.errstate(all="ignore"):
            change, remembered = learner.update(batch, state.rate, memory)
            step = Step.of(state, learner, batch, memory, change := change.copy())
        deltas = list(map(exactly, step.deltas))
        step = replace(step, after=own.after, signals=_all_exact(step.signals), deltas=deltas)
        found.append(step)
        for ours, theirs in zip(directions(step), directions(own), strict=True):
            agree &= np.allclose(np.asarray(ours, dtype=float), theirs, 1e-6, 1e-9)
        state, parameters, memory = own.after, parameters + change, remembered
    return found, agree


def directions(step: Step) -> list[Array]:
    """What the batch itself asks of each weight, before any optimiser."""
    return step.gradients or step.changes


def _all_exact(signals: Signals) -> Signals:
    """A threshold's 0 and 1 come as plain floats."""
    z, a, sources = (list(map(exactly, part)) for part in (signals.z, signals.a, signals.sources))
    return Signals(z, a, sources, signals.lengths, signals.masks)


def _require_scales(network: Network) -> None:
    for scaling in filter(None, (network.scaling, network.output_scaling)):
        if scaling.scales.min() < 1 / LARGEST:
            raise refusal("A scale is too small to work with on paper.")
