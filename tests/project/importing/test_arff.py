"""What an ARFF file declares outranks every guess."""

import pytest

from nnsim.core.errors import NnsimError

from .helpers import read, sure


def arff(attributes, *rows):
    declared = "".join(f"@attribute {each}\n" for each in attributes.split(";"))
    return f"@relation r\n{declared}@data\n" + "\n".join(rows)


def test_a_numeric_class_is_a_quantity_unless_the_user_says_otherwise():
    text = arff("a real;class integer", *(f"{k / 2},{k % 3}" for k in range(12)))
    assert sure(text).classes is None
    assert sure(text, classes=True).classes == {"0": 4, "1": 4, "2": 4}


def test_the_last_attribute_is_the_target_beside_one_of_labels():
    text = arff("maker {p,q};a real;speed real", *(f"{'pq'[k % 2]},{k},{k / 3}" for k in range(9)))
    assert sure(text).target == "speed"


def test_only_a_bare_question_mark_is_missing():
    labels = ["NA", "null", "-", "'?'", "none", "?"]
    text = arff("zone {NA,null,-,'?',none};c {p,q}", *(f"{x},{c}" for x in labels for c in "pq"))
    reading = sure(text)
    assert reading.inputs == ["zone=-", "zone=?", "zone=NA", "zone=none", "zone=null"]
    assert (len(reading.data), reading.dropped) == (10, 2)
    assert '"NA" is not a number' in read(arff("a real;c {p,q}", "1,p", "NA,q", "3,q")).problem


@pytest.mark.parametrize(
    "labels",
    [
        ("Jazz", "jazz", "JAZZ"),
        ("2.5", "2.50", "3"),
        ("07", "7", "8"),
        ("5%", "10%", "20%"),
        ("1,000", "2,000", "3"),
        ("yes", "yes.", "no"),
    ],
)
def test_labels_are_kept_exactly(labels):
    quoted = [f"'{label}'" for label in labels]
    rows = [f"{k},{label}" for k, label in enumerate([*quoted, quoted[0]])]
    reading = sure(arff(f"a real;c {{{','.join(quoted)}}}", *rows))
    assert reading.classes == dict(zip(labels, (2, 1, 1), strict=True))


def test_labels_that_are_numbers_can_still_be_used_as_numbers():
    text = arff("size {1.5,1.50,4};c {-1,+1}", "1.5,-1", "1.50,+1", "4,+1")
    reading = sure(text, roles={0: "input"})
    assert reading.data.inputs.tolist() == [[1.5], [1.5], [4]]
    assert reading.data.names.classes == ("-1", "+1")


def test_a_percent_sign_starts_a_comment_except_inside_quotes():
    text = arff(
        "a real % in cm, {roughly};c {'9%',o'clock} % two, or so",
        *("1,'9%'%first", "2,o'clock\t% it's, odd", "  % nothing", "{0 3} % sparse"),
    )
    reading = sure(text)
    assert reading.classes == {"9%": 2, "o'clock": 1}
    assert reading.data.inputs.tolist() == [[1], [2], [3]]


def test_the_weights_of_rows_are_said_to_be_unused():
    reading = sure(arff("a real;c {p,q}", "1,p,{2}", "2,q, {0.5}", "{0 3, 1 q}, {4}", "4 p {1}"))
    assert reading.data.inputs.tolist() == [[1], [2], [3], [4]]
    assert reading.classes == {"p": 2, "q": 2}
    assert "weights are not used" in reading.remarks[0]


def test_a_date_is_a_date_and_a_string_is_no_number():
    rows = (f"202403{k + 10},{k % 2}.0,{k},{'pq'[k % 2]}" for k in range(8))
    reading = sure(arff("day date yyyyMMdd;batch string;a real;c {p,q}", *rows))
    assert reading.inputs == ["batch=0.0", "batch=1.0", "a"]
    assert reading.columns[0].note == "dates"


def test_an_attribute_that_is_mostly_missing_is_filled_unless_rows_are_to_be_dropped():
    rows = (f"{k},{k if k < 3 else '?'},{'pq'[k % 2]}" for k in range(10))
    text = arff("a real;bonus real;c {p,q}", *rows)
    assert sure(text).data.inputs[:, 1].tolist() == [0, 1, 2, *[1] * 7]
    dropping = sure(text, missing="drop")
    assert (dropping.inputs, len(dropping.data)) == (["a"], 10)


def test_a_test_file_may_have_a_declared_label_that_training_lacks():
    attributes = "sky {sun,rain,snow};c {p,q}"
    reading = sure(arff(attributes, "sun,p", "rain,q"), arff(attributes, "snow,q"))
    assert reading.inputs == ["sky=rain", "sky=snow", "sky=sun"]
    assert reading.data.inputs[2].tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("2,P", 'line 6: "P" is not among the labels of "c"'),
        ("2,5,p", "line 6: there are 3 values"),
    ],
)
def test_a_row_that_breaks_the_declarations_is_named(row, words):
    assert words in read(arff("a real;c {p,q}", "1,p", row)).problem


def test_an_unknown_type_is_refused():
    with pytest.raises(NnsimError, match="line 2"):
        read(arff("a colour;c {p,q}", "1,p"))
