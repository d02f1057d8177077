"""The recipes in docs/architecture.md: one new entry, and the rest of the app follows."""

import runpy

import numpy as np
import pytest

import nnsim
from nnsim.cli import main
from nnsim.core.learning.rules import RULES, Rule
from nnsim.core.network.activations import ACTIVATIONS, BIPOLAR, Activation
from nnsim.gui.base.hub import View
from nnsim.gui.layout.card import Card
from nnsim.gui.widgets.controls import label
from tests.gui.conftest import me, sit_down  # noqa: F401

SOFTSIGN = Activation(
    "softsign",
    "z / (1 + |z|)",
    lambda z: z / (1 + abs(z)),
    lambda z, a: (1 - abs(a)) ** 2,
    BIPOLAR,
    slope_formula="(1 − |a|)²",
    numpy="return z / (1 + abs(z))",
)
HALF = Rule(
    "half", "Half", "The half rule", "Δw = η(y − ŷ)x/2", lambda s, y, _: (y - s.a[-1]) / 2, "δ"
)


def test_a_new_activation(me, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setitem(ACTIVATIONS, "softsign", SOFTSIGN)
    me.start_from(nnsim.set_training(nnsim.new([2, 4, 1], data="xor"), learning_rate=2))
    me.click("activation_1")
    me.pick("softsign")
    nnsim.save(me.document, start := tmp_path / "a.nnsim")
    me.run_flat_out()
    assert (
        me.document.state.score.wrong == 0
        and "softsign" in me.document.network.layers[0].activation
    )
    assert nnsim.diagnose(me.document) == []

    nnsim.export(me.document, tmp_path / "a.py")
    exported = runpy.run_path(str(tmp_path / "a.py"))["predict"]([0, 1])
    assert exported == pytest.approx(nnsim.predict(me.document, [0, 1]))
    with pytest.raises(nnsim.NnsimError, match="cannot express softsign"):
        nnsim.export(me.document, tmp_path / "b.py", "torch")
    assert main(["worksheet", str(start), "-o", str(tmp_path / "a.tex"), "--steps", "1"]) == 0
    stepped = nnsim.train(nnsim.load(start), steps=1).document.network.layers[0].biases[0]
    assert f"{abs(stepped):.4f}" in (tmp_path / "a-key.tex").read_text("utf-8")


def test_a_new_rule(me, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setitem(RULES, "half", HALF)
    me.pick("File", "New")
    me.choose("rule", "Half")
    me.press(*["F8"] * 4)
    assert me.weights == [["0.5", "0.5", "0.5"]] and "0.5" in me.working
    nnsim.save(me.document, path := tmp_path / "a.nnsim")
    assert nnsim.train(nnsim.load(path)).outcome == "converged"
    assert main(["worksheet", str(path), "-o", str(tmp_path / "a.tex"), "--task", "train"]) == 2


def test_a_new_panel(sit_down, monkeypatch):  # noqa: F811
    class NormView(View):
        title, key = "Norm", "norm"

        def __init__(self, hub):
            super().__init__(hub)
            self.text = label()
            self.body.addWidget(self.text)

        def refresh(self):
            self.text.setText(f"{np.linalg.norm(self.hub.document.network.flat()):.3f}")

    def card(hub, *kinds):
        return Card(hub, *kinds, *[NormView] * (kinds[0].key == "activations"))

    monkeypatch.setattr("nnsim.gui.layered.bench.Card", card)
    student = sit_down()
    view = student.view("Norm")
    student.press(*["F8"] * 4)
    assert view.text.text() == "1.732"
