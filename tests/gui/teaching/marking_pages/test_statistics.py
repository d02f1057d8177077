import pytest

from nnsim.gui.teaching.marking.pages.statistics import bars
from nnsim.teaching.marking.markbook import Given
from nnsim.teaching.marking.statistics import Spread

from .classes import CHOICE, ESSAY, NUMBER, PLAIN, marking, words, work


def without_the_bias(student):
    document = work(student, {}).document
    *weights, bias = document.network.flat().tolist()
    assert bias
    return f"{sum(w * x for w, x in zip(weights, document.data.inputs[3], strict=True)):.1f}"


def test_each_task_has_its_mean_its_spread_and_its_slips(me, pages, tmp_path):
    chosen = {"s1": "1", "s2": "1", "s3": "2", "s4": "1"}
    works = {
        x: work(x, {NUMBER: without_the_bias(x), ESSAY: x, PLAIN: "3.5", CHOICE: option})
        for x, option in chosen.items()
    }
    desk = pages("Statistics", marking(tmp_path, works))
    assert words(me, "statistics_6_mean") == "Mean 0.25 of 1 (25%)"
    assert words(me, "statistics_6_figures").startswith("Standard deviation 0.43, median 0")
    assert words(me, "statistics_6_slips") == "3 students: option 1: AND"
    assert "You forgot the bias." in words(me, "statistics_2_slips")
    assert words(me, "statistics_1_slips") == "4 students left it out."
    to_teach = words(me, "statistics_total_slips")
    assert "Task 2" in to_teach and "You forgot the bias." in to_teach and "Task 5" not in to_teach
    assert words(me, "statistics_4_mean") == "No mean yet"
    desk.edit(lambda book: book.giving(book.rows[0], ESSAY, Given(1)))
    me.qtbot.waitUntil(lambda: words(me, "statistics_4_mean") == "Mean so far 1 of 2 (50%)")
    me.click("statistics_1_answers")
    assert words(me, "by_task_question") == "Predict."


@pytest.mark.parametrize(
    ("points", "out_of", "counts"),
    [
        ((0, 1, 1), 1, [1, 2]),
        ((0, 1.5, 2, 2), 2, [1, 0, 0, 1, 2]),
        ((0.33, 0.67, 1), 1, [0, 1, 1, 1]),
        ((0, 48, 52, 100), 100, [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1]),
        ((0, 0), 0, [2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
    ],
)
def test_the_picture_has_a_bar_for_each_mark_or_for_each_tenth(points, out_of, counts):
    assert bars(Spread(points, out_of, 0)) == counts
