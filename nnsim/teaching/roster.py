"""A class list: one id on each line, or a table with a column of them."""

import csv
import re
from pathlib import Path

from nnsim.core.errors import quoted, refusal, require_range
from nnsim.language import tr
from nnsim.project.importing.unpacking import read_bytes
from nnsim.project.lessons.lesson import MAX_LINE
from nnsim.project.lessons.variants import plain_id
from nnsim.text.decoding import decode
from nnsim.text.notation import one_line
from nnsim.text.separators import by_frequency

MAX_STUDENTS = 2000
MAX_ROSTER = 2**21  # characters

# What a column of ids is called, the surest first.
_HEADINGS = [
    re.compile(rf"(?:{pattern})s?[.:]?")
    for pattern in (
        "(?:student|candidate|matric(?:ulation)?)(?:id|no|number)|idnumber",
        "id",
        "user(?:name|id)|login(?:id)?",
        "student|candidate",
        "(?:student|full)?name",
        "email(?:address)?",
    )
]


def read_roster(path: Path) -> list[str]:
    content = read_bytes(path, lambda share: None)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf")):
        raise refusal("{name} is a workbook. Save the class list as CSV.", name=path.name)
    require_range(tr("A class list's length"), len(content), 0, MAX_ROSTER)
    if students := parse_roster(decode(path.name, content)[0]):
        return students
    raise refusal("{name} lists no students. Put one id on each line.", name=path.name)


def parse_roster(text: str) -> list[str]:
    require_range(tr("A class list's length"), len(text), 0, MAX_ROSTER)
    lines = [line for line in text.lstrip("\ufeff").splitlines() if line.strip(' \t,;"`-')]
    lines = lines[1:] if lines and re.match(r'"?sep=', lines[0], re.IGNORECASE) else lines
    separator = by_frequency(lines, "\t;,")[0]
    try:
        rows = [list(map(one_line, row)) for row in csv.reader(lines, delimiter=separator)]
    except csv.Error:
        raise refusal(
            "The class list has a cell that never ends. Look for a stray quote."
        ) from None
    students = _id_column(rows)
    require_range(tr("The number of students"), len(students), 0, MAX_STUDENTS)
    seen: set[str] = set()
    for student in students:
        require_range(tr("An id's length"), len(student), 0, MAX_LINE)
        if plain_id(student) in seen:
            raise refusal(
                "The class list has {student} twice. Give each their own id.",
                student=quoted(student),
            )
        seen.add(plain_id(student))
    return students


def _id_column(rows: list[list[str]]) -> list[str]:
    for heading in _HEADINGS:
        for top, row in enumerate(rows[:10]):
            for column, cell in enumerate(row):
                if heading.fullmatch(re.sub("[-_]", "", plain_id(cell))):
                    return [_cell(each, column, cell) for each in rows[top + 1 :]]
    filled = [[cell for cell in row if cell] for row in rows]
    for row in filled:
        if len(row) > 1:
            raise refusal(
                "{row} could be one student or several. Put one id on each line, "
                'or head their column "id".',
                row=quoted(", ".join(row)),
            )
    students = [row[0] for row in filled if row]
    if len(students) > 1 and " " in students[0] and not any(" " in x for x in students[1:]):
        raise refusal(
            "{line} could be a title or a student. Remove it, "
            'or put a line "id" just above the first student.',
            line=quoted(students[0]),
        )
    return students


def _cell(row: list[str], column: int, heading: str) -> str:
    if column >= len(row) or not row[column]:
        raise refusal(
            "The row {row} has nothing under {heading}. Delete that row, or give it an id.",
            row=quoted(", ".join(row)),
            heading=quoted(heading),
        )
    return row[column]
