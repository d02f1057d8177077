"""Lessons 1 to 6: for each task, what a student does that is right, and that is wrong."""

from tests.project.lessons.solutions import row

SOLUTIONS = {
    1: [
        ("3", "2"),
        ("2", "1"),
        ("-4", "0"),
        ("5", "8"),
        ("3", "2"),
        (row(2, -1, 1), row(2, -1, 3)),
        (row(0, 1, -3), row(0, 1, 0)),
    ],
}
