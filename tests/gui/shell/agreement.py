"""What each view must show of the model, whatever has been done to it."""

import pytest

import nnsim
from nnsim.gui.base.hub import BaseView
from nnsim.project.viewmodels.working import explain
from nnsim.text.numbers import number
from nnsim.text.shapes import shape


def agree(me):
    # The learning curve is filled in from the background, and reaches its view a moment later.
    is_unscored = me.document.kind != "hopfield" and me.document.timeline.scoring_cost
    if is_unscored or me.window.player.is_catching_up:
        me.rest()
    document, views = me.document, me.window.findChildren(BaseView)
    checks = {"layers": LAYERED, "hopfield": HOPFIELD, "map": MAP}[document.kind]
    for view in filter(BaseView.isVisible, views):
        if view.key in checks:
            checks[view.key](view, me, document)
        # No view may be out of date: asked again, it must say what it said.
        said = view.describe()
        view.refresh()
        assert view.describe() == said, view.key
    unsaved = me.session.modified and not me.window.workspace.in_course
    assert ("•" in me.window.windowTitle()) == unsaved


def corner(table):
    model = table.model()
    rows, columns = range(min(4, model.rowCount())), range(min(4, model.columnCount()))
    return {(j, i): model.index(j, i).data() for j in rows for i in columns}


def weights(view, me, document):
    layer = document.network.layer(view.model.number)
    if grid := view.model.grid:
        shown = layer.weights[grid.filter, grid.channel]
        for (j, i), text in corner(view.table).items() if view.model.mode == "weights" else ():
            assert i == shown.shape[1] or text == number(shown[j, i], 6)
        return
    assert view.model.rowCount() == len(layer.matrix)
    for (j, i), text in corner(view.table).items() if view.model.mode == "weights" else ():
        value = layer.matrix[j, i] * (
            -1 if i == layer.fan_in and document.bias_form == "threshold" else 1
        )
        assert text == (number(value, 6) if layer.links[j, i] else "cut")


def samples(view, me, document):
    for (row, i), text in corner(view.table).items():
        if row < len(document.data) and i < document.network.inputs:
            assert text == number(float(document.data.inputs[row, i]), 6)


def activations(view, me, document):
    run = me.session.run
    so_far = run.x[: run.time + 1]
    assert so_far[-1].tolist() == me.session.x.tolist()
    if view.plot.sheet is view.plot.cards:
        shown = document.network.prediction(view.plot.cards.a[-1])
        # Within a step's phases, the outputs are those under its dropout.
        wanted = me.session.prediction if run.signals.masks else nnsim.predict(document, so_far)[-1]
        assert shown == pytest.approx(wanted, nan_ok=True)


def diagram(view, me, document):
    assert view.surface.isVisible() and (view.surface is view.canvas) != bool(
        document.network.sliding
    )
    assert document.network.sliding or view.canvas.places.plan.wiring == document.network.wiring
    if not me.window.status.timer.isActive():
        is_told = "counts" not in me.session.restraint.hidden
        assert (f"{shape(document.network)} network" in me.status) == is_told


def input_space(view, me, document):
    assert (
        view.plot.space.network is document.network and view.plot.space.state.data is document.data
    )


def working(view, me, document):
    pointed = me.window.hub.hovered if document.network.sliding else None
    heading = explain(me.session, view.every.isChecked(), pointed)[0]
    assert me.working.startswith((heading.text, heading.short or heading.text))


def timeline(view, me, document):
    step = document.step if document.kind == "hopfield" else document.state.step
    assert view.plot.plotted.step == step


def symmetric(view, me, document):
    for at, text in corner(view.table).items():
        assert text == number(document.network.weights[at[::-1]])


def prototypes(view, me, document):
    for at, text in corner(view.table).items():
        assert text == number(document.network.weights[at])


LAYERED = {x.__name__: x for x in (weights, samples, activations, input_space, working, timeline)}
LAYERED["network"] = diagram
HOPFIELD = {"weights": symmetric, "timeline": timeline}
MAP = {"weights": prototypes, "timeline": timeline}
