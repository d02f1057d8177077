"""The trace and the learning curve cover the whole timeline."""

import csv

import pytest

import nnsim
from nnsim import NnsimError
from nnsim.project.edits.shape_edits import resize_layer
from nnsim.project.exports import export, step_tables
from tests.documents import example, gate


@pytest.fixture
def table(tmp_path):
    def table(doc, kind):
        notes = export(doc, tmp_path / "table.csv", kind)
        with (tmp_path / "table.csv").open(newline="") as stream:
            rows = list(csv.DictReader(stream))
        columns = {key: [float(row[key]) if row[key] else None for row in rows] for key in rows[0]}
        return columns, " ".join(notes)

    return table


def trained(doc, steps):
    return nnsim.train(doc, steps=steps).document


def widened():
    return trained(resize_layer(trained(nnsim.new([2, 2, 1], data="xor"), 3), 1, 3), 2)


def test_the_trace_is_the_textbooks_table_even_when_rewound(table):
    columns, _ = table(trained(gate(), 5).at(2), "trace")
    assert columns["step"] == [1, 2, 3, 4, 5]
    assert columns["error"] == [0, 0, 0, 1, -1]
    assert (columns["w1"], columns["b"]) == ([0, 0, 0, 1, 1], [0, 0, 0, 1, 0])


def test_a_new_neurons_columns_start_when_it_does(table):
    doc = widened()
    columns, notes = table(doc, "trace")
    assert columns["L1_w3_1"][:3] == [None] * 3
    assert columns["L1_w3_1"][-1] == doc.network.layer(1).weights[2, 0]
    assert columns["L1_b1"][1] == doc.at(2).network.layer(1).biases[0]
    assert "changed" in notes


def test_a_trace_says_what_its_limits_left_out(table, monkeypatch):
    monkeypatch.setattr(step_tables, "MOST_ROWS", 2)
    monkeypatch.setattr(step_tables, "MOST_WEIGHT_CELLS", 12)
    columns, notes = table(widened(), "trace")
    assert columns["step"] == [1, 2]
    assert sum(key.startswith("L") for key in columns) == 3
    assert "stops after 2 steps" in notes and "only the first 3" in notes


def test_the_curve_has_every_step_of_every_part(table):
    doc = nnsim.new([2, 3, 1], data="moons")
    doc = trained(nnsim.set_training(doc, validation=0.2, test=0.2, batch_size=1), 1300)
    columns, _ = table(doc.at(9), "curve")
    assert columns["step"] == list(range(1301))
    for step in (0, 777, 1300):
        for part in ("training", "validation", "test"):
            score = doc.at(step).state.scores[part]
            row = [columns[f"{part}_{x}"][step] for x in ("error", "wrong", "accuracy")]
            assert row == [score.loss, score.wrong, score.accuracy]


def test_a_long_curve_has_every_epoch_and_the_last_step(table, monkeypatch):
    monkeypatch.setattr(step_tables, "EVERY_STEP", 10)
    columns, notes = table(trained(gate(), 14), "curve")
    assert (columns["step"], columns["epoch"]) == ([0, 4, 8, 12, 14], [0, 1, 2, 3, 3])
    assert "every epoch" in notes


def test_the_curve_shows_both_sides_of_an_edit(table):
    columns, _ = table(widened(), "curve")
    assert (columns["step"], columns["edited"]) == ([0, 1, 2, 3, 3, 4, 5], [0, 0, 0, 0, 1, 0, 0])


@pytest.mark.parametrize("kind", ["trace", "curve"])
def test_a_run_that_diverged_is_exported_up_to_there(table, kind):
    result = nnsim.train(example("Too large a learning rate"), steps=5000)
    assert result.outcome == "diverged"
    assert table(result.document, kind)[0]["step"][-1] == result.steps


@pytest.mark.parametrize("kind", ["trace", "curve"])
def test_progress_rises_to_one_and_cancelling_changes_no_file(tmp_path, kind):
    folder, doc, shares = tmp_path / "out", widened(), []
    folder.mkdir()
    export(doc, folder / "t.csv", kind, shares.append)
    assert shares == [0.2, 0.4, 0.6, 0.8, 1]
    before = (folder / "t.csv").read_bytes()
    with pytest.raises(ZeroDivisionError):
        export(doc, folder / "t.csv", kind, lambda share: 1 / (share < 0.5))
    assert [path.read_bytes() for path in folder.iterdir()] == [before]
    with pytest.raises(NnsimError, match="Train the network first"):
        export(gate(), folder / "t.csv", kind)


@pytest.mark.parametrize("update", ["async", "sync"])
def test_a_recall_is_traced_to_its_end(table, update):
    doc = nnsim.recall(nnsim.hopfield([[1, 1, -1, -1]], update=update), [-1, 1, -1, -1]).at(0)
    columns, _ = table(doc, "trace")
    assert [values[0] for values in columns.values()] == [1, 1, 3, -1, 1, -6]
    assert columns["net_input"][4:] == [3, 3, -3, -3]
    assert table(doc, "curve")[0] == {"step": [0, 1], "energy": [0, -6], "overlap1": [0.5, 1]}
