"""Worksheets on convolution, worked again from what they print."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import nnsim
from nnsim import NnsimError
from nnsim.core.training.trainer import next_step
from nnsim.explanation.cells import layer_by_hand, pooling_after
from nnsim.teaching.worksheets.blocks import PrintedTable
from nnsim.teaching.worksheets.compose import Exercise, compose
from nnsim.teaching.worksheets.options import Style
from nnsim.teaching.worksheets.saving import save
from nnsim.teaching.worksheets.sets import SetPlan, exercises
from tests import pencil
from tests.convolutional import CASES, Filters, Pool, document_of

from .reading import made, parts, plain, prose, sums, value

DIGITS = (1, 28, 28), Filters(8, (5, 5)), Pool(), Filters(16, (5, 5)), Pool(), (10, "softmax")


def grids(copy, caption):
    tables = [x for x in parts(copy) if isinstance(x, PrintedTable) and not x.head]
    found = [x for x in tables if plain(x.caption).startswith(caption)]
    return [np.array([[float(value(plain(c))) for c in row] for row in x.rows]) for x in found]


def table(copy, heading):
    tables = (x for x in parts(copy) if isinstance(x, PrintedTable))
    found = next(x for x in tables if heading in map(plain, x.head))
    return [list(map(plain, row)) for row in found.rows]


@pytest.mark.parametrize("name", CASES)
def test_the_key_follows_from_the_sheet(name):
    document = document_of(*CASES[name])
    both, k = made(document, "train"), layer_by_hand(document.network)
    (sheet,), (key,) = both.sheet.copies, both.key.copies
    layer, pooling = document.network.layer(k), pooling_after(document.network, k)
    (f, slope), close = pencil.FUNCTIONS[layer.activation], {"abs": 2e-4}
    givens = type(sheet)("", "", sheet.blocks[:1])
    x, w = grids(givens, "The picture"), grids(givens, "Filter 1")
    b = grids(givens, "b")[0].item()
    a = np.zeros(layer.window.places)
    for place in np.ndindex(a.shape):
        a[place] = f(pencil.net(x, w, b, *place, layer.window))
    assert grids(key, "Map 1")[0] == pytest.approx(a, **close)

    deltas = grids(key, f"δ in layer {k}")[0]
    if pooling:
        for place, pooled in np.ndenumerate(grids(key, "Pooled map 1")[0]):
            assert pooled == pytest.approx(pencil.pooled(a, *place, pooling), **close)
        blame = pencil.handed_back(a, grids(key, f"δ in layer {k + 1}")[0], pooling)
        assert deltas == pytest.approx(np.vectorize(slope)(a) * blame, **close)
    new = grids(key, "Filter 1")[len(w) :]
    for c, gradient in enumerate(grids(key, "∂E/∂w")):
        for (i, j), g in np.ndenumerate(gradient):
            terms = pencil.gradient_terms(x[c], deltas, i, j, layer.window)
            assert g == pytest.approx(sum(terms), abs=5e-4)
        assert new[c] == pytest.approx(w[c] - 0.1 * gradient, **close)
    assert grids(key, "∂E/∂b")[0].item() == pytest.approx(-deltas.sum(), abs=5e-4)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("task", ["auto", "train"])
def test_every_sum_of_the_key_comes_out(name, task):
    found = list(sums(made(document_of(*CASES[name]), task, 2).key.copies[0]))
    assert len(found) > 10
    for numbers, result, is_exact in found:
        slack = 0 if is_exact else 5e-4
        assert abs(value(numbers) - value(result)) <= slack, numbers


def test_the_given_delta_is_the_networks_own():
    document = document_of(*CASES["by hand"], samples=1)
    given = grids(made(document, "train").key.copies[0], "δ in layer 2")[0]
    step = next_step(document.state)
    assert given.ravel() == pytest.approx(step.deltas[1][:4, 0], abs=0.0051)


def test_shapes_counts_and_the_receptive_field_of_a_large_network():
    both = made(document_of(*DIGITS))
    (sheet,), (key,) = both.sheet.copies, both.key.copies
    assert "The exercise is on its shapes" in both.notes[0]
    assert table(key, "output shape") == [
        ["1", "8 × 24 × 24", "208"],
        ["2", "8 × 12 × 12", "0"],
        ["3", "16 × 8 × 8", "3216"],
        ["4", "16 × 4 × 4", "0"],
        ["5", "10", "2570"],
    ]
    assert "The depth is 3, and it has 208 + 3216 + 2570 = 5994 parameters." in prose(key)
    assert "The receptive field is 16 × 16." in prose(key)
    assert {cell for row in table(sheet, "output shape") for cell in row[1:]} == {""}
    with pytest.raises(NnsimError, match=r"no convolution here is that small.*Ask for its shapes"):
        made(document_of(*DIGITS), "forward")


@pytest.mark.parametrize("name", CASES)
def test_the_shapes_of_any_network_are_those_of_its_signals(name):
    document = document_of(*CASES[name])
    rows = table(made(document, "shapes").key.copies[0], "output shape")
    signals = document.network.forward(document.data.inputs.T, "low")
    assert [value(row[1]) for row in rows] == [len(a) for a in signals.a[1:]]


@pytest.mark.parametrize(("layers", "data"), [("2@3x3,max2,3", "bars"), ("conv", "digits")])
@pytest.mark.parametrize("task", ["auto", "shapes"])
def test_variants_have_other_answers(layers, data, task):
    drawn = exercises(nnsim.new(layers, data=data), SetPlan(5, task=task), Style())
    made_up = compose(drawn)
    assert len({tuple(prose(copy)) for copy in made_up.key.copies}) == 5


def test_weights_with_many_digits_are_rounded_and_the_teacher_is_told():
    both = made(nnsim.new("2@3x3,max2,3", data="bars"))
    assert "rounded" in both.notes[0] and not any("≈" in x for x in prose(both.key.copies[0]))


def test_for_a_teachers_own_questions_the_first_samples_are_printed_by_number():
    document = document_of(*CASES["by hand"])
    sheet = made(document, "none").sheet.copies[0]
    assert grids(sheet, "Sample 3")[0].ravel().tolist() == document.data.inputs[2].tolist()
    assert grids(sheet, "Filter 2")[0].tolist() == document.network.layer(1).weights[1, 0].tolist()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no TeX here")
def test_the_latex_compiles_with_nothing_over_the_margin(tmp_path):
    documents = [document_of(*case) for case in CASES.values()]
    chosen = [Exercise(task, x, task=task) for x in documents for task in ("auto", "train")]
    save(compose(chosen, Style("fausett")), tmp_path / "a.tex", None)
    for name in ("a", "a-key"):
        assert "[U+" not in (tmp_path / f"{name}.tex").read_text("utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        assert (done.returncode, b"Overfull" in done.stdout) == (0, False), done.stdout[-2000:]


def test_each_bias_stays_beside_its_filter():
    givens = made(document_of(*CASES["overlapping windows"]), "train", 2).sheet.copies[0].blocks[0]
    captions = [[plain(table.caption) for table in group] for group in givens.groups]
    assert [(x[:8], b[0]) for x, b in captions[-2:]] == [("Filter 1", "b"), ("Filter 2", "b")]


def test_pixels_too_large_for_paper_are_refused_by_their_own_value():
    document = document_of(*next(iter(CASES.values())))
    huge = replace(document.data, inputs=np.full_like(document.data.inputs, 1e308))
    with pytest.raises(NnsimError, match=r"1e\+?308 is too large to work with on paper"):
        made(document.edited(data=huge), "forward")
