import csv
import json
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import nnsim
from nnsim.cli import VERBS, main
from nnsim.commands.arguments import make_parser
from tests.documents import XOR, gate, parameters


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nnsim.save(gate(), "and.nnsim")
    nnsim.save(nnsim.hopfield([[1, -1, 1], [1, 1, 1]]), "memory.nnsim")


@pytest.fixture
def facts(capsys):
    def run(command):
        capsys.readouterr()
        assert main([*command.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def without_display(*arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {key: value for key, value in os.environ.items() if key not in hidden}
    return subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True)


def test_new_then_info(capsys):
    assert main(["new", "--layers", "784,128,10", "-o", "big.nnsim"]) == 0
    capsys.readouterr()
    assert main(["info", "big.nnsim"]) == 0
    assert "100,480 + 1,290 = 101,770 parameters" in capsys.readouterr().out


def test_a_new_network_learns_xor(capsys):
    main(
        [
            "new",
            "--layers",
            "2,4,1",
            "--activation",
            "tanh,sigmoid",
            "--data",
            "XOR",
            "-o",
            "x.nnsim",
        ]
    )
    capsys.readouterr()
    main(["train", "x.nnsim", "--json"])
    assert json.loads(capsys.readouterr().out)["accuracy"] == 1


def test_training_in_two_calls_is_training_in_one(capsys):
    main(["train", "and.nnsim", "--steps", "7", "-o", "half.nnsim"])
    capsys.readouterr()
    main(["train", "half.nnsim", "-o", "whole.nnsim", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["outcome"], result["steps"], result["epochs"]) == ("converged", 17, 5)
    assert parameters(nnsim.load("whole.nnsim")) == [[[2, 1, -2]]]
    assert nnsim.load("and.nnsim").progress.step == 0


def test_the_trace_has_a_row_for_each_step():
    main(["train", "and.nnsim", "--steps", "5", "--trace", "steps.csv"])
    header, *rows = csv.reader(Path("steps.csv").read_text().splitlines())
    assert ",".join(header) == "step,epoch,sample,x1,x2,y,z,output,error,d_w1,d_w2,d_b,w1,w2,b"
    assert len(rows) == 5
    assert list(map(float, rows[4])) == [5, 2, 1, 0, 0, 0, 1, 1, -1, 0, 0, -1, 1, 1, 0]


def test_readable_output(capsys):
    main(["train", "and.nnsim", "-o", "and.nnsim"])
    assert re.search(r"neuron 1 +2 +1 +-2", capsys.readouterr().out)
    main(["predict", "and.nnsim", "--input=1,1"])
    assert capsys.readouterr().out.endswith("output: 1\n")


def test_a_new_recurrent_network_learns_to_echo(facts):
    made = facts("new --layers 1,4,1 --recurrent --data echo -o echo.nnsim")
    assert (made["sizes"], made["parameters"]) == ([1, 4, 1], 8 + 16 + 5)
    trained = facts("train echo.nnsim --epochs 2 -o echo.nnsim")
    assert (trained["steps"], trained["accuracy"]) == (200, 1)
    assert trained["layers"][0]["recurrent"] == (
        nnsim.load("echo.nnsim").network.layers[0].recurrent.tolist()
    )
    outputs = facts("predict echo.nnsim --input=1 --input=0 --input=1 --input=1")["outputs"]
    assert [round(y) for (y,) in outputs] == [0, 1, 0, 1]


def test_a_curve_gets_a_linear_output(facts):
    made = facts("new --layers 1,4,1 --data wave -o wave.nnsim")
    assert made["activations"] == ["tanh", "identity"]
    assert facts("train wave.nnsim --steps 1")["accuracy"] is None


def test_training_reports_its_stop_and_each_part(facts, capsys):
    start = nnsim.new([2, 3, 1], data="moons")
    nnsim.save(nnsim.set_training(start, validation=0.2, test=0.1, stop_accuracy=0.8), "m.nnsim")
    result = facts("train m.nnsim -o done.nnsim")
    assert (result["outcome"], result["stopped_by"]) == ("converged", "stop_accuracy")
    scores = nnsim.load("done.nnsim").state.scores
    for part, count in (("validation", 20), ("test", 10)):
        score = scores[part]
        assert result[part] == {"samples": count, "loss": score.loss, "accuracy": score.accuracy}
    main(["train", "m.nnsim"])
    assert re.search("Stopped: the accuracy.*test: 10 samples", capsys.readouterr().out, re.DOTALL)


def test_best_reports_and_saves_the_pockets_weights(facts):
    nnsim.save(nnsim.set_layer(gate(XOR, pocket=True), 1, weights=[[1, 1]]), "xor.nnsim")
    last, best = facts("train xor.nnsim"), facts("train xor.nnsim --best -o best.nnsim")
    assert last["accuracy"] < best["accuracy"] == 0.75
    assert (best["outcome"], best["best"]) == ("cycling", {"step": 0, "epoch": 0, "error": 1})
    assert parameters(nnsim.load("best.nnsim")) == [[[1, 1, 0]]]


def test_shortcuts_feedback_and_features_are_reported_and_traced(facts):
    start = nnsim.set_features(nnsim.new([1, 1, 1], data="echo", recurrent=True), ["x1^2"])
    nnsim.save(nnsim.set_layer(start, 2, shortcuts={0: [[0.5, 0]]}), "wired.nnsim")
    assert facts("info wired.nnsim")["features"] == ["x1^2"]
    first, second = facts("train wired.nnsim --steps 2 --trace steps.csv")["layers"]
    *_, row = csv.DictReader(Path("steps.csv").read_text().splitlines())
    assert [[float(row["L1_u1_1"])]] == first["recurrent"]
    assert {"0": [[float(row[f"L2_from0_v1_{i}"]) for i in (1, 2)]]} == second["shortcuts"]
    assert (row["x1"], float(row["loss"]) > 0) == ("", True)


def test_a_hopfield_network_is_described_and_recalls_each_input(facts, capsys):
    described = facts("info memory.nnsim")
    assert [described[key] for key in ("kind", "sizes", "parameters")] == ["hopfield", [3], 3]
    result = facts("predict memory.nnsim --input=-1,1,1 --input=1,1,-1")
    assert (result["outputs"], result["outcome"]) == ([[1, 1, 1], [-1, 1, -1]], "inverse")
    assert (result["energy"], result["overlaps"]) == (-2, pytest.approx([-1, -1 / 3]))
    main(["predict", "memory.nnsim", "--input=-1,1,1"])
    assert "output: 1, 1, 1\noutcome: stored" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("info missing.nnsim", "cannot be read"),
        ("info .", "not a file"),
        ("trian and.nnsim", "neither a file nor a command"),
        ("predict and.nnsim --input=1", "2 inputs"),
        ("predict and.nnsim --input=1,x", "not a number"),
        ("predict and.nnsim", "--input"),
        ("train and.nnsim --steps -1", "must be from 0"),
        ("train and.nnsim --steps 1 --epochs 1", "not allowed"),
        ("train and.nnsim -o no/such/folder.nnsim", "could not be written"),
        ("train and.nnsim --trace and.nnsim", "overwrite"),
        ("train and.nnsim --best", "needs pocket or patience"),
        ("train memory.nnsim", "stores its patterns at once"),
        ("predict memory.nnsim --input=1,1", "has 3"),
        ("predict memory.nnsim --input=1,0,1", "and not 0"),
        ("new --layers 2,3,1 --recurrent --data echo -o x.nnsim", "Try 1 and 1"),
        ("new --layers 2 -o x.nnsim", "two or more"),
        ("new --layers 2,999999999,1 -o x.nnsim", "must be from"),
        ("new --layers 2,1 --activation soft -o x.nnsim", "Use one of"),
        ("new --layers 2,1 --activation tanh,tanh -o x.nnsim", "2 activations"),
        ("new --layers 2,1 --seed -1 -o x.nnsim", "seed"),
        ("new --layers 3,1 --data moons -o x.nnsim", "cannot be made for 3 inputs"),
        ("screenshot and.nnsim -o x.png --size big", "1366x768"),
        ("worksheet and.nnsim -o x.docx", ".pdf or .tex"),
        ("worksheet and.nnsim -o x.tex --variants 0", "from 1 to 300"),
        ("worksheet and.nnsim -o x.tex --seed 0", "--variants"),
        ("worksheet and.nnsim -o x.tex --variants 2 --vary colour", "Use one of"),
        ("worksheet and.nnsim -o x.tex --preset nobody", "mitchell"),
        ("worksheet memory.nnsim -o x.tex --task forward", "no forward pass"),
    ],
)
def test_bad_input_is_one_message_and_exit_2(capsys, command, words):
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert words in err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_names_the_commands_that_need_none():
    done = without_display("-m", "nnsim")
    assert done.returncode == 2
    assert re.search(
        "no display.*new, data, info, predict, train, diagnose, sweep, export, worksheet",
        done.stderr,
    )


def test_a_screenshot_needs_no_display():
    done = without_display(
        "-m", "nnsim", "screenshot", "and.nnsim", "-o", "a.png", "--size", "1280x720"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert struct.unpack(">II", Path("a.png").read_bytes()[16:24]) == (1280, 720)


def test_a_worksheet_needs_no_display():
    command = "-m nnsim worksheet and.nnsim -o a.pdf --variants 3 --paper letter"
    done = without_display(*command.split())
    assert (done.returncode, done.stderr) == (0, "")
    assert Path("a.pdf").read_bytes().count(b"/MediaBox [0 0 612.0") == 3
    assert Path("a-key.pdf").read_bytes().startswith(b"%PDF")


def test_a_worksheet_in_latex_has_its_key_beside_it(facts):
    made = facts("worksheet and.nnsim -o a.tex --variants 2 --vary Weights,learning-rate")
    assert made == {"file": "a.tex", "key": "a-key.tex", "copies": 2, "notes": []}
    assert ["Step 1" in Path(made[name]).read_text("utf-8") for name in ("file", "key")] == [0, 1]


def test_training_loads_no_qt():
    script = (
        "import sys, nnsim.cli; nnsim.cli.main(['train', 'and.nnsim']); print(list(sys.modules))"
    )
    printed = without_display("-c", script).stdout
    assert "'numpy'" in printed
    assert "PySide6" not in printed


def test_the_examples_in_the_docs_run(capsys):
    page = (Path(__file__).parents[2] / "docs/scripting.md").read_text("utf-8")
    code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)
    assert [name for name in nnsim.__all__ if f"`{name}" not in page] == []


def test_documents_cannot_be_changed_in_place():
    with pytest.raises(ValueError, match="read-only"):
        gate().network.layers[0].weights[0, 0] = 1


def test_the_commands_that_messages_list_are_those_that_exist():
    assert re.findall(r"^    (\w+)", make_parser().format_help(), re.MULTILINE) == list(VERBS)
