"""From a class list to the students' copies, by command."""

import json
import zipfile
from dataclasses import replace

import pytest

from nnsim.cli import main
from nnsim.project.file.reader import read_work
from tests import course_sites as sites
from tests.project.lessons.helpers import lab_file

CLASS = sites.people()


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab.nnsim").write_text(json.dumps(lab_file()))

    def run(line):
        code = main([*line.split(), "--json"])
        out, error = capsys.readouterr()
        return error if code else json.loads(out)

    return run


def test_moodle_gives_each_student_their_own_copy_from_the_zip(run, tmp_path):
    odd = [
        replace(CLASS[0], first=".Ann_88002_", last="A/B"),
        replace(CLASS[1], first="~", last=""),
    ]
    students = [*odd, *CLASS[2:]]
    sites.moodle_worksheet(tmp_path / "class.csv", students)
    facts = run("handout lab.nnsim --students class.csv -o copies.zip")
    in_a_folder = run("handout lab.nnsim --students class.csv -o copies")["files"]
    with zipfile.ZipFile(tmp_path / "copies.zip") as archive:
        assert archive.namelist() == facts["files"]
        for student, member, copy in zip(students, facts["files"], in_a_folder, strict=True):
            assert sites.moodle_takes(member, students) == (student, (tmp_path / copy).name)
            assert archive.read(member) == (tmp_path / copy).read_bytes()
            assert read_work(tmp_path / copy).attempt.student == student.email
    assert "copies.zip exists" in run("handout lab.nnsim --students class.csv -o copies.zip")


@pytest.mark.parametrize("who", ["--students class.csv", "--variants 3", ""])
def test_a_zip_needs_the_worksheet(run, tmp_path, who):
    sites.moodle_participants(tmp_path / "class.csv", CLASS)
    assert "grading worksheet" in run(f"handout lab.nnsim {who} -o copies.zip")
    assert not (tmp_path / "copies.zip").exists()


def test_the_id_column_can_be_chosen(run, tmp_path):
    sites.canvas_gradebook(tmp_path / "class.csv", CLASS)
    facts = run("handout lab.nnsim --students class.csv -o a")
    assert facts["students"] == [x.id for x in CLASS]
    assert "test student" in facts["remarks"][0]
    facts = run("handout lab.nnsim --students class.csv --id-column id -o b")
    assert facts["students"] == [x.canvas_id for x in CLASS]
    assert run("worksheet lab.nnsim --students class.csv --id-column 2 -o c.tex")["copies"] == 4
    assert "50004" in (tmp_path / "c.tex").read_text("utf-8")
    assert "no column" in run("handout lab.nnsim --students class.csv --name-column Nom -o d")
    assert "Give --students too" in run("handout lab.nnsim --id-column 2 -o e")
