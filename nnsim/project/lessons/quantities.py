"""What a task can measure of a network, as one table."""

from collections.abc import Callable
from math import isfinite
from typing import NamedTuple

import numpy as np

from nnsim.core.errors import NnsimError, refusal, require_choice, require_range
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.core.training.scores import Score
from nnsim.core.training.symmetry import twins
from nnsim.core.training.trainer import next_step
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.documents.layered import Document
from nnsim.project.edits.training import advance, step_after
from nnsim.text.notation import counted, number, percent, sub, vector
from nnsim.text.precision import before_and_after
from nnsim.text.words import word

from .lesson import MOST_STEPS, Check

MOST_WORK = 500_000_000  # multiplications, of training for one expected answer


class Quantity(NamedTuple):
    label: str
    measure: Callable[..., float]  # takes a document of its kind, and the check
    keys: tuple[str, ...] = ()  # of the check, which say where to measure
    name: Callable[..., str] | None = None  # likewise; in the document's notation
    share: bool = False  # written as a percentage


def _neuron(document: Document, check: Check) -> NeuronIndex:
    k = document.network.layer_count if check.layer is None else check.layer
    require_range(tr("The neuron"), check.neuron, 1, document.network.layer(k).size)
    return NeuronIndex(k, check.neuron - 1)


def _weight(document: Document, check: Check) -> WeightIndex:
    at = _neuron(document, check)
    require_range(tr("The source"), check.source, 1, document.network.dense(at.layer).fan_in)
    return WeightIndex(*at, check.source - 1)


def _bias(document: Document, check: Check) -> WeightIndex:
    at = _neuron(document, check)
    return WeightIndex(*at, document.network.dense(at.layer).fan_in)


def _signal(which: str) -> Quantity:
    def measure(document: Document, check: Check) -> float:
        state, inputs = document.state, document.network.inputs
        if check.input:
            steps, rest = divmod(len(check.input), inputs)
            if rest or (steps > 1 and not document.network.wiring.recurrent):
                raise refusal("The input should have {numbers}.", numbers=counted(inputs, "number"))
            x = np.reshape(check.input, (steps, inputs))
        else:
            require_range(tr("The sample"), check.sample, 1, len(state.data))
            rows = state.split.around(check.sample - 1)
            x = state.data.inputs[rows[rows < check.sample]]
        signals = state.network.forward(x.T, state.at_zero, np.array([len(x)]))
        k, j = _neuron(document, check)
        a = (
            signals.a[k]
            if k < state.network.layer_count
            else state.network.prediction(signals.a[k])
        )
        return float((signals.z[k - 1] if which == "z" else a)[j, -1])

    def name(document: Document, check: Check) -> str:
        at, notation = _neuron(document, check), document.notation
        symbol = notation.of_neuron("z", at) if which == "z" else notation.result(at)
        where = (
            f"x = {vector(check.input)}"
            if check.input
            else tr("sample {sample}", sample=check.sample)
        )
        return tr("{symbol} for {where}", symbol=symbol, where=where)

    label = tr("a net input z") if which == "z" else tr("an activation a or ŷ")
    return Quantity(label, measure, ("layer", "neuron", "sample", "input"), name)


def _parameter(label: str, find: Callable[[Document, Check], WeightIndex], *keys: str) -> Quantity:
    return Quantity(
        label,
        lambda d, c: d.notation.sign(find(d, c)) * d.network.weight(find(d, c)),
        ("layer", "neuron", *keys),
        lambda d, c: d.notation.weight(find(d, c)),
    )


def _delta(document: Document, check: Check) -> float:
    k, j = _neuron(document, check)
    _trained(document, 0)  # refuses a network that its rule cannot train
    if (step := next_step(document.state)) is None:
        raise refusal("The next step diverges.")
    return float(step.deltas[k - 1][j, 0])


def _score(document: Document, check: Check) -> Score:
    score = document.state.scores.get(check.part)
    if score is None or not score.count:
        raise refusal("There are no {part} samples.", part=word(check.part))
    return score


def _scored(
    label: str, read: Callable[[Score], float | None], none: str, share: bool = False
) -> Quantity:
    def measure(document: Document, check: Check) -> float:
        if (value := read(_score(document, check))) is None:
            raise NnsimError(none)
        return value

    def name(document: Document, check: Check) -> str:
        return label if len(document.state.scores) == 1 else f"{word(check.part)} {label}"

    return Quantity(label, measure, ("part",), name, share)


def _distance(document: Document, check: Check) -> float:
    k, j = _neuron(document, check)
    *w, b = document.network.dense(k).effective[j].tolist()
    if not any(w):
        raise refusal("With all weights 0 there is no line.")
    return float(abs(b) / np.linalg.norm(w))


def _trained(document: Document, steps: int, stop: bool = False) -> Document:
    state = document.state
    most = min(MOST_STEPS, MOST_WORK // (state.network.work * state.batches.size))
    if steps > most and not stop:
        raise refusal("An answer can be at most {most:,} steps ahead for this network.", most=most)
    return advance(document, state.step + min(steps, most), stop=stop)


def _converged(document: Document) -> Document:
    result = _trained(document, step_after(document.state, document.training.max_epochs), stop=True)
    if result.outcome != "converged":
        raise refusal("Training does not converge soon enough for its end to be an answer.")
    return result


_NO_CLASSES = tr("The targets are not classes, so no sample is right or wrong.")
_LAYERED = {
    "z": _signal("z"),
    "a": _signal("a"),
    "weight": _parameter(tr("a weight"), _weight, "source"),
    "bias": _parameter(tr("a bias or threshold"), _bias),
    "delta": Quantity(
        tr("a δ of the next step"),
        _delta,
        ("layer", "neuron"),
        lambda d, c: d.notation.of_neuron("δ", _neuron(d, c)),
    ),
    "accuracy": _scored(tr("accuracy"), lambda score: score.accuracy, _NO_CLASSES, share=True),
    "wrong": _scored(tr("samples wrong"), lambda score: score.wrong, _NO_CLASSES),
    "loss": _scored(tr("mean loss"), lambda score: score.loss, tr("The loss is not finite.")),
    "distance": Quantity(tr("distance from the origin"), _distance, ("layer", "neuron")),
    "parameters": Quantity(tr("parameters"), lambda d, c: d.network.parameters),
    "depth": Quantity(tr("depth"), lambda d, c: d.network.depth),
    "twins": Quantity(
        tr("neurons that copy another"),
        lambda d, c: sum(len(x) - 1 for groups in twins(d.network).values() for x in groups),
    ),
    "learning_rate": Quantity(tr("learning rate η"), lambda d, c: d.state.rate),
    "penalty": Quantity(tr("penalty"), lambda d, c: d.state.penalty),
    "dropout": Quantity(
        tr("a layer's dropout"),
        lambda d, c: d.network.layer(c.layer or 1).dropout,
        ("layer",),
        share=True,
    ),
    "batch_size": Quantity(tr("batch size"), lambda d, c: d.state.batches.size),
    "steps_per_epoch": Quantity(tr("steps in an epoch"), lambda d, c: d.state.batches.per_epoch),
    "steps": Quantity(tr("steps taken"), lambda d, c: d.progress.step),
    "epochs": Quantity(tr("epochs taken"), lambda d, c: d.progress.epoch),
    "updates_needed": Quantity(
        tr("updates to converge"), lambda d, c: _converged(d).progress.updates
    ),
    "epochs_needed": Quantity(tr("epochs to converge"), lambda d, c: _converged(d).progress.epoch),
}


def _unit(document: HopfieldDocument, unit: int) -> int:
    require_range(tr("The unit"), unit, 1, document.network.size)
    return unit - 1


def _flipped(document: HopfieldDocument, check: Check) -> float:
    if not len(document.network.memories):
        raise refusal("There are no memories.")
    return int((document.network.memories != document.probe).sum(axis=1).min())


_HOPFIELD = {
    "weight": Quantity(
        tr("a weight"),
        lambda d, c: d.network.weights[_unit(d, c.neuron), _unit(d, c.source)],
        ("neuron", "source"),
        lambda d, c: f"w{sub(c.neuron, c.source)}",
    ),
    "z": Quantity(
        tr("a unit's net input"),
        lambda d, c: d.network.net(d.state)[_unit(d, c.neuron)],
        ("neuron",),
        lambda d, c: tr("net input of unit {neuron}", neuron=c.neuron),
    ),
    "energy": Quantity(tr("energy"), lambda d, c: d.network.energy(d.state)),
    "parameters": _LAYERED["parameters"],
    "memories": Quantity(tr("memories"), lambda d, c: len(d.network.memories)),
    "unstable": Quantity(tr("unstable memories"), lambda d, c: (~d.network.stable).sum()),
    "flipped": Quantity(tr("units off the nearest memory"), _flipped),
    "steps": Quantity(tr("steps taken"), lambda d, c: d.step),
}

QUANTITIES = {"layers": _LAYERED, "hopfield": _HOPFIELD}
_AHEAD: dict[str, Callable[..., BaseDocument]] = {
    "layers": _trained,
    "hopfield": lambda document, steps: document.advanced(document.step + steps),
}


def quantities_of(document: BaseDocument) -> dict[str, Quantity]:
    return document.look_up(QUANTITIES, tr("Measuring a quantity"))


def quantity(document: BaseDocument, name: str) -> Quantity:
    require_choice(tr("The quantity"), name, quantities_of(document))
    return quantities_of(document)[name]


def with_place_keys(keys: tuple[str, ...], document: BaseDocument, name: str) -> tuple[str, ...]:
    """A check's keys, and after the first of them those that say where its quantity is measured."""
    return (keys[0], *quantity(document, name).keys, *keys[1:]) if name else keys


def ahead(document: BaseDocument, steps: int) -> BaseDocument:
    return document.look_up(_AHEAD, tr("Taking steps"))(document, steps) if steps else document


def measure(document: BaseDocument, check: Check) -> float:
    value = float(quantity(document, check.quantity).measure(document, check))
    if not isfinite(value):
        raise refusal("That quantity is not finite for this network.")
    return value + 0.0  # never −0


def written(of: Quantity, value: float) -> str:
    return percent(value) if of.share else number(value)


def written_apart(of: Quantity, value: float, goal: float) -> tuple[str, str]:
    """A value that misses its goal must not be rounded to it."""
    if (texts := (written(of, value), written(of, goal)))[0] != texts[1]:
        return texts
    scale, unit = (100, "%") if of.share else (1, "")
    now, wanted = before_and_after(scale * value, scale * goal)
    return now + unit, wanted + unit
