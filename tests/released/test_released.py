"""Today's nnsim against the record of the release. A failure is never mended by recording again."""

import json
import pickle
from copy import deepcopy

import numpy as np
import pytest

import nnsim

from .scenarios import (
    CLOSE,
    EXACT,
    FILES,
    LAST_STEP,
    RECORD,
    fingerprint,
    opened,
    parameters,
    saved,
)

RELEASED = json.loads(RECORD.read_text("ascii"))


def nearly(facts):
    if isinstance(facts, dict):
        return {key: nearly(value) for key, value in facts.items()}
    if isinstance(facts, list):
        return [nearly(value) for value in facts]
    return pytest.approx(facts, rel=1e-9, abs=1e-9) if isinstance(facts, float) else facts


def stored(keys):
    layers = keys["network"]["layers"]
    return [x for layer in layers for row in (*layer["weights"], layer["biases"]) for x in row]


def test_the_record_and_the_scenarios_name_the_same_things():
    assert list(map(set, RELEASED.values())) == [set(EXACT), set(CLOSE), set(FILES)]


@pytest.mark.parametrize("name", EXACT)
def test_exactly_as_released(name, tmp_path):
    assert EXACT[name](tmp_path) == RELEASED["exact"][name]


@pytest.mark.parametrize("name", CLOSE)
def test_as_released_but_for_rounding(name, tmp_path):
    assert CLOSE[name](tmp_path) == nearly(RELEASED["close"][name])


@pytest.mark.parametrize("name", FILES)
def test_a_released_file_opens_with_its_weights_and_its_history(name, tmp_path):
    keys = RELEASED["files"][name]
    document = opened(tmp_path, keys)
    assert parameters(document) == stored(keys)
    history = saved(tmp_path, document)["history"]
    assert (history["end"], len(history["segments"])) == (LAST_STEP, 2)
    last = RELEASED["files"][name.removesuffix("-rewound")]
    assert parameters(document.at(LAST_STEP)) == nearly(stored(last))


@pytest.mark.parametrize("by", ["another-machine", "hand"])
@pytest.mark.parametrize("saver", ["release", "today"])
@pytest.mark.parametrize("name", FILES)
def test_stored_weights_are_shown_whatever_replay_gives(name, saver, by, tmp_path):
    keys = deepcopy(RELEASED["files"][name]) if saver == "release" else FILES[name](tmp_path)
    replayed, step = stored(keys), keys["progress"]["step"]
    for layer in keys["network"]["layers"]:
        for key in ("weights", "biases"):
            layer[key] = (np.array(layer[key]) + 1e-13).tolist()
    weights = stored(keys)
    assert all(new != old for new, old in zip(weights, replayed, strict=True))
    if by == "another-machine":
        # It would have saved a fingerprint that matches, so that nothing counts as an edit.
        present = {key: value for key, value in keys.items() if key != "history"}
        keys["history"]["fingerprint"] = fingerprint(tmp_path, present)
    timeline = (LAST_STEP, 2) if by == "another-machine" else (step, 3)

    for _ in range(2):  # the second time, as it was saved again
        document = opened(tmp_path, keys)
        assert (document.progress.step, parameters(document)) == (step, weights)
        assert parameters(document.at(0).at(step)) == weights
        assert parameters(nnsim.train(document, steps=0).document) == weights
        keys = saved(tmp_path, document)
        assert stored(keys) == weights
        assert (keys["history"]["end"], len(keys["history"]["segments"])) == timeline


@pytest.mark.parametrize("copied", [deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
@pytest.mark.parametrize("name", FILES)
def test_a_script_can_copy_a_trained_document_or_send_it_to_another_process(name, copied, tmp_path):
    document = nnsim.train(opened(tmp_path, RELEASED["files"][name]), steps=2).document
    ours, theirs = (nnsim.train(each, steps=3).document for each in (document, copied(document)))
    assert parameters(theirs) == parameters(ours)
