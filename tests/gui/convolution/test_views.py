"""Every view shows the truth of a convolutional network, or says why it cannot."""

from dataclasses import replace

import numpy as np
import pytest

import nnsim
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.gui.appearance.zoom import actual
from nnsim.project.edits.weight_edits import set_weights
from nnsim.project.sessions.layered import Session
from nnsim.project.viewmodels.curves import Curves
from nnsim.project.viewmodels.matrices import Term
from nnsim.text.shapes import shape
from tests.convolutional import CASES, document_of
from tests.gui.student import settle

ALWAYS = {"pictures", "pad", "weights", "samples", "trace", "matrix", "batching", "activations"}
ALWAYS |= {"results", "curves", "error_surface", "input_space"}


@pytest.mark.parametrize("name", CASES)
def test_every_view_works_or_says_why_not_while_training_goes_on(me, name):
    me.start_from(document_of(*CASES[name]))
    network, shown = me.document.network, set()
    for card in me.window.bench.cards:
        for kind in card.kinds:
            me.window.bench.bring_forward(kind.key)
            me.push("step")
            for k in (1, len(network.sliding)):
                me.session.select_neuron(NeuronIndex(k, network.sizes[k] - 1))
                card.grab()
            if card.shows_a_view:
                shown.add(kind.key)
                card.view(kind).describe()
            else:
                assert card.notice.text()
    assert shown >= ALWAYS
    assert ("hidden_space" in shown) == (network.layer_count > len(network.sliding))
    me.view("Activations")
    for sheet in ("All samples", "Spread"):
        me.choose("activations_show", sheet)
        assert me.view("Activations").describe()


@pytest.mark.parametrize("batched", [False, True])
def test_matrix_writes_a_convolution_as_one_product(me, batched):
    me.start_from(document_of(*CASES["stride and padding"]))
    view = me.view("Matrix")
    if batched:
        me.click("matrix_batch")
    w, x, b, z = [part.values for part in view.equation if isinstance(part, Term)][:4]
    assert (w.shape, x.shape) == ((3, 18), (18, 36 if batched else 12))
    assert w @ x + b == pytest.approx(z)
    first = me.document.data.inputs[me.session.sample].reshape(2, 5, 7)
    assert x[:, 5].tolist() == first[:, 1:4, 1:4].ravel().tolist()


def test_the_error_surface_over_two_shared_weights_is_the_networks_error(me):
    me.start_from(document_of(*CASES["colour, pooled first"]))
    surface = me.view("Error surface").surface
    assert surface.pair == (WeightIndex(2, 0, 0), WeightIndex(2, 0, 1))
    moved = set_weights(me.document, surface.weights_for((2.0, -1.0)))
    error = moved.state.score.error(moved.training.error)
    assert surface.errors(np.array([[2.0], [-1.0]])) == pytest.approx(error)


def test_pooling_has_a_curve_of_delta_but_none_of_a_gradient():
    session = Session(nnsim.train(document_of(*CASES["by hand"]), steps=2).document)
    assert list(Curves(session, "gradient", False).own) == [1, 3]
    assert list(Curves(session, "delta", False).own) == [1, 2, 3]


def test_a_click_in_activations_picks_that_cell_of_that_map(me):
    me.start_from(document_of(*CASES["by hand"]))
    plot = me.view("Activations").plot
    for at in (NeuronIndex(1, 16 + 4 * 2 + 3), NeuronIndex(2, 5), NeuronIndex(0, 8)):
        me.click((plot.viewport(), actual(plot.cards.outlines(at)[-1].center())))
        assert me.session.selection.neuron == at
    first, below, next_map = (plot.cards.outlines(NeuronIndex(1, j))[0] for j in (0, 4, 16))
    assert (below.left(), below.top()) == pytest.approx((first.left(), first.bottom()))
    assert (next_map.topLeft() - first.topLeft()).manhattanLength() == pytest.approx(
        4 * first.width()
    )


def test_a_map_is_dead_only_if_all_its_cells_are(me):
    document = nnsim.set_layer(
        nnsim.new("2@3x3,3", data="bars"), 1, weights=np.ones((2, 1, 3, 3)), biases=[-4, -9]
    )
    me.start_from(document)
    view = me.view("Activations")
    me.choose("activations_show", "Spread")
    assert "no δ): map 2 of layer 1." in view.describe()
    assert "map 1 of layer 1: from 0 to 1" in view.describe()


def test_pictures_shows_each_layers_filters(me):
    me.start_from(document_of(*CASES["overlapping windows"]))
    view = me.view("Pictures")
    assert [tile.height() / tile.width() for tile in view.tiles().values()] == [1.5, 1.5]
    me.choose("picture_subject", "Filters of layer 3")
    me.click((view.sheet, actual(view.tiles()[2].center())))
    assert me.find("weights_filter").currentText() == "Filter 3"
    assert me.find("weights_layer").currentText() == "Convolution 3"


def test_pictures_offers_no_weights_where_pooling_stands_before_them(me):
    me.start_from(nnsim.new("max2,3", data="bars"))
    choice = me.view("Pictures").subjects
    assert [choice.itemText(k) for k in range(choice.count())] == ["Read wrongly", "Samples"]


def pixel(me, row, column):
    square = me.view("Picture").square()
    square.setSize(square.size() / 6)
    place = square.translated(column * square.width(), row * square.height()).center()
    return me.find("pad"), actual(place)


def test_pixels_of_a_small_picture_are_switched_and_painted_and_the_maps_follow(me):
    me.start_from(nnsim.new("conv", data="bars"))
    sample = me.session.x
    me.click(pixel(me, 5, 0))
    assert np.flatnonzero(me.session.x != sample).tolist() == [30]
    me.click("clear_pad")
    me.drag(pixel(me, 2, 1), pixel(me, 2, 4))
    me.click(pixel(me, 2, 4))
    assert np.flatnonzero(me.session.x).tolist() == [13, 14, 15]
    layer, drawn = me.document.network.layer(1), me.view("Activations").plot.cards.z[0]
    assert drawn.reshape(4, 4, 4)[:, 1, 1] == pytest.approx(layer.weights[:, 0, 1].sum(axis=1))


def test_clicks_take_a_pixel_of_a_colour_picture_through_the_colours(me):
    me.open_example("Colour")
    me.click("clear_pad")
    for colour in ([1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]):
        me.click(pixel(me, 1, 4))
        assert me.session.x.reshape(3, 6, 6)[:, 1, 4].tolist() == colour


def test_a_small_picture_is_drawn_by_keyboard(me):
    me.start_from(nnsim.new("conv", data="bars"))
    me.find("pad").setFocus()
    me.press("Del", "Shift+Down", "Shift+Down", "Alt+Left", "Return", "Alt+Right", "Return")
    assert np.argwhere(me.session.x.reshape(6, 6)).tolist() == [[1, 3], [2, 3], [3, 2]]


def test_other_data_takes_the_network_that_can_read_it_and_undo_brings_it_back(me):
    document = document_of(*CASES["convolution last"])
    me.start_from(replace(document, notes="Mine"))
    before = me.document
    me.pick("Data", "Built-in data", "Bars")
    assert shape(me.document.network) == "1×6×6 → 4@3×3 → max 2 → 3"
    me.pick("Data", "Built-in data", "XOR")
    assert not me.document.network.sliding
    me.press("Ctrl+Z", "Ctrl+Z")
    settle()
    assert me.document.network is before.network


def test_imported_pictures_can_start_a_convolutional_network(me):
    digits = nnsim.new(None, data="digits").data
    rows = [[*x.astype(int), "ab"[k % 2]] for k, x in enumerate(digits.inputs[:40])]
    (me.folder / "digits.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    me.drop(me.folder / "digits.csv")
    me.qtbot.waitUntil(lambda: me.find("import_plans").count() > 0, timeout=30_000)
    me.choose("import_plans", "A new convolutional")
    me.answer("Import")
    assert shape(me.document.network) == "1×28×28 → 8@5×5 → max 2 → 16@5×5 → max 2 → 1"
    assert me.document.state.scores and me.document.training.optimiser == "adam"
