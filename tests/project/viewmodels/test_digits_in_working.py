"""A line of working is checked as a student would: with a calculator, from the digits shown."""

import math
import re
from itertools import pairwise

import pytest

import nnsim
from nnsim.core.network.wiring import WeightIndex
from nnsim.core.training.preconditions import misfit
from nnsim.project.documents.layered import Document
from nnsim.project.sessions.layered import Session
from nnsim.project.starters import examples
from nnsim.project.viewmodels.working import explain
from nnsim.text import precision
from tests.documents import document, layer, plain

EXAMPLES = {title: path for files in examples().values() for title, path in files.items()}
NUMBER = r"[0-9.]+(?:e-?[0-9]+)?"
CALCULATOR = {
    "ln": math.log,
    "sqrt": math.sqrt,
    "tanh": math.tanh,
    "sigmoid": lambda z: (1 + math.tanh(z / 2)) / 2,
}


@pytest.fixture(autouse=True)
def usual_digits_afterwards():
    yield
    precision.choose(precision.USUAL)


def calculated(side):
    """None if it has symbols in it, or leaves terms out."""
    side = side.rpartition(": ")[2]
    for old, new in (("−", "-"), ("·", "*"), ("²", "**2"), ("½", "0.5")):
        side = side.replace(old, new)
    side = re.sub(rf"ln ({NUMBER})", r"ln(\1)", re.sub(rf"√({NUMBER})", r"sqrt(\1)", side))
    side = re.sub(r"([0-9])\(", r"\1*(", side)
    if not re.fullmatch(r"[-+*/() ]*", re.sub("|".join([NUMBER, *CALCULATOR]), "", side)):
        return None
    return eval(side, dict(CALCULATOR))


def written(doc):
    """Every neuron's working, each phase, and the chain rule for the first and last layers."""
    session = Session(doc)
    yield from explain(session, every_neuron=True)
    for k in {1, doc.network.depth}:
        session.select_weight(WeightIndex(k, 0, 0))
        yield from explain(session)


def wrong_lines(lines, within=3e-3):
    for line in lines:
        for sides in pairwise(line.text.removeprefix("= ").split(" = ")):
            left, right = map(calculated, sides)
            if None not in (left, right) and left != pytest.approx(right, rel=within, abs=1e-9):
                yield line.text
        if found := re.fullmatch(r".*: (\S+) → (\S+)", line.result):
            old, new = map(calculated, found.groups())
            change = calculated(line.text.rpartition(" = ")[2])
            if old == new or new - old != pytest.approx(change, rel=0.11):
                yield f"{line.text}  {line.result}"


@pytest.mark.parametrize("title", EXAMPLES)
def test_every_line_of_every_example_checks_by_hand(title):
    doc = nnsim.load(EXAMPLES[title])
    if not isinstance(doc, Document):
        return
    for steps in (1, 3) if doc.data.image else (1, 30, 1500):
        if misfit(doc.state) is None:
            doc = nnsim.train(doc, steps=steps).document
        assert list(wrong_lines(written(doc))) == []
