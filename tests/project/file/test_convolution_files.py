"""Files with convolution and pooling: as people type them, spoil them, and once saved them."""

import json
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nnsim
from nnsim import NnsimError
from nnsim.project.edits import shape_edits, weight_edits
from nnsim.project.file.reader import loads
from nnsim.project.file.writer import dumps
from tests.convolutional import CASES, document_of

SAVED = Path(__file__).with_name("version-2-convolution.nnsim")
FILTERS = {
    "kind": "convolution",
    "weights": [[[[1, 0], [0, 1]]], [[[0, 1], [1, 0]]]],
    "biases": [0, 0.5],
    "activation": "relu",
}
POOL = {"kind": "pooling", "method": "max", "size": 2}
DENSE = {"weights": [[1, -1]], "biases": [0], "activation": "identity"}


def text_of(*layers, **network):
    network = {"input_shape": [1, 3, 3], "layers": layers or [FILTERS, POOL, DENSE]} | network
    network = {key: value for key, value in network.items() if value is not None}
    return json.dumps({"format": "nnsim", "version": 2, "network": network})


def filters(**changes):
    return text_of(FILTERS | changes, POOL, DENSE)


def pool(**changes):
    return text_of(FILTERS, POOL | changes, DENSE)


@pytest.mark.parametrize(
    "text",
    [
        text_of(),
        text_of().upper().replace('"NNSIM"', '"nnsim"'),
        text_of(
            FILTERS | {"stride": 1.0}, POOL | {"size": 2.0}, DENSE, input_shape=[1.0, 3.0, 3.0]
        ),
        pool(stride=None),
    ],
)
def test_a_typed_file_reads_the_same_in_capitals_or_with_decimal_points(text):
    # The filters' largest answers are 3 + 4 and 4 + 0 + 0.5.
    assert nnsim.predict(loads(text), [[3, 2, 0, 0, 4, 0, 0, 0, 1]]).tolist() == [[7 - 4.5]]


BAD = {
    "layer 1: It reads pictures. Give the network": text_of(input_shape=None),
    "input_shape: Expected a list .* of length 3": text_of(input_shape=[3, 3]),
    "input_shape: Each side must be from 1": text_of(input_shape=[1, -3, -3]),
    "input_shape: The number of inputs must be from 1 to 4,096": text_of(
        input_shape=[1, 9, 10**12]
    ),
    "input_shape: 1×3×3 makes 9 inputs, but layer 1 reads 2": text_of(DENSE),
    "filter 1: There should be 3, one grid of rows for each channel": text_of(
        input_shape=[3, 3, 1]
    ),
    "layer 3: weights: Row 1 should have 8 numbers, not 2": text_of(input_shape=[1, 5, 5]),
    "layer 2: .* Put them before every dense layer": text_of(DENSE, FILTERS, input_shape=None),
    "layer 4: .* Put them before every dense layer": text_of(FILTERS, POOL, DENSE, POOL),
    "take no features": text_of(features=["x1^2"]),
    "filter 1: There should be 1, .* not 2. Weights are written as": filters(
        weights=[[[1, 0], [0, 1]]]
    ),
    r"filter 1: channel 1: .*Expected a list.*\[filter\]": filters(weights=[[[1, 0]]]),
    r"filter 1: Expected a list.*\[filter\]": filters(weights=[1, 0]),
    r"row 1, column 1: Expected a number.*\[filter\]": filters(weights=[[[[[1]]]]]),
    "filter 1: channel 1: Row 2 should have 2 numbers, not 1": filters(weights=[[[[1, 0], [1]]]]),
    "filter 2: channel 1: There should be 1 row, not 2": filters(weights=[[[[1]]], [[[1], [1]]]]),
    "filter 1: channel 1: There should be at least one row": filters(weights=[[[[]]]]),
    "row 1, column 2: The number is not finite": filters(weights=[[[[1, float("nan")]]]]),
    "number of filters must be from 1 to 256, not 0": filters(weights=[]),
    "number of filters must be from 1 to 256, not 257": filters(weights=[[[[1]]]] * 257),
    "biases: There should be 2, one per filter, not 4": filters(biases=[0] * 4),
    "layer 1: A 1×4 window does not fit on 3×3 maps": filters(weights=[[[[1] * 4]]] * 2),
    "layer 1: The stride must be from 1 to 64, not 0": filters(stride=0),
    "layer 1: stride: Expected a whole number, got a list": filters(stride=[1, 1]),
    "layer 1: padding: Expected a whole number, got text": filters(padding="same"),
    "layer 1: The padding must be from 0 to 32": filters(padding=10**15),
    'layer 1: kind is "conv2d". Use one of: dense, convolution, pooling': filters(kind="Conv2D"),
    'layer 1: The key "mask" is unknown': filters(mask=[[1]]),
    'layer 1: Its weights are filters. Add "kind": "convolution"': text_of(
        {key: value for key, value in FILTERS.items() if key != "kind"}
    ),
    'layer 2: The method is "average". Use one of: max, mean': pool(method="average"),
    "layer 2: A window's size must be from 1 to 64": pool(size=10**15),
    "layer 2: A 3×3 window does not fit on 2×2 maps": pool(size=3),
    'layer 2: The key "activation" is unknown': pool(activation="relu"),
    "A network needs a layer with weights": text_of(POOL),
    "cells in a layer's maps must be from 1 to 100,000": text_of(
        FILTERS | {"weights": [[[[1]]]] * 256, "biases": None, "padding": 32},
        input_shape=[1, 64, 64],
    ),
    "over all its places, must be from 1 to 2,000,000": text_of(
        FILTERS | {"weights": [[[[1]]]] * 8, "biases": None},
        POOL | {"size": 32, "stride": 1},
        input_shape=[1, 64, 64],
    ),
}


@pytest.mark.parametrize("message", BAD)
def test_a_slip_is_named_before_anything_large_is_made(message):
    loads(text_of())  # so that nothing is imported while memory is watched
    tracemalloc.start()
    try:
        with pytest.raises(NnsimError, match=message):
            loads(BAD[message])
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def eventful():
    """Under Adam, with a fixed bias, and a filter added on the way."""
    doc = document_of(
        *CASES["overlapping windows"], samples=5, optimiser="adam", learning_rate=0.01
    )
    doc = nnsim.train(weight_edits.set_bias_mode(doc, 3, "fixed"), steps=3).document
    doc = nnsim.train(shape_edits.change_sliding(doc, 1, filters=3), steps=4).document
    return replace(doc.at(5), notes="Three filters")


def test_a_file_saved_in_format_2_opens_with_its_history():
    doc, expected = nnsim.load(SAVED), eventful()
    assert json.loads(SAVED.read_bytes())["version"] == 2
    assert (doc.notes, doc.state.step, doc.timeline.starts) == ("Three filters", 5, [0, 3])
    assert (doc.training, doc.data.shape) == (expected.training, (1, 7, 6))
    for step in (0, 2, 5, 7):
        then, wanted = doc.at(step).network, expected.at(step).network
        assert [x.plan for x in then.sliding] == [x.plan for x in wanted.sliding]
        assert_allclose(then.flat(), wanted.flat(), atol=1e-12)
    assert not np.array_equal(doc.at(7).network.flat(), doc.network.flat())
    assert json.loads(dumps(doc)) == json.loads(SAVED.read_bytes())
