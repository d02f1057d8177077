"""A line of working is checked as a student would: with a calculator, from the digits shown."""

import pytest

import nnsim
from nnsim.core.network.wiring import WeightIndex
from nnsim.core.training.preconditions import misfit
from nnsim.project.sessions.layered import Session
from nnsim.project.sessions.map import MapSession
from nnsim.project.starters import examples
from nnsim.project.viewmodels.working import WorkingLine, explain
from nnsim.project.viewmodels.working import map as map_working
from nnsim.text import precision
from tests.calculator import wrong_lines
from tests.documents import document, example, layer, plain

EXAMPLES = [
    title
    for topic, files in examples().items()
    if topic not in ("Hopfield", "Maps")
    for title in files
]


def written(doc):
    """Every neuron's working, and the chain rule for the first and last layers."""
    session = Session(doc)
    yield from explain(session, every_neuron=True)
    for k in {1, doc.network.layer_count}:
        session.select_weight(WeightIndex(k, 0, 0))
        yield from explain(session)


@pytest.mark.parametrize("title", EXAMPLES)
def test_every_line_of_every_example_checks_by_hand(title):
    doc = example(title)
    for steps in (1, 3) if doc.data.image else (1, 30, 1500):
        if misfit(doc.state) is None:
            doc = nnsim.train(doc, steps=steps).document
        assert list(wrong_lines(written(doc))) == []


@pytest.mark.parametrize("title", examples()["Maps"])
def test_and_so_does_every_line_of_a_map(title):
    doc = example(title)
    for steps in (1, 30, 1500):
        doc = nnsim.train(doc, steps=steps).document
        lines = map_working.explain(MapSession(doc), every_unit=True)
        sums = [x for x in lines if x.text[0] in "dhΔ" and ", " not in x.text]  # no vectors
        distances = [x for x in sums if x.text[0] == "d"]
        assert len(distances) == min(doc.network.size, map_working.MOST_UNITS)
        assert list(wrong_lines(sums)) == []


def test_the_calculator_finds_a_line_that_does_not_check():
    lines = [
        WorkingLine("z = 6.654·1 + (−6.653) = 0.00112"),
        WorkingLine("Δw = 0.1·0.0004 = 4e−5", result="w: −1.3 → −1.3"),
        WorkingLine("E = −(1·ln 1) = 2e−5"),
    ]
    assert len(list(wrong_lines(lines))) == 3


def step_of(weight, bias, rate):
    start = document(layer([[weight]], [bias], "identity"), x=[[1]], y=[1], learning_rate=rate)
    return plain(explain(Session(nnsim.train(start, steps=1).document)))


def test_terms_that_nearly_cancel_get_more_digits():
    lines = step_of(6.654215158464983, -6.653094712345678, 0.1)
    assert "Before  z = w₁x₁ + b = 6.654215·1 + (−6.653095) = 0.00112" in lines


@pytest.mark.parametrize(
    ("rate", "result"),
    [(0.1, "w₁: −1.3 → −1.2"), (4e-5, "w₁: −1.3 → −1.29996"), (1e-9, "w₁ stays about −1.3")],
)
def test_a_weight_never_changes_to_what_it_was(rate, result):
    assert any(line.endswith(result) for line in step_of(-1.3, 1.3, rate))


def test_with_more_digits_a_line_checks_more_closely(monkeypatch):
    doc = nnsim.train(example("One step, phase by phase"), steps=5).document
    assert list(wrong_lines(written(doc), within=1e-6))
    monkeypatch.setattr(precision, "_chosen", 8)
    assert not list(wrong_lines(explain(Session(doc), every_neuron=True), within=1e-6))


@pytest.mark.parametrize(
    ("y", "delta"), [(1, "1 − (1 − 4.172e−11) = 4.172e−11"), (0, "0 − 1 = −1")]
)
def test_an_output_that_rounds_to_its_target_is_not_taken_from_itself(y, delta):
    start = document(layer([[23.9]], [0], "sigmoid"), x=[[1]], y=[y], loss="cross_entropy")
    lines = explain(Session(nnsim.train(start, steps=1).document))
    assert any(line.text.endswith(delta) for line in lines)
