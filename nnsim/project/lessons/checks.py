"""The checks that a task can make, as one table. The file, the editor and marking all read it."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import isfinite
from typing import Any, NamedTuple

from nnsim.core.analysis.linear import with_output_scaling
from nnsim.core.data.samples import Data
from nnsim.core.errors import NnsimError, refusal
from nnsim.core.learning.stopping import has_converged, stop_met
from nnsim.explanation.practice import agrees, rounds_to
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.documents.layered import Document
from nnsim.text.notation import shape
from nnsim.text.numbers import parse_number

from .lesson import Check, Task
from .locks import other_samples
from .quantities import quantity, trained, written

OUTCOMES = {
    "stored": tr("a stored memory"),
    "inverse": tr("the inverse of a memory"),
    "spurious": tr("a spurious state"),
    "cycle": tr("a two-cycle"),
}
BOTH = (Document, HopfieldDocument)


class Measurement(NamedTuple):
    holds: bool
    what: str
    now: str = ""
    wanted: str = ""
    telling: bool = True  # `wanted` adds something to `now`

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


class CheckKind(NamedTuple):
    label: str
    keys: tuple[str, ...]  # of the check; a quantity adds its own
    test: Callable[[Any, Check], Measurement] | None = None  # of a network; a question has none
    documents: tuple[type, ...] = BOTH
    of: str = ""  # its quantity, where that is fixed


def measure(document: Any, check: Check) -> float:
    value = float(quantity(document, CHECKS[check.check].of or check.of).measure(document, check))
    if not isfinite(value):
        raise refusal("That quantity is not finite for this network.")
    return value + 0.0


def _compare(at_least: bool = True, at_most: bool = True) -> Callable[[Any, Check], Measurement]:
    """With both bounds, the quantity must equal the check's value."""

    def test(document: Any, check: Check) -> Measurement:
        of = quantity(document, CHECKS[check.check].of or check.of)
        value, goal = measure(document, check), check.value or 0.0
        equal = at_least and at_most
        slack = (check.tolerance or 0) + 1e-9 * max(abs(goal), equal)
        holds = (not at_least or value >= goal - slack) and (not at_most or value <= goal + slack)
        wanted = written(of, goal)
        if not equal and not (of.share and goal == 1):
            wanted = (
                tr("at least {value}", value=wanted)
                if at_least
                else tr("at most {value}", value=wanted)
            )
        wanted += f" ± {written(of, check.tolerance)}" if check.tolerance else ""
        name = of.name(document, check) if of.name else of.label
        return Measurement(holds, name, written(of, value), wanted)

    return test


def _shape(document: Document, check: Check) -> Measurement:
    wanted = "-".join(map(str, check.sizes))
    return Measurement(
        document.network.sizes == check.sizes, tr("shape"), shape(document.network), wanted
    )


def _converged(document: Document, check: Check) -> Measurement:
    holds = has_converged(document.state) or (
        document.state.step > 0 and bool(stop_met(document.state))
    )
    return Measurement(
        holds,
        tr("training"),
        tr("converged") if holds else tr("not converged yet"),
        tr("converged"),
        False,
    )


def _recall(document: HopfieldDocument, check: Check) -> Measurement:
    ending = OUTCOMES.get(document.outcome or "", tr("not reached yet"))
    wanted = OUTCOMES[check.outcome]
    return Measurement(document.outcome == check.outcome, tr("end of recall"), ending, wanted)


_AT_LEAST, _AT_MOST = _compare(at_most=False), _compare(at_least=False)
CHECKS = {
    "accuracy": CheckKind(
        tr("Accuracy of at least…"), ("value",), _AT_LEAST, (Document,), "accuracy"
    ),
    "loss": CheckKind(tr("Mean loss of at most…"), ("value",), _AT_MOST, (Document,), "loss"),
    "parameters": CheckKind(tr("At most n parameters"), ("value",), _AT_MOST, BOTH, "parameters"),
    "number": CheckKind(tr("A numeric answer"), ("of", "value", "tolerance", "after")),
    "predict": CheckKind(tr("Predict k steps"), ("value",), None, (Document,)),
    "text": CheckKind(tr("A free-text answer"), ()),
    "choice": CheckKind(tr("Multiple choice"), ("options", "value")),
    "converged": CheckKind(tr("Training has converged"), (), _converged, (Document,)),
    "shape": CheckKind(tr("The layers' sizes are…"), ("sizes",), _shape, (Document,)),
    "recall": CheckKind(tr("Recall ends in…"), ("outcome",), _recall, (HopfieldDocument,)),
    "equals": CheckKind(tr("A quantity equals…"), ("of", "value", "tolerance"), _compare()),
    "at_least": CheckKind(tr("A quantity is at least…"), ("of", "value"), _AT_LEAST),
    "at_most": CheckKind(tr("A quantity is at most…"), ("of", "value"), _AT_MOST),
}


def question(task: Task) -> Check | None:
    """The check that the student answers, as opposed to those of the network."""
    return next((check for check in task.checks if CHECKS[check.check].test is None), None)


def keys_of(check: Check, start: object) -> tuple[str, ...]:
    """The keys that this check reads."""
    kind = CHECKS[check.check]
    name = kind.of or (check.of if "of" in kind.keys else "")
    keys = kind.keys
    if check.check == "number":
        keys = ("of", "after", "tolerance") if name else ("of", "value", "tolerance")
    where = quantity(start, name).keys if name else ()
    return (*keys[:1], *where, *keys[1:]) if "of" in keys else (*keys, *where)


def as_set(document: Any, start: Any) -> Any:
    """The student's network on the lab's own data, parted and scored as the lab does it."""
    if not isinstance(document, Document):
        return document
    state, set_as = document.state, start.training
    training = replace(
        state.training,
        **{key: getattr(set_as, key) for key in ("validation", "test", "split_seed", "loss")},
        rule=set_as.rule
        if start.state.rule.gradient and not state.rule.gradient
        else state.rule.name,
    )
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
    return document.started(replace(document.state, network=with_output_scaling(network, scaling)))


def findings(task: Task, document: Any, start: Any) -> list[Measurement]:
    """One for each of the task's checks of the network."""
    found, measured = [], None
    for check in task.checks:
        if (test := CHECKS[check.check].test) is not None:
            try:
                measured = measured or as_set(document, start)
                is_loss = (CHECKS[check.check].of or check.of) == "loss"
                found.append(
                    test(_in_the_labs_unit(measured, start) if is_loss else measured, check)
                )
            except NnsimError as error:
                found.append(Measurement(False, str(error)))
    return found


@lru_cache(maxsize=256)
def expected(check: Check, start: Any) -> float:
    """The answer to a number check. A quantity is measured on the part's starting network."""
    if not check.of:
        return check.value or 0.0
    if check.after:
        layered = isinstance(start, Document)
        start = trained(start, check.after) if layered else start.advanced(start.step + check.after)
    return measure(start, check)


def answers(check: Check, start: Any, text: str) -> bool:
    """Whether `text` answers a number or choice check. An unreadable number is refused."""
    if check.check == "choice":
        return text == f"{check.value or 0:.0f}"
    value = expected(check, start)
    typed = parse_number(bare := text.strip().removesuffix("%"))
    # 75% answers both 0.75 and 75, and so does a bare 75 where an accuracy is asked for.
    in_percent = bare != text.strip() or (check.of == "accuracy" and typed > 1)
    scale = 100 if in_percent and abs(value) <= 1 else 1
    if check.tolerance is None:
        return typed == value * scale if value.is_integer() else agrees(bare, value * scale)
    return abs(typed / scale - value) <= check.tolerance + 1e-9 * max(1, abs(value))


def is_coarse(check: Check, start: Any, text: str) -> bool:
    """Right as far as it goes, but rounded too much."""
    return "%" not in text and rounds_to(text, expected(check, start))
