"""The text formats of SNNS, FANN, Orange and libsvm."""

import io

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from nnsim.core.errors import NnsimError

from .helpers import doubted, read, sure

GATE = [[0, 0], [0, 1], [1, 0], [1, 1]]
XOR = "0 0\n0\n0 1\n1\n1 0\n1\n1 1\n0\n"


def snns(body, patterns=4, inputs=2, outputs=1, more=""):
    return (
        "SNNS pattern definition file V4.2\ngenerated at Mon Mar 04 09:30:00 2024\n\n"
        f"# made in class\nNo. of patterns : {patterns}\nNo.of input units  : {inputs}\n"
        + (f"No. of output units : {outputs}\n" if outputs else "")
        + f"{more}\n{body}"
    )


@pytest.mark.parametrize(
    "text",
    [
        snns(XOR),
        snns("# in 1\n0 0 0 # both off\n0 1 1\n#3:\n1\n0\n1\n1 1 0"),
        snns(" ".join(XOR.split())),
        "4 2 1\n" + XOR,
        "4 2 1\r\n\r\n0 0\t0\r\n0 1 1\r\n1 0 1\r\n1 1 0\r\n",
        "The exclusive or\n4 2 1\n" + XOR,
    ],
)
def test_patterns_may_be_wrapped_and_commented(text):
    data = sure(text).data
    assert (data.inputs.tolist(), data.targets.tolist()) == (GATE, [[0], [1], [1], [0]])


def test_outputs_are_targets_as_they_are_written():
    assert sure("3 1 2\n1\n.1 .9\n2\n.9 .1\n3\n.5 .5").data.targets.tolist()[2] == [0.5, 0.5]
    counts = sure(snns("".join(f"{k}\n{k % 3}\n" for k in range(12)), 12, 1))
    assert (counts.classes, counts.data.targets.max()) == (None, 2)


def test_a_plain_table_that_starts_with_three_whole_numbers_is_not_fann():
    assert len(sure("4 2 1\n3 5 0\n2 2 1\n7 1 0\n6 6 1\n8 3 0").data) == 6


def test_class_names_are_the_target_only_without_outputs():
    named = "No. of classes : 2\nClass redistribution : [ 1 2 ]\n"
    both = sure(snns("0 0 0 off\n0 1 1 on\n1 0 1 on\n1 1 0 off", more=named))
    assert (both.data.inputs.tolist(), both.classes) == (GATE, {"0": 2, "1": 2})
    assert any("redistribution is not used" in remark for remark in both.remarks)
    alone = sure(snns("0 0\nNA\n0 1\n2\n1 0\n2\n1 1\n2.0", outputs=0, more=named))
    assert (alone.data.inputs.tolist(), alone.classes) == (GATE, {"2": 2, "2.0": 1, "NA": 1})


def test_patterns_without_outputs_need_a_target_to_be_chosen():
    text = snns(XOR, inputs=3, outputs=0)
    assert doubted(read(text)) == ["target"]
    assert sure(text, target=3).data.inputs.tolist() == GATE


def test_patterns_of_two_dimensions_are_pictures():
    more = "No. of variable input dimensions : 2\nMaximum input dimensions : [ 2 3 ]\n"
    body = "[ 2 3 ]\n1 2 3\n4 5 6\n0\n[ 2 3 ]\n6 5 4\n3 2 1\n1\n"
    data = sure(snns(body, 2, 1, more=more)).data
    assert (data.image, data.inputs[1].tolist()) == ((2, 3), [6, 5, 4, 3, 2, 1])
    with pytest.raises(NnsimError, match="line 15: this pattern's size"):
        read(snns(body.replace("[ 2 3 ]\n6", "[ 3 2 ]\n6"), 2, 1, more=more))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (snns(XOR, patterns=5), "state 4 patterns instead"),
        ("3 2 1\n" + XOR, "state 4 patterns instead"),
        ("4 2 1\n" + XOR.replace("0 1\n1", "0\n1"), "holds 11 values. Look at line 6"),
        ("4 2 1\n" + XOR[:-2], "Complete the last pattern"),
        (snns(XOR, patterns=999_999_999), "999,999,999 rows"),
        (snns(XOR, patterns="####"), "whole number"),
        (snns(XOR, more="startpattern : 1\n"), "results"),
    ],
)
def test_patterns_that_are_not_as_stated_are_refused(text, words):
    with pytest.raises(NnsimError, match=words):
        read(text)


PLOTS = (
    "p1\t1.5\t4\tdry\t2\t9\np2\t2.5\t5\twet\t1\t8\np3\t?\t4\tdry\t1\t7\n"
    + "p4\t4\t5\tdry\t3\t6\n" * 2
)
NAMES = "plot\train\tyield\tsoil\tcount\tbed\n"


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize(
    "header",
    [
        NAMES + "s\tc\tc\td\tc\tc\n\t\tclass\t\tweight\ti\n",
        NAMES + "string\tcontinuous\tc\twet dry\tc\td\nmeta\tunit=mm\tc\t\tw\tignore\n",
        "mS#plot\train\tcC#yield\tD#soil\tw#count\ti#bed\n",
    ],
)
def test_orange_states_each_columns_type_and_role(header, separator):
    reading = sure((header + PLOTS).replace("\t", separator))
    assert (reading.inputs, reading.target) == (["rain", "soil=dry", "soil=wet"], "yield")
    assert (reading.classes, reading.dropped) == (None, 1)
    assert reading.data.targets.ravel().tolist() == [4, 5, 5, 5]
    assert any("weights, which are not used" in remark for remark in reading.remarks)


@pytest.mark.parametrize("rows", ["d\tc\td\n\t\t\n", "d\tc\td\n", "\t\t\n\t\tclass\n"])
def test_a_row_of_orange_may_be_blank(rows):
    reading = sure(f"legs\tmass\tkind\n{rows}2\t1.5\thawk\n4\t9\tfox\n2\t0.5\thawk")
    assert (len(reading.data), reading.classes) == (3, {"fox": 1, "hawk": 2})
    assert len(reading.inputs) == (3 if rows.startswith("d") else 2)


def test_orange_may_have_several_targets_of_either_type():
    reading = sure(
        "x\tp\tq\tr\nc\td\tc\td\n\tclass\tclass\tclass\n1\tno\t.5\ta\n2\tyes\t7\tb\n3\tno\t8\tc"
    )
    assert reading.data.names.targets == ("p=yes", "q", "r=a", "r=b", "r=c")
    assert reading.data.targets[1].tolist() == [1, 7, 0, 1, 0]


def test_a_table_of_letters_is_not_taken_for_orange():
    assert len(sure("one,two,class\nc,t,c\nc,c,m\nt,c,c\nt,t,m\nc,t,c").data) == 5


@pytest.mark.parametrize("settings", [{"zero_based": False}, {"query_id": np.arange(20) // 5}])
def test_libsvm_as_scikit_learn_writes_it(settings):
    x = np.random.default_rng(0).integers(-2, 3, (20, 5)) / 4
    x[3] = 0
    dump_svmlight_file(x, np.arange(20) % 3, text := io.BytesIO(), comment="a b", **settings)
    reading = sure(text.getvalue().decode())
    assert reading.data.inputs.tolist() == x.tolist()
    assert reading.data.targets.argmax(axis=1).tolist() == [k % 3 for k in range(20)]
    assert any("qid" in remark for remark in reading.remarks) == ("query_id" in settings)


def test_libsvm_may_give_a_sample_several_labels_or_none():
    data = sure("1,10 1:0.5 # first\n2 2:1\n 1:3 2:4\n10 1:1e-1").data
    assert data.names.targets == ("y=1", "y=2", "y=10")
    assert data.targets.tolist() == [[1, 0, 1], [0, 1, 0], [0, 0, 0], [0, 0, 1]]
    assert data.inputs.tolist() == [[0.5, 0], [0, 1], [3, 4], [0.1, 0]]


def test_a_libsvm_test_file_may_have_fewer_columns_or_more():
    train = "+1 0:1 2:2\n-1 1:3"
    assert sure(train, "1 1:5").data.inputs[2].tolist() == [0, 5, 0]
    wider = sure(train, "-1 2:6 4:7")
    assert wider.data.inputs[2].tolist() == [0, 0, 6]
    assert any("x3 and x4" in remark for remark in wider.remarks)
    assert 'no column "y=1"' in read("1,2 1:1\n2 1:3", "1 1:5").problem


@pytest.mark.parametrize(
    ("line", "words"),
    [("1 2:x", 'line 3: "2:x"'), ("1 2:1 2:3", 'line 3: "2:3"'), ("1 999999999:1", "columns")],
)
def test_a_faulty_libsvm_line_is_refused(line, words):
    with pytest.raises(NnsimError, match=words):
        read(f"1 1:0.5\n0 2:1.5\n{line}")


def test_many_numbered_labels_of_like_counts_are_not_silently_a_quantity():
    reading = read("".join(f"{k % 26 + 1} 1:{k}.5\n" for k in range(260)))
    assert (doubted(reading), len(reading.classes)) == (["classes"], 26)
