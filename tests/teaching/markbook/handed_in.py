"""A small class, whose lab has an essay worth 2 as its fourth task and half of 7 as its fifth."""

import copy
import json
from functools import cache

from nnsim.project.file.reader import loads
from nnsim.project.file.writer import dumps
from nnsim.teaching.class_lists.reading import read_class_list
from nnsim.teaching.handout import student_copy
from nnsim.teaching.marking.document.adding import added
from nnsim.teaching.marking.markbook import Given, Markbook
from tests import course_sites
from tests.project.lessons.helpers import lab, lab_file, solved

LAB, ESSAY, HALF = lab(), 3, 4
PEOPLE = course_sites.people(5)


@cache
def _solved(student):
    return json.loads(dumps(solved(student_copy(LAB, student))))


def work(student, essay=None, half="3.5"):
    raw = copy.deepcopy(_solved(student))
    raw["attempt"]["answers"] |= {"4": f"As {student} says." if essay is None else essay, "5": half}
    return json.dumps(raw).encode()


def corrected_file(**tasks):
    """As in `half={"points": 2}`."""
    raw = lab_file()
    for name, keys in tasks.items():
        raw["lesson"]["parts"][0]["tasks"][{"essay": ESSAY, "half": HALF, "learn": 2}[name]] |= keys
    return json.dumps(raw)


def corrected(**tasks):
    return loads(corrected_file(**tasks)).lesson


def answer_is(value, **keys):
    return {"checks": [{"check": "number", "value": value, **keys}]}


def folder_of(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


def download(path, **changed):
    """From Moodle. The first three have handed in, and the second has half of 7 wrong."""
    files = {x: work(x.id, half="3" if x.id == "7002" else "3.5") for x in PEOPLE[:3]}
    files |= {PEOPLE[int(name[1:]) - 1]: content for name, content in changed.items()}
    return course_sites.moodle_zip(path, files)


def marking(folder, **changed):
    class_list = read_class_list(course_sites.moodle_participants(folder / "list.csv", PEOPLE))
    book = Markbook(LAB).with_class_list(class_list)
    return added(book, download(folder / "moodle.zip", **changed)).book


def row_of(book, student):
    [row] = [x for x in book.rows if x.counts and x.owner.id == student]
    return row


def give(book, student, points, marker="", comment="", task=ESSAY):
    return book.giving(row_of(book, student), task, Given(points, comment, marker))


def mark_of(book, student, task=ESSAY):
    return book.marks(row_of(book, student))[task]


def points(book, task=ESSAY):
    return {x.owner.id: book.marks(x)[task].points for x in book.rows if x.counts}
