"""Undo holds a bounded number of documents, whoever made the change."""

import numpy as np
import pytest

import nnsim
from nnsim.project.edits.data_edits import delete_samples
from nnsim.project.edits.settings_edits import set_notes
from nnsim.project.sessions import undo
from nnsim.project.sessions.layered import Session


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
@pytest.mark.parametrize(("sizes", "kept"), [([2, 1], undo.MAX_UNDO), ([999, 1000], 40)])
def test_the_oldest_entries_make_room(change, sizes, kept):
    session = Session(nnsim.new(sizes))
    for k in range(1, 521):
        change(session, str(k))
    assert undone(session) == kept
    assert session.document.notes == str(520 - kept)


def with_many_samples(monkeypatch):
    """More than the usual bound on Undo, which is made small so that the test is."""
    monkeypatch.setattr(undo, "MAX_UNDO_NUMBERS", 50_000)
    inputs = np.random.default_rng(0).random((600, 100))
    return Session(nnsim.set_data(nnsim.new([100, 1]), inputs, np.zeros(600)))


def test_deleting_more_samples_than_the_bound_is_undone_after_further_edits(monkeypatch):
    session = with_many_samples(monkeypatch)
    session.apply("Delete", delete_samples, range(600))
    for k in range(100):
        by_an_edit(session, str(k))
    assert (undone(session), len(session.document.data)) == (101, 600)


def test_the_last_few_edits_are_undone_however_large_each_is(monkeypatch):
    session = with_many_samples(monkeypatch)
    for _ in range(9):
        session.apply("Delete", delete_samples, [0])
    assert (undone(session), len(session.document.data)) == (5, 596)
