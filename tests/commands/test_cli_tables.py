"""Tables in and models out, from the command line."""

import json
import runpy
from pathlib import Path

import pytest

import nnsim
from nnsim.cli import main

from ..pictures import shapes_folder
from .test_cli import without_display

TEAMS = "team;height;shirt;weight\nred;150,5;7;50\nblue;190;9;95\nred;155;1;52\nblue;185;4;NA\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("teams.csv").write_text(TEAMS)


@pytest.fixture
def run(capsys):
    def facts(command):
        status, printed = main([*command.split(), "--json"]), capsys.readouterr()
        return json.loads(printed.out) if status == 0 else (status, printed.err)

    return facts


def assert_refused(run, command, message):
    status, text = run(command)
    assert status == 2 and message in text
    assert not Path("a.nnsim").exists() and Path("teams.csv").read_text() == TEAMS


def test_flags_choose_the_target_and_the_inputs(run):
    facts = run("data teams.csv --target TEAM --ignore shirt")
    assert (facts["rows"], facts["dropped"], facts["inputs"]) == (3, 1, ["height", "weight"])
    assert facts["classes"] == {"blue": 1, "red": 2}
    assert facts["means"] == pytest.approx([495.5 / 3, 197 / 3])
    assert run("data teams.csv --target 1 --ignore 4")["rows"] == 4


@pytest.mark.parametrize(
    ("layers", "sizes"),
    [("", [3, 8, 1]), ("--layers 3,5,2", [3, 5, 2]), ("--layers 3,1 --activation sign", [3, 1])],
)
def test_a_network_made_for_a_table_learns_it_and_takes_raw_inputs(run, layers, sizes):
    made = run(f"new {layers} --data teams.csv --target team -o teams.nnsim")
    assert made["sizes"] == sizes and made["scaled"]
    assert run("train teams.nnsim -o teams.nnsim")["accuracy"] == 1
    assert run("predict teams.nnsim --input=190,9,95")["class"] == "blue"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("new --layers 2,4,1 --data teams.csv --target team -o a.nnsim", "Use the layers 3,4,1"),
        ("new --data teams.csv -o teams.csv", "would overwrite the table"),
        ("new --data xor -o a.nnsim", "Give the layers' sizes"),
        ("new --layers 2,1 --data xor --target y -o a.nnsim", "are for a table"),
        ("new --data missing.csv -o a.nnsim", "missing.csv"),
        ("data teams.csv --ignore age", 'no column "age"'),
        ("data teams.csv --target age", "age"),
    ],
)
def test_bad_requests_say_what_to_do_and_write_nothing(run, command, message):
    assert_refused(run, command, message)


def test_an_ambiguous_file_is_refused_until_a_flag_settles_it(run):
    Path("pay.csv").write_text("pay;kind\n1,250;a\n2,500;b\n3,750;a\n")
    status, text = run("data pay.csv")
    assert status == 2 and "--decimal" in text
    assert run("data pay.csv --decimal comma")["means"] == [2.5]


def test_export_follows_the_ending(run):
    document = nnsim.new(None, data=nnsim.read_table("teams.csv", target="team"))
    nnsim.save(document, "teams.nnsim")
    assert run("export teams.nnsim -o model.py")["file"] == "model.py"
    x = document.data.inputs
    assert runpy.run_path("model.py")["predict"](x) == pytest.approx(nnsim.predict(document, x))
    nnsim.export(nnsim.train(document, steps=1).document, "weights.npz")
    assert (
        nnsim.import_weights(document, "weights.npz").network.flat() != document.network.flat()
    ).any()
    assert run("export teams.nnsim -o model.doc")[0] == 2
    assert run("export teams.nnsim -o model.py --view network")[0] == 2


def test_a_picture_is_exported_without_a_display():
    nnsim.save(nnsim.new(None, data=nnsim.read_table("teams.csv", target="team")), "teams.nnsim")
    assert without_display("-m", "nnsim", "export", "teams.nnsim", "-o", "net.svg").returncode == 0
    assert ">height<" in Path("net.svg").read_text("utf-8")
    refused = without_display(
        "-m", "nnsim", "export", "teams.nnsim", "-o", "a.pdf", "--view", "unrolled"
    )
    assert refused.returncode == 2 and "No layer feeds back" in refused.stderr


def test_a_recurrent_network_says_that_it_holds_no_test_set_out(tmp_path, capsys):
    table = tmp_path / "t.csv"
    table.write_text("x,y\n0.5,0\n1.5,1\n2.5,0\n")
    command = ["new", "--data", str(table), "--test", str(table), "-o", str(tmp_path / "a.nnsim")]
    for flags in ([], ["--recurrent"]):
        assert main([*command, *flags]) == 0
        assert ("trains on the test set too" in capsys.readouterr().out) == bool(flags)


def test_several_targets_work_in_commands_and_scripts(run):
    Path("gates.csv").write_text("and,a,b,or\n0,0,0,0\n0,0,1,1\n0,1,0,1\n1,1,1,1\n")
    facts = run("data gates.csv --target and --target 4")
    assert (facts["inputs"], facts["targets"]) == (["a", "b"], ["and", "or"])
    assert facts["target"] == "and and or"
    assert run("new --data gates.csv --target and --target or -o a.nnsim")["sizes"][-1] == 2
    data = nnsim.read_table("gates.csv", target=["and", "or"])
    assert data.targets.tolist() == [[0, 0], [0, 1], [0, 1], [1, 1]]


def test_new_names_the_target_that_it_chose(capsys):
    Path("t.csv").write_text("a,b,fruit\n1,2,fig\n3,4,plum\n5,7,fig\n")
    assert main(["new", "--data", "t.csv", "-o", "a.nnsim"]) == 0
    assert "Target fruit: fig (2) and plum (1)" in capsys.readouterr().out


def test_gaps_are_filled_on_request(run):
    facts = run("data teams.csv --target team --missing fill")
    assert (facts["rows"], facts["dropped"], facts["filled"]) == (4, 0, 1)
    assert facts["means"][-1] == pytest.approx(197 / 3)


@pytest.mark.parametrize(
    ("text", "flags", "advice", "remedy", "rows"),
    [
        ("day,v\n" + "".join(f"2024-03-1{k},{k * k}\n" for k in range(9)), "", "--window", "2", 7),
        ("a,y\n1.5,0\n2,1\nlost,0\n4,1\n5,0\n", "", "--gap", "lost", 4),
        ("a,b,y\n1,,0\n,2,1\n3,,0\n,4,1\n", "--missing drop", "--missing", "fill", 4),
        ("a,y\n1,p\n2,q\n3,q\n", "--separator tab", "--separator", "comma", 3),
        ("a,y\n1,0\n2,1\n3,1\n", "--ignore a", "--input", "a", 3),
    ],
)
def test_the_flag_that_an_error_advises_works(run, text, flags, advice, remedy, rows):
    Path("t.csv").write_text(text)
    status, message = run(f"data t.csv {flags}")
    assert status == 2 and f"Settle it with {advice}" in message
    assert run(f"data t.csv {advice} {remedy}")["rows"] == rows


def test_a_guessed_code_page_is_named_and_a_flag_overrules_it(run):
    Path("t.csv").write_bytes("řez;y\n1;0\n2;1\n".encode("cp1250"))
    assert "--encoding" in run("data t.csv")["remarks"][-1]
    assert run("data t.csv --encoding windows-1250")["inputs"] == ["řez"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("data teams.csv --test a.csv --test b.csv", "--test is given twice"),
        ("data teams.csv --header --no-header", "--header/--no-header is given twice"),
        ("data teams.csv --input shirt --ignore 3", "two roles"),
        ("data teams.csv --target team --ignore team", "two roles"),
        ("new --layers 2,1 --seed 0 --seed 1 -o a.nnsim", "--seed is given twice"),
        ("new --layers 2,1 -o a.nnsim --output b.nnsim", "-o/--output is given twice"),
        ("train a.nnsim --steps 1 --steps 2", "--steps is given twice"),
        ("worksheet a.nnsim -o a.pdf --paper a4 --paper letter", "--paper is given twice"),
        ("new --layers 2,1 --data xor --skip 0 -o a.nnsim", "--skip are for a table"),
        ("new --layers 2,1 --no-header -o a.nnsim", "--header are for a table"),
        ("new --layers 2,1 --ignore 1 -o a.nnsim", "--ignore are for a table"),
    ],
)
def test_no_flag_is_dropped_in_silence(run, command, message):
    assert_refused(run, command, message)


def test_a_flag_may_say_the_same_twice_and_one_with_no_use_is_pointed_out(run):
    facts = run("data teams.csv --target 1 --skip 0 --skip 0 --sheet Teams")
    assert facts["remarks"][-1] == "This file's format has no use for --sheet."


@pytest.mark.parametrize("choice", [{"windows": 3}, {"window": 2.5}, {"missing": "mean"}])
def test_a_scripts_mistaken_choice_is_explained(choice):
    with pytest.raises(nnsim.NnsimError, match=r"Use one of|whole number"):
        nnsim.read_table("teams.csv", **choice)


def test_a_folder_of_pictures_is_read_like_a_table(run):
    shapes_folder(Path("shapes"), colour=True)
    facts = run("data shapes")
    assert (facts["rows"], facts["image"], facts["channels"]) == (12, [8, 8], 3)
    assert facts["classes"] == {"bar": 4, "dot": 4, "pole": 4}
    assert run("new --data shapes --size 6x9 --no-colour --shift 2 -o a.nnsim")["sizes"][0] == 54
    assert nnsim.load("a.nnsim").data.shifted_by == 2
    assert run("new --data shapes --autoencoder -o a.nnsim")["sizes"] == [192, 32, 192]
    assert "are for a table" in run("data shapes --target 2")[1]
    assert "are for a folder" in run("data teams.csv --size 8")[1]
    assert "such as 28" in run("data shapes --size big")[1]
