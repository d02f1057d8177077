"""A column that the user names is the one that is meant."""

import json

import pytest

import nnsim
from nnsim.cli import main


@pytest.fixture
def table(tmp_path):
    rows = (f"{k / 2},{k * 7.5},{k % 3}.5,{k}.1,{k % 2}\n" for k in range(12))
    (tmp_path / "t.csv").write_text("a,A,b,ab,y\n" + "".join(rows))
    return tmp_path / "t.csv"


@pytest.mark.parametrize(
    ("ignore", "left"),
    [
        (["a"], ("A", "b", "ab")),
        (["A"], ("a", "b", "ab")),
        (["B"], ("a", "A", "ab")),
        ("ab", ("a", "A", "b")),
        (["2", 3], ("a", "ab")),
    ],
)
def test_the_exact_name_comes_first(table, ignore, left):
    assert nnsim.read_table(table, ignore=ignore).names.inputs == left


def test_a_script_may_give_the_target_as_a_number(table):
    assert nnsim.read_table(table, target=2).names.targets == ("A",)


def test_a_mean_whose_sum_overflows_is_still_a_number(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("a,b,y\n1e308,1,0\n1.6e308,2,1\n1e308,3,1\n")
    assert main(["data", str(tmp_path / "t.csv"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["means"] == pytest.approx([1.2e308, 2])
