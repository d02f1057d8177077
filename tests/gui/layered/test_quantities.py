"""A quantity in an awkward unit, with gaps in its inputs, as the window shows it."""

import pytest
from PySide6.QtCore import Qt

import nnsim
from tests.documents import prices
from tests.gui.touring import each_view


def test_the_views_show_raw_values_and_the_fit(me):
    doc = nnsim.train(prices()).document
    me.start_from(doc)
    said = {view.key: view.describe() for view, _ in each_view(me)}
    assert f"R² {doc.state.score.r2:.3g}, RMS error {doc.state.score.rms:.0f}" in said["results"]
    table = me.view("Samples").table
    [predicted] = nnsim.predict(doc, doc.data.inputs[0])
    assert me.cells(table)[0][2:] == [f"{doc.data.targets[0, 0]:.0f}", f"{predicted:.0f}"]
    tips = [table.model().index(row, 0).data(Qt.ItemDataRole.ToolTipRole) for row in (0, 1)]
    assert ["was empty" in tip for tip in tips] == [True, False]


def test_the_targets_scaling_is_switched_from_the_menu_and_undone(me):
    me.start_from(prices())
    me.pick("Data", "Targets are", "As they are")
    me.tab("Working")
    assert me.document.state.score.loss > 1e6 and "offset + scale" not in me.working
    me.pick("Data", "Targets are", "Standardised")
    assert me.document.state.score.loss < 10 and "ŷ = " in me.working
    me.press("Ctrl+Z")
    assert me.document.network.output_scaling is None


@pytest.mark.parametrize("kept", [0, 1])
def test_a_scaled_quantity_can_lose_its_samples_and_be_given_new_ones(me, kept):
    doc = nnsim.train(prices(), steps=3).document
    me.start_from(doc)
    predicted = nnsim.predict(doc, doc.data.inputs[0])
    me.click(me.cell(0, 0, me.view("Samples").table))
    me.press("Ctrl+A", "Del")
    for _ in range(kept):
        me.click(me.view("Samples").add)
    assert len(me.document.data) == kept
    said = " ".join(view.describe() for view, _ in each_view(me))
    assert said and "nan" not in said.split()
    for _ in range(1 + kept):
        me.press("Ctrl+Z")
    assert nnsim.predict(me.document, doc.data.inputs[0]) == pytest.approx(predicted)
