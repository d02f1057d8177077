import json
from fractions import Fraction
from itertools import pairwise
from random import Random

import numpy as np
import pytest

import nnsim
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.core.training.trainer import next_step
from nnsim.explanation.exact import exact
from nnsim.explanation.typography import Paper
from nnsim.project.edits.settings_edits import set_scaling
from nnsim.project.file.reader import loads
from nnsim.teaching.worksheets.compose import compose
from nnsim.teaching.worksheets.exercises.symbols import Symbols
from nnsim.teaching.worksheets.options import PRESETS, Style
from nnsim.teaching.worksheets.sets import SetPlan, exercises
from tests.documents import BITS, XOR, document, example, gate, layer, memory

from .reading import agrees, answers, made, prose, sums, value


def check_against_the_app(copy, doc, count, preset="nnsim"):
    """Every cell of the trace is the app's, and every worked line adds up."""
    s, state, expected = Symbols(doc, PRESETS[preset], True), doc.state, {}

    def expect(name, values):
        expected.setdefault(name, []).extend(np.ravel(values).tolist())

    for _ in range(count):
        step = next_step(state)
        for k, each in enumerate(state.network.layers, start=1):
            for j in range(each.size):
                expect(s.net(at := NeuronIndex(k, j)), step.signals.z[k - 1][j])
                expect(s.output(at), step.signals.a[k][j])
                if state.rule.signal != "y":
                    expect(s.delta(at), step.deltas[k - 1][j])
            for j, i in np.argwhere(each.trainable).tolist():
                name, sign = s.weight(at := WeightIndex(k, j, i)), s.notation.sign(at)
                if not state.optimiser.plain:
                    expect("∂" + name, sign * step.gradients[k - 1][j, i])
                else:
                    expect("Δ" + name, sign * step.changes[k - 1][j, i])
                    expect(name, sign * step.after.network.weight(at))
        for i in range(
            0 if state.network.scaling else state.network.inputs, state.network.sizes[0]
        ):
            expect(s.output(NeuronIndex(0, i)), step.signals.a[0][i])
        if (scaling := state.network.output_scaling) is not None:
            for j, (offset, scale) in enumerate(zip(scaling.offsets, scaling.scales, strict=True)):
                expect(s.prediction(j), offset + scale * step.signals.a[-1][j])
                expect(s.target(j), (state.data.targets[step.samples, j] - offset) / scale)
        if state.rule.gradient:
            expect("E", state.evaluation.losses(step.signals.z[-1], step.signals.a[-1], step.y))
        state = step.after
    found = answers(copy)
    assert found.keys() == expected.keys()
    for name, numbers in expected.items():
        for text, number in zip(found[name], numbers, strict=True):
            assert agrees(text, number), (name, text, number)
    check_sums(copy)


def check_sums(copy):
    for left, right, in_full in sums(copy):
        if in_full and "ln" not in left and "exp" not in left:
            assert value(left) == value(right), left
        elif abs(value(right)) < 5:  # beyond that, rounded factors leave few digits right
            assert value(left) == pytest.approx(float(value(right)), abs=5e-3, rel=5e-3), left


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("title", "steps"),
    [
        ("Perceptron learns AND", 8),
        ("Fixed threshold", 8),
        ("No bias", 5),
        ("Bipolar AND, on error", 6),
        ("Hebb learns bipolar AND", 4),
        ("Three classes", 3),
        ("Adaline learns AND", 4),
        ("A feature bends the boundary", 3),
        ("One step, phase by phase", 2),
        ("Learning XOR with shortcuts", 2),
    ],
)
def test_every_variants_key_is_the_apps_own_trace(title, steps, preset):
    style = Style(preset)
    plan = SetPlan(5, len(preset), ("weights", "data", "order", "learning_rate"), steps=steps)
    chosen = exercises(example(title), plan, style)
    for exercise, copy in zip(chosen, compose(chosen, style).key.copies, strict=True):
        check_against_the_app(copy, exercise.document, steps, preset)


def random_document(rng):
    def numbers(rows, columns):
        return [[rng.randint(-10, 10) / 10 for _ in range(columns)] for _ in range(rows)]

    smooth = ["identity", "sigmoid", "tanh", "relu", "leaky_relu", "softmax"]
    sizes, layers = [rng.randint(1, 3) for _ in range(rng.randint(2, 4))], []
    for k, (n, m) in enumerate(pairwise(sizes)):
        more = {"train_biases": rng.random() < 0.8}
        if rng.random() < 0.3:
            more["mask"] = [[int(rng.random() < 0.7 or not i) for i in range(n)] for _ in range(m)]
        if k and rng.random() < 0.3:
            more["shortcuts"] = {"0": numbers(m, sizes[0])}
        biases = numbers(1, m)[0] if rng.random() < 0.8 else None
        layers.append(layer(numbers(m, n), biases, rng.choice(smooth[: 5 + (m > 1)]), **more))
    losses = ["half_squared", "squared"]
    losses += ["cross_entropy"] * (layers[-1]["activation"] in ("sigmoid", "softmax"))
    doc = document(
        *layers,
        x=numbers(5, sizes[0]),
        y=np.abs(numbers(5, sizes[-1])).tolist(),
        bias=rng.choice(["bias", "weight", "threshold"]),
        rule="backprop",
        learning_rate=rng.choice([0.1, 1 / 3, 0.25]),
        loss=rng.choice(losses),
        batch_size=rng.choice([1, 1, 2, 3]),
        reduce=rng.choice(["mean", "sum"]),
        order=rng.choice(["fixed", "shuffled"]),
        momentum=rng.choice([0, 0.5]),
        l1=rng.choice([0, 0, 0.1]),
        l2=rng.choice([0, 0, 0.1]),
        optimiser=rng.choice(["sgd"] * 5 + ["adam"]),
    )
    doc = set_scaling(doc, True) if rng.random() < 0.15 else doc
    return nnsim.train(doc, steps=rng.choice([0, 0, 3])).document


def test_any_small_network_is_worked_as_the_app_works_it():
    checked = 0
    for seed in range(150):
        doc = random_document(rng := Random(seed))
        sheets = made(doc, "train", 3, numbers=rng.choice(["auto", "fractions", "decimals"]))
        if not any("slope jumps" in note for note in sheets.notes):
            check_against_the_app(
                sheets.key.copies[0], doc, 1 if not doc.state.optimiser.plain else 3
            )
            checked += 1
    assert checked > 140


def test_the_and_gate_from_zero_as_in_the_books():
    found = answers(made(gate()).key.copies[0])
    assert found["e"] == ["0", "0", "0", "1", "−1", "−1", "0", "1"]
    assert [found[name][-1] for name in ("w₁", "w₂", "b")] == ["2", "1", "0"]


def test_tenths_and_thirds_are_exact_and_zero_on_paper_is_zero():
    doc = document(layer([[0.3, -0.1]], [-0.2]), x=[[1, 1]], y=[1], learning_rate=1 / 3)
    key = made(doc, steps=1).key.copies[0]
    assert "z = (3/10)×1 + (−1/10)×1 − 1/5 = 0, so ŷ = 0" in prose(key)
    assert [answers(key)[name] for name in ("w₁", "w₂", "b")] == [["19/30"], ["7/30"], ["2/15"]]
    assert "≈" not in "".join(prose(key))


def test_what_follows_a_sigmoid_is_marked_as_rounded():
    doc = document(layer([[1, 0]], [0], "sigmoid"), x=[[0, 1], [1, 0]], y=[1, 1], rule="delta")
    found = answers(made(doc, steps=2, numbers="fractions").key.copies[0])
    assert found["ŷ"] == ["1/2", "≈0.7335"]
    assert found["Δw₂"] == ["1/80", "0"]


@pytest.mark.parametrize(
    ("number", "fractions", "decimals"),
    [
        (0.1 + 0.2, "3/10", "0.3"),
        (-2 / 7, "−2/7", "−2/7"),
        (0.12345, "0.12345", "0.12345"),
        (2**0.5, "≈1.4142", "≈1.4142"),
        (-1e-7, "≈−1.00×10⁻⁷", "≈−1.00×10⁻⁷"),
        (1e-20, "≈0", "≈0"),
    ],
)
def test_numbers_are_written_in_full_or_marked(number, fractions, decimals):
    assert [Paper(how)(exact(number)) for how in (True, False)] == [fractions, decimals]


def test_a_relu_at_its_corner_follows_the_sheets_rule_and_the_teacher_is_told():
    doc = document(layer([[0.1, 0.2]], [-0.3], "relu"), x=[[1, 1]], y=[1], rule="delta")
    sheets = made(doc, steps=1)
    assert answers(sheets.key.copies[0])["δ"] == ["0"]
    assert any("slope jumps" in note for note in sheets.notes) == next_step(doc.state).updated


def test_a_network_wired_by_hand_sets_its_truth_table():
    key = made(example("XOR with one hidden unit")).key.copies[0]
    assert answers(key)["ŷ"] == list(map(str, XOR))
    assert "The output is: XOR." in prose(key)
    veto = example("An absolute veto")
    assert list(map(value, answers(made(veto).key.copies[0])["ŷ"])) == [*veto.data.targets.flat]


def test_a_recurrent_network_is_followed_through_time():
    found = answers(made(example("A fading memory")).key.copies[0])
    assert found["ŷ"] == ["1", "1/2", "1/4", "9/8", "9/16", "9/32"]
    for exercise in exercises(example("Running parity"), SetPlan(4, steps=6), Style()):
        doc, key = exercise.document, compose([exercise]).key.copies[0]
        outputs = doc.state.evaluation.respond()[1][0, :6]
        assert all(agrees(*pair) for pair in zip(answers(key)["ŷ"], outputs, strict=True))
        check_sums(key)


@pytest.mark.parametrize("update", ["async", "sync"])
@pytest.mark.parametrize("low", [-1, 0])
def test_recall_on_paper_is_the_apps(update, low):
    for seed in range(12):
        rng = Random(seed)
        patterns = [[1, *(rng.choice([low, 1]) for _ in range(4)), low] for _ in range(2)]
        settings = {"order": "shuffled", "scaled": bool(seed % 2), "seed": seed}
        settings["at_zero"] = rng.choice(["keep", "high"])
        doc = loads(json.dumps(memory(patterns, update=update, **settings)))
        doc = doc.edited(np.array([rng.random() < 0.5 for _ in range(6)]))
        steps = range(min(doc.recall.length, 20) + 1)
        key = made(doc, steps=steps[-1]).key.copies[0]
        found = answers(key)
        energies = [doc.recall.energy(k) for k in steps]  # the app keeps 9 places at each step
        assert [float(value(text)) for text in found["E"]] == pytest.approx(energies, abs=1e-8)
        for i, name in enumerate(["s₁", "s₂", "s₃", "s₄", "s₅", "s₆"]):
            states = [doc.network.values(doc.recall.state(k))[i] for k in steps[1:]]
            assert list(map(value, found[name])) == states
            assert all(map(agrees, found[str(i + 1)], doc.network.weights[:, i]))
        check_sums(key)


def test_a_large_memory_sets_overlaps():
    doc = example("Recall a damaged letter")
    found = answers(made(doc).key.copies[0])
    assert all(map(agrees, found["overlap m"], doc.network.overlaps(doc.probe)))
    assert value(found["overlap m"][0]) == Fraction(3, 5)


def test_a_large_network_sets_its_shapes():
    sheets = made(nnsim.new([784, 128, 10]))
    found = answers(sheets.key.copies[0])
    assert found["weight shapes"] == ["128 × 784", "10 × 128"]
    assert "100480 + 1290 = 101770" in prose(sheets.key.copies[0])[-1]
    assert "shapes" in sheets.notes[0]


def test_cut_links_and_absent_biases_are_not_counted():
    doc = document(layer([[1, 1], [1, 1]], None, mask=[[1, 0], [1, 1]]), x=BITS, y=BITS)
    assert answers(made(doc, "shapes").key.copies[0])["parameters"] == ["3"]
