import json
from pathlib import Path

import pytest

import nnsim
from nnsim.cli import main
from nnsim.project.file.reader import read_work
from nnsim.project.file.writer import write_work
from tests.project.lessons.helpers import lab_file, solved


@pytest.fixture(autouse=True)
def in_a_folder_with_a_lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab.nnsim").write_text(json.dumps(lab_file()))
    (tmp_path / "class.txt").write_text("ada\nbob\n")


def facts(line, capsys):
    assert main([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_hand_out_print_and_mark(tmp_path, capsys):
    ada, _ = facts("handout lab.nnsim --students class.txt -o .", capsys)["files"]
    write_work(solved(read_work(Path(ada))), Path(ada))
    for _ in range(2):  # the second time, the marks lie in the folder too
        marks = facts("mark lab.nnsim . --students class.txt -o marks.csv", capsys)
        rows = [(x["student"], x["total"], x["flags"]) for x in marks["submissions"]]
        assert (marks["out_of"], rows) == (9, [("ada", 7, []), ("bob", 0, [])])
    assert facts("worksheet lab.nnsim --students class.txt -o a.tex", capsys)["copies"] == 2
    assert "Half of 7?" in (tmp_path / "a-key.tex").read_text("utf-8")
    assert facts("handout lab.nnsim --variants 3 -o v", capsys)["students"] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("mark lab.nnsim nowhere", "cannot be read"),
        ("mark lab.nnsim . -o lab.nnsim", "should end in .csv"),
        ("mark plain.nnsim .", "holds no lab"),
        ("handout lab.nnsim -o x --variants 2 --students class.txt", "not both"),
        ("handout lab.nnsim -o class.txt", "could not be made"),
        ("worksheet plain.nnsim --students class.txt -o a.tex", "holds no lab"),
    ],
)
def test_bad_input_gets_one_message(line, words, capsys):
    nnsim.save(nnsim.new([2, 1]), "plain.nnsim")
    assert main(line.split()) == 2
    assert words in capsys.readouterr().err
