import numpy as np
import pytest

from .helpers import doubted, read, sure, table


def labelled(labels, name="answer"):
    return table(f"a,b,{name}", [[n / 8, n / 4 + 0.1, label] for n, label in enumerate(labels)])


@pytest.mark.parametrize(
    "pair", [("1", "2"), ("2", "4"), ("-1", "+1"), ("9", "10"), ("no", "yes"), ("low", "high")]
)
def test_two_classes_make_one_output(pair):
    data = sure(labelled(pair[::-1] * 2)).data
    assert (data.names.classes, data.targets.tolist()) == (pair, [[1], [0], [1], [0]])


def test_a_minus_sign_is_a_label_among_words():
    assert sure(labelled("+-+-")).classes == {"-": 2, "+": 2}


def test_more_classes_are_one_hot():
    data = sure(labelled("cabcab")).data
    assert data.names.classes == ("a", "b", "c")
    assert data.targets[:3].tolist() == [[0, 0, 1], [1, 0, 0], [0, 1, 0]]


def test_case_and_spaces_do_not_part_a_word_but_do_part_letters():
    assert sure(labelled(["Yes", "yes ", "No", "Yes.", "Yes"])).classes == {"No": 1, "Yes": 4}
    assert list(sure(labelled(["AA", "Aa", "aa"] * 2)).classes) == ["AA", "Aa", "aa"]


def test_whole_numbers_may_be_classes_or_counts():
    assert sure(labelled([1, 2, 3] * 4)).classes == {"1": 4, "2": 4, "3": 4}
    assert sure(labelled([1, 2, 3] * 4, "goals")).classes is None
    assert sure(labelled(range(50, 90))).classes is None
    thinning = labelled([0] * 12 + [1] * 6 + [2] * 3 + [3])
    assert doubted(read(thinning)) == ["classes"]
    assert sure(thinning, classes=False).data.targets.max() == 3
    assert len(sure(thinning, classes=True).classes) == 4


def test_one_class_is_a_problem():
    assert "no classes to tell apart" in read(labelled("zzz")).problem


def test_the_target_is_found_by_name_or_chosen():
    text = "Label,x,y\n1,0.5,2.5\n0,1.5,3.5\n1,2.5,1.5"
    assert sure(text).target == "Label"
    assert sure(text, target="X").target == sure(text, target="2").target == "x"
    assert sure(text, roles={1: "target", 2: "target"}).data.targets.shape == (3, 2)
    assert 'no column "z"' in read(text, target="z").problem
    assert sure("x1,x2,y1,y2\n0,0,1,0\n0,1,0,1\n1,1,0,1").data.names.targets == ("y1", "y2")


def test_a_label_first_without_a_header_is_guessed_and_doubted():
    reading = read(table("", [[n % 3 + 1, n / 7, 500 + 13 * n] for n in range(30)]))
    assert (reading.target, doubted(reading)) == ("column 1", ["target"])


def test_an_empty_last_column_is_not_passed_over_in_silence():
    assert doubted(read(labelled([""] * 4))) == ["target"]


def test_words_as_inputs_are_one_hot():
    reading = sure("town,size,price\nYork,1,9.5\nBath,2,7.5\nYork,3,8.25")
    assert reading.data.names.inputs == ("town=Bath", "town=York", "size")
    assert reading.data.inputs.tolist() == [[0, 1, 1], [1, 0, 2], [0, 1, 3]]


@pytest.mark.parametrize(
    ("first", "note"),
    [
        (lambda n: n + 1, "id"),
        (lambda n: 1_000_003 + 7919 * min(n, 28), "id"),
        (lambda n: f"2024-03-{n + 1:02}", "dates"),
        (lambda n: f"Student {n}", "free text"),
        (lambda n: 250_000 + 1500 * n, ""),
        (lambda n: 3 * n, ""),
    ],
)
def test_ids_dates_and_names_are_left_out_but_measurements_are_not(first, note):
    reading = sure(table("", [[first(n), n % 7, n % 5, "ab"[n % 2]] for n in range(30)]))
    assert (reading.columns[0].note, len(reading.inputs)) == (note, 2 if note else 3)


def test_repeated_and_empty_names_are_told_apart():
    assert sure("a,a,,y\n1,2,3,0\n2,3,4,1").inputs == ["a", "a (2)", "column 3"]


@pytest.mark.parametrize("label_first", [True, False])
def test_a_square_of_pixels_is_an_image(label_first):
    pixels = np.random.default_rng(0).integers(0, 256, (70, 784))
    pixels[:, [0, -1]] = 0
    labels = np.arange(70) % 10
    rows = np.column_stack([labels, pixels] if label_first else [pixels, labels])
    reading = sure(table("", rows))
    assert (reading.data.image, reading.data.inputs.dtype) == ((28, 28), np.uint8)
    assert (reading.data.inputs == pixels).all()
    assert (reading.data.targets.argmax(axis=1) == labels).all()
    assert len(reading.preview[0].cells) == 200


TRAIN = "id,town,size,class\n1,York,1,a\n2,Bath,2,b\n3,York,3,c"


def test_a_test_set_comes_last_and_is_matched_by_name():
    reading = sure(TRAIN, "Size;Town;Class\n4,5;York;c\n?;York;a\n5;Bath;a")
    assert (reading.data.test_rows, reading.dropped) == ((3, 5), 1)
    assert reading.data.inputs[3:].tolist() == [[0, 1, 4.5], [1, 0, 5]]
    assert reading.data.targets[3:].tolist() == [[0, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("town,class\nYork,a\nYork,a", 'has no column "size"'),
        ("1,2,a\n3,4,a", "has 3 columns"),
        ("town,size,class\nYork,1,a\nHull,2,a", 'line 3, column "town": "Hull" is not in'),
        ("town,size,class\nYork,1,d", '"d" is not in'),
        ("town,size,class\nYork,1%,a", "different units"),
    ],
)
def test_a_test_set_that_differs_is_a_problem(test, words):
    assert words in read(TRAIN, test).problem


def test_a_name_does_not_make_classes_of_values_that_hardly_repeat():
    assert sure(labelled([7 * n % 150 + 6 for n in range(40)] + [6] * 20, "class")).classes is None
    assert len(sure(labelled(range(10), "digit")).classes) == 10
    assert len(sure(labelled(list(range(100, 130)) * 3, "class")).classes) == 30


def test_a_label_that_only_names_each_row_is_doubted():
    reading = read(table("label,a,result", [[f"P{n}", n / 3, "pq"[n % 2]] for n in range(20)]))
    assert (reading.target, doubted(reading)) == ("result", ["target"])


@pytest.mark.parametrize(
    ("name", "last", "target", "doubts"),
    [
        ("habitat", lambda n: ["wood", "moor", "fen"][n % 3], "Type", []),
        ("length", lambda n: n / 7, "Type", []),
        ("price", lambda n: n / 7, "price", []),
        ("sold", lambda n: ["yes", "no"][n % 3 > 0], "sold", ["target"]),
    ],
)
@pytest.mark.parametrize("types", ["ab", "12"])
def test_a_type_in_first_place_is_the_target_unless_the_last_column_answers(
    types, name, last, target, doubts
):
    reading = read(table(f"Type,mass,{name}", [[types[n % 2], n / 3, last(n)] for n in range(12)]))
    assert (reading.target, doubted(reading)) == (target, doubts)


def test_a_test_file_that_needs_the_users_separator_gets_it():
    train, test = "a;b class\n1;2 p\n3;4 q\n5;6 p", "a;b class\n1;2 p\n3;4 q"
    reading = sure(train, test, separator="space", roles={0: "category"})
    assert reading.data.test_rows == (3, 5)
