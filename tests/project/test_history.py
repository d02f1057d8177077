"""Undo holds a bounded number of documents, whoever made the change."""

import pytest

import nnsim
from nnsim.project import history
from nnsim.project.edits import set_notes
from nnsim.project.session import Session


def by_an_edit(session, notes):
    session.apply("Notes", set_notes, notes)


def by_the_lesson(session, notes):
    session.force("Notes", set_notes(session.document, notes))


def undone(session):
    count = 0
    while session.undo_label:
        session.undo()
        count += 1
    return count


@pytest.mark.parametrize("change", [by_an_edit, by_the_lesson])
@pytest.mark.parametrize(("sizes", "kept"), [([2, 1], history.MAX_UNDO), ([999, 1000], 40)])
def test_the_oldest_entries_make_room(change, sizes, kept):
    session = Session(nnsim.new(sizes))
    for k in range(1, 521):
        change(session, str(k))
    assert undone(session) == kept
    assert session.document.notes == str(520 - kept)
