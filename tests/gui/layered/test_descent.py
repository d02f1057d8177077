"""Dropout, schedules, RMSProp and the multiclass perceptron, as a student meets them."""

from PySide6.QtWidgets import QAbstractButton

import nnsim
from nnsim.gui.appearance import theme
from tests.documents import example


def is_grey(me, neuron):
    """Beside the middle of the hidden neuron, where its cross leaves room."""
    canvas, centre = me.node(1, neuron)
    return canvas.grab().toImage().pixelColor(centre.x() + 12, centre.y()) == theme.RULE


def test_dropout_is_set_on_the_diagram_and_greys_what_each_step_drops(me):
    me.start_from(nnsim.set_layer(example("Dropout by hand"), 1, dropout=0))
    me.click("layer_1")
    me.pick("Dropout", "Drop 50%")
    assert "drop 50%" in me.find("layer_1").text()
    assert not any(is_grey(me, j) for j in range(4))
    me.press("F8")
    assert [is_grey(me, j) for j in range(4)] == [False, True, False, True]
    assert "(1, 0, 1, 0)/(1 − 0.5)" in me.working
    me.press("F8")
    assert [is_grey(me, j) for j in range(4)] == [False, False, True, True]
    me.press("F7")
    assert [is_grey(me, j) for j in range(4)] == [False, True, False, True]


def test_any_share_can_be_typed_and_undone(me):
    me.start_from(example("Dropout by hand"))
    me.click("layer_1")
    me.pick("Dropout", "Another share")
    me.reply("35%")
    assert me.document.network.dropouts == {1: 0.35}
    me.press("Ctrl+Z")
    assert me.document.network.dropouts == {1: 0.5}
    me.set(seed="4")  # the order is fixed, but the masks need a seed
    assert me.document.training.seed == 4


def test_a_schedule_is_chosen_read_under_the_slider_and_drawn(me):
    assert not me.find("learning_rate_now").isVisible()
    me.set(schedule="inverse", decay="1")
    assert not me.find("decay_every").isVisible()
    me.press("F9")
    assert me.find("learning_rate_now").text() == "now 0.5"
    me.press("F8")
    assert "1/(1 + 1·1) = 0.5" in me.working
    curves = me.view("Curves")
    me.choose("measure", "learning rate")
    assert curves.shown.own[0].points[:, 1].tolist() == [1, 1, 0.5, 0.5]
    me.set(schedule="constant")
    assert not me.find("learning_rate_now").isVisible()


def test_curves_parts_the_loss_from_its_penalty(me):
    me.start_from(example("The loss and its penalty"))
    me.press("F8", "F8")
    curves = me.view("Curves")
    me.choose("measure", "loss with penalty")
    both, loss, penalty = (curve.now for curve in curves.shown.own.values())
    assert both == loss + penalty > loss and "with penalty" in me.status


def test_under_auto_rmsprop_gets_settings_that_learn(me):
    me.click("data_xor")
    me.click("add_layer_1")
    me.set(optimiser="RMSProp")
    assert me.find("beta2").text() == "0.9" and not me.find("beta1").isVisible()
    me.run_flat_out()
    assert me.document.state.score.wrong == 0


def test_the_multiclass_perceptron_is_offered_its_outputs_and_converges(me):
    me.choose("rule", "Perceptron, multiclass")
    [offer] = [x for x in me.window.findChildren(QAbstractButton) if "each class" in x.text()]
    me.click(offer)
    me.run_flat_out()
    assert me.document.network.sizes == (2, 2) and "converged" in me.status
    assert me.colour_at(0, 0.2) != me.colour_at(1.1, 1.2)


def test_the_matrix_says_when_it_is_of_the_network_without_dropout(me):
    me.start_from(example("Dropout by hand"))
    matrix = me.view("Matrix")
    me.press("F8")
    assert "No neuron is dropped" in matrix.caption.text()
    me.press("F10")
    assert "No neuron is dropped" not in matrix.caption.text()
    me.click("matrix_batch")
    assert "No neuron is dropped" in matrix.caption.text()
