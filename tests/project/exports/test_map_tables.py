"""A map goes out as tables, and every other format refuses it by name."""

import csv
from dataclasses import replace
from math import sqrt

import numpy as np
import pytest

import nnsim
from nnsim.cli import main
from nnsim.core.data.samples import Names
from nnsim.project.edits import data_edits, map_edits
from nnsim.project.exports import export
from tests.maps import by_hand


def read(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture
def table(tmp_path):
    def table(document, kind):
        export(document, tmp_path / "a.csv", kind)
        return read(tmp_path / "a.csv")

    return table


def column(rows, key):
    return [float(row[key]) for row in rows]


def test_prototypes_are_in_the_tables_units_and_its_names_stay_text(table):
    document = map_edits.set_scaling(by_hand(rows=2), True)
    document = document.edited(data=replace(document.data, names=Names(("=1+1", "größe"))))
    rows = table(document, "weights")
    assert list(rows[0]) == ["unit", "row", "column", "'=1+1", "größe"]
    assert (column(rows, "row"), column(rows, "column")) == ([1, 1, 2, 2], [1, 2, 1, 2])
    assert column(rows, "größe") == pytest.approx([0, 1, 4, 0])


def test_each_samples_winner_and_label(table):
    rows = table(by_hand(), "winners")
    assert (column(rows, "winner"), column(rows, "distance")) == ([2, 3, 1], [1, sqrt(2), 2])
    labelled = table(nnsim.self_organising_map(2, 2, "bars"), "winners")
    assert [row["label"] for row in labelled[:3]] == ["flat", "upright", "cross"]


def test_the_trace_and_the_curve_follow_an_edit(table):
    edited = nnsim.set_training(nnsim.train(by_hand(), steps=1).document, learning_rate=1)
    document = nnsim.train(edited, steps=1).document
    rows = table(document, "trace")
    wanted = {"winner": [2, 3], "learning_rate": [0.5, 1], "h4": [0, 1], "w3_2": [2.5, 3]}
    assert {key: column(rows, key) for key in wanted} == wanted
    assert column(rows, "squared_distance1") == [5, 22.25]
    rows = table(document, "curve")
    assert (column(rows, "step"), column(rows, "edited")) == ([0, 1, 1, 2], [0, 0, 1, 0])
    assert column(rows, "training_error")[0] == pytest.approx((3 + sqrt(2)) / 3)


def test_a_large_maps_trace_has_the_winners_weights(table):
    document = nnsim.train(nnsim.self_organising_map(6, 6, "bars"), steps=3).document
    last = table(document, "trace")[-1]
    weights = [float(last[f"winner_w{i + 1}"]) for i in range(36)]
    assert np.array_equal(weights, document.network.weights[int(last["winner"]) - 1])


def test_the_command_traces_only_its_own_steps(tmp_path):
    nnsim.save(nnsim.train(by_hand(), steps=2).document, path := tmp_path / "a.nnsim")
    assert main(["train", str(path), "--steps", "2", "--trace", str(tmp_path / "a.csv")]) == 0
    rows = read(tmp_path / "a.csv")
    assert [column(rows, key) for key in ("step", "epoch", "sample")] == [[3, 4], [1, 2], [3, 1]]
    assert main(["train", str(path), "--trace", str(path)]) != 0 and nnsim.load(path)


def test_what_cannot_serve_a_map_says_so(tmp_path):
    for kind in ("onnx", "numpy", "torch", "npz", "latex"):
        with pytest.raises(nnsim.NnsimError, match="not available for a map"):
            export(by_hand(), tmp_path / "a", kind)
    with pytest.raises(nnsim.NnsimError, match="Diagnosis is not available for a map"):
        nnsim.diagnose(by_hand())
    empty = data_edits.delete_samples(by_hand(), range(3))
    for kind, words in (("winners", "no samples"), ("trace", "no training steps")):
        with pytest.raises(nnsim.NnsimError, match=words):
            export(empty, tmp_path / "a", kind)
    assert not list(tmp_path.iterdir())
