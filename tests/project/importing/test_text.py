import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnsim.core.errors import NnsimError
from nnsim.project.importing import Choices, read_source, report, source_of_text, understand

from .helpers import doubted, read, saved, sure, table

INPUTS = [[0.25, 7], [1.5, 8], [3, 6.5], [4, 9]]
BODY = "0.25,7,cat\n1.5,8,dog\n3,6.5,cat\n4,9,dog\n"
PETS = "ear,paw,pet\n" + BODY
GERMAN = PETS.replace(",", ";").replace(".", ",")

SPELLINGS = {
    "plain": PETS,
    "windows": PETS.replace("\n", "\r\n"),
    "old mac": PETS.replace("\n", "\r"),
    "tabs": PETS.replace(",", "\t"),
    "bars": PETS.replace(",", "|"),
    "spaces": PETS.replace(",", "   "),
    "ragged tabs": "ear paw pet\n 0.25 7\tcat\n1.5\t\t8 dog \n3  6.5\tcat\n4 9\t\tdog",
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": '"' + GERMAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "declared separator": "sep=;\n" + GERMAN,
    "title": "Our pets, spring;;\n;;\n" + GERMAN + ";;\n",
    "facts above": "Pets\nCount,4\n\n" + PETS,
    "two header rows": "Sizes,,Answer\n" + PETS,
    "units": "ear,paw,pet\ncm,mm,\n" + BODY,
    "comments": "# pets\n" + PETS.replace("\n3,", "\n# second day\n\n3,"),
    "header as a comment": "# " + PETS.replace(",", " "),
    "total": PETS + "Total,30.5,\n",
    "footnote": PETS + "Source: the vet\n",
    "header twice": PETS.replace("\n3,", "\near,paw,pet\n3,"),
    "trailing commas": PETS.replace("\n", ",\n"),
    "spaces after commas": PETS.replace(",", ", "),
    "R's write.csv": table('"","ear","paw","pet"', enumerate(BODY.split(), 1)),
    "R's write.table": table("ear,paw,pet", zip("pqrs", BODY.split(), strict=True)),
    "id": table("PetId,ear,paw,pet", zip((9, 4, 7, 1), BODY.split(), strict=True)),
    "notes": "ear,paw,pet,Notes\n" + BODY.replace("dog\n", 'dog,"shy,\nbites"\n', 1),
    "markdown": "|ear|paw|pet|\n|---|---|---|\n"
    + "".join(f"| {row.replace(',', ' | ')} |\n" for row in BODY.split()),
    "samples as columns": "ear,0.25,1.5,3,4\npaw,7,8,6.5,9\npet,cat,dog,cat,dog",
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_of_a_table_gives_the_same_data(text):
    source = source_of_text(text)
    first = understand(source)
    for reading in (first, understand(source_of_text(text), first.choices)):
        assert (reading.problem, reading.doubts, reading.dropped) == ("", [], 0)
        assert reading.data.inputs.tolist() == INPUTS
        assert reading.data.targets.tolist() == [[0], [1], [0], [1]]
        assert (reading.inputs, reading.target) == (["ear", "paw"], "pet")
        assert reading.data.names.classes == ("cat", "dog")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_excels_encodings_keep_their_accents(tmp_path, encoding, pack):
    path = saved(tmp_path / "pets.csv", pack(GERMAN.replace("ear", "Höhe €").encode(encoding)))
    assert sure(path).inputs == ["Höhe €", "paw"]


def test_a_table_without_a_header_has_no_names():
    reading = sure(BODY)
    assert reading.data.inputs.tolist() == INPUTS
    assert (reading.inputs, reading.data.names.inputs) == (["x1", "x2"], ())


def test_the_report_has_the_commands_keys():
    facts, lines = report(sure(PETS + "?,1,cat"))
    expected = {"rows": 4, "inputs": ["ear", "paw"], "target": "pet", "dropped": 1}
    expected |= {"classes": {"cat": 2, "dog": 2}, "means": [2.1875, 7.625]}
    assert {key: facts[key] for key in expected} == expected
    assert "1 row with a missing cell was dropped (line 6)." in lines


@pytest.mark.parametrize("gap", ["", "?", "NA", "n/a", "NaN", "#N/A", "-", "."])
@pytest.mark.parametrize("header", ["", "ear,paw,pet\n"])
def test_a_missing_cell_drops_its_row(gap, header):
    reading = sure(f"{header}{gap},5,cat\n{BODY}5,{gap},dog", missing="drop")
    assert (reading.dropped, reading.data.inputs.tolist()) == (2, INPUTS)
    assert [row.dropped for row in reading.preview] == [True, False, False, False, False, True]


def test_a_missing_cell_in_an_ignored_column_keeps_its_row():
    reading = sure(PETS + "?,1,cat", roles={0: "ignored"})
    assert (reading.dropped, len(reading.data)) == (0, 5)


def test_a_short_row_is_dropped_and_a_long_one_is_a_problem():
    assert sure(PETS + "1,2\n" + BODY).dropped == 1
    reading = read(PETS + "1,5,2,cat\n" + BODY)
    assert "line 6: there are 4 cells" in reading.problem
    assert reading.preview[0].cells == ["0.25", "7", "cat"]


def test_bare_decimal_commas_are_not_taken_for_row_names():
    assert "there are 3 cells" in read("x,y\n1,5,0\n2,5,1\n3,5,1").problem


@pytest.mark.parametrize("cell", ["1.7m", "inf", "1e999", "12%", "1_0", "10²", "1.2.3"])
def test_a_stray_word_among_numbers_is_named(cell):
    rows = [[n / 7, n % 5, n % 2] for n in range(700)]
    rows[613][1] = cell
    assert f'line 615, column "b": "{cell}" is not a number' in read(table("a,b,y", rows)).problem


def test_a_faulty_first_row_is_not_taken_for_a_header():
    assert 'line 1, column 2: "abc"' in read("1,abc,cat\n" + BODY).problem
    assert 'line 2, column "ear": "x"' in read("ear,paw,pet\nx,z,cat\n" + BODY).problem
    assert doubted(read("x,z,cat\n" + BODY)) == ["header"]


@pytest.mark.parametrize("cell", ["1,234", "1.234"])
def test_thousands_or_decimals_is_a_doubt_until_chosen(cell):
    text = f"a;b;y\n{cell};2;0\n980;3;1"
    assert doubted(read(text)) == ["decimal_comma"]
    assert sure(text, decimal_comma="," in cell).data.inputs[0, 0] == 1.234
    assert sure(text, decimal_comma="," not in cell).data.inputs[0, 0] == 1234
    assert sure(text, roles={0: "ignored"}).inputs == ["b"]


def test_other_cells_can_settle_thousands():
    assert sure('a,b,y\n"1,234",2.5,0\n980,3,1').data.inputs[0, 0] == 1234
    assert sure("a;b;y\n1,234;2,5;0\n980;3;1").data.inputs[0, 0] == 1.234
    assert sure("a;b;y\n1.234,5;2;0\n980;3;1").data.inputs[0, 0] == 1234.5


def test_a_unit_on_every_cell_is_understood_but_mixed_units_are_not():
    assert sure("a,b,y\n12%,$5,0\n7.5%,$6.50,1").data.inputs.tolist() == [[0.12, 5], [0.075, 6.5]]
    assert "is not a number" in read("a,b,y\n1.7m,5,0\n170cm,6,1\n1.8m,7,1").problem
    assert "is not a number" in read("a,b,y\n1/2,5,0\n1/3,6,1\n2/3,7,1").problem


def test_numbers_can_be_names():
    assert sure("0,1,2\n1.5,2.5,0\n2.5,3.5,1\n1.1,2.2,1").inputs == ["0", "1"]
    assert sure("2019,2020,class\n" + BODY).inputs == ["2019", "2020"]
    waves = table("400,410,420,430,440", [[n / 9, 0.5, n / 7, 0.2, n % 2] for n in range(8)])
    assert doubted(read(waves)) == ["header"]
    assert len(sure(waves, header=False, classes=False).data) == 9


def test_a_table_of_words_has_a_header_if_its_first_row_never_recurs():
    words = "sun,weak,no\nsun,strong,no\nrain,weak,yes\nrain,strong,yes\nsun,weak,yes"
    assert sure("sky,wind,play\n" + words).target == "play"
    assert len(sure(words).data) == 5


def test_a_wide_table_of_numbers_may_have_its_samples_as_columns():
    xor = "0 0 1 1\n0 1 0 1\n0 1 1 0"
    assert doubted(read(xor)) == ["transposed"]
    assert sure(xor, transposed=True).data.inputs.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_choices_overrule_the_guesses_on_one_source():
    source = source_of_text("Pets\n" + PETS)
    first = understand(source)
    assert (first.choices.skip, first.choices.separator) == (1, "comma")
    assert first.remarks == ['Left out as a title or comment: "Pets".']
    assert len(understand(source, Choices(skip=3)).data) == 3
    assert "one column" in understand(source, Choices(separator="tab")).problem
    assert "Skip fewer" in understand(source, Choices(skip=9)).problem
    assert len(understand(source).data) == 4


def test_a_long_table_is_exact_across_blocks():
    rows = [[n % 200 + (n > 9000) / 4, n % 3, "ab"[n % 2]] for n in range(12_000)]
    rows[11_000][1] = "NA"
    reading = sure(table("p,q,class", rows))
    assert reading.data.inputs.tolist() == [row[:2] for row in rows if "NA" not in row]
    assert (reading.preview[-1].line, reading.preview[-1].dropped) == (11_002, True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n", "no kind of table"),
        (b'{"a": 1}', "JSON"),
        (b"1\n\0", "NUL"),
    ],
)
def test_what_is_no_table_is_refused_by_name(tmp_path, content, words):
    with pytest.raises(NnsimError, match=rf"odd\.csv.*{words}"):
        read_source(saved(tmp_path / "odd.csv", content))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*',;\t \n\n"#?-', "1", "2.5", "1,234", "a", "y"]), max_size=40))
def test_any_text_gives_data_or_a_problem(pieces):
    reading = read("x" + "".join(pieces))
    assert (reading.data is None) == bool(reading.problem)


@pytest.mark.parametrize("place", [0, 20, 55, 450])
@pytest.mark.parametrize("odd", ["{} {}\t{}", "{}\t\t{}\t{}", "{}    {}  {}"])
def test_one_row_with_spaces_among_tabs_is_a_row_like_any_other(place, odd):
    rows = [[n / 4, n % 7, "pq"[n % 2]] for n in range(max(60, place + 9))]
    lines = [(odd if n == place else "{}\t{}\t{}").format(*row) for n, row in enumerate(rows)]
    reading = sure("\n".join(["leaf length\tspots\tclass", *lines]))
    assert reading.data.inputs.tolist() == [row[:2] for row in rows]
    assert reading.inputs == ["leaf length", "spots"]


def test_a_space_in_a_name_or_an_empty_cell_among_tabs_is_left_alone():
    lines = [f"York\t{n}.5\t{n % 2}" for n in range(12)] + ["New York\t\t1", "New York\t3\t0"]
    reading = sure("\n".join(["town\tsize\ty", *lines]))
    assert (reading.inputs, reading.dropped) == (["town=New York", "town=York", "size"], 1)
