"""Rows with gaps are dropped, or filled where dropping costs too much."""

import numpy as np
import pytest

from .helpers import read, sure, table


def holed(holes, count=12, label=lambda k: "pq"[k % 2]):
    rows = [["?" if k in holes else k, k % 5 + 0.5, label(k)] for k in range(count)]
    return table("a,b,class", rows)


def test_a_quarter_of_the_rows_may_be_dropped_but_no_more():
    quarter, more = sure(holed({0, 1, 2})), sure(holed({0, 1, 2, 3}))
    assert (quarter.dropped, quarter.filled, quarter.data.gaps) == (3, 0, None)
    assert (more.dropped, more.filled, more.choices.missing) == (0, 4, "fill")
    assert more.data.inputs[:5, 0].tolist() == [7.5, 7.5, 7.5, 7.5, 4]
    assert np.argwhere(more.data.gaps).tolist() == [[0, 0], [1, 0], [2, 0], [3, 0]]
    assert "would lose 4 of 12" in more.remarks[0]


def test_a_class_is_never_lost_in_silence():
    text = holed({10, 11}, label=lambda k: "rare" if k > 9 else "pq"[k % 2])
    filled, dropped = sure(text), sure(text, missing="drop")
    assert filled.classes == {"p": 5, "q": 5, "rare": 2} and '"rare"' in filled.remarks[0]
    assert dropped.classes == {"p": 5, "q": 5} and 'No row of "rare" is left.' in dropped.remarks


def test_a_class_with_a_column_of_its_own_is_not_lost_either():
    rows = [["?" if k == 0 else k, int(k == 0), k % 2, int(k > 0 == k % 2)] for k in range(12)]
    assert sure(table("a,y1,y2,y3", rows)).filled == 1


def test_a_row_without_a_target_or_with_too_few_cells_is_always_dropped():
    reading = sure(holed({0}) + "\n50,1.5,?\n60,q", missing="fill")
    assert (reading.dropped, reading.filled, reading.data.inputs[0, 0]) == (2, 1, 6)


def test_a_missing_category_is_a_category_of_its_own():
    reading = sure("soil,class\nclay,p\nNA,q\nsand,p\n?,q\nclay,q", missing="fill")
    assert (reading.inputs, reading.filled) == (["soil=clay", "soil=sand", "soil=?"], 2)
    assert (reading.data.inputs[:, 2].tolist(), reading.data.gaps) == ([0, 1, 0, 1, 0], None)


def test_a_test_set_is_filled_from_the_training_rows_alone():
    train, test = "a,soil,class\n1,clay,p\n3,sand,q", "a,soil,class\n100,,p\n?,clay,q"
    data = sure(train, test).data
    assert data.inputs[2:].tolist() == [[100, 0, 0, 1], [2, 1, 0, 0]]


def test_gaps_that_leave_nothing_say_what_works():
    text = "a,b,class\n1,?,p\n?,2,q\n3,?,p\n?,4,q"
    reading = read(text, missing="drop")
    assert ("every row has a missing cell" in reading.problem, reading.remedy) == (True, "missing")
    assert len(sure(text, missing="fill").data) == 4
    assert "cannot be filled" in read("a,b,y\n1,,0\n2,,1", roles={1: "input"}).problem


@pytest.mark.parametrize("unit", ["", "%"])
def test_a_stray_word_is_offered_as_a_gap_and_stays_a_label_elsewhere(unit):
    rows = [[f"{k}{unit}", ["unknown", "red"][k % 2], k % 2] for k in range(20)]
    rows[6][0] = "Unknown"
    text = table("a,colour,y", rows)
    assert (read(text).stray, read(text).remedy) == ("Unknown", "gaps")
    reading = sure(text, gaps=["unknown"])
    assert (reading.dropped, reading.inputs) == (1, ["a", "colour=red", "colour=unknown"])


def test_a_code_for_missing_is_offered_as_a_gap():
    text = holed({4}).replace("?", "-999")
    assert (sure(text).stray, sure(text).dropped) == ("-999", 0)
    assert sure(text, gaps=["-999"], missing="fill").data.inputs[4, 0] == pytest.approx(62 / 11)


ERRORS = ["#WERT!", "#¿NOMBRE?", "#ДЕЛ/0!", "#Н/Д", "#N/B", "#SPILL!", "Err:502", "#####", "#YOK"]


@pytest.mark.parametrize("error", ERRORS)
def test_a_spreadsheets_error_is_a_gap_in_any_language(error):
    text = table("a,class", [[error if k == 3 else k, "pq"[k % 2]] for k in range(9)])
    assert (sure(text).dropped, len(sure(text).data)) == (1, 8)


def test_tags_and_colours_are_labels():
    text = table("a,class", [[k / 2, ["#FFF", "#news"][k % 2]] for k in range(6)])
    assert sure(text).classes == {"#FFF": 3, "#news": 3}
