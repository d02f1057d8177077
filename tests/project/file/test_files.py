import contextlib
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnsim
from nnsim import NnsimError
from nnsim.core.limits import MAX_SAVED_BYTES
from nnsim.core.network.wiring import WeightIndex
from nnsim.project.edits import data_edits, settings_edits, shape_edits, weight_edits
from nnsim.project.file.reader import loads
from nnsim.project.file.writer import dumps
from tests.disks import posix_only
from tests.documents import AND, BITS, XOR, content, document, gate, layer, parameters, places

PLAIN = json.dumps(content(layer([[0.5, 1]], [0]), x=BITS, y=AND, rule="perceptron"), indent=1)


def eventful():
    """Trained, reshaped, cut, trained with momentum on other data, and rewound a little."""
    doc = shape_edits.insert_layer(nnsim.train(gate(), steps=6).document, 1)
    doc = nnsim.set_layer(doc, 1, activation="sigmoid")
    doc = weight_edits.set_links(
        nnsim.set_layer(doc, 2, activation="sigmoid"), [WeightIndex(1, 0, 1)], False
    )
    doc = nnsim.set_training(doc, rule="backprop", momentum=0.5, order="shuffled", batch_size=2)
    doc = data_edits.delete_samples(nnsim.train(doc, steps=5).document, [0])
    doc = settings_edits.set_notes(
        settings_edits.set_bias_form(doc, "threshold"), 'Übung <b>1</b>\n"θ"'
    )
    return nnsim.train(doc, steps=9).document.at(18)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=3, max_size=3))
def test_every_float_comes_back_exactly(values):
    doc = document(layer([values[:2]], values[2:]))
    assert parameters(loads(dumps(doc))) == [[values]]


def test_a_reopened_file_has_the_same_past_and_the_same_future():
    before = eventful()
    after = loads(dumps(before))
    assert dumps(after) == dumps(before)
    for step in range(21):
        assert dumps(after.at(step)) == dumps(before.at(step))
    assert dumps(nnsim.train(after, steps=30).document) == dumps(
        nnsim.train(before, steps=30).document
    )


def test_a_version_1_file_opens_whole():
    doc = nnsim.load(Path(__file__).with_name("version-1.nnsim"))
    expected = eventful()
    assert (doc.notes, doc.bias_form, doc.timeline.starts) == (
        expected.notes,
        "threshold",
        [0, 6, 11],
    )
    assert (doc.progress, doc.timeline.end, doc.training) == (
        expected.progress,
        20,
        expected.training,
    )
    assert parameters(doc.at(5)) == [[[1, 1, 0]]]
    assert doc.network.parameters == 8
    assert doc.at(20).network.output.matrix == pytest.approx(expected.at(20).network.output.matrix)


def test_a_cycle_is_found_at_the_same_epoch_across_a_save():
    halfway = loads(dumps(nnsim.train(gate(XOR, at_zero="high"), steps=10).document))
    result = nnsim.train(halfway)
    assert (result.outcome, result.document.progress.step) == ("cycling", 12)


def test_a_reopened_run_has_other_data_only_where_the_data_was_edited():
    reopened = loads(dumps(eventful()))
    assert reopened.at(12).data is reopened.data
    assert (len(reopened.at(0).data), len(reopened.data)) == (4, 3)


def test_data_that_was_edited_and_edited_back_is_saved_the_same_each_time():
    doc = nnsim.train(gate(), steps=2).document
    doc = nnsim.train(doc.edited(data=replace(doc.data)), steps=2).document
    assert len(doc.timeline.segments) == 2
    assert dumps(loads(dumps(doc))) == dumps(doc)


def test_a_long_history_is_not_replayed_just_to_open_it():
    raw = json.loads(dumps(nnsim.train(gate(XOR, order="shuffled"), steps=4).document))
    raw["progress"]["step"] = raw["history"]["end"] = 10**8
    doc = loads(json.dumps(raw))
    assert doc.timeline.unreplayed == 10**8
    assert nnsim.train(doc, steps=2).document.progress.step == 10**8 + 2


def test_weights_changed_by_hand_in_a_saved_file_count_as_an_edit():
    raw = json.loads(dumps(nnsim.train(gate()).document))
    raw["network"]["layers"][0]["biases"] = [7]
    doc = loads(json.dumps(raw))
    assert parameters(doc.at(3).at(24)) == [[[2, 1, 7]]]
    assert nnsim.train(doc, steps=0).outcome == "limit"


def test_a_matrix_row_has_a_line_to_itself():
    assert "[0.0, 1.0]," in map(str.strip, dumps(gate()).splitlines())


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n\r\n").encode(),
        PLAIN.upper().encode(),
        PLAIN.replace('"version": 1', '"version": 1.0').encode(),
        PLAIN.title().encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert dumps(loads(saved)) == dumps(loads(PLAIN))


def changed(old, new):
    flat = json.dumps(json.loads(PLAIN))
    assert old in flat
    return flat.replace(old, new, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (PLAIN[:90], r"line \d+, column \d+: The file is damaged"),
        ("[1, 2]", "not an nnsim file"),
        ("[" * 100_000, "nests too deeply"),
        (changed('"version": 1', '"version": 3, "new": 1'), "format version 3.*newer nnsim"),
        (changed('"biases"', '"bias"'), 'layer 1: The key "bias" is unknown'),
        (changed('"rule"', '"rate": 1, "rule"'), 'training: The key "rate" is unknown'),
        (changed(', "activation": "step"', ""), 'layer 1: The key "activation" is missing'),
        (changed('"step"', '"stepp"'), 'layer 1: The activation is "stepp". Use one of: step'),
        (changed("0.5", "NaN"), "layer 1: weights: row 1, column 1: The number is not finite"),
        (changed("0.5", "1e999"), "row 1, column 1: The number is not finite"),
        (changed("0.5", "9" * 400), "row 1, column 1"),
        (changed("0.5", '"0.5"'), "row 1, column 1: Expected a number, got text"),
        (changed("0.5", "true"), "row 1, column 1: Expected a number"),
        (changed("0.5", "0,5"), "data: inputs: Row 1 should have 3 numbers, not 2"),
        (changed("[1, 0]", "[1, 0,5]"), "Row 3 should have 2 numbers, not 3. A decimal"),
        (changed('"biases": [0]', '"biases": [0, 1]'), "biases: There should be 1"),
        (changed('"biases": [0]', '"biases": [0], "biases": [1]'), '"biases" is given twice'),
        (changed('"biases"', '"mask": [[1, 2]], "biases"'), "mask: Write 1"),
        (changed("[[0], [0], ", "[[0], "), "4 rows of inputs but 3 rows of targets"),
        (changed('"rule"', '"learning_rate": -1, "rule"'), "training: The learning rate"),
        (changed('"rule"', '"batch_size": 0, "rule"'), "training: The batch size"),
        (json.dumps(content()), "network: The number of layers"),
        (json.dumps(content(layer([[1]], [0]), layer([[1, 1]], [0]))), "layer 2: weights: Row 1"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_gets_a_message_that_names_the_place(tmp_path, text, message):
    (tmp_path / "lab.nnsim").write_text(text)
    with pytest.raises(NnsimError, match=f"^lab.nnsim: .*{message}"):
        nnsim.load(tmp_path / "lab.nnsim")


@pytest.mark.parametrize(
    "junk", [None, -1, 0, 10**30, 1e308, float("nan"), "x", [], [[]], {}, True]
)
def test_junk_anywhere_in_a_file_is_refused_clearly_or_gives_a_usable_document(junk):
    raw, refused = json.loads(dumps(eventful())), 0
    for holder, key in list(places(raw)):
        original, holder[key] = holder[key], junk
        try:
            doc = loads(json.dumps(raw))
        except NnsimError:
            refused += 1
        else:
            with contextlib.suppress(NnsimError):
                doc = nnsim.train(doc.at(0).at(99), steps=2).document
            assert parameters(loads(dumps(doc))) == parameters(doc)
        holder[key] = original
    assert refused > 50


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.nnsim").open("wb") as stream:
        stream.truncate(MAX_SAVED_BYTES + 1)
    with pytest.raises(NnsimError, match="larger than the limit"):
        nnsim.load(tmp_path / "huge.nnsim")


OVERFILL = """
import resource, signal, sys, nnsim
signal.signal(signal.SIGXFSZ, signal.{handler})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
nnsim.save(nnsim.new([100, 100]), sys.argv[1])
"""


@posix_only
@pytest.mark.parametrize("handler", ["SIG_IGN", "SIG_DFL"], ids=["full disk", "killed"])
def test_a_save_that_stops_halfway_leaves_the_old_file_whole(tmp_path, handler):
    path = tmp_path / "work.nnsim"
    nnsim.save(gate(), path)
    script = OVERFILL.format(handler=handler)
    done = subprocess.run(
        [sys.executable, "-B", "-c", script, path], capture_output=True, text=True
    )
    assert path.read_text() == dumps(gate())
    if handler == "SIG_IGN":
        assert "could not be written" in done.stderr
        assert list(tmp_path.iterdir()) == [path]
    else:
        assert done.returncode < 0


@posix_only
def test_saving_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.nnsim", tmp_path / "link.nnsim"
    real.touch(0o600)
    link.symlink_to(real)
    nnsim.save(gate(), link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert real.read_text() == dumps(gate())
