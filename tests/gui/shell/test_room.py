"""Cards take the room that their content needs, and then hold still."""

import pytest

from nnsim.gui.layout.plans import share
from tests.gui.classroom import open_lesson
from tests.gui.proofreader import texts_in
from tests.gui.student import settle

SCREENS = [(1366, 768), (1920, 1080)]


def area(widget):
    return widget.width() * widget.height()


def places(me):
    return [part.geometry() for part in me.window.bench.on_show()]


def resize(me, size):
    me.window.resize(*size)
    settle()


@pytest.mark.parametrize(
    ("length", "lengths"),
    [(15, [5, 10]), (30, [10, 20]), (50, [15, 35]), (70, [20, 50]), (110, [50, 60])],
)
def test_room_goes_to_the_least_then_the_fair_and_then_to_the_greedy(length, lengths):
    assert share(length, [10, 20], [20, 50], [3, 1]) == pytest.approx(lengths)


@pytest.mark.parametrize("size", SCREENS)
def test_the_plot_and_the_diagram_come_first_and_the_timeline_can_be_read(me, size):
    resize(me, size)
    assert min(area(me.space), area(me.canvas)) > 0.2 * area(me.window)
    me.press("F8")
    frame, (low, top) = me.find("timeline").frame(), me.find("timeline").plotted.extent
    assert (top - low) * frame.y_scale > 90


@pytest.mark.parametrize("size", SCREENS)
def test_two_weights_leave_the_room_to_the_error_surface(me, size):
    resize(me, size)
    open_lesson(me, 8)
    me.click("task_3")
    surface = me.find("error_surface")
    assert min(surface.width(), surface.height()) > 400 and area(surface) > 4 * area(me.table)


def test_no_card_moves_as_a_network_is_built_trained_and_dragged(me):
    before = places(me)
    me.click("data_spirals")
    me.press("Ctrl+L", "Ctrl+L", "F5")
    me.qtbot.waitUntil(lambda: me.document.state.step > 20)
    assert places(me) == before
    me.press("F5")
    me.drag(me.at(*me.document.data.inputs[0]), me.at(0.5, 0.5))
    assert places(me) == before


def test_pictures_get_a_layout_of_their_own_and_undo_brings_the_other_back(me):
    before = places(me)
    me.click("data_more")
    me.pick("Digits")
    assert me.find("pad").isVisible() and me.find("activations").isVisible()
    me.press("Ctrl+Z")
    assert places(me) == before


def test_a_laptop_with_a_task_bar_and_notes_has_the_same_layout(me):
    me.open_example("XOR becomes separable")
    page = me.window.bench.page
    resize(me, (1366, 690))
    assert me.window.bench.page == page and len(me.window.bench.book) == 1


def test_an_offer_brings_the_working_out_from_behind_the_results_once(me):
    me.open_example("Three spirals with Adam")
    assert me.find("results").isVisible() and not me.find("working").isVisible()
    me.pick("Network", "Layers", "Hidden 1", "Activation", "identity")
    assert me.find("insight").isVisible()
    me.tab("Results")
    me.press("F8")
    assert me.find("results").isVisible()


def test_a_script_reads_the_present_working_behind_another_tab(me):
    me.pick("View", "All views", "Activations")
    me.push("step")
    assert not me.find("working").isVisible()
    assert me.working.startswith("Step 1,")


def test_a_script_finds_a_card_that_is_behind_another_and_can_picture_it(me):
    me.enter(me.cell(0, 2), "0.75")
    assert not me.find("activations").isVisible()
    assert any("0.75" in text for text in texts_in(me.find("activations")))
