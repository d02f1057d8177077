"""Predicting the next value from the last few."""

from datetime import date, timedelta

import pytest

from .helpers import doubted, read, sure, table

VALUES = [(k * k) % 17 + 0.5 for k in range(23)]
DAYS = [date(1999, 12, 20) + timedelta(k) for k in range(23)]
MONTHS = [date(1998 + k // 12, k % 12 + 1, 1) for k in range(23)]
TIMES = {
    "iso": [str(day) for day in DAYS],
    "day first": [f"{day:%d/%m/%Y}" for day in DAYS],
    "month first": [f"{day:%m/%d/%y}" for day in DAYS],
    "months, month first": [f"{day:%m/%d/%Y}" for day in MONTHS],
    "months": [f"{day:%Y-%m}" for day in MONTHS],
    "month names": [f"{day:%b-%y}" for day in MONTHS],
    "in words": [f'"{day:%B %d, %Y}"' for day in DAYS],
    "quarters": [f"{2001 + k // 4} Q{k % 4 + 1}" for k in range(23)],
    "hours": [f"3/1/2024 {k % 12 or 12}:00 {'AM' if k < 12 else 'PM'}" for k in range(23)],
    "years": list(range(1990, 2013)),
}


def assert_the_series(reading):
    assert reading.data.inputs.tolist() == [VALUES[k : k + 3] for k in range(20)]
    assert reading.data.targets.ravel().tolist() == VALUES[3:]
    assert (reading.data.test_rows, reading.classes) == ((16, 20), None)


@pytest.mark.parametrize("step", [1, -1], ids=["earliest first", "latest first"])
@pytest.mark.parametrize("times", TIMES.values(), ids=TIMES)
def test_the_past_predicts_the_next_and_the_end_is_the_test_part(times, step):
    reading = sure(table("when,level", list(zip(times, VALUES, strict=True))[::step]), window=3)
    assert_the_series(reading)
    assert reading.inputs == ["level(t−3)", "level(t−2)", "level(t−1)"]


@pytest.mark.parametrize(
    "times",
    [
        [f"{k // 12 + 1}-{k % 12 + 1:02}" for k in range(23)],
        [(k + 6) % 12 + 1 for k in range(23)],
        [f"{day:%B}" for day in MONTHS],
        [f"{(k + 20) % 24}:30" for k in range(23)],
    ],
)
def test_times_that_start_again_leave_the_rows_in_their_order(times):
    assert_the_series(sure(table("month,level", zip(times, VALUES, strict=True)), window=3))


def test_a_lone_column_with_decimal_commas_is_a_doubt():
    text = "\n".join(["Pegel", *map(str, VALUES)]).replace(".", ",")
    assert doubted(read(text, window=3)) == ["separator"]
    assert_the_series(sure(text, window=3, separator="semicolon"))


def test_a_series_in_one_row_is_told_to_turn():
    text = ",".join(map(str, VALUES))
    assert read(text, window=3).remedy == "transposed"
    assert_the_series(sure(text, window=3, transposed=True))


def test_a_year_and_a_month_are_one_time():
    rows = [[f"{day:%B}", day.year, value] for day, value in zip(MONTHS, VALUES, strict=True)]
    assert_the_series(sure(table("month,year,level", rows[12:] + rows[:12]), window=3))


@pytest.mark.parametrize("header", ["", "level"])
def test_a_lone_column_is_a_series_and_the_error_says_so(header):
    text = table(header, [[value] for value in VALUES])
    assert (read(text).remedy, read(text).could_be_series) == ("window", True)
    assert_the_series(sure(text, window=3))


def test_several_values_are_all_inputs_and_any_can_be_the_target():
    text = table(
        "day,rain,sky,level", [[DAYS[k], k * 2, "ab"[k % 2], VALUES[k]] for k in range(23)]
    )
    data = sure(text, window=2).data
    assert data.names.inputs == ("rain(t−2)", "rain(t−1)", "level(t−2)", "level(t−1)")
    assert (data.inputs[1].tolist(), data.targets[1].tolist()) == ([2, 4, 1.5, 4.5], [9.5])
    assert sure(text, window=2, target=["rain", "level"]).data.targets[1].tolist() == [6, 9.5]
    assert len(sure(text, window=2, roles={1: "ignored"}).inputs) == 2


def test_a_gap_keeps_its_place_in_time():
    values = [*VALUES[:10], "", *VALUES[11:]]
    text = table("day,level", zip(DAYS, values, strict=True))
    dropped, filled = sure(text, window=2), sure(text, window=2, missing="fill")
    assert dropped.dropped == 3
    assert dropped.data.inputs[7:9].tolist() == [VALUES[7:9], VALUES[11:13]]
    assert (filled.dropped, filled.filled) == (1, 2)
    training = [VALUES[k] for k in range(1, 18) if k not in (9, 10)]
    assert filled.data.inputs[8].tolist() == pytest.approx([VALUES[9], sum(training) / 15])


def test_a_test_file_has_windows_of_its_own():
    rows = list(zip(DAYS, VALUES, strict=True))
    data = sure(table("day,level", rows[:15]), table("day,level", rows[15:]), window=3).data
    assert (data.test_rows, data.inputs[12].tolist()) == ((12, 17), VALUES[15:18])


def test_a_faulty_first_value_is_not_taken_for_a_header_or_units():
    text = table("day,level", zip(DAYS, ["about 1", *VALUES[1:]], strict=True))
    assert read(text, window=3).stray == "about 1"


@pytest.mark.parametrize(
    ("times", "choices", "words"),
    [
        (DAYS[:12] + DAYS[:11], {"window": 3}, "not one series"),
        ([f"{k % 5 + 1}/{k % 7 + 1}/2024" for k in range(23)], {"window": 3}, "Sort them by time"),
        ([f"{day:%b-%d}" for day in DAYS], {"window": 3}, "Sort them by time"),
        ([k // 2 + 1 for k in range(23)], {"window": 3}, "not one series"),
        (DAYS, {"window": 22}, "from 1 to 21"),
        (DAYS, {"window": 0}, "from 1 to 21"),
        (DAYS, {"window": 3, "classes": True}, "made of quantities"),
    ],
)
def test_what_is_no_series_is_refused(times, choices, words):
    assert words in read(table("day,level", zip(times, VALUES, strict=True)), **choices).problem
