"""Weights go out as CSV or .npz, and come in again."""

import csv
import io
import re
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import nnsim
from nnsim import NnsimError
from nnsim.project.edits.settings_edits import set_bias_form
from nnsim.project.exports import export, holds_weights, import_weights
from tests.documents import document, gate, layer

from .samples import HOSTILE, expected, named, random_convolutional, random_document

SHEET = """nnsim weights
at zero,high
inputs,Größe,weight

scaling,x1,x2
offset,1.125,0
scale,2,4

layer 1,leaky_relu
from,x1,x2,x1*x2,theta
neuron 1,0.5,-1.25,cut,3
neuron 2,1e-07,2,0.1,-4

layer 2,step,veto
from,a1_1,a1_2
neuron 1,1,-1
"""


def facts(doc):
    network, scaling = doc.network, doc.network.scaling
    return (
        network.wiring,
        doc.state.at_zero,
        scaling and (scaling.offsets.tolist(), scaling.scales.tolist()),
        [
            (x.effective.tolist(), x.links.tolist(), x.activation, x.veto, x.train_biases)
            for x in network.layers
        ],
        [(x.label, x.dropout) for x in network.layers],
    )


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        path = tmp_path / "mine.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return import_weights(gate(), path)

    return read


@pytest.mark.parametrize("name", ["w.csv", "w.npz"])
def test_every_kind_of_network_comes_back_exactly(tmp_path, name):
    for doc in [
        *map(random_document, range(120)),
        *map(random_convolutional, range(48)),
        named(HOSTILE),
    ]:
        export(doc, tmp_path / name)
        assert holds_weights(tmp_path / name)
        back = import_weights(nnsim.new([7, 7]), tmp_path / name)
        assert facts(back) == facts(doc)
        assert_array_equal(nnsim.predict(back, doc.data.inputs), expected(doc))


def test_the_sheet_is_written_as_a_student_would_write_it(tmp_path, read):
    doc = read(SHEET)
    assert doc.network.layer(1).effective.tolist() == [[0.5, -1.25, 0, -3], [1e-7, 2, 0.1, 4]]
    export(set_bias_form(doc, "threshold"), tmp_path / "w.csv")
    assert (tmp_path / "w.csv").read_text("utf-8-sig") == SHEET.replace("inputs,Größe,weight\n", "")


def european(text):
    return text.replace(",", ";").replace(".", ",")


def padded(text):
    return "".join(line + "," * (6 - line.count(",")) + "\r\n" for line in text.splitlines())


SAVED = {
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": european,
    "tabs": lambda text: european(text).replace(";", "\t"),
    "padded": lambda text: european(padded(text)),
    "quoted": lambda text: re.sub(r"[^,\n]+", lambda m: f'"{m[0].replace(".", ",")}"', text),
    "capitals": str.upper,
    "old Mac": lambda text: text.replace("\n", "\r"),
    "spaced": lambda text: text.replace(",", " , ").replace("\n", "\n\n"),
    "titled": lambda text: "Lab 3, by me\n\n" + text,
    "typed": lambda text: text.replace("0.5", "1/2").replace("-1.25", "–1.25"),
    "moved": lambda text: text.replace("a1_1,a1_2\nneuron 1,1,-1", "a1_2,a1_1\nneuron 1,-1,1"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("how", SAVED)
def test_a_spreadsheet_may_save_it_in_its_own_way(tmp_path, read, how, encoding):
    assert facts(read(SHEET)) == facts(read(SAVED[how](SHEET), encoding))
    assert holds_weights(tmp_path / "mine.csv")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-1.25", "", 'mine.csv: Row 11, column "x2": A number is missing'),
        ("-1.25", "02-Jan", 'Row 11, column "x2": "02-jan" is not a number'),
        ("-1.25", "nan", "not a number"),
        ("-1.25", "1e999", "too large"),
        ("-1.25", "-1,25", "Row 11: It has 5 values under 4 headings"),
        ("-1.25", '"-1,25"', 'Row 6, column "x1": Among decimal commas, "1.125" could mean 1125'),
        ("cut,3", "cut,cut", 'column "theta": "cut" is not a number'),
        ("neuron 2", "neuron 3", 'Row 12: It starts with "neuron 3", but "neuron 2" should'),
        ("neuron 2,1e-07,2,0.1,-4\n", "", 'heading "a1_2" is repeated, or names nothing'),
        ("a1_1,a1_2", "a1_1", 'Row 15: The column "a1_2" is missing'),
        ("x1*x2", "x1*x3", "needs input 3"),
        ("x1*x2", "x1^3", 'Row 10: "x1\\^3" is no feature'),
        ("leaky_relu", "swish", 'Row 9: The activation is "swish"'),
        ("leaky_relu", "tanh,veto", "Only step and sign"),
        ("veto", "vito", 'option is "vito"'),
        ("high", "hi", 'Row 2: The value at zero is "hi"'),
        ("scale,2", "scale,0", "Row 7: .* scales greater than 0"),
        ("neuron 1,1,-1\n", "", 'ends where a row that starts with "neuron 1"'),
        ("nnsim weights", "x,y", "no file of weights"),
        (SHEET, "", "no file of weights"),
    ],
)
def test_a_slip_in_the_sheet_is_named(read, old, new, message):
    with pytest.raises(NnsimError, match=message):
        read(SHEET.replace(old, new))


def test_commas_that_could_all_part_thousands_are_not_guessed(read):
    text = "nnsim weights\nat zero;low\nlayer 1;step\nfrom;x1;x2\nneuron 1;1,250;2"
    assert read(text).network.output.weights.tolist() == [[1.25, 2]]
    with pytest.raises(NnsimError, match=r"could mean 1\.250 or 1250"):
        read(text.replace(";", "\t"))


@pytest.mark.parametrize("separator", ",;\t")
def test_no_name_becomes_a_formula_whatever_the_spreadsheet_splits_at(tmp_path, separator):
    export(named(HOSTILE), tmp_path / "w.csv")
    lines = (tmp_path / "w.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in lines[2:5]] == ["inputs", "outputs", ""]
    assert "Größe 温度" in lines[2]
    cells = [cell for row in csv.reader(lines[2:4], delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]


def test_another_hidden_shape_replaces_the_network_and_training_goes_on(tmp_path):
    export(nnsim.new([2, 5, 3, 1]), tmp_path / "w.npz")
    before = nnsim.train(nnsim.new([2, 2, 1], data="xor"), steps=6).document
    after = import_weights(before, tmp_path / "w.npz")
    assert (after.network.sizes, after.data) == ((2, 5, 3, 1), before.data)
    assert after.timeline.starts == [0, 6]
    assert nnsim.train(after, steps=2).steps == 2


def test_weights_that_do_not_fit_the_samples_are_refused(tmp_path):
    export(document(layer([[1, 2, 3]], [0])), tmp_path / "w.csv")
    with pytest.raises(NnsimError, match="for 3 inputs and 1 output, but the samples have 2"):
        import_weights(gate(), tmp_path / "w.csv")


def archive(**changes):
    arrays = {"W1": [[1, 2]], "b1": [3], "activations": ["tanh"], **changes}
    stream = io.BytesIO()
    np.savez_compressed(stream, **{name: x for name, x in arrays.items() if x is not None})
    return stream.getvalue()


def test_an_archive_from_python_2_imports_without_a_warning(read):
    with zipfile.ZipFile(stream := io.BytesIO(archive(b1=None)), "a") as old:
        np.save(biases := io.BytesIO(), [3.0])
        old.writestr("b1.npy", biases.getvalue().replace(b"(1,), } ", b"(1L,), }"))
    assert read(stream.getvalue()).network.output.matrix.tolist() == [[1, 2, 3]]


def test_an_archive_with_a_damaged_shape_is_refused(read):
    with zipfile.ZipFile(stream := io.BytesIO(archive(b1=None)), "a") as damaged:
        np.save(biases := io.BytesIO(), [3.0])
        damaged.writestr("b1.npy", biases.getvalue().replace(b"(1,), }   ", b"(True,), }"))
    with pytest.raises(NnsimError, match="is damaged"):
        read(stream.getvalue())


def test_an_archive_made_by_hand_imports(read):
    assert read(archive()).network.output.matrix.tolist() == [[1, 2, 3]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"W1": [[1], [2]]}, r"b1 has shape \(1,\), but should have \(2,\)"),
        ({"W1": [1, 2]}, "row for each neuron"),
        ({"W1": [[1, np.nan]]}, "finite"),
        ({"W1": [[1j, 2]]}, "real numbers"),
        ({"W1": np.array([[1, None]])}, "other than arrays of numbers"),
        ({"W1": np.zeros((4000, 4000), bool)}, "would unpack to more"),
        ({"W1": None}, "W1 is missing"),
        ({"activations": None}, "activations is missing"),
        ({"activations": ["tanh", "tanh"]}, "layer 2: The array W2 is missing"),
        ({"activations": [1]}, "list of words"),
        ({"activations": np.array([2**31], "<u4").view("<U1")}, "is damaged"),
        ({"W2": [[1]]}, '"W2" is no part of this network'),
        ({"W1_mask": [[1, 2]]}, "1 for a link"),
        ({"offsets": [0, 0]}, "scales is missing"),
        ({"veto_layers": [2]}, "from 1 to 1"),
        ({"at_zero": "middle"}, 'at_zero is "middle"'),
    ],
)
def test_a_slip_in_an_archive_is_named(read, changes, message):
    with pytest.raises(NnsimError, match=message):
        read(archive(**changes))


def test_a_bomb_is_refused_before_it_is_unpacked(read):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb:
        bomb.writestr("W1.npy", bytes(50_000_000))  # no array, as unpacking would report
    with pytest.raises(NnsimError, match="would unpack to more"):
        read(stream.getvalue())


def test_damage_anywhere_gives_a_message_or_a_network(tmp_path, read):
    rng = np.random.default_rng(0)
    for whole in (archive(), SHEET.encode()):
        refused = 0
        for at in rng.integers(0, len(whole), 150):
            for content in (whole[:at], whole[:at] + rng.bytes(1) + whole[at + 1 :]):
                try:
                    read(content)
                except NnsimError:
                    refused += 1
                holds_weights(tmp_path / "mine.csv")
        assert refused > 150


def test_tables_of_data_hold_no_weights(tmp_path):
    (tmp_path / "data.csv").write_text("nnsim weights of mice,y\n1,2\n")
    np.savez(tmp_path / "data.npz", x=np.eye(2), y=np.ones(2))
    for name in ("data.csv", "data.npz", "absent.csv", ".", "\0"):
        assert not holds_weights(tmp_path / name)
    with pytest.raises(NnsimError, match=r"absent\.csv: The file cannot be read"):
        import_weights(gate(), tmp_path / "absent.csv")


def test_a_hopfield_networks_weights_go_out_but_not_in(tmp_path):
    doc = nnsim.hopfield([[1, -1, 1]])
    for path in (tmp_path / "w.csv", tmp_path / "w.npz"):
        export(doc, path)
        assert holds_weights(path)
        with pytest.raises(NnsimError, match="Hopfield"):
            import_weights(gate(), path)
    assert "unit 1,0,-1,1\n" in (tmp_path / "w.csv").read_text("utf-8-sig")
    with np.load(tmp_path / "w.npz") as arrays:
        assert_array_equal(arrays["W"], doc.network.weights)
