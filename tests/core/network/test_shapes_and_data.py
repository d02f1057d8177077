import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import nnsim
from nnsim.core.analysis.geometry import Box, Line, Plane, boundary
from nnsim.core.data.built_in import DATASETS, generate
from nnsim.core.data.samples import Recipe
from nnsim.core.network.wiring import NeuronIndex
from nnsim.project.edits import shape_edits, weight_edits
from nnsim.project.edits.data_edits import use_dataset
from tests.documents import document, gate, layer, parameters

LEVELS = (0.0, 1.0)


def two_three_one():
    return document(
        layer([[1, 2], [3, 4], [5, 6]], [7, 8, 9], "tanh", mask=[[1, 1], [1, 1], [0, 1]]),
        layer([[10, 11, 12]], [13]),
    )


def test_removing_a_neuron_keeps_the_others_weights_and_cuts():
    smaller = shape_edits.remove_neuron(two_three_one(), NeuronIndex(1, 1))
    assert parameters(smaller) == [[[1, 2, 7], [5, 6, 9]], [[10, 12, 13]]]
    assert smaller.network.layers[0].weights.tolist() == [[1, 2], [0, 6]]


@pytest.mark.parametrize("number", [0, 1, 2])
def test_growing_and_shrinking_a_layer_changes_nothing(number):
    start = two_three_one()
    size = start.network.sizes[number]
    grown = shape_edits.resize_layer(start, number, size + 3)
    assert parameters(shape_edits.resize_layer(grown, number, size)) == parameters(start)


def test_a_third_input_makes_a_three_input_gate():
    wider = shape_edits.resize_layer(
        gate().edited(data=generate(Recipe("and"), 2, 1, LEVELS)), 0, 3
    )
    assert wider.data.targets[:, 0].tolist() == [0] * 7 + [1]


def test_typed_data_gains_a_column_of_zeros():
    assert shape_edits.resize_layer(gate(), 0, 3).data.inputs.tolist()[3] == [1, 1, 0]


@pytest.mark.parametrize("sizes", [[2, 5000, 1], [2000, 2000, 1], [2] * 40, [2, 0, 1], [2]])
def test_shapes_beyond_the_limits_are_refused(sizes):
    with pytest.raises(nnsim.NnsimError, match="must be from"):
        nnsim.new(sizes)


@pytest.mark.parametrize(
    ("method", "deviation"),
    [
        ("xavier", (2 / 500) ** 0.5),
        ("he", (2 / 300) ** 0.5),
        ("uniform", 3**-0.5),
        ("zeros", 0),
        ("constant", 0),
    ],
)
def test_initial_weights_have_the_textbook_spread_and_follow_the_seed(method, deviation):
    first, same, other = (
        weight_edits.initialise(nnsim.new([300, 200]), method=method, seed=seed)
        for seed in (1, 1, 2)
    )
    assert first.network.output.weights.std() == pytest.approx(deviation, rel=0.02)
    assert parameters(first) == parameters(same)
    assert (parameters(first) != parameters(other)) == (deviation > 0)


@given(st.integers(0, 999), st.floats(0, 1), st.integers(2, 4), st.integers(2, 10))
def test_every_cloud_can_be_parted_from_the_rest_with_a_margin(seed, noise, inputs, classes):
    data = generate(Recipe("clouds", 60, noise, seed), inputs, classes, (-1.0, 1.0))
    rows = np.column_stack([data.inputs, np.ones(60)]) * data.targets[:, :1]
    assert linprog(np.zeros(inputs + 1), -rows, -np.ones(60), bounds=(None, None)).success


@pytest.mark.parametrize("name", ["blobs", "circles", "moons", "spirals", "xor", "xnor"])
def test_no_line_parts_the_hard_data(name):
    data = generate(Recipe(name, 200), 2, 1, (-1.0, 1.0))
    rows = np.column_stack([data.inputs, np.ones(len(data))]) * data.targets
    assert linprog(np.zeros(3), -rows, -np.ones(len(data)), bounds=(None, None)).status == 2


def test_the_gates_truth_tables():
    tables = {
        "and": "0001",
        "or": "0111",
        "xor": "0110",
        "nand": "1110",
        "nor": "1000",
        "xnor": "1001",
    }
    for name, table in tables.items():
        assert generate(Recipe(name), 2, 1, LEVELS).targets[:, 0].tolist() == list(map(int, table))


@pytest.mark.parametrize("name", DATASETS)
@pytest.mark.parametrize("sizes", [[1, 1], [3, 2], [20, 4, 12]])
def test_any_network_can_take_any_built_in_data(name, sizes):
    assert nnsim.train(use_dataset(nnsim.new(sizes), Recipe(name)), steps=3).steps == 3


def test_a_vertical_line_crosses_the_whole_view():
    ends, inside = Line(2, 0, -1).cut(Box(-1, 2, -3, 4))
    assert sorted(ends) == [(0.5, -3), (0.5, 4)]
    assert min(u for u, _ in inside) == 0.5


def test_a_slice_agrees_with_the_whole_network():
    doc, plane = nnsim.new([4, 3, 2], seed=5), Plane((3, 1), np.array([0.5, 9, -2, 9]))
    _, output = plane.restrict(doc.network).respond(np.array([[0.25], [-1]]))
    np.testing.assert_allclose(output[:, 0], nnsim.predict(doc, [0.5, -1, -2, 0.25]))


def test_the_boundary_of_a_disc_is_its_circle():
    def inside(points):
        return (np.hypot(*points) < 1).astype(int)

    grid = Box(-2, 2, -2, 2).grid(40, 40)
    pieces = boundary(inside, grid, inside(grid))
    np.testing.assert_allclose(np.hypot(*pieces.reshape(-1, 2).T), 1, atol=0.005)
    assert np.hypot(*(pieces[:, 0] - pieces[:, 1]).T).sum() == pytest.approx(2 * np.pi, rel=0.01)
