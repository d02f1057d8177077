"""The NumPy script and the PyTorch module, run as a student would run them."""

import ast

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnsim
from nnsim.project.edits.settings_edits import set_notes
from nnsim.project.exports import export
from tests.documents import document, example, gate, layer

from .samples import HOSTILE, cases, expected, named, random_document, script


def test_the_numpy_script_gives_the_apps_outputs(tmp_path):
    for number, doc in enumerate(cases(200)):
        predict, x = script(doc, "numpy", tmp_path, "__main__")["predict"], doc.data.inputs
        assert_allclose(predict(x), expected(doc), 1e-9, 1e-12, err_msg=f"case {number}")
        assert_allclose(predict(x[0].tolist()), expected(doc)[0], 1e-9, 1e-12, strict=True)


def test_the_numpy_script_reads_like_the_textbook(tmp_path, capsys):
    doc = nnsim.new([2, 2, 1])
    predict = script(doc, "numpy", tmp_path, "__main__")["predict"]
    text = (tmp_path / "model.py").read_text()
    assert "a1 = np.tanh(W1 @ x + b1)\n    a2 = sigmoid(W2 @ a1 + b2)" in text
    assert len(text.splitlines()) < 40
    assert capsys.readouterr().out == f"{nnsim.predict(doc, [[1, 1]])}\n"
    with pytest.raises(ValueError, match="needs 2 numbers"):
        predict([1, 2, 3])


@pytest.mark.parametrize("kind", ["numpy", "torch"])
def test_names_are_only_strings_in_a_script(tmp_path, kind):
    trees = []
    for names in (HOSTILE, ("plain",) * len(HOSTILE)):
        export(set_notes(named(names), names[7]), tmp_path / "model.py", kind)
        trees.append(ast.parse((tmp_path / "model.py").read_bytes()).body)
    differing = [a for a, b in zip(*trees, strict=True) if ast.dump(a) != ast.dump(b)]
    values = {node.targets[0].id: tuple(ast.literal_eval(node.value)) for node in differing}
    assert values == {"INPUTS": HOSTILE, "TARGETS": HOSTILE[:1], "CLASSES": HOSTILE}


def test_the_torch_module_declares_a_layer_for_each_of_its_weights(tmp_path):
    for seed in range(40):
        doc = random_document(seed)
        export(doc, tmp_path / "model.py", "torch")
        text = (tmp_path / "model.py").read_text()
        weights = ast.literal_eval(ast.parse(text).body[-2].value)
        for number, each in enumerate(doc.network.layers, start=1):
            assert_array_equal(weights[f"layer{number}.weight"], each.weights)
            assert (f"layer{number}.bias" in weights) == each.has_bias
        for key, rows in weights.items():
            if key.endswith(".weight"):
                module = key.removesuffix(".weight")
                kind = "MaskedLinear" if f"{module}.mask" in weights else "nn.Linear"
                assert f"self.{module} = {kind}({len(rows[0])}, {len(rows)}" in text


@pytest.mark.torch
def test_the_torch_module_gives_the_apps_outputs(tmp_path):
    import torch

    for number, doc in enumerate(cases(200)):
        model = script(doc, "torch", tmp_path, "__main__")["Network"]()
        x = torch.tensor(doc.data.inputs)
        with torch.no_grad():
            assert_allclose(model(x), expected(doc), 1e-9, 1e-12, err_msg=f"case {number}")
            if doc.network.wiring.recurrent or not doc.network.sliding:
                assert_allclose(model(torch.stack([x.flip(0), x]))[1], expected(doc), 1e-9, 1e-12)


@pytest.mark.torch
def test_the_torch_module_trains_as_the_app_does(tmp_path):
    import torch

    hidden = layer([[1, 2], [-1, 0.5]], [0.1, 0.2], "tanh", mask=[[1, 0], [1, 1]])
    last = layer([[0.3, -0.4]], [0.5], "sigmoid", train_biases=False)
    doc = document(hidden, last, x=[[1, 2]], y=[1], learning_rate=0.5)
    model = script(doc, "torch", tmp_path)["Network"]()
    ((model(torch.tensor([1.0, 2.0])) - 1) ** 2 / 2).sum().backward()
    torch.optim.SGD(model.parameters(), lr=0.5).step()
    trained = nnsim.train(doc, steps=1).document
    assert_allclose(model([[1, 2]]).detach(), expected(trained), 1e-12)


@pytest.mark.parametrize("update", ["async", "sync"])
@pytest.mark.parametrize("order", ["index", "shuffled", [8, 7, 6, 5, 1, 2, 3, 4]])
@pytest.mark.parametrize(("low", "at_zero"), [(-1, "keep"), (0, "keep"), (-1, "high"), (0, "high")])
def test_a_hopfield_script_recalls_what_the_app_does(tmp_path, update, order, low, at_zero):
    states = np.random.default_rng(0).choice([low, 1], (44, 8))
    doc = nnsim.hopfield(states[:4], update=update, order=order, at_zero=at_zero, scaled=True)
    predict = script(doc, "numpy", tmp_path, "__main__")["predict"]
    assert_array_equal(predict(states), nnsim.predict(doc, states))


def test_a_large_hopfield_script_runs(tmp_path):
    doc = example("Recall a damaged letter")
    made, probe = script(doc, "numpy", tmp_path), doc.network.values(doc.probe)
    assert made["energy"](made["predict"](probe)) == pytest.approx(doc.recall.energies[-1])


def test_a_script_that_would_import_itself_is_pointed_out(tmp_path):
    assert "Rename it" in export(gate(), tmp_path / "torch.py", "torch")[-1]
