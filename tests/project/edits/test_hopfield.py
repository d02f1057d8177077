"""Editing a Hopfield network, and its working."""

import numpy as np
import pytest

import nnsim
from nnsim.project.edits import hopfield_edits
from nnsim.project.sessions.hopfield import HopfieldSession
from nnsim.project.viewmodels.working.hopfield import explain, position
from tests.documents import plain


def three_units(**settings):
    return nnsim.recall(nnsim.hopfield([[1, -1, 1], [1, 1, 1]], **settings), [-1, 1, 1])


def test_the_first_letters_are_stable_and_the_damaged_one_is_mended():
    doc = hopfield_edits.first_document()
    for pattern in doc.network.patterns:
        assert (pattern * (doc.network.weights @ pattern) > 0).all()
    assert (len(doc.network.memories), (doc.probe != doc.network.memories[0]).sum()) == (3, 7)
    assert doc.advanced(10**6).state.tolist() == doc.network.memories[0].tolist()


def test_more_letters_spoil_the_first_ones():
    crowded = hopfield_edits.add_letters(hopfield_edits.first_document(), "b, c d;EFGH")
    assert len(crowded.network.memories) == 10
    assert not crowded.network.stable[:3].any()
    assert f"10 memories, {(~crowded.network.stable).sum()} not stable" in position(crowded)


def test_every_letter_is_another_pattern():
    alphabet = hopfield_edits.add_letters(
        hopfield_edits.first_document(), "".join(map(chr, range(65, 91)))
    )
    assert len(np.unique(alphabet.network.memories, axis=0)) == 26


def test_random_memories_differ_and_removing_one_unlearns_it():
    start = hopfield_edits.first_document()
    more = hopfield_edits.add_random(hopfield_edits.add_random(start))
    assert len(np.unique(more.network.memories, axis=0)) == 5
    back = hopfield_edits.remove_memory(hopfield_edits.remove_memory(more, 3), 3)
    assert back.network.weights.tolist() == start.network.weights.tolist()


def test_an_edited_weight_is_set_both_ways_and_stays_until_stored_again():
    edited = hopfield_edits.set_weights(three_units(), {(0, 1): -3})
    by_hand = [[0, -3, 2], [-3, 0, 0], [2, 0, 0]]
    painted = hopfield_edits.paint_memory(edited, 1, 1, False)
    assert edited.network.weights.tolist() == painted.network.weights.tolist() == by_hand
    assert hopfield_edits.store_again(painted).network.weights.tolist() == [
        [0, -2, 2],
        [-2, 0, -2],
        [2, -2, 0],
    ]


@pytest.mark.parametrize(
    "edit",
    [
        lambda doc: hopfield_edits.set_weights(doc, {(0, 1): 1}),
        lambda doc: hopfield_edits.set_network(doc, update="sync"),
        lambda doc: hopfield_edits.paint_memory(doc, 0, 0, False),
        hopfield_edits.add_random,
    ],
)
def test_an_edit_starts_recall_again_from_the_same_probe(edit):
    edited = edit(three_units())
    assert (edited.step, edited.end, edited.outcome) == (0, 0, None)
    assert edited.state.tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (
            lambda doc: hopfield_edits.set_weights(doc, {(0, 1): 1, (1, 0): 2}),
            "must stay symmetric",
        ),
        (lambda doc: hopfield_edits.set_weights(doc, {(1, 1): -1}), "cannot be negative"),
        (
            lambda doc: hopfield_edits.resize(hopfield_edits.set_weights(doc, {(0, 1): 1}), 2, 2),
            "set by hand",
        ),
        (lambda doc: hopfield_edits.resize(doc, 100, 100), "number of units"),
        (lambda doc: hopfield_edits.add_letters(doc, "A"), "at least 7 rows"),
        (lambda doc: hopfield_edits.add_letters(doc, "7"), "not a letter"),
        (lambda doc: hopfield_edits.add_noise(doc, 2), "noise"),
        (lambda doc: nnsim.recall(doc, [1, 0, 1]), "not 0"),
        (lambda doc: nnsim.recall(doc, [1, 1]), "needs 3 numbers"),
        (nnsim.train, "not trained in steps"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(edit, words):
    with pytest.raises(nnsim.NnsimError, match=words):
        edit(three_units())


@pytest.mark.parametrize(("share", "flips"), [(0, 0), (0.001, 1), (0.4, 14), (1, 35)])
def test_noise_flips_that_share_of_the_probe(share, flips):
    start = hopfield_edits.first_document()
    assert (hopfield_edits.add_noise(start, share, draw=3).probe != start.probe).sum() == flips


def test_a_grid_twice_as_fine_doubles_each_cell():
    start = hopfield_edits.first_document()
    fine = hopfield_edits.resize(start, 14, 10).network.memories.reshape(3, 14, 10)
    assert (fine == start.network.memories.reshape(3, 7, 5).repeat(2, 1).repeat(2, 2)).all()


def test_recall_is_rewound_and_undone():
    session = HopfieldSession(three_units().edited())
    session.apply("Step", lambda doc: doc.advanced(2))
    session.seek(0)
    assert session.document.state.tolist() == [False, True, True]
    session.seek(99)
    assert (session.document.step, session.document.state.all()) == (2, True)
    session.undo()
    assert (session.document.end, session.modified) == (0, False)


def test_an_update_as_on_a_blackboard():
    assert plain(explain(HopfieldSession(three_units().at(1)))) == [
        "Step 1, sweep 1: unit 1",
        "Before  z₁ = Σ w₁ⱼsⱼ = 0·1 + 2·1 = 2",
        "z₁ > 0, so s₁ becomes +1",
        "After  Unit 1 flips.",
        "ΔE = −Δs₁·z₁ = −2·2 = −4  E: 2 → −2",
    ]


def test_a_selected_weight_is_traced_to_the_memories():
    session = HopfieldSession(three_units(scaled=True))
    session.select(0, 2)
    assert plain(explain(session))[-1] == "Weight  w₁₃ = Σ p₁p₃/N = (1·1 + 1·1)/3 = 0.6667"


@pytest.mark.parametrize(
    ("patterns", "probe", "words"),
    [
        ([[1, -1, 1], [1, 1, 1]], [1, 1, 1], "At rest in memory 2"),
        ([[1, -1, 1], [1, 1, 1]], [-1, 1, -1], "At rest in the inverse of memory 1"),
        ([[1, 1, 0, 0]], [0, 0, 0, 0], "spurious state"),
        ([[1, -1]], [1, 1], "A two-cycle"),
    ],
)
def test_the_end_of_recall_is_named(patterns, probe, words):
    end = nnsim.recall(nnsim.hopfield(patterns, update="sync"), probe)
    assert words in explain(HopfieldSession(end))[1].text
    assert end.at(0).outcome is None
