"""Made-up classes, in the files that Moodle and Canvas export."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Person:
    first: str
    last: str
    id: str  # Moodle's ID number, and Canvas's SIS User ID
    email: str
    participant: str  # in Moodle's worksheet, and its names for hand-ins
    canvas_id: str
    group: str = "Lab A"

    @property
    def name(self):
        return f"{self.first} {self.last}"


def people(count=4):
    """Ids from 7001. The first has an accent, and the last two of four or more share a name."""
    found = []
    for k in range(1, count + 1):
        n = k - 1 if k == count >= 4 else k
        last = "Famíly1" if k == 1 else f"Family{n}"
        numbers = str(7000 + k), f"s{k}@example.edu", str(88000 + k), str(50000 + k)
        found.append(Person(f"Given{n}", last, *numbers, "Lab A" if k % 2 else "Lab B"))
    return found


def write_rows(path, rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def moodle_participants(path, students):
    rows = [[x.first, x.last, x.id, x.email, x.group] for x in students]
    header = ["First name", "Last name", "ID number", "Email address", "Groups"]
    return write_rows(path, [header, *rows], encoding="utf-8-sig")


def moodle_worksheet(path, students, maximum="10.00", blind=False, comments=""):
    """It has no ID numbers, so a hand-out goes by e-mail; if `blind`, by participant number."""
    who = [] if blind else ["Full name", "Email address"]
    header = ["Identifier", *who, "Status", "Grade", "Maximum Grade", "Grade can be changed"]
    rows = [[*header, "Last modified (submission)", "Last modified (grade)", "Feedback comments"]]
    for x in students:
        who = [] if blind else [x.name, x.email]
        rest = ["Submitted for grading", "", maximum, "Yes", "-", "-", comments]
        rows.append([f"Participant {x.participant}", *who, *rest])
    return write_rows(path, rows, encoding="utf-8-sig")


def canvas_gradebook(path, students, assignments=(("Lab 1 (771)", "10.00"),), manual=False):
    """Canvas's test student comes last. `manual` adds the row for grades posted by hand."""
    titles, points = zip(*assignments, strict=True)
    empty = [""] * (len(titles) + 1)
    rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles, "Current Score"]]
    if manual:
        rows.append([""] * 5 + ["Manual Posting"] * len(titles) + [""])
    rows.append(["    Points Possible", "", "", "", "", *points, "(read only)"])
    rows += [
        [f"{x.last}, {x.first}", x.canvas_id, x.id, x.email, x.group, *empty] for x in students
    ]
    rows.append(["Student, Test", "59999", "", "0123456789abcdef0123" * 2, "Lab A", *empty])
    return write_rows(path, rows)


def moodle_path(student, name="work.nnsim", style="folder"):
    """Older versions of Moodle have the `style` "underscore" or "flat"."""
    joint = {"folder": "/", "underscore": "_/", "flat": "_"}[style]
    return f"{student.name}_{student.participant}_assignsubmission_file{joint}{name}"


def canvas_path(student, name="work.nnsim", late=False, attachment=9901):
    who = re.sub(r"\W", "", (student.last + student.first).lower())
    return f"{who}_{'LATE_' if late else ''}{student.canvas_id}_{attachment}_{name}"


def write_zip(path, members):
    """`members` gives each name in the zip its bytes, or the path of a file."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in members.items():
            archive.writestr(name, file.read_bytes() if isinstance(file, Path) else file)
    return path


def moodle_zip(path, handed_in, style="folder"):
    """`handed_in` gives each Person their bytes, or the path of a file."""
    return write_zip(path, {moodle_path(x, style=style): file for x, file in handed_in.items()})


def canvas_zip(path, handed_in, late=()):
    names = (canvas_path(x, late=x in late, attachment=9901 + k) for k, x in enumerate(handed_in))
    return write_zip(path, dict(zip(names, handed_in.values(), strict=True)))


def moodle_takes(member, students):
    """Whom Moodle gives a file in a zip of feedback, and under what name; None if nobody."""
    parts = member.split("/")
    if parts[-1].startswith((".", "~")):
        return None
    by_number = {x.participant: x for x in students}
    for k, part in enumerate(parts):
        _, number, kind, plugin, rest = [*part.split("_", 4), "", "", "", ""][:5]
        if number in by_number and kind in ("assignsubmission", "assignfeedback"):
            name = "/".join([rest, *parts[k + 1 :]]).lstrip("/")
            return (by_number[number], name) if plugin == "file" else None
    return None
