"""The checks that a student meets by making a network."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from nnsim.core.analysis.linear import with_output_scaling
from nnsim.core.data.samples import Data
from nnsim.core.errors import require_range
from nnsim.core.training.stopping import has_converged, stop_met
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument
from nnsim.project.documents.layered import Document
from nnsim.project.lessons.lesson import MAX_LINE, OUTCOMES, Check
from nnsim.project.lessons.on_the_bench.locks import broken, other_samples
from nnsim.project.lessons.quantities import (
    measure,
    quantity,
    with_place_keys,
    written,
    written_apart,
)
from nnsim.text.reading.typed_layers import TypedLayers, parse_layers

if TYPE_CHECKING:  # the launch loads none of the maps' code
    from nnsim.project.documents.map import MapDocument

ROUNDING = 1e-9  # the share by which two computers may differ


class Measurement(NamedTuple):
    holds: bool
    what: str
    now: str = ""
    wanted: str = ""
    telling: bool = True  # `wanted` adds something to `now`
    is_limit: bool = False  # `wanted` is one end of a range

    @property
    def goal(self) -> str:
        return f"{self.what}: {self.wanted}" if self.wanted else self.what

    @property
    def note(self) -> str:
        if not self.wanted:
            return self.what
        found = f"{self.what}: {self.now}"
        if self.holds or not self.telling:
            return found
        return tr("{given} (wanted: {key})", given=found, key=self.wanted)

    @property
    def line(self) -> str:
        """Of the student's list. A limit that is kept is still named, as it may be passed."""
        if not self.holds:
            return f"○ {self.note}"
        return f"✓ {self.note} ({self.wanted})" if self.is_limit else f"✓ {self.note}"


class NetworkCheck(Check, frozen=True):
    def test(self, document: BaseDocument, start: BaseDocument) -> Measurement:
        """`document` is the student's, on the data of the lab's `start` unless it has its own."""
        raise NotImplementedError


class Comparison(NetworkCheck, frozen=True):
    """Of a quantity with the check's `value`."""

    keys: ClassVar[tuple[str, ...]] = ("of", "value")
    example: ClassVar[Mapping[str, Any]] = {"of": "parameters", "value": 1.0}

    def holds(self, value: float, goal: float) -> bool:
        raise NotImplementedError

    def wanted(self, goal: str) -> str:
        """The goal in words."""
        raise NotImplementedError

    def keys_for(self, start: BaseDocument) -> tuple[str, ...]:
        return with_place_keys(self.keys, start, self.quantity)

    def require_keys(self, start: BaseDocument, has_answers: bool) -> None:
        quantity(start, self.quantity)
        super().require_keys(start, has_answers)

    def require_answer(self, start: BaseDocument) -> None:
        # Whether these can be measured depends on the data alone, which no student can change.
        if self.quantity in ("accuracy", "wrong", "loss", "quantisation_error"):
            measure(start, self)

    def test(self, document: BaseDocument, start: BaseDocument) -> Measurement:
        if self.quantity == "loss" and isinstance(document, Document):
            document = _in_the_labs_unit(document, Document.require(start, self.label))
        of, value = quantity(document, self.quantity), measure(document, self)
        goal = self.value or 0.0
        holds, now, wanted = self.holds(value, goal), written(of, value), written(of, goal)
        if not holds:
            now, wanted = written_apart(of, value, goal)
        is_limit = False
        if not (of.share and goal == 1):  # "At least 100%" would read oddly
            is_limit, wanted = not isinstance(self, Equals), self.wanted(wanted)
        if self.tolerance:
            wanted += f" ± {written(of, self.tolerance)}"
        name = of.name(document, self) if of.name else of.label
        return Measurement(holds, name, now, wanted, is_limit=is_limit)


class Equals(Comparison, frozen=True):
    label, keys = tr("A quantity equals…"), ("of", "value", "tolerance")

    def holds(self, value: float, goal: float) -> bool:
        slack = (self.tolerance or 0) + ROUNDING * max(abs(goal), 1)
        return goal - slack <= value <= goal + slack

    def wanted(self, goal: str) -> str:
        return goal


class AtLeast(Comparison, frozen=True):
    label = tr("A quantity is at least…")

    def holds(self, value: float, goal: float) -> bool:
        return value >= goal - ROUNDING * abs(goal)

    def wanted(self, goal: str) -> str:
        return tr("at least {value}", value=goal)


class AtMost(Comparison, frozen=True):
    label = tr("A quantity is at most…")

    def holds(self, value: float, goal: float) -> bool:
        return value <= goal + ROUNDING * abs(goal)

    def wanted(self, goal: str) -> str:
        return tr("at most {value}", value=goal)


class AccuracyCheck(AtLeast, frozen=True):
    label, kinds, fixed_quantity = tr("Accuracy of at least…"), ("layers",), "accuracy"
    keys, example = ("value",), {"value": 1.0}


class LossCheck(AtMost, frozen=True):
    label, kinds, fixed_quantity = tr("Mean loss of at most…"), ("layers",), "loss"
    keys, example = ("value",), {"value": 0.01}


class QuantisationCheck(AtMost, frozen=True):
    label, kinds = tr("Quantisation error of at most…"), ("map",)
    keys, fixed_quantity = ("value",), "quantisation_error"

    @classmethod
    def new(cls, tag: str, start: BaseDocument) -> Check:
        """A little over what a run reaches, so that rounding cannot put it out of reach."""
        from nnsim.project.lessons.quantities.map import error_after_a_run

        return cls(tag, value=float(f"{1.05 * error_after_a_run(start):.2g}"))


class ParametersCheck(AtMost, frozen=True):
    label, value_label, fixed_quantity = tr("At most n parameters"), "n", "parameters"
    keys, example = ("value",), {"value": 10.0}


class ConvergedCheck(NetworkCheck, frozen=True):
    label, kinds = tr("Training has converged"), ("layers",)

    def test(self, document: BaseDocument, start: BaseDocument) -> Measurement:
        state = Document.require(document, self.label).state
        holds = has_converged(state) or (state.step > 0 and bool(stop_met(state)))
        now = tr("converged") if holds else tr("not converged yet")
        return Measurement(holds, tr("training"), now, tr("converged"), telling=False)


class ShapeCheck(NetworkCheck, frozen=True):
    label, kinds, keys = tr("The layers' sizes are…"), ("layers",), ("sizes",)

    @classmethod
    def new(cls, tag: str, start: BaseDocument) -> Check:
        return cls(tag, sizes=Document.require(start, cls.label).network.sizes)

    def validate(self, start: BaseDocument, has_answers: bool) -> None:
        super().validate(start, has_answers)
        require_range(tr("The number of sizes"), len(self.sizes), 2, 33)

    def test(self, document: BaseDocument, start: BaseDocument) -> Measurement:
        network = Document.require(document, self.label).network
        wanted = "-".join(map(str, self.sizes))
        now = "-".join(map(str, network.sizes))
        return Measurement(network.sizes == self.sizes, tr("shape"), now, wanted)


class LayersCheck(NetworkCheck, frozen=True):
    """Of convolution and pooling too, whose sizes alone would not tell them apart."""

    label, kinds, keys = tr("The layers are…"), ("layers",), ("layers",)
    needs_pictures = True

    @classmethod
    def new(cls, tag: str, start: BaseDocument) -> Check:
        return cls(tag, layers=str(TypedLayers.of(Document.require(start, cls.label).network)))

    def validate(self, start: BaseDocument, has_answers: bool) -> None:
        super().validate(start, has_answers)
        require_range(tr("The layers' length"), len(self.layers), 1, MAX_LINE)
        parse_layers(self.layers)

    def test(self, document: BaseDocument, start: BaseDocument) -> Measurement:
        now = str(TypedLayers.of(Document.require(document, self.label).network))
        wanted = str(parse_layers(self.layers))
        return Measurement(now == wanted, tr("layers"), now, wanted)


class OwnDataCheck(NetworkCheck, frozen=True):
    label, kinds = tr("The data is the student's own"), ("layers", "map")

    def test(self, document: BaseDocument, start: BaseDocument) -> Measurement:
        holds = bool(document.samples) and bool(broken(start, document, ["data"]))
        now = tr("your own") if holds else tr("the lesson's") if document.samples else tr("none")
        return Measurement(holds, tr("data"), now, tr("your own"))


class RecallCheck(NetworkCheck, frozen=True):
    label, kinds, keys = tr("Recall ends in…"), ("hopfield",), ("outcome",)

    def test(self, document: BaseDocument, start: BaseDocument) -> Measurement:
        ending = OUTCOMES.get(document.outcome or "", tr("not reached yet"))
        wanted = OUTCOMES[self.outcome]
        return Measurement(document.outcome == self.outcome, tr("end of recall"), ending, wanted)


def _on_the_labs_data(document: Document, start: Document) -> Document:
    """The student's network on the lab's own data, parted and scored as the lab does it."""
    state = document.state
    keys = ("validation", "test", "split_seed", "folds", "fold", "loss")
    labs = {key: getattr(start.training, key) for key in keys}
    if start.state.rule.gradient and not state.rule.gradient:
        labs["rule"] = start.training.rule
    training = replace(state.training, **labs)
    data = start.data if other_samples(start, document) else state.data
    shape = state.network.inputs, state.network.output.size
    if (data.inputs.shape[1], data.targets.shape[1]) != shape:
        data = Data.empty(*shape)  # a network that cannot read the lab's data scores nothing
    if data is state.data and training == state.training and not state.rough:
        return document
    same = data is state.data and training.held_out == state.training.held_out
    progress = state.progress if same else replace(state.progress, place=0, quiet=0)
    return document.started(
        replace(state, data=data, training=training, progress=progress, rough=False)
    )


def _in_the_labs_unit(document: Document, start: Document) -> Document:
    """A loss is that of the scaled targets, so another scaling must not make it look smaller."""
    network, scaling = document.network, start.network.output_scaling
    if network.output_scaling is scaling or network.output.size != start.network.output.size:
        return document
    if other_samples(start, document):  # the student's own have their own unit
        return document
    return document.started(replace(document.state, network=with_output_scaling(network, scaling)))


def _map_as_set(document: "MapDocument", start: "MapDocument") -> "MapDocument":
    """On the lab's own data, and in its units: another scaling must not shorten the distances."""
    state, network, scaling = document.state, document.network, start.network.scaling
    data = start.data if other_samples(start, document) else state.data
    if network.inputs != start.network.inputs:
        data = Data.empty(network.inputs, 0)
    elif network.scaling is not scaling:
        weights = start.network.prepare(network.prototypes)
        network = replace(network, weights=weights, scaling=scaling)
    if data is state.data and network is state.network:
        return document
    progress = state.progress if data is state.data else replace(state.progress, place=0)
    return document.started(replace(state, network=network, data=data, progress=progress))


def on_its_own_data(document: BaseDocument, start: BaseDocument) -> BaseDocument:
    """As it is, but with its scores in full."""
    if isinstance(document, Document) and document.state.rough:
        return document.started(replace(document.state, rough=False))
    return document


# How the student's document is made ready to be checked, given the lab's start.
AS_SET: dict[str, Callable[..., BaseDocument]] = {
    "layers": _on_the_labs_data,
    "hopfield": lambda document, start: document,  # its memories are the student's to change
    "map": _map_as_set,
}
