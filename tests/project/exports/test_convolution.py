"""What is particular to convolution and pooling. Their outputs are checked with all the others."""

from dataclasses import replace

import numpy as np
import onnx
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnsim
from nnsim import NnsimError
from nnsim.core.data.samples import Data
from nnsim.project.exports import export, holds_weights, import_weights
from tests.convolutional import CASES, Filters, Pool, document_of
from tests.documents import gate

from .samples import expected, script
from .test_onnx import run
from .test_weights import SAVED, archive, facts

SHEET = """nnsim weights
at zero,low
input shape,2,3,4

layer 1,convolution,leaky_relu
dropout,0.25
size,1,2
stride,1
padding,0
filter 1,column 1,column 2
channel 1 row 1,0.5,-1.25
channel 2 row 1,3,4
b,0.75
filter 2,column 1,column 2
channel 1 row 1,5,6
channel 2 row 1,7,8
b,-2

layer 2,pooling,max
size,2
stride,2

layer 3,sigmoid
from,a2_1,a2_2,b
neuron 1,1,-1,0
"""
FILTERS = {
    "W1": np.ones((1, 1, 2, 2)),
    "input_shape": [1, 3, 3],
    "kinds": ["convolution", "pooling"],
    "activations": ["relu", "identity"],
    "method2": "max",
    "size2": 2,
}


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        path = tmp_path / "mine.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        assert holds_weights(path)
        return import_weights(nnsim.new([2, 1]), path)

    return read


def test_the_scripts_are_what_a_lecturer_would_write(tmp_path):
    doc = document_of(*CASES["stride and padding"])
    export(doc, tmp_path / "a.py", "numpy")
    export(doc, tmp_path / "b.py", "torch")
    text = (tmp_path / "a.py").read_text("utf-8") + (tmp_path / "b.py").read_text("utf-8")
    for line in (
        "a1 = np.tanh(convolve(W1, a0, b1, stride=2, padding=1))  # 3×3×4",
        "a2 = mean_pool(a1, 2)",
        "a3 = sigmoid(W3 @ a2.ravel() + b3)",
        "self.layer1 = nn.Conv2d(2, 3, kernel_size=3, stride=2, padding=1)",
        "self.layer2 = nn.AvgPool2d(2)",
        "a3 = torch.sigmoid(self.layer3(a2.flatten(-3)))",
    ):
        assert line in text


def test_onnx_has_its_own_operators_and_a_note_says_what_they_lose(tmp_path):
    notes = export(document_of(*CASES["by hand"]), tmp_path / "m.onnx")
    operators = [node.op_type for node in onnx.load(tmp_path / "m.onnx").graph.node]
    assert "Conv Relu MaxPool Flatten" in " ".join(operators)
    assert "float32, as runtimes need" in notes[-1]


def on_a_threshold():
    """0.1 + 0.2 − 0.3 at the first place, and a hair above and below it at the others."""
    doc = document_of((1, 2, 3), Filters(1, (2, 1), activation="sign"))
    layer = replace(doc.network.output, matrix=np.array([[1, 1, -0.3]]))
    data = Data(np.array([[0.1, 0.3, 0.3, 0.2, 1e-8, -1e-8]]), np.zeros((1, 3)))
    return doc.edited(network=doc.network.with_layer(1, layer), data=data, at_zero="zero")


def test_a_filter_that_gives_zero_on_paper_gives_zero_in_an_export(tmp_path):
    doc = on_a_threshold()
    export(doc, tmp_path / "m.onnx")
    assert run(tmp_path / "m.onnx", doc.data.inputs).tolist() == [[0, 1, -1]]
    assert script(doc, "numpy", tmp_path)["predict"](doc.data.inputs).tolist() == [[0, 1, -1]]


@pytest.mark.torch
def test_the_torch_module_takes_pictures_and_drops_only_in_training(tmp_path):
    import torch

    doc = document_of(*CASES["overlapping windows"])
    doc = doc.edited(network=doc.network.with_layer(2, replace(doc.network.layer(2), dropout=0.5)))
    model, pictures = (
        script(doc, "torch", tmp_path)["Network"](),
        torch.tensor(doc.data.inputs).reshape(-1, 1, 7, 6),
    )
    torch.manual_seed(0)
    with torch.no_grad():
        assert_allclose(model(pictures), expected(doc), 1e-12)
        assert_allclose(model(pictures[0]), expected(doc)[0], 1e-12, strict=True)
        assert not np.allclose(model.train()(pictures), expected(doc))
        doc = on_a_threshold()
        assert script(doc, "torch", tmp_path)["Network"]()(doc.data.inputs.tolist()).tolist() == [
            [0, 1, -1]
        ]


def test_a_sheet_shows_each_filter_as_a_grid(tmp_path, read):
    doc = read(SHEET)
    first = doc.network.layer(1)
    assert first.weights.tolist() == [[[[0.5, -1.25]], [[3, 4]]], [[[5, 6]], [[7, 8]]]]
    assert (first.biases.tolist(), first.dropout, doc.data.shape) == ([0.75, -2], 0.25, (2, 3, 4))
    assert read(SHEET.replace("\nb,", "\ntheta,")).network.layer(1).biases.tolist() == [-0.75, 2]
    export(doc, tmp_path / "w.csv")
    assert (tmp_path / "w.csv").read_text("utf-8-sig") == SHEET


@pytest.mark.parametrize("how", SAVED)
def test_a_spreadsheet_may_save_filters_in_its_own_way(read, how):
    with_decimals = SHEET.replace("stride,1", "stride,1.00")
    assert facts(read(SAVED[how](with_decimals), "utf-16")) == facts(read(SHEET))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("input shape,2,3,4\n", "", 'Row 4: It reads pictures. Add a row such as "input shape'),
        ("shape,2,3,4", "shape,3,4", 'Row 3, column "columns": A number is missing'),
        ("shape,2,3,4", "shape,2,3,1e9", "Row 3: The number of inputs must be from 1 to 4,096"),
        ("shape,2,3,4", "shape,1,3,4", 'Row 11: It starts with "channel 1 row 1", but "row 1"'),
        ("shape,2,3,4", "shape,2,4,4", 'Row 24: The column "a2_3" is missing'),
        ("size,1,2", "size,1,1e12", "Row 5: A window's size must be from 1 to 64"),
        ("size,1,2", "size,1,3", 'Row 10: The column "column 3" is missing'),
        ("size,2", "size,4", "Row 19: A 4×4 window does not fit on 3×3 maps"),
        ("stride,1", "stride,1.5", "Row 8: The stride must be in whole numbers"),
        ("dropout,0.25", "dropout,25", "Row 5: The dropout must be from 0 to 0.95"),
        ("channel 2 row 1,3,4\n", "", 'Row 12: It starts with "b", but "channel 2 row 1" should'),
        ("7,8", "7,", 'Row 16, column "column 2": A number is missing'),
        ("7,8", "7,8,9", "Row 16: It has 3 values under 2 headings"),
        ("7,8", "7,cut", '"cut" is not a number'),
        ("b,-2\n", "", 'Row 14: Give every filter a row "b"'),
        ("b,0.75\n", "", 'Row 13: Give every filter a row "b"'),
        ("pooling,max", "pooling,min", 'Row 19: The method is "min"'),
        ("1,-1,0\n", "1,-1,0\nlayer 4,pooling,max", "Row 26: .* before every dense layer"),
    ],
)
def test_a_slip_in_a_sheet_of_filters_is_named(read, old, new, message):
    assert old in SHEET
    with pytest.raises(NnsimError, match=message):
        read(SHEET.replace(old, new))


def test_an_archive_of_filters_made_by_hand_imports(read):
    assert_array_equal(nnsim.predict(read(archive(**FILTERS)), [range(9)]), [[4 + 5 + 7 + 8 + 3]])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kinds": None}, "layer 1: W1 holds filters"),
        ({"kinds": ["convolution"]}, "a word for each layer"),
        ({"kinds": ["conv", "pooling"]}, 'layer 1: Its kind is "conv"'),
        ({"input_shape": None}, "layer 1: It reads pictures"),
        ({"input_shape": [3, 3]}, r"input_shape has shape \(2,\)"),
        ({"input_shape": [1, np.inf, 3]}, "input_shape must hold whole numbers"),
        ({"input_shape": [3, 3, 1]}, "each channel that it reads: 3, not 1"),
        ({"W1": np.ones((2, 2))}, "W1 needs four axes"),
        ({"W1": np.ones((0, 1, 2, 2)), "b1": None}, "number of filters must be from 1"),
        ({"stride1": 0}, "layer 1: The stride must be from 1"),
        ({"size2": None}, "layer 2: The array size2 is missing"),
        ({"activations": ["relu", "relu"]}, "pooling layer has no activation"),
        ({"padding2": 1}, '"padding2" is no part of this network'),
        ({"veto_layers": [1]}, "Only a dense layer can have a veto"),
    ],
)
def test_a_slip_in_an_archive_of_filters_is_named(read, changes, message):
    with pytest.raises(NnsimError, match=message):
        read(archive(**FILTERS | changes))


def test_filters_go_only_into_a_document_whose_pictures_fit(tmp_path):
    export(document_of((1, 4, 9), Pool("max", 2), (3, "softmax")), tmp_path / "w.npz")
    with pytest.raises(NnsimError, match=r"pictures are 1×6×6, but .* 1×4×9"):
        import_weights(nnsim.new(None, data="bars"), tmp_path / "w.npz")
    with pytest.raises(NnsimError, match="for 36 inputs"):
        import_weights(gate(), tmp_path / "w.npz")


def test_latex_gives_the_sum_at_one_place_and_a_grid_for_each_filter_and_channel(tmp_path):
    export(document_of(*CASES["stride and padding"]), tmp_path / "net.tex")
    text = (tmp_path / "net.tex").read_text("ascii")
    assert r"W^{(1)}_{f,k,i,j} \, x_{k,\,2r + i - 3,\,2c + j - 3} + (b^{(1)})_f" in text
    assert r"\frac{1}{4} \sum_{i,j=1}^{2} a^{(1)}_{k,\,2r + i - 2,\,2c + j - 2}" in text
    assert text.count(r"\underset{3 \times 3}") == 3 * 2
