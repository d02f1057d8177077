"""A network with a layer that is not dense is exported rightly, or refused by name."""

import csv

import pytest

import nnsim
from nnsim.project.exports import FORMATS, export
from tests.toy_layers import TOYS


@pytest.fixture(params=TOYS)
def trained(request):
    return nnsim.train(TOYS[request.param](), steps=3).document


def test_what_writes_a_row_for_each_neuron_refuses_and_leaves_no_file(trained, tmp_path):
    for kind in FORMATS.keys() - {"curve", "winners"}:
        with pytest.raises(nnsim.NnsimError, match=r"layer \d is a (pair-mean|sliding) layer"):
            export(trained, tmp_path / f"model{FORMATS[kind].suffix}", kind)
    assert list(tmp_path.iterdir()) == []


def test_the_learning_curve_needs_only_scores(trained, tmp_path):
    export(trained, tmp_path / "curve.csv", "curve")
    rows = list(csv.DictReader((tmp_path / "curve.csv").read_text().splitlines()))
    assert [row["step"] for row in rows] == ["0", "1", "2", "3"]
    assert float(rows[-1]["training_error"]) == pytest.approx(trained.state.score.loss)
