"""Which column of a class list takes the grades, and what they are out of."""

import re
from dataclasses import dataclass, field

from nnsim.core.errors import quoted, refusal
from nnsim.language import tr
from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.class_lists import sites
from nnsim.teaching.class_lists.headings import is_about_students
from nnsim.teaching.class_lists.students import ClassList
from nnsim.teaching.class_lists.table import Line, ListTable

_NUMBER = re.compile(r"(\d[\d.,]*?)(?:[.,](\d+))?")
_CANVAS_ID = re.compile(r" \(\d+\)$")
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
# Moodle's gradebook heads a column "Assignment: Lab 1 (Real)", in the site's language.
_MOODLE_POINTS = re.compile(r"(.+?) \((?:real|reale|punkte|brut|reëel|значение)\)", re.I)
_MOODLE_OTHER = re.compile(
    r".+ \((?:percentage|letter|feedback|prozent|note|pourcentage|lettre|porcentaje|letra)\)"
    r"|last downloaded.*|zuletzt .*",
    re.I,
)
_MOODLE_TOTAL = re.compile(r"(?!.*: ).*\b(?:totale?|totaal|gesamt|summe|итого\w*)\b.*\)", re.I)
_GRADE = re.compile(r"grade|marks?|points|score|punkte|bewertung", re.I)
_SCALE = re.compile(r"scale|skala|barème|escala|scala|schaal|шкала", re.I)
_COMMENTS = re.compile(
    r"feedback comments|feedback als kommentar|feedback par commentaires"
    r"|comentarios de retroalimentación",
    re.I,
)


@dataclass(frozen=True)
class GradeColumn:
    heading: str
    place: int  # from 0; past the last, for one that is added
    maximum: str = ""  # as the list writes it, if it does
    short_names: tuple[str, ...] = field(default=(), compare=False)  # by which it may be asked for


def number_in(cell: str) -> float | None:
    """As Canvas reads it: the last point or comma is the decimal one."""
    if found := _NUMBER.fullmatch(cell) if len(cell) < 20 else None:
        return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}")
    return None


def table_of(class_list: ClassList | None) -> ListTable:
    if class_list is None or class_list.table is None:
        raise refusal(
            "There is no class list to fill in. Give Moodle's grading worksheet or Canvas's "
            "gradebook as the class list."
        )
    return class_list.table


def student_lines(class_list: ClassList) -> list[Line]:
    lines = {line.number: line for line in table_of(class_list).body}
    return [lines[student.line] for student in class_list.students]


def points_possible(table: ListTable) -> Line | None:
    return next(filter(sites.is_points_possible, table.body[:3]), None)


def comments_column(class_list: ClassList) -> int | None:
    headings = table_of(class_list).headings if class_list.layout == "moodle_worksheet" else ()
    return next((k for k, x in enumerate(headings) if _COMMENTS.fullmatch(x)), None)


def _of_worksheet(class_list: ClassList) -> GradeColumn:
    """The grade stands just before the maximum, which is the same in every row."""
    table, lines = table_of(class_list), student_lines(class_list)
    if any(map(_SCALE.fullmatch, table.headings)):
        raise refusal(
            "{name} is graded on a scale, and points cannot be turned into its words. In Moodle, "
            "set the assignment's grade type to Point, and download the worksheet again.",
            name=table.name,
        )

    def is_maximum(k: int) -> bool:
        values = {number_in(line.cells[k]) for line in lines}
        before = [line.cells[k - 1] for line in lines]
        is_beside_grades = all(not x or number_in(x) is not None for x in before)
        return len(values) == 1 and None not in values and is_beside_grades

    grade, maximum = sites.headed(table, "grade"), sites.headed(table, "maximum grade")
    if grade is None and maximum is None:
        maximum = max(filter(is_maximum, range(2, table.width)), default=None)
        grade = None if maximum is None else maximum - 1
    if grade is None:
        raise refusal(
            "{name} has no column for grades beside one with their maximum. In Moodle, set the "
            "assignment's grade type to Point, and download the worksheet again.",
            name=table.name,
        )
    stated = {} if maximum is None else {number_in(x.cells[maximum]): x for x in lines}
    if maximum is not None and (len(stated) > 1 or None in stated):
        raise refusal(
            "{place}: {column} should be one number, the same in every row. Download the "
            "worksheet again.",
            place=table.place(stated.get(None) or list(stated.values())[-1]),
            column=table.column_name(maximum),
        )
    return GradeColumn(
        table.headings[grade], grade, "" if maximum is None else lines[0].cells[maximum]
    )


def _of_canvas(table: ListTable) -> list[GradeColumn]:
    """Under Points Possible, totals have "(read only)", and a teacher's notes nothing."""
    possible, found = points_possible(table), []
    for k, heading in enumerate(table.headings):
        maximum, short = possible.cells[k] if possible else "", _CANVAS_ID.sub("", heading)
        is_assignment = number_in(maximum) is not None or (short != heading and "(" not in maximum)
        if is_assignment and not _CANVAS_TOTAL.search(heading):
            found.append(GradeColumn(heading, k, maximum, (short, heading[len(short) + 2 : -1])))
    return found


def _of_moodle_gradebook(table: ListTable) -> list[GradeColumn]:
    return [
        GradeColumn(heading, k, "", (found[1], found[1].partition(": ")[2]))
        for k, heading in enumerate(table.headings)
        if (found := _MOODLE_POINTS.fullmatch(heading)) and not _MOODLE_TOTAL.fullmatch(heading)
    ]


def _offered(class_list: ClassList) -> list[GradeColumn]:
    table = table_of(class_list)
    if class_list.layout == "moodle_worksheet":
        return [_of_worksheet(class_list)]
    if class_list.layout == "canvas":
        return _of_canvas(table)
    lines = student_lines(class_list)
    waiting = [
        GradeColumn(heading, k)
        for k, heading in enumerate(table.headings)
        if _GRADE.fullmatch(heading) and not any(line.cells[k] for line in lines)
    ]
    return _of_moodle_gradebook(table) or waiting


def grade_columns(class_list: ClassList) -> list[str]:
    """The headings to choose from. With none, a column is added."""
    return [column.heading for column in _offered(class_list)]


def states_maximum(class_list: ClassList) -> bool:
    return any(column.maximum for column in _offered(class_list))


def takes_comments(class_list: ClassList) -> bool:
    return comments_column(class_list) is not None


def _own_column(class_list: ClassList, name: str) -> GradeColumn | None:
    """In a list that is no site's own form, any column may be named that holds no student."""
    table = table_of(class_list)
    places = [k for k, x in enumerate(table.headings) if plain_id(x) == plain_id(name)]
    if not places:
        return None
    heading, lines = table.headings[places[0]], student_lines(class_list)
    cells = [(x, line.cells[places[0]]) for x, line in zip(class_list.students, lines, strict=True)]
    identifies = any(cell and cell in (x.id, x.name, x.email, x.group) for x, cell in cells)
    is_computed = _MOODLE_OTHER.fullmatch(heading) or _MOODLE_TOTAL.fullmatch(heading)
    is_sites = class_list.layout in ("canvas", "moodle_worksheet")
    if is_sites or identifies or is_computed or is_about_students(heading) or places[1:]:
        raise refusal(
            "{name}: the column {column} does not take grades. {choice}",
            name=table.name,
            column=quoted(heading),
            choice=_choice(_offered(class_list)),
        )
    return GradeColumn(heading, places[0])


def _choice(columns: list[GradeColumn]) -> str:
    if not columns:
        return tr("Name another, which is then added.")
    return tr("Choose one of: {columns}.", columns=", ".join(f'"{x.heading}"' for x in columns))


def chosen_column(class_list: ClassList, name: str | None, title: str) -> GradeColumn:
    """`title` heads the column that a list with none for grades gains."""
    table, offered = table_of(class_list), _offered(class_list)
    found = offered
    if name := (name or "").strip():
        found = [x for x in offered if plain_id(x.heading) == plain_id(name)]
        found = found or [x for x in offered if plain_id(name) in map(plain_id, x.short_names)]
    if len(found) == 1:
        return found[0]
    if found:
        raise refusal(
            "{name} has several columns for grades. {choice}",
            name=table.name,
            choice=_choice(found),
        )
    if own := _own_column(class_list, name or title):
        return own
    if offered:
        raise refusal(
            "{name} has no column {column}. {choice}",
            name=table.name,
            column=quoted(name),
            choice=_choice(offered),
        )
    return GradeColumn(name or title, table.width)
