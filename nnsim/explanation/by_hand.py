"""The app's steps done again in fractions, as a student does them."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.errors import NnsimError
from nnsim.core.learning.state import State
from nnsim.core.learning.trainer import Step, next_step
from nnsim.core.network.activations import LEAK, Activation
from nnsim.core.network.network import Network
from nnsim.core.network.propagation import ACTIVE, ZERO_ON_PAPER
from nnsim.core.network.scaling import Scaling
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.language import tr

from .exact import LARGEST, ONE, ZERO, Number, exact, times, total

WORKED_RULES = ("perceptron", "perceptron_on_error", "hebb", "delta", "backprop")

Weights = dict[WeightIndex, Number]
Values = dict[NeuronIndex, Number]


def neurons(network: Network, layer: int) -> list[NeuronIndex]:
    return [NeuronIndex(layer, j) for j in range(network.sizes[layer])]


def links(network: Network, trainable: bool = False) -> list[WeightIndex]:
    return [
        WeightIndex(k, j, i)
        for k, layer in enumerate(network.layers, start=1)
        for j, i in np.argwhere(layer.trainable if trainable else layer.links).tolist()
    ]


def weights_of(network: Network) -> Weights:
    return {at: exact(network.weight(at)) for at in links(network)}


@dataclass
class Sample:
    """One sample's way through the network."""

    row: int
    x: list[Number]
    raw_y: list[Number]
    y: list[Number] = field(default_factory=list)  # after any scaling
    predictions: list[Number] = field(default_factory=list)  # ŷ, if the outputs are scaled
    z: Values = field(default_factory=dict)
    a: Values = field(default_factory=dict)  # layer 0 is what layer 1 reads
    sources: Weights = field(default_factory=dict)  # what each weight multiplied
    vetoed: set[NeuronIndex] = field(default_factory=set)
    signals: Values = field(default_factory=dict)  # what δ is before the slope
    deltas: Values = field(default_factory=dict)
    loss: Number = ZERO


@dataclass
class Update:
    record: Step  # the app's own
    samples: list[Sample]
    before: Weights
    last: Weights  # the step before's changes
    pulls: Weights  # −∂E/∂w
    changes: Weights
    after: Weights

    @property
    def agrees(self) -> bool:
        """It may not where a number is 0 on paper but not in floats, at a ReLU's corner."""
        theirs = [self.record.gradients[at.layer - 1].item(at[1:]) for at in self.pulls]
        return np.allclose([-float(pull) for pull in self.pulls.values()], theirs, 1e-6, 1e-9)


def forward(
    state: State, weights: Weights, row: int, x: Array, before: Sample | None = None
) -> Sample:
    """`before` is the last time step, for a layer that feeds back."""
    network, wiring = state.network, state.network.wiring
    sample = Sample(row, [exact(value) for value in x], [])
    sample.a.update(zip(neurons(network, 0), _prepared(network, sample.x), strict=True))
    for k, layer in enumerate(network.layers, start=1):
        own = neurons(network, k)
        for neuron in own:
            into = [at for at in weights if at[:2] == neuron]
            for at in into:
                origin = wiring.origin(at)
                past = ZERO if before is None or origin.layer < k else before.a[origin]
                now = ONE if wiring.is_bias(at) else sample.a.get(origin, past)
                sample.sources[at] = now
                if layer.veto and not wiring.is_bias(at) and weights[at] < 0 and now > ACTIVE:
                    sample.vetoed.add(neuron)
            terms = [times(weights[at], sample.sources[at]) for at in into]
            z = total(terms)
            noise = ZERO_ON_PAPER * max(1.0, sum(abs(float(term)) for term in terms))
            sample.z[neuron] = z * 0 if layer.f.is_threshold and abs(float(z)) <= noise else z
        outputs = _activated(layer.f, [sample.z[neuron] for neuron in own], state.at_zero)
        for neuron, a in zip(own, outputs, strict=True):
            sample.a[neuron] = exact(layer.f.levels[0]) if neuron in sample.vetoed else a
    if (scaling := network.output_scaling) is not None:
        terms_of = zip(
            scaling.offsets, scaling.scales, neurons(network, network.depth), strict=True
        )
        sample.predictions = [exact(o) + times(exact(s), sample.a[at]) for o, s, at in terms_of]
    return sample


def _scaled(scaling: Scaling | None, values: list[Number]) -> list[Number]:
    if scaling is None:
        return values
    if scaling.scales.min() < 1 / LARGEST:
        raise NnsimError(tr("A scale is too small to work with on paper."))
    pairs = zip(values, scaling.offsets, scaling.scales, strict=True)
    return [(value - exact(offset)) / exact(scale) for value, offset, scale in pairs]


def _prepared(network: Network, x: list[Number]) -> list[Number]:
    x = _scaled(network.scaling, x)
    extra: list[Number] = []
    for feature in network.features:
        first, last = x[feature.of[0]], x[feature.of[-1]]
        extra.append((first and math.sin(first)) if feature.kind == "sine" else times(first, last))
    return [*x, *extra]


def _activated(f: Activation, z: list[Number], at_zero: str) -> list[Number]:
    if f.name == "identity":
        return z
    if f.name in ("relu", "leaky_relu"):
        return [times(value, slope(f, value, value)) for value in z]
    a: list[float] = f(np.array(z, dtype=np.float64)[:, None], at_zero)[:, 0].tolist()
    if f.is_threshold:
        return [Fraction(value) for value in a]
    if not f.elementwise:
        even = all(isinstance(value, Fraction) and value == z[0] for value in z)
        return [Fraction(1, len(z)) if even else value for value in a]
    at_origin = [
        isinstance(x, Fraction) and not x and not 2 * y % 1 for x, y in zip(z, a, strict=True)
    ]
    return [Fraction(value) if known else value for value, known in zip(a, at_origin, strict=True)]


def slope(f: Activation, z: Number, a: Number) -> Number:
    """A threshold's is 1, since Adaline takes its error before it."""
    if f.name in ("sigmoid", "tanh"):
        return times(a, 1 - a) if f.name == "sigmoid" else 1 - times(a, a)
    if f.name in ("relu", "leaky_relu"):
        return ONE if z > 0 else ZERO if f.name == "relu" else exact(LEAK)
    if f.slope is None or f.name == "identity":
        return ONE
    return float(f.slope(np.array(float(z)), np.array(float(a))))


def measured(state: State, sample: Sample, at: NeuronIndex) -> Number:
    """The output that the loss sees."""
    past_sign = state.rule.gradient and state.network.output.f.is_threshold
    return sample.z[at] if past_sign else sample.a[at]


def readers(network: Network, weights: Weights, at: NeuronIndex) -> list[WeightIndex]:
    """The links that leave a neuron."""
    return [link for link in weights if link.layer > at.layer and network.wiring.origin(link) == at]


def backward(state: State, weights: Weights, sample: Sample) -> None:
    network, rule = state.network, state.rule
    sample.raw_y = [exact(value) for value in state.data.targets[sample.row]]
    sample.y = _scaled(network.output_scaling, sample.raw_y)
    outputs = neurons(network, network.depth)
    errors = [y - measured(state, sample, at) for at, y in zip(outputs, sample.y, strict=True)]
    if not rule.gradient:
        for at, y, error in zip(outputs, sample.y, errors, strict=True):
            taught = y if error or rule.name == "hebb" else ZERO
            sample.deltas[at] = error if rule.name == "perceptron" else taught
        return
    if state.loss.factor is None:
        share = ONE if network.output.f.elementwise else total(sample.y)
        for at, y in zip(outputs, sample.y, strict=True):
            sample.deltas[at] = y - times(sample.a[at], share)
        z, y_all = (np.array(v, float)[:, None] for v in ([sample.z[o] for o in outputs], sample.y))
        sample.loss = state.losses(z, z, y_all).item()
    else:
        factor = exact(state.loss.factor)
        sample.loss = times(factor / 2, total(times(error, error) for error in errors))
        sample.signals.update(zip(outputs, (factor * error for error in errors), strict=True))
        _through_slope(network, network.depth, sample)
    for k in range(network.depth - 1, 0, -1):
        for at in neurons(network, k):
            sample.signals[at] = total(
                times(weights[link], sample.deltas[NeuronIndex(*link[:2])])
                for link in readers(network, weights, at)
            )
        _through_slope(network, k, sample)


def _through_slope(network: Network, layer: int, sample: Sample) -> None:
    f, own = network.layer(layer).f, neurons(network, layer)
    mean = total(times(sample.a[at], sample.signals[at]) for at in own)
    for at in own:
        z, a, signal = sample.z[at], sample.a[at], sample.signals[at]
        sample.deltas[at] = (
            times(signal, slope(f, z, a)) if f.elementwise else times(a, signal - mean)
        )


def penalties(state: State, at: WeightIndex, weight: Number) -> list[tuple[Number, Number]]:
    """λ₁·sgn w and λ₂·w, as pairs of factors."""
    if not state.penalised or state.network.wiring.is_bias(at):
        return []
    pairs = (state.training.l1, Fraction((weight > 0) - (weight < 0))), (state.training.l2, weight)
    return [(exact(strength), factor) for strength, factor in pairs if strength]


def updates(state: State, count: int) -> list[Update]:
    """The app chooses the samples. With Adam, only the first step's `pulls` hold."""
    network, found = state.network, list[Update]()
    weights, free = weights_of(network), links(network, trainable=True)
    rate, momentum = exact(state.training.learning_rate), exact(state.momentum)
    velocity = state.velocity if momentum else None
    last = {
        at: ZERO if velocity is None else exact(velocity[network.flat_index(at)]) for at in free
    }
    for number in range(1, count + 1):
        record = next_step(state)
        if record is None:
            raise NnsimError(
                tr(
                    "Training diverges at step {number}. Ask for fewer steps, or lower η.",
                    number=number,
                )
            )
        rows = record.samples.tolist()
        samples = [forward(state, weights, row, state.data.inputs[row]) for row in rows]
        for sample in samples:
            backward(state, weights, sample)
        pulls = {
            at: total(times(s.deltas[NeuronIndex(*at[:2])], s.sources[at]) for s in samples)
            / record.divisor
            - total(times(*pair) for pair in penalties(state, at, weights[at]))
            for at in free
        }
        changes = {at: times(rate, pulls[at]) + times(momentum, last[at]) for at in free}
        after = weights | {at: weights[at] + changes[at] for at in free}
        found.append(Update(record, samples, weights, last, pulls, changes, after))
        state, weights, last = record.after, after, changes
    return found
