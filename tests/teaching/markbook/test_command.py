import csv
import json
import zipfile

import pytest

from nnsim.cli import main
from nnsim.teaching.marking.document.saving import read_marking, write_marking

from .handed_in import PEOPLE, corrected_file, download, give, points, work


@pytest.fixture
def mark(book, tmp_path, monkeypatch, capsys):
    """Gives what the command prints as JSON, or else its complaint."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab.nnsim").write_text(corrected_file())

    write_marking(
        give(give(book, "7001", 2, "Al", "Well put."), "7002", 1, "Al"), tmp_path / "al.nnmarks"
    )
    write_marking(give(book, "7002", 0.5, "Bo"), tmp_path / "bo.nnmarks")

    def run(flags, folder="moodle.zip"):
        failed = main(["mark", "lab.nnsim", folder, "--json", *flags.split()])
        printed = capsys.readouterr()
        return printed.err if failed else json.loads(printed.out)

    return run


def essays(facts):
    return {x["student"]: x["tasks"][3] for x in facts["submissions"] if x["counts"]}


def test_from_two_markers_files_to_the_gradebook_and_the_reports(mark, tmp_path):
    outputs = "--gradebook grades.csv --feedback back.zip"
    facts = mark(f"--marks al.nnmarks --marks bo.nnmarks {outputs}")
    first, second, *_ = facts["submissions"]
    assert (first["total"], first["name"], first["comments"][3]) == (9, PEOPLE[0].name, "Well put.")
    assert second["tasks"][3] is None and second["total"] == 6
    assert second["flags"] == [
        {"kind": "disputed", "message": "Markers disagree on task 4: 1 (Al), 0.5 (Bo)."}
    ]
    assert facts["statistics"]["tasks"][4]["mean"] == pytest.approx(2 / 3)
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as stream:
        grades = [row[-1] for row in csv.reader(stream)]
    assert float(grades[1]) == 9 and not any(grades[2:])
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        assert sum(b"Well put." in archive.read(name) for name in archive.namelist()) == 1


def test_saved_marking_takes_in_more_and_can_stand_for_the_folder(mark, tmp_path):
    download(tmp_path / "late.zip", s1=work("7001", "New."), s4=work("7004"))
    facts = mark("--marks al.nnmarks -o al.nnmarks", "late.zip")
    assert essays(facts) == {"7001": None, "7002": 1, "7003": None, "7004": None}
    assert points(read_marking(tmp_path / "al.nnmarks")) == essays(facts)
    assert mark("", "al.nnmarks")["submissions"] == facts["submissions"]


def test_a_table_is_written_over_itself_only_if_nothing_is_lost(mark, tmp_path):
    mark("--marks al.nnmarks -o marks.csv")
    assert essays(mark("--marks marks.csv -o marks.csv")) == {"7001": 2, "7002": 1, "7003": None}
    assert "overwrite" in mark("--marks marks.csv --marks bo.nnmarks -o marks.csv")
    table = (path := tmp_path / "marks.csv").read_bytes()
    for changed in (table.replace(b"7001 says", b"it was"), table.replace(b"\r\n", b",mine\r\n")):
        path.write_bytes(changed)
        assert "overwrite" in mark("--marks marks.csv -o marks.csv")
        assert path.read_bytes() == changed


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-o marks.txt", "should end in .csv"),
        ("-o al.nnmarks", "holds marking"),
        ("--column Grade", "--gradebook too"),
        ("--gradebook out.csv -o marks.csv", "--students"),
        ("--students list.csv --gradebook list.csv", "overwrite the class list"),
        ("--students list.csv --gradebook out.csv -o out.csv", "overwrite the marks"),
        ("--marks list.csv --gradebook list.csv", "overwrite marks that are read"),
        ("--feedback moodle.zip", "overwrite the handed-in files"),
        ("--feedback back.zip -o nowhere/marks.csv", "folder is not there"),
        ("--marks list.csv --feedback back.zip", "nor a table of marks"),
        ("--marks none.nnmarks -o marks.csv", "cannot be read"),
    ],
)
def test_a_refusal_comes_before_anything_is_written(mark, tmp_path, flags, words):
    def files():
        return {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}

    before = files()
    assert words in mark(flags) and files() == before


def test_what_it_wrote_into_the_folder_is_no_hand_in(mark, tmp_path):
    with zipfile.ZipFile(tmp_path / "moodle.zip") as archive:
        archive.extractall(tmp_path / "in")
    flags = "--marks al.nnmarks -o in/marks.xlsx --feedback in/back.zip"
    assert mark(flags, "in") == mark(flags, "in")
