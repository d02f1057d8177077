"""Each item of the menu bar has a key of its own, and does something, says why not, or is grey."""

import re

import pytest

from tests.gui.touring import begin


def menus_in(menu):
    yield menu
    for action in menu.actions():
        if action.isVisible() and action.menu():
            yield from menus_in(action.menu())


def item(me, text):
    actions = (action for menu in menus_in(me.window.menuBar()) for action in menu.actions())
    return next(action for action in actions if action.text().replace("&", "") == text)


@pytest.mark.parametrize(
    "example", ["Perceptron learns AND", "Four units by hand", "Two units by hand"]
)
def test_no_two_items_of_a_menu_share_a_mnemonic(me, example):
    begin(me, example)
    for menu in menus_in(me.window.menuBar()):
        texts = [action.text() for action in menu.actions() if action.isVisible()]
        letters = re.findall(r"&(\w)", " ".join(texts).lower())
        assert len(set(letters)) == len(letters), texts


def test_only_pictures_can_be_shifted_and_a_convolution_takes_no_features(me):
    shift, features = item(me, "Shift the pictures"), item(me, "Input features")
    assert (shift.isEnabled(), features.isEnabled()) == (False, True)
    me.open_example("A filter by hand")
    assert (shift.isEnabled(), features.isEnabled()) == (True, False)


def test_pinned_runs_can_be_cleared_only_while_there_are_some(me):
    clear = item(me, "Clear pinned runs")
    me.press("F8")
    assert not clear.isEnabled()
    me.pick("Train", "Pin this run")
    me.pick("Train", "Clear pinned runs")
    assert not me.session.earlier_runs and not clear.isEnabled()


def test_pages_can_be_turned_only_where_there_are_several(me):
    assert not item(me, "The next page").isEnabled()
    me.press("F11")
    first = me.window.bench.page
    me.pick("View", "Go to", "The next page")
    assert me.window.bench.page != first


def test_an_item_with_nothing_to_do_says_so(me):
    me.pick("Data", "Rewrite", "Targets as 0 and 1")
    assert me.status == "They are already written that way."
    me.pick("Edit", "Copy")
    assert me.table.note.text() == "Select the cells to copy first."


@pytest.mark.parametrize(
    ("example", "key", "why"),
    [
        ("Four units by hand", "F4", "reveal” is not available for a Hopfield network."),
        ("Four units by hand", "Ctrl+M", "“Experiments” is not available for a Hopfield network."),
        ("Two units by hand", "Ctrl+L", "“Add a hidden layer” is not available for a map."),
        ("Perceptron learns AND", "F10", "Only the delta rule and backpropagation have phases."),
        ("Perceptron learns AND", "F7", "There is no earlier step"),
        ("Perceptron learns AND", "Ctrl+Y", "There is nothing to redo."),
    ],
)
def test_a_key_that_cannot_act_says_why(me, example, key, why):
    me.open_example(example)
    me.press(key)
    assert why in me.status


@pytest.mark.parametrize("lesson", ["1. ", "19. ", "20. "])
def test_in_a_lesson_the_key_of_every_hidden_or_grey_command_says_why(me, lesson):
    me.pick("Lessons", "Course", lesson)
    said = []
    me.window.hub.refused.connect(said.append)
    idle = [x for x in me.window.commands.values() if not x.isEnabled() and x.shortcuts()]
    for action in idle:
        said.clear()
        me.press(action.shortcut().toString())
        assert len(said) == 1 and said[0], action.text()
    assert len(idle) > 3
