"""The keys for shortcuts, recurrence, features, optimisers, stops and Hopfield networks."""

import contextlib
import json
import re
from dataclasses import fields
from pathlib import Path

import msgspec
import pytest

import nnsim
from nnsim import NnsimError
from nnsim.core.learning.settings import Training
from nnsim.project.documents.hopfield import VIEWS as HOPFIELD_VIEWS
from nnsim.project.documents.layered import VIEWS
from nnsim.project.file import schema
from nnsim.project.file.writer import dumps
from tests.core.networks import opened, saved
from tests.documents import BITS, memory, places

from .saved import SAVED, path


def leaves(file):
    return [
        (key, holder[key])
        for holder, key in places(file)
        if key != "fingerprint" and not isinstance(holder[key], dict | list)
    ]


def assert_alike(one, other):
    """But for the last bits, in which machines differ."""
    assert leaves(one) == [(key, pytest.approx(x)) for key, x in leaves(other)]


def further(doc):
    if isinstance(doc, nnsim.HopfieldDocument):
        return doc.advanced(doc.step + 5)
    return doc if doc.network.output.veto else nnsim.train(doc, steps=5).document


@pytest.mark.parametrize("name", SAVED)
def test_a_reopened_file_has_the_same_past_and_the_same_future(name):
    before = SAVED[name]()
    after = opened(saved(before))
    for move in (lambda doc: doc, lambda doc: doc.at(2), further):
        assert dumps(move(after)) == dumps(move(before))


@pytest.mark.parametrize("name", SAVED)
def test_a_version_1_file_opens_whole_and_goes_on_as_it_would_have(name):
    doc, expected = nnsim.load(path(name)), SAVED[name]()
    assert saved(doc) == json.loads(path(name).read_bytes())
    for move in (lambda doc: doc.at(2), further):
        assert_alike(saved(move(doc)), saved(move(expected)))


def test_version_1_files_mean_what_they_meant():
    assert nnsim.predict(nnsim.load(path("veto")), BITS)[:, 0].tolist() == [0, 0, 1, 0]
    assert nnsim.use_best(nnsim.load(path("pocket"))).state.score.wrong == 1
    # The parts are not stored, but follow from the seed.
    assert nnsim.load(path("recurrent")).state.split.part.tolist() == [2, 2, 2, 0, 0, 0, 0, 1]
    assert nnsim.load(path("hopfield")).advanced(99).outcome == "stored"


@pytest.mark.parametrize("name", SAVED)
def test_letter_case_does_not_matter(name):
    file = saved(SAVED[name]())
    file.pop("history", None)
    shouted = re.sub('"[^"]*"', lambda match: match[0].upper(), json.dumps(file | {"notes": ""}))
    assert dumps(opened(json.loads(shouted))) == dumps(opened(file | {"notes": ""}))


@pytest.mark.parametrize("name", SAVED)
def test_a_count_may_be_written_with_a_point(name):
    text = path(name).read_text("utf-8")
    assert dumps(opened(json.loads(text, parse_int=float))) == dumps(opened(json.loads(text)))


def changed(name, where, value):
    """A saved file with the value at a dotted path replaced."""
    file = holder = json.loads(path(name).read_bytes())
    *outer, last = re.sub(r"^(\d)", r"network.layers.\1", where).split(".")
    for key in outer:
        holder = holder[int(key) if isinstance(holder, list) else key]
    holder[last] = value
    return file


@pytest.mark.parametrize(
    ("where", "value"),
    [
        ("0.recurrent", [[0, 0], [0, 0]]),
        ("0.recurrent_mask", None),
        ("1.shortcuts.0", [[1, 1]]),
        ("network.features", ["x1^2"]),
        ("data.lengths", [1, 3, 2, 1, 1]),
        ("training.l2", 0.5),
        ("training.split_seed", 4),
        ("adam.steps", 2),
    ],
)
def test_a_change_by_hand_counts_as_an_edit(where, value):
    assert nnsim.load(path("recurrent")).timeline.starts == [0]
    assert opened(changed("recurrent", where, value)).timeline.starts == [0, 7]


BAD = {
    "recurrent": [
        ("0.shortcuts", {"0": [[1, 1]] * 2}, "layer 1: shortcuts: .*This layer can have none"),
        ("1.shortcuts.1", [[1, 1]], 'layer 2: shortcuts: "1" is no layer.*Use one of: 0'),
        ("1.shortcuts.0", [[1]], "layer 2: shortcuts: 0: Row 1 should have 2 numbers"),
        ("1.shortcuts", {}, "layer 2: shortcut_masks: There are no shortcuts"),
        ("1.shortcut_masks.0", [[1, 2]], "layer 2: shortcut_masks: 0: Write 1"),
        ("0.recurrent", [[1, 1]], "layer 1: recurrent: There should be 2 rows"),
        ("0.recurrent", None, "layer 1: recurrent_mask: There is no recurrent matrix"),
        ("0.recurrent_mask", [[1], [1]], "layer 1: recurrent_mask: Row 1 should have 2"),
        ("0.inhibition", "total", "layer 1: inhibition is .*weighted, veto"),
        ("0.inhibition", "veto", "layer 1: Only step and sign"),
        ("network.features", ["x1^3"], "network: features: .* is no feature"),
        ("network.features", ["x1*x2"], "network: The feature .* needs input 2"),
        ("data.lengths", [3, 3], "data: .*add up to 6, but there are 8 rows"),
        ("data.lengths", [8, 0], "data: A sequence's length"),
        ("data.lengths", [7.5, 0.5], "data: lengths: entry 1: Expected a whole number"),
        ("data.recipe", {"name": "echo", "length": 1}, "data: recipe: A sequence's length"),
        ("training.optimiser", "adagrad", "training: The optimiser .*sgd, rmsprop, adam"),
        ("training.beta1", 1, "training: β₁"),
        ("training.beta2", -1, "training: β₂"),
        ("training.epsilon", 0, "training: ε"),
        ("training.l1", -1, "training: L1"),
        ("training.l2", float("nan"), "training: L2"),
        ("training.validation", 20, "training: The validation share must be from 0 to 0.9"),
        ("training.test", -0.1, "training: The test share"),
        ("training.test", 0.8, "training: The share held out"),
        ("training.split_seed", -1, "training: The split seed"),
        ("training.error", "rms", "training: error is"),
        ("training.stop_error", -1, "training: The error to stop at"),
        ("training.stop_accuracy", 95, "training: The accuracy to stop at must be from 0 to 1"),
        ("training.stop_tolerance", -1, "training: The tolerance"),
        ("training.patience", 0, "training: The patience"),
        ("training.pocket", "yes", "training: pocket: Expected true or false"),
        ("adam.steps", 0, "adam: steps"),
        ("adam.m", [], "adam: m: There should be one matrix for each layer"),
        ("adam.v", [[[-1] * 5] * 2, [[0] * 5]], "adam: v: .*cannot be negative"),
        ("best.step", 8, "best: step must be from 0 to 7"),
        ("best.layers", [[[0]], [[0]]], "best: layers: There should be 2 rows"),
        ("views", ["ring"], "views: The view is"),
    ],
    "hopfield": [
        ("network.kind", "boltzmann", "network: kind is"),
        ("network.patterns", [[1, 0, 2, 0, 0, 0]], "network: patterns: row 1: .*0 or 1, and not 2"),
        ("network.patterns", [[1] * 6, [1]], "network: patterns: Row 2 should have 6"),
        ("network.weights", [[0, 1], [1, 0]], "network: The weights must be 6×6"),
        ("network.weights", [[1] + [0] * 5] * 6, "network: .*symmetric, but row 1, column 2"),
        ("network.weights", [[-1] * 6] * 6, "network: .*to itself cannot be negative"),
        ("network.states", "bipolar", "network: patterns: row 1: .*and not 0"),
        ("network.states", "ternary", "network: states is"),
        ("network.scaled", 6, "network: scaled: Expected true or false"),
        ("network.columns", 4, "network: 6 units do not fill rows of 4"),
        ("network.update", "both", "network: update is"),
        ("network.order", [0, 1, 2, 3, 4, 5], "network: .*each unit from 1 to 6 once"),
        ("network.order", "fixed", "network: .*index, shuffled"),
        ("network.at_zero", "low", "network: at_zero is .*keep, high"),
        ("network.seed", -1, "network: The seed"),
        ("network.layers", [], 'network: The key "layers" is unknown'),
        ("training", {}, 'The key "training" is unknown'),
        ("recall.probe", [1], "recall: probe: .*6 numbers"),
        ("recall.probe", [-1] * 6, "recall: .*0 or 1"),
        ("recall.step", -1, "recall: step"),
        ("views", ["curves"], "views: The view is"),
    ],
}


@pytest.mark.parametrize(
    ("name", "where", "value", "message"), [(name, *row) for name in BAD for row in BAD[name]]
)
def test_a_bad_value_gets_a_message_that_names_the_place(name, where, value, message):
    with pytest.raises(NnsimError, match=f"^{message}".replace("^layer", "^network: layer")):
        opened(changed(name, where, value))


@pytest.mark.parametrize("junk", [None, -1, 10**30, 1e308, "x", [[]]])
@pytest.mark.parametrize("name", ["recurrent", "hopfield"])
def test_junk_anywhere_is_refused_clearly_or_gives_a_usable_document(name, junk):
    file, refused = json.loads(path(name).read_bytes()), 0
    file.pop("history", None)
    for holder, key in list(places(file)):
        original, holder[key] = holder[key], junk
        try:
            doc = opened(file)
        except NnsimError:
            refused += 1
        else:
            with contextlib.suppress(NnsimError):
                doc = further(doc)
            assert dumps(opened(saved(doc))) == dumps(doc)
        holder[key] = original
    assert refused > 20


def test_a_hopfield_network_needs_patterns_or_weights():
    rivals = opened(memory([], weights=[[0, -1], [-1, 0]]))
    assert nnsim.predict(opened(saved(rivals)), [1, 1]).tolist() == [-1, 1]
    with pytest.raises(NnsimError, match="patterns to store, or weights"):
        opened(memory([]))


def test_the_docs_name_every_key_and_view():
    page = (Path(__file__).parents[3] / "docs/files.md").read_text("utf-8")
    entries = [
        x for x in vars(schema).values() if isinstance(x, type) and issubclass(x, msgspec.Struct)
    ]
    keys = {key for entry in entries for key in entry.__struct_fields__}
    keys |= {field.name for field in fields(Training)} | {*VIEWS, *HOPFIELD_VIEWS}
    assert [key for key in sorted(keys) if not re.search(f"[`.]{key}[`.]", page)] == []
