"""A file that has reached the limit of steps opens, says so, and can go on."""

import json

import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel

import nnsim
from nnsim.core.limits import MAX_STEPS
from nnsim.project.file.writer import dumps


@pytest.fixture(params=["step", "epoch", "updates"])
def nearly(request, tmp_path):
    """One step short of it, by one of its counts."""
    raw = json.loads(dumps(nnsim.set_training(nnsim.new([2, 2, 1], data="xor"), batch_size="all")))
    raw["progress"] = {request.param: MAX_STEPS - 1}
    (tmp_path / "old.nnsim").write_text(json.dumps(raw))
    return tmp_path / "old.nnsim"


def test_a_script_takes_the_last_step_and_no_more(nearly):
    result = nnsim.train(nnsim.load(nearly), steps=5)
    assert (result.steps, nnsim.train(result.document).steps) == (1, 0)
    assert "limit of 1,000,000,000 steps" in nnsim.diagnose(result.document)[-1].message


def test_the_window_and_practice_say_so_and_offer_to_count_afresh(nearly, sit_down):
    nnsim.save(nnsim.train(nnsim.load(nearly), steps=1).document, nearly)
    me = sit_down(nearly)
    weights = me.weights
    me.pick("Lessons", "Practice")
    assert any("limit of" in each.text() for each in me.window.coach.findChildren(QLabel))
    me.click("stop_practice")
    me.press("F8", "F10", "F9", "F5")
    buttons = me.window.findChildren(QAbstractButton)
    me.click(next(b for b in buttons if b.text().startswith("Count from") and b.isVisible()))
    assert (me.document.state.step, me.weights) == (0, weights)
    me.push("step")
    assert me.document.state.step == 1
