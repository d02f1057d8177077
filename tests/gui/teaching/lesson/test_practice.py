"""Dealt problems, through the mouse and the keys."""

import pytest

import nnsim
from nnsim.gui.teaching.lesson import slip_book
from nnsim.project.lessons.practice_problems.topics import TOPICS
from tests.gui.classroom import blanks, open_lesson, predict, seen


def problem(me):
    return me.window.workspace.cover.hub.document


def by_hand(me, with_bias=True):
    """z, ŷ and the new weights under the perceptron rule, from the numbers on the bench."""
    document = problem(me)
    [x], [[y]] = document.data.inputs.tolist(), document.data.targets.tolist()
    *w, b = document.network.flat().tolist()
    z = w[0] * x[0] + w[1] * x[1] + b * with_bias
    output = 1 if z > 0 else {"step": 0, "sign": -1}[document.network.output.activation]
    change = document.training.learning_rate * (y - output)
    new = [f"{old:g}+{change:g}*({each:g})" for old, each in zip([*w, b], [*x, 1], strict=True)]
    return [f"{z:g}", str(output), *new]


def test_a_dealt_problem_leaves_the_students_own_work_as_it_was(me):
    me.enter(me.cell(0, 0), "7")
    work = me.session.work
    me.press("F4")
    me.choose("practice_topic", "The perceptron rule")
    me.pick("View", "Theme", "Dark")
    assert not me.window.bench.isVisible() and not me.window.toolbar.isVisible()
    predict(me, by_hand(me))
    assert "All right" in me.find("prediction_message").text() and problem(me).state.step == 1
    me.click("next_step")
    me.press("F8")
    assert problem(me).state.step == 0 and "Predict" in me.find("practice_reason").text()
    me.choose("practice_topic", "A self-organising map")
    assert problem(me).kind == "map"
    me.click("stop_practice")
    assert me.window.bench.isVisible() and me.window.toolbar.isVisible()
    assert me.session.work.same_as(work) and me.session.modified
    me.press("Ctrl+Z")
    assert me.weights == [["0", "0", "0"]]


def test_a_command_that_changes_the_work_under_a_problem_brings_it_into_sight(me):
    me.press("F4")
    me.click("deal_instead")  # the first network is all zeros
    me.press("Ctrl+L")
    assert me.window.bench.isVisible() and me.document.network.layer_count == 2


def test_a_slip_comes_back_until_it_has_been_avoided_three_times(me):
    me.press("F4")
    me.choose("practice_topic", "The perceptron rule")
    assert "first try counts" in me.find("tally").text()
    assert not me.find("recalled_slip").isVisible()
    predict(me, by_hand(me, with_bias=False))
    assert "You forgot the bias" in me.find("prediction_message").text()
    predict(me, by_hand(me))  # a second try avoids nothing
    for left in "321":
        me.click("next_step")
        words = me.find("recalled_slip").text()
        assert "You forgot the bias" in words and left in words
        predict(me, by_hand(me))
    assert "retired" in me.find("recalled_slip").text()
    me.click("next_step")
    assert not me.find("recalled_slip").isVisible()


def test_a_slip_made_in_a_lesson_comes_back_in_practice_and_the_lesson_waits(me):
    open_lesson(me, 1)
    me.click("task_3")
    me.enter("answer", "-2")
    assert "You forgot the bias" in me.find("why").toPlainText()
    me.press("F4")
    assert "You forgot the bias" in me.find("recalled_slip").text()
    assert slip_book.due() == {"forgot_bias": 3}
    me.click("stop_practice")
    assert me.find("answer").text() == "-2" and me.window.bench.isVisible()


def test_a_network_that_practice_refuses_keeps_its_panels(me):
    me.start_from(nnsim.new([2, 20, 1], data="xor"))
    me.press("F4")
    assert "too large" in me.find("practice_reason").text()
    assert "working" in seen(me) and all(card.wanted for card in me.window.bench.cards)
    me.click("deal_instead")
    assert problem(me).network.sizes == (2, 2, 1) and blanks(me)[0].hasFocus()


def test_an_expression_in_a_blank_shows_its_value(me):
    me.press("F4")
    me.type("1/(1+exp(-1))")
    assert me.find("worked_out").isVisible() and me.find("worked_out").text() == "= 0.7311"
    me.press("Return")
    assert not me.find("worked_out").isVisible()


@pytest.mark.parametrize("key", TOPICS)
def test_working_writes_a_problem_out_only_once_it_is_revealed(me, key):
    me.press("F4")
    me.choose("practice_topic", TOPICS[key].title)
    working = me.window.workspace.cover.working_text
    assert not working.isVisible()
    me.click("reveal")
    assert working.isVisible() and "=" in working.toPlainText()


def test_practice_begun_from_a_lessons_panel_puts_the_keyboard_in_the_first_blank(me):
    me.pick("Lessons", "Course", "4. ")
    me.click("turn_page")
    me.press("F4")
    me.type("7")
    assert blanks(me)[0].text() == "7"


def test_a_smaller_batch_is_not_offered_where_the_network_is_too_large_anyway(me):
    me.open_example("Generated digits")
    me.press("F4")
    assert "too large" in me.find("practice_reason").text()
    assert me.find("deal_instead").isVisible() and not me.find("one_at_a_time").isVisible()
