"""Marking of version 1: three hand-ins from Canvas, and two markers who disagree once."""

from pathlib import Path

from nnsim.teaching.marking.document.saving import read_marking
from nnsim.teaching.marking.submissions import opened


def test_saved_marking_opens_whole():
    book = read_marking(Path(__file__).with_name("class-1.nnmarks"))
    first, second, _, missing = book.rows
    points = [[mark.points for mark in book.marks(row)] for row in book.rows]
    assert points == [[0, 1.5, 0.5], [0, None, 1], [0, None, 0], []]
    assert [mark.comment for mark in book.marks(first)] == ["", "Say why it ends.", "Nearly."]
    assert book.marks(first)[2].overruled
    assert {(x.marker, x.points) for x in book.marks(second)[1].given} == {("A", 1), ("B", 2)}
    assert first.late and "missing" in missing.flags
    assert book.register.class_list.layout == "canvas"
    assert opened(book.lab, first.submission.file).attempt.answers == {1: "Reason 1", 2: "4"}
