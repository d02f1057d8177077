"""Solved labs as students hand them in, and the register of a zip of them."""

import json
import zipfile
from dataclasses import replace
from functools import cache

from nnsim.project.file.writer import dumps
from nnsim.teaching.handout import student_copy
from nnsim.teaching.marking.handins import hand_ins
from nnsim.teaching.marking.register import Register
from nnsim.teaching.marking.submissions import examine
from tests.project.lessons.helpers import lab, solved

LAB = lab()  # of its 9 points, 7 are automatic, and 2 are for the text in task 4
NOON = (2030, 5, 6, 12, 0, 0)


@cache
def _solved(student):
    return dumps(solved(student_copy(LAB, student)))


def work(student, text="It has a line.", **attempt):
    """All of one id's files began as one copy, unless `copy` says otherwise."""
    raw = json.loads(_solved(student or "nobody"))
    raw["attempt"]["answers"]["4"] = text
    raw["attempt"] |= attempt | {"student": student}
    return json.dumps(raw).encode()


def examined(path, members):
    """In the order given. A member may be its bytes with its time in the zip."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in members.items():
            content, time = file if isinstance(file, tuple) else (file, NOON)
            archive.writestr(zipfile.ZipInfo(name, time), content)
    return tuple(examine(LAB, sorted(hand_ins(path), key=lambda x: list(members).index(x.name))))


def register(folder, members, class_list=None):
    return Register(examined(folder / "handed-in.zip", members), class_list)


def with_owner(register, key, student):
    """`student` is an id. An empty one sets the file aside, and None takes the word back."""
    owners = {k: x for k, x in register.owners.items() if k != key}
    return replace(register, owners=owners if student is None else {**owners, key: student})


def with_attempt(register, key):
    return replace(register, chosen=(*register.chosen, key))
