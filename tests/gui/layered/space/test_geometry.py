"""Hidden space, the error surface, 3D, and links that bend a boundary."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF

import nnsim
from nnsim.core.analysis.geometry_3d import rotation, section
from nnsim.core.network.wiring import WeightIndex
from tests.documents import BITS, XOR, document, layer, parameters


def sides(space):
    return [space.lines[0].side(point) > 0 for point in space.points.tolist()]


def test_xor_becomes_separable_in_hidden_space(me):
    me.open_example("XOR becomes separable")
    view = me.view("Hidden space")
    assert sides(view.space) != XOR
    me.run_flat_out()
    first = me.document.network.layers[0]
    assert view.space.points == pytest.approx(np.tanh(BITS @ first.weights.T + first.biases))
    assert sides(view.space) == XOR
    me.click(me.on_chart(view.chart, *view.space.points[3]))
    assert me.working.startswith("Sample 4")


def test_hidden_space_speaks_only_of_the_line_and_the_grid_that_it_draws(me):
    me.open_example("XOR becomes separable")
    words = me.view("Hidden space").describe()
    assert "The line" in words and "grid" in words
    helpers, unwired = layer([[1, 1], [1, 1]], [-0.5, -1.5], "step"), layer([[0, 0]], [0], "step")
    me.start_from(document(helpers, unwired, x=BITS, y=XOR))
    words = me.view("Hidden space").describe()
    assert "4 samples" in words and "The line" not in words and "grid" not in words


def test_a_wide_layer_is_seen_edge_on_by_components_or_along_axes(me):
    me.open_example("A hidden layer bends the boundary")
    me.press("F9")
    view, network, x = me.view("Hidden space"), me.document.network, me.document.data.inputs
    hidden = np.tanh(x @ network.layers[0].weights.T + network.layers[0].biases)
    assert sides(view.space) == (nnsim.predict(me.document, x)[:, 0] > 0.5).tolist()
    me.choose("projection", "principal")
    assert view.space.points.var(axis=0, ddof=1) == pytest.approx(
        np.linalg.eigvalsh(np.cov(hidden.T))[:1:-1]
    )
    me.choose("projection", "chosen")
    me.choose("hidden_across", "a₄")
    assert view.space.points == pytest.approx(hidden[:, [3, 1]])


def test_the_error_surface_has_the_path_the_optimum_and_takes_clicks(me):
    me.open_example("Fitting a line")
    view, data = me.view("Error surface"), me.document.data
    x, y = data.inputs[:, 0], data.targets[:, 0]
    me.press("F8", "F8")
    assert view.surface.path.tolist() == [
        me.document.at(k).network.flat().tolist() for k in range(3)
    ]
    assert view.surface.errors(np.array([[2.0], [-1.0]])) == pytest.approx(
        np.mean((2 * x - 1 - y) ** 2) / 2
    )
    assert view.surface.optimum == pytest.approx(np.polyfit(x, y, 1))
    assert "2/λmax = 1.63" in view.words.text()

    before = me.document
    me.drag(me.on_chart(view.chart, 0, 0), me.on_chart(view.chart, -0.5, 1))
    assert me.document.network.flat() == pytest.approx([-0.5, 1], abs=0.02)
    me.press("Ctrl+Z")
    assert me.document is before
    me.choose("surface_across", "b")
    assert view.surface.optimum == pytest.approx(np.polyfit(x, y, 1)[::-1])
    me.click("solve")
    assert me.document.network.flat() == pytest.approx(np.polyfit(x, y, 1))


def test_with_a_penalty_the_star_is_still_the_lowest_point(me):
    me.open_example("Fitting a line")
    me.set(l2="2", batch_size="5", reduce="sum")
    me.set(bias_form="threshold")
    surface = me.view("Error surface").surface
    around = surface.optimum[:, None] + 1e-3 * np.array([[0, 1, -1, 0, 0], [0, 0, 0, 1, -1]])
    assert surface.errors(around).argmin() == 0


def test_the_3d_view_turns_and_edge_on_parts_the_classes(me):
    me.open_example("A plane in three dimensions")
    me.run_flat_out()
    view = me.view("3D")
    before = view.pixels(view.points)
    me.drag((view.scene, QPoint(20, 20)), QPoint(60, 25))
    assert not np.allclose(view.pixels(view.points), before)
    me.click("edge_on")
    corners = view.pixels(section(*view.planes[0]))
    _, spread, (_, across) = np.linalg.svd(corners - corners[0])
    assert spread[1] == pytest.approx(0, abs=1e-6)
    side = (view.pixels(view.points) - corners[0]) @ across > 0
    assert len(set(zip(side, me.document.data.targets[:, 0], strict=True))) == 2


def test_a_diagonal_plane_cuts_the_cube_in_a_regular_hexagon():
    corners = section(np.ones(3), 0)
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1) == pytest.approx(
        [2**0.5] * 6
    )
    assert len(section(np.ones(3), 4)) == 0
    assert np.linalg.det(rotation(0.7, -0.4)) == pytest.approx(1)


def test_a_feature_lets_one_perceptron_learn_xor(me):
    me.click("data_xor")
    me.click("layer_0")
    me.pick("Feature x₁x₂")
    me.run_flat_out()
    assert "Converged" in me.working and "3D" in me.tabs
    assert me.colour_at(-0.2, -0.2) == me.colour_at(1.2, 1.2) != me.colour_at(-0.1, 1.25)
    me.click("remove_neuron_0")
    assert me.document.network.sizes == (1, 1)


def test_shortcuts_drawn_by_hand_make_xor_with_one_hidden_unit(me):
    me.start_from(document(layer([[1, 1]], [-1.5]), layer([[-2]], [-0.5]), x=BITS, y=XOR))
    me.drag(me.node(0, 0), me.node(2, 0))
    assert me.weights[0][2] == "cut"
    me.enter(me.cell(0, 1), "1")
    me.drag(me.node(0, 1), me.node(2, 0))
    me.click((me.canvas, QPoint(5, 100)))
    arc = me.canvas.places.arcs[1][WeightIndex(2, 0, 2)]
    me.double_click((me.canvas, QPointF(*arc[len(arc) // 2]).toPoint()))
    me.type("1")
    me.press("Return")
    assert parameters(me.document)[1] == [[-2, 1, 1, -0.5]] and "all 4 right" in me.status
    me.drag(me.node(2, 0), me.node(0, 0))
    assert "A link runs to a neuron of a later layer" in me.status


def test_gates_are_wired_by_hand_and_named_in_the_truth_table(me):
    me.pick("Network", "Use McCulloch")
    for source in (0, 1):
        me.right_click(me.link(1, 0, source))
        me.pick("Excitatory")
    table = me.find("truth_table")
    for threshold, outputs, name in (("2", "0001", "AND"), ("1", "0111", "OR")):
        me.enter(me.cell(0, 2), threshold)
        assert "".join(row[2] for row in me.cells(table)) == outputs
        assert table.note.text() == f"ŷ is {name}"
    me.enter(me.cell(0, 0), "5")
    me.right_click(me.link(1, 0, 1))
    me.pick("Inhibitory")
    assert table.note.text() == "ŷ is x₁"
    me.click("layer_1")
    me.pick("Inhibition is an absolute veto")
    assert table.note.text() == "ŷ is x₁ AND NOT x₂"
    me.click(me.cell(3, 0, table))
    assert "an inhibitory input is on: veto" in me.working


@pytest.mark.parametrize("title", ["Generated digits", "An autoencoder"])
def test_plots_of_pictures_begin_with_pixels_that_are_not_blank(me, title):
    me.open_example(title)
    pair = me.view("Error surface").surface.pair
    for pixels in (me.session.selection.axes, [at.source for at in pair]):
        assert me.document.data.inputs[:, pixels].std(axis=0).min() > 0.2


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("XOR becomes separable", ["y = 0", "y = 1"]),
        ("Generated digits", [f"class {k}" for k in range(10)]),
        ("An autoencoder", [f"class {k}" for k in range(10)]),
    ],
)
def test_both_spaces_have_a_key_to_the_classes(me, title, names):
    me.open_example(title)
    for view, key in (("Hidden space", "hidden_space_key"), ("Input space", "input_space_key")):
        me.view(view)
        marked = [x for x in me.find(key).entries if x.symbol == "marker"]
        assert [(x.number, x.text) for x in marked] == [*enumerate(names)]


def test_three_classes_are_each_in_their_true_region_of_hidden_space(me):
    me.open_example("Three spirals with Adam")
    me.press("F9")
    space = me.view("Hidden space").space
    assert (
        pytest.approx(nnsim.predict(me.document, me.document.data.inputs))
        == space.outputs(space.points.T).T
    )


def test_a_plane_that_misses_the_box_is_left_out(me):
    me.start_from(nnsim.set_layer(nnsim.new([3, 1], data="and"), 1, biases=[50]))
    assert "3D" in me.view("3D").title and not me.window.grab().isNull()
