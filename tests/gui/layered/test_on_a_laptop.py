"""At 1366×768, the numbers stand apart and say where they come from."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QTextCursor

from nnsim.gui.widgets.working_text import WorkingText
from nnsim.project.viewmodels.curves import error_scale
from nnsim.project.viewmodels.working import WorkingLine
from nnsim.text.notation import sub
from tests.gui.proofreader import boxed_texts_in, texts_in
from tests.gui.student import settle
from tests.gui.touring import begin


def diverge(me):
    me.click("data_more")
    me.pick("Wave")
    me.press("Ctrl+L")
    me.enter("learning_rate", "10")
    me.run_flat_out()
    assert me.document.outcome == "diverged"


def test_a_result_never_runs_into_its_working(qtbot):
    qtbot.addWidget(sheet := WorkingText())
    sheet.show()
    texts = ["Δw = −0.05·1.924e−6 + 0.9·(−5.263e−6) = −4.833e−6"]
    texts.append("Δb = −0.05·(−0.003381) + 0.9·(−1.691e−5) = 0.0001539")
    beside = 0
    for width in range(400, 560, 3):
        sheet.resize(width, 200)
        sheet.present([WorkingLine(text, result="b → −0.16709") for text in texts] * 5)
        for text in texts:
            cursor = sheet.document().find(text)
            end = sheet.cursorRect(cursor)
            cursor.clearSelection()
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter)
            start = sheet.cursorRect(cursor)
            assert start.y() > end.y() or start.x() - end.x() >= 8, width
            beside += start.y() == end.y()
    assert beside > 20


def test_the_whole_step_shows_under_an_offer(me):
    me.click("data_xor")
    me.run_flat_out()
    assert me.find("insight").isVisible() and "After" in me.working
    assert me.find("working").verticalScrollBar().maximum() == 0


@pytest.mark.parametrize("title", ["Three spirals with Adam", "Generated digits"])
def test_a_batch_says_where_its_gradient_comes_from(me, title):
    begin(me, title)
    assert any("−δ·a, averaged over the batch" in text for text in texts_in(me.view("Working")))


def test_one_sample_at_a_time_speaks_of_no_batch(me):
    begin(me, "One step, phase by phase")
    assert not any("batch" in text for text in texts_in(me.view("Working")))


def test_a_diagnosis_leaves_the_tools_beside_the_tabs(me):
    diverge(me)
    assert "Diagnosis" in me.tabs
    tool = me.find("all_neurons")
    card = next(card for card in me.window.bench.cards if card.isAncestorOf(tool))
    assert tool.mapTo(card, tool.rect().center()).y() < card.tabs.height()


def test_long_weights_keep_off_the_neurons(me):
    diverge(me)
    me.canvas.repaint()
    places = me.canvas.places
    assert max(len(label.text) for label in me.canvas.labels) >= 7
    for node, (x, y) in places.nodes.items():
        reach = places.size(node) + 2
        near = QRectF(x - reach, y - reach, 2 * reach, 2 * reach)
        assert not any(label.box.intersects(near) for label in me.canvas.labels)


def test_a_blow_up_goes_off_the_top_and_says_so(me):
    diverge(me)
    plotted = me.find("timeline").plotted
    assert plotted.extent[1] < plotted.peak[1] / 50
    assert plotted.peak[1] == plotted.curves[0][:, 1].max()
    for plot in (me.find("timeline"), me.view("Curves")):
        assert any("off the top" in text for text in texts_in(plot))


@pytest.mark.parametrize(
    ("errors", "scale"),
    [
        ([0.7, 9, 0.1], (9, None)),
        ([1.5, 2e24, 0.2, 0.1, 0.1], (1.5, (1, 2e24))),
        ([1.5, 2e24, 700, 600, 500], (600, (1, 2e24))),
        ([4e6, 3, 1], (4e6, None)),
        ([0, 0, 0, 0.5], (0.5, None)),
    ],
)
def test_only_a_blow_up_is_left_out_of_the_scale(errors, scale):
    assert error_scale([np.array(list(enumerate(errors)), dtype=float)]) == scale


def test_the_timeline_names_an_earlier_run(me):
    me.click("data_more")
    me.pick("Wave")
    me.press("F9", "Ctrl+L")
    assert "the run before the edit" in texts_in(me.find("timeline"))


def test_the_name_of_the_axis_lies_under_the_curves(me):
    begin(me, "Three spirals with Adam")
    chart = me.view("Curves").chart
    for height in (768, 1000):
        me.window.resize(1366, height)
        settle()
        frame = chart.frame()
        assert frame.rect.bottom() - frame.pixel((0, 0)).y() == pytest.approx(22, abs=1)


def test_ten_narrow_outputs_are_not_headed_by_one_long_number(me):
    begin(me, "Generated digits")
    view = me.view("Activations")
    me.choose(view.sheets.objectName(), "All samples")
    assert "ŷ₀ – ŷ₉" in texts_in(view)


def test_the_trace_of_batches_has_no_empty_column(me):
    me.click("data_xor")
    me.run_flat_out()
    me.click(me.view("Working").insight.buttons[""])
    me.press("F8", "F8")
    assert me.document.state.batches.size == 4
    me.view("Trace")
    assert not any("–" in row for row in me.cells(me.find("trace")))


def test_the_trace_of_sequences_has_no_empty_column(me):
    begin(me, "Delayed echo")
    me.view("Trace")
    rows = me.cells(me.find("trace"))
    assert len(rows) == 2 and not any("–" in row for row in rows)


@pytest.mark.parametrize(("title", "name"), [("Generated digits", "ŷ"), ("Reading digits", "")])
def test_ten_outputs_are_named_one_under_another(me, title, name):
    begin(me, title)
    names = [name + (sub(digit) if name else str(digit)) for digit in range(10)]
    boxes = dict(boxed_texts_in(me.view("Activations")))
    assert len({round(boxes[each].left()) for each in names}) == 1
    assert all(boxes[a].bottom() <= boxes[b].top() for a, b in pairwise(names))


def test_the_error_surface_of_digits_does_not_open_on_two_blank_pixels(me):
    begin(me, "A code of two numbers")
    surface = me.view("Error surface").surface
    assert np.ptp(surface.errors(surface.fitting_box().grid(3, 3).reshape(2, -1))) > 0
