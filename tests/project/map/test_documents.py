"""A map's edits, timeline, file and commands."""

import json

import numpy as np
import pytest

import nnsim
from nnsim import NnsimError
from nnsim.cli import main
from nnsim.project.edits import data_edits, map_edits
from nnsim.project.file.reader import loads
from nnsim.project.file.writer import dumps
from nnsim.project.sessions.map import MapSession
from nnsim.project.viewmodels.working.map import explain


def written(network=(), **keys):
    network = {"kind": "map", "weights": [[0, 0], [1, 1]], **dict(network)}
    data = {"inputs": [[1, 0.5], [0, 0.2]]}
    return json.dumps({"format": "nnsim", "version": 2, "network": network, "data": data} | keys)


def edited_run():
    document = nnsim.train(nnsim.self_organising_map(3, 3, "clouds"), steps=70).document
    document = map_edits.move_prototype(document, 4, {0: 2.0, 1: -2.0})
    document = data_edits.delete_samples(nnsim.train(document, steps=5).document, [0])
    return nnsim.train(nnsim.set_training(document, radius=1), steps=300).document


def test_going_back_gives_the_very_same_prototypes():
    start = nnsim.self_organising_map(3, 3)
    end = nnsim.train(start, steps=700).document
    for step in (0, 1, 333, 500, 501):
        again = nnsim.train(nnsim.self_organising_map(3, 3), steps=step).document
        assert np.array_equal(end.at(step).network.weights, again.network.weights)


def test_a_saved_run_opens_with_its_edits_and_every_step():
    document = edited_run().at(200)
    opened = loads(text := dumps(document))
    assert json.loads(text)["version"] == 2
    assert dumps(opened) == text
    assert opened.timeline.starts == [0, 70, 75]
    for step in (0, 69, 70, 74, 375):
        assert np.array_equal(opened.at(step).network.weights, document.at(step).network.weights)


@pytest.mark.parametrize(
    ("part", "key", "value"),
    [("network", "radius", 0), ("network", "shrinks", False), ("training", "decay", 0.5)],
)
def test_a_setting_changed_in_the_file_is_an_edit_at_its_step(part, key, value):
    raw = json.loads(dumps(edited_run().at(200)))
    raw[part][key] = value
    assert loads(json.dumps(raw)).timeline.starts == [0, 70, 75, 200]


@pytest.mark.parametrize("data", ["square", "colours", "digits", "moons"])
def test_built_in_data_is_saved_whole_and_can_be_named_by_its_recipe(data):
    document = nnsim.self_organising_map(2, 2, data)
    raw = json.loads(dumps(document))
    assert ("targets" in raw["data"]) == (data in ("digits", "moons"))
    for text in (json.dumps(raw), json.dumps(raw | {"data": {"recipe": raw["data"]["recipe"]}})):
        assert np.array_equal(loads(text).data.inputs, document.data.inputs)
        assert np.array_equal(loads(text).data.targets, document.data.targets)


def test_a_map_whose_labelled_samples_were_all_deleted_opens_again():
    names = {"inputs": ["u", "v"], "targets": ["kind"], "classes": ["a", "b", "c"]}
    document = loads(written(data={"inputs": [[0, 0]], "targets": [[1, 0, 0]], "names": names}))
    document = data_edits.delete_samples(nnsim.train(document, steps=2).document, [0])
    opened = loads(dumps(document))
    assert (opened.data.names.inputs, opened.at(0).data.names.classes) == (("u", "v"), tuple("abc"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (written({"weights": [[0]] * 1025}), "units must be from 1 to 1,024"),
        (written({"weights": [[0] * 1001] * 1000}), "weights must be from 1 to 1,000,000"),
        (written({"weights": [[0, 0]] * 3, "columns": 2}), "3 units do not fill rows of 2"),
        (written({"weights": [[0, 1e200]]}), "network: A weight is too large"),
        (written({"radius": -1}), "network: The radius must be from 0"),
        (written({"neighbourhood": "hat"}), "box, gaussian"),
        (written(training={"learning_rate": 2}), "training: A map's learning rate"),
        (written(training={"momentum": 0.9}), 'training: .*"momentum"'),
        (written(data={"inputs": [[1, 2, 3]]}), "data: inputs: Row 1 should have 2 numbers"),
        (written(data={"inputs": [[1, 1e200]]}), "data: An input is too large"),
        (written(data={"inputs": [[1, 2]], "lengths": [1]}), "not as sequences"),
        (written(data={"recipe": {"name": "colours"}}), "3 inputs, but each prototype has 2"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_a_faulty_file_is_refused_with_the_place_and_the_cause(text, message):
    with pytest.raises(NnsimError, match=message):
        loads(text)


@pytest.mark.parametrize("seed", range(3))
def test_a_new_map_unfolds_over_the_square_with_no_twist(seed):
    result = nnsim.train(nnsim.self_organising_map(8, 8, seed=seed))
    grid = result.document.network.weights.reshape(8, 8, 2)
    down, across = np.diff(grid, axis=0)[:, :-1], np.diff(grid, axis=1)[:-1]
    turns = np.sign(down[..., 0] * across[..., 1] - down[..., 1] * across[..., 0])
    assert abs(turns.sum()) == 49
    assert result.loss < 0.11  # a perfect 8×8 lattice has 0.096


def test_inputs_of_very_different_sizes_are_scaled_and_predicted_raw():
    rng = np.random.default_rng(0)
    inputs = np.column_stack([np.arange(60) % 2 / 100, rng.uniform(0, 5000, 60)])
    document = nnsim.self_organising_map(2, 2, inputs)
    trained = nnsim.train(document, epochs=20).document
    winners = nnsim.predict(trained, inputs).argmax(axis=1)
    assert not set(winners[::2]) & set(winners[1::2])  # the small input still counts
    raw = map_edits.set_scaling(trained, False)
    assert raw.network.weights == pytest.approx(trained.network.prototypes)


def test_reset_keeps_the_settings_and_brings_back_the_first_prototypes():
    document = edited_run()
    again = map_edits.reset(document)
    assert (again.state.step, again.network.radius, len(again.data)) == (0, 1, 199)
    assert np.array_equal(again.network.weights, document.at(0).network.weights)


def test_a_step_is_written_out_with_its_numbers():
    document = loads(written({"radius": 1}, training={"learning_rate": 0.5}))
    lines = explain(MapSession(nnsim.train(document, steps=1).document))
    assert [line.text for line in lines] == [
        "Step 1: sample 1",
        "x = (1, 0.5)",
        "d₁² = ‖x − w₁‖² = (1 − 0)² + (0.5 − 0)² = 1.25",
        "d₂² = ‖x − w₂‖² = (1 − 1)² + (0.5 − 1)² = 0.25",
        "Unit 2 is the nearest, at d = 0.5.",
        "r = 1, so h = 1 for the winner and for unit 1.",
        "Δw₂ = ηh₂(x − w₂) = 0.5·1·((1, 0.5) − (1, 1)) = (0, −0.25)",
        "Δw₁ = ηh₁(x − w₁) = 0.5·1·((1, 0.5) − (0, 0)) = (0.5, 0.25)",
    ]
    assert lines[-1].result == "w₁ → (0.5, 0.25)"


def test_the_commands_make_train_and_ask_a_map(tmp_path, capsys):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    path = tmp_path / "map.nnsim"
    assert run("new", "--map", "2x3", "--data", "colours", "-o", path)["sizes"] == [3, 6]
    weights = run("train", path, "--epochs", "2", "-o", path)["layers"][0]["weights"]
    answer = run("predict", path, "--input", ",".join(map(str, weights[4])))
    assert (answer["winner"], answer["output"]) == (5, [0, 0, 0, 0, 1, 0])
    assert run("info", path)["step"] == 1000


@pytest.mark.parametrize("names", [{}, {"inputs": ["length", "width"], "targets": ["kind"]}])
def test_a_map_whose_labelled_samples_were_all_deleted_is_saved_the_same_each_time(names):
    data = {"inputs": [[1, 0.5], [0, 0.2]], "targets": [[0], [1]], "names": names}
    emptied = data_edits.delete_samples(loads(written(data=data)), [0, 1])
    reopened = loads(dumps(emptied))
    assert dumps(reopened) == dumps(emptied)
    assert list(reopened.data.names.inputs) == names.get("inputs", [])
