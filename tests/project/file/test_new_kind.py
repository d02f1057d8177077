"""A third kind of model needs one entry. Whatever cannot serve it says so, and names it."""

import json
import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

import nnsim
from nnsim.cli import VERBS, main
from nnsim.project.documents.base import BaseDocument
from nnsim.project.exports import FORMATS
from nnsim.project.file.kinds import MODEL_KINDS, ModelKind
from nnsim.project.file.reader import parse_work, read_work
from nnsim.project.file.schema import Entry
from nnsim.project.file.writer import write_work
from nnsim.project.lessons import attempts, authoring
from nnsim.project.lessons.variants import variant
from nnsim.project.lessons.work import Work
from nnsim.project.sessions.base import BaseSession
from tests.project.lessons.helpers import do, lab_file, mark

NAMED = "not available for an abacus"


@dataclass(frozen=True, eq=False)
class Abacus(BaseDocument):
    kind, label, saved_views = "abacus", "an abacus", ("beads",)
    outcome, footprint, model = None, 8, None

    beads: int = 0

    def at(self, step):
        return self

    def same_work(self, other):
        return (self.beads, self.notes) == (other.beads, other.notes)

    def numbers_besides(self, other):
        return 1


class BeadsEntry(Entry):
    kind: str
    beads: int


class AbacusEntry(Entry):
    network: BeadsEntry


ABACUS = ModelKind(
    AbacusEntry,
    read=lambda entry, data, history: Abacus(entry.network.beads),
    keys=lambda document, with_data: {"network": {"kind": "abacus", "beads": document.beads}},
    version=lambda document: 2,
)


@pytest.fixture(autouse=True)
def registered(monkeypatch, tmp_path):
    monkeypatch.setitem(MODEL_KINDS, "abacus", ABACUS)
    monkeypatch.chdir(tmp_path)
    nnsim.save(Abacus(3, notes="Count.", views=("beads",)), "a.nnsim")


def with_lab(check=None, **rules):
    tasks = [{"text": "2 + 2?", "checks": [check or {"check": "number", "value": 4}]}]
    lesson = {"title": "Sums", "parts": [{"tasks": tasks, **rules}]}
    return json.dumps(json.loads(Path("a.nnsim").read_text()) | {"lesson": lesson})


def test_it_is_saved_and_opened():
    again = nnsim.load("a.nnsim")
    assert (type(again), again.beads, again.notes, again.views) == (Abacus, 3, "Count.", ("beads",))
    assert json.loads(Path("a.nnsim").read_text())["version"] == 2


def test_it_is_edited_and_undone():
    session = BaseSession(Abacus())
    session.open(read_work(Path("a.nnsim")))
    session.apply("Slide", replace, beads=5)
    assert (session.document.beads, session.modified, session.undo_label) == (5, True, "Slide")
    session.undo()
    assert (session.document.beads, session.modified) == (3, False)
    session.redo()
    assert session.document.beads == 5


def test_without_its_entry_it_is_not_taken_for_another_kind(monkeypatch):
    monkeypatch.delitem(MODEL_KINDS, "abacus")
    with pytest.raises(nnsim.NnsimError, match=r'network: kind is "abacus"\. Use one of: hopfield'):
        nnsim.load("a.nnsim")
    with pytest.raises(nnsim.NnsimError, match=NAMED):
        nnsim.save(Abacus(), "b.nnsim")


COMMANDS = [
    "info",
    "predict --input 1",
    "train",
    "diagnose",
    "sweep",
    "worksheet -o w.tex",
    "worksheet -o w.tex --variants 2",
    *(f"export -o out --as {name}" for name in FORMATS),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_refuses_it_by_name(command, capsys):
    verb, *flags = command.split()
    assert main([verb, "a.nnsim", *flags]) == 2
    assert NAMED in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["a.nnsim"]


def test_no_command_is_left_out():
    others = {"new", "data", "handout", "mark", "screenshot"}  # the last is the window's
    assert {command.split()[0] for command in COMMANDS} | others == set(VERBS)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (nnsim.train, ()),
        (nnsim.predict, ([1],)),
        (nnsim.recall, ([1],)),
        (nnsim.diagnose, ()),
        (nnsim.export, ("a.py",)),
        (nnsim.import_weights, ("a.csv",)),
        (nnsim.set_data, ([[1]], [1])),
        (nnsim.set_features, (["x1^2"],)),
        (nnsim.set_layer, (1,)),
        (nnsim.set_training, ()),
        (nnsim.use_best, ()),
        (variant, (1, ["data"])),
        (lambda document: authoring.edit(Work(document), "Lab"), ()),
    ],
)
def test_a_function_refuses_it_by_name(function, arguments):
    with pytest.raises(nnsim.NnsimError, match=NAMED):
        function(nnsim.load("a.nnsim"), *arguments)


@pytest.mark.parametrize(
    "keys",
    [
        {"locked": ["data"]},
        {"hidden": ["run"]},
        {"vary": ["data"]},
        {"check": {"check": "number", "of": "energy"}},
        {"check": {"check": "parameters", "value": 3}},
    ],
)
def test_a_lab_refuses_what_it_has_not_got(keys):
    with pytest.raises(nnsim.NnsimError, match=NAMED):
        parse_work(with_lab(**keys))


def test_a_lab_does_not_mix_it_with_another_kind():
    with pytest.raises(nnsim.NnsimError, match="a layered network, in a lesson on an abacus"):
        parse_work(with_lab(start={"network": lab_file()["network"]}))


def test_questions_on_it_are_handed_out_and_marked():
    Path("lab.nnsim").write_text(with_lab())
    assert main(["handout", "lab.nnsim", "-o", "out", "--variants", "1"]) == 0
    [path] = Path("out").iterdir()
    write_work(do(attempts.go_to(read_work(path), 0), "4"), path)
    nnsim.save(replace(pickle.loads(pickle.dumps(nnsim.load(path))), beads=4), path)
    lab = nnsim.load("lab.nnsim").lesson
    assert [(x.total(lab), x.flags) for x in mark(lab, Path("out"))] == [(1, {})]
