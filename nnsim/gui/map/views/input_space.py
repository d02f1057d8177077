"""The input space of a map, under the mouse and the keyboard."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu

from nnsim.core.analysis.geometry import Point
from nnsim.gui.appearance import icons, theme, zoom
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.keys import PASS, Key, Keys, held
from nnsim.gui.base.selection_keys import SAMPLE_KEYS
from nnsim.gui.base.spots import Spot
from nnsim.gui.map.hub import MapHub, MapView
from nnsim.gui.training.plane import REACH, Drag
from nnsim.gui.training.plane_controls import PlaneControls
from nnsim.gui.widgets.controls import add_item, sentences
from nnsim.gui.widgets.plots.base import ZOOM_KEYS
from nnsim.gui.widgets.plots.key import Entry, PlotKey, markers
from nnsim.gui.widgets.plots.points import nearest
from nnsim.gui.widgets.plots.targets import described
from nnsim.language import tr
from nnsim.project.documents.map import MapDocument
from nnsim.project.edits import data_edits, map_edits
from nnsim.project.lessons.on_the_bench.pointers import Pointer
from nnsim.project.sessions.map import WINNER
from nnsim.project.viewmodels.map.units import about_unit, class_names
from nnsim.project.viewmodels.working.map import grid_in_words, standing
from nnsim.text.data_names import input_name
from nnsim.text.phrases import counted, listed

from . import scene
from .keys import UNIT_KEYS
from .plot import MapPlot

TOOLS = {
    "move": tr("Drag a prototype or a sample. Press Delete to remove the selected sample."),
    "add": tr("Click to add samples."),
    "probe": tr("Click or drag to see which unit wins any input, without adding it to the data."),
}


@guarded
class MapEditor(MapPlot):
    keymap = Keys(
        tr("Map: Input space"),
        Key("Arrows", tr("Move the probe, to try any input"), lambda s, *way: s._nudge_probe(*way)),
        Key("A", tr("Add a point where the probe is"), lambda s: s._add_at_probe()),
        *SAMPLE_KEYS,
        *UNIT_KEYS,
        Key(
            "Shift+Arrows",
            tr("Move the selected prototype, or else the selected sample"),
            lambda s, *way: s._nudge(*way),
        ),
        Key("Del", tr("Delete the selected sample"), lambda s: s._with_sample(s._delete)),
        *ZOOM_KEYS,
        Key("Esc", tr("Put the probe away, and select nothing"), lambda s: s._escape()),
    )

    # What is under the mouse

    def _unit_at(self, pixel: QPointF) -> int | None:
        reach = max(REACH, scene.unit_radius(self.state.network) + 2)
        return nearest(self.frame().pixels(self.places), pixel.x(), pixel.y(), reach)

    def _sample_at(self, pixel: QPointF) -> int | None:
        return nearest(self.frame().pixels(self.points), pixel.x(), pixel.y(), REACH)

    # Edits

    def _add(self, point: Point) -> None:
        classes, targets = self.state.classes, self.state.data.targets
        y = np.zeros(targets.shape[1]) if classes is None else classes.target(self.new_class)
        if self.hub.apply(tr("Add sample"), data_edits.add_sample, self.plane.inputs_at(point), y):
            self.session.select_sample(len(self.hub.document.data) - 1)

    def _put_sample(self, sample: int, point: Point) -> None:
        if sample < len(self.points):
            cells = {(sample, i): value for i, value in zip(self.axes, point, strict=False)}
            gesture = self._drag or held()
            self.hub.apply(tr("Move sample"), data_edits.set_cells, cells, gesture=gesture)

    def _put_unit(self, unit: int, point: Point) -> None:
        if unit < self.state.network.size:
            values, edit = dict(zip(self.axes, point, strict=False)), map_edits.move_prototype
            self.hub.apply(tr("Move prototype"), edit, unit, values, gesture=self._drag or held())

    def _move_probe(self, pixel: QPointF) -> None:
        self.session.set_probe(self.plane.inputs_at(self._point(pixel)))

    # The mouse

    def _take_hold(self, pixel: QPointF) -> Drag | None:
        if self.tool == "probe":
            self._move_probe(pixel)
            return self._move_probe
        if self.tool == "add":
            self._add(self._point(pixel))
            return lambda _: None
        self.session.select_unit(unit := self._unit_at(pixel))
        if unit is not None:
            return lambda to: self._put_unit(unit, self._point(to))
        if (sample := self._sample_at(pixel)) is not None:
            self.session.select_sample(sample)
            return lambda to: self._put_sample(sample, self._point(to))
        return None

    def _edits(self, drag: Drag) -> bool:
        return drag != self._move_probe

    def _hover(self, pixel: QPointF) -> None:
        shapes = Qt.CursorShape
        is_free = self._unit_at(pixel) is None and self._sample_at(pixel) is None
        shape = shapes.ArrowCursor if is_free else shapes.OpenHandCursor
        self.viewport().setCursor(shape if self.tool == "move" else shapes.CrossCursor)

    def _select_nothing(self) -> None:
        self.session.select_unit(None)
        self.session.select_sample(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        pixel, self._pressed = zoom.point(event.position()), QPointF()
        is_free = self._unit_at(pixel) is None and self._sample_at(pixel) is None
        left = event.button() == Qt.MouseButton.LeftButton
        if self.tool == "move" and left and is_free and self.frame().rect.contains(pixel):
            self._add(self._point(pixel))

    def _items(self, pixel: QPointF, menu: QMenu) -> None:
        if (sample := self._sample_at(pixel)) is None:
            add_item(menu, tr("Add a point here"), partial(self._add, self._point(pixel)))
            add_item(menu, tr("Probe here"), partial(self._move_probe, pixel))
        else:
            self.session.select_sample(sample)
            for k, name in class_names(self.state).items():
                relabel, icon = partial(self._relabel, sample, k), icons.class_marker(k)
                add_item(menu, tr("Label it {name}", name=name), relabel, icon=icon)
            text = tr("Delete sample {sample:,}", sample=sample + 1)
            add_item(menu, text, partial(self._delete, sample))
        menu.addSeparator()
        add_item(menu, tr("Fit the view to the data"), self.fit)

    def _relabel(self, sample: int, number: int) -> None:
        if (classes := self.state.classes) is not None:
            y = classes.target(number)
            self.hub.apply(tr("Relabel sample"), data_edits.relabel_sample, sample, y)

    # The keyboard

    def _here(self) -> Point:
        if self.shown is None:
            return self.frame().box.centre
        return tuple(scene.on_plane(self.shown.raw[None], self.axes)[0].tolist())

    def _nudge_probe(self, across: int, down: int) -> None:
        point = self.frame().moved_by_key(self._here(), across, down)
        self.session.set_probe(self.plane.inputs_at(point))

    def _add_at_probe(self) -> None:
        if self.session.selection.probe is None:
            self.hub.refused.emit(tr("Move the probe to the place first, with the arrow keys."))
        else:
            self._add(self._here())

    def _nudge(self, across: int, down: int) -> None:
        moved = partial(self.frame().moved_by_key, across=across, down=down)
        if (unit := self.session.selection.unit) is not None:
            self._put_unit(unit, moved(tuple(self.places[unit].tolist())))
        else:
            self._with_sample(lambda sample: self._put_sample(sample, moved(self._here())))

    def _escape(self) -> object:
        selection = self.session.selection
        if (selection.sample, selection.probe, selection.unit) == (None, None, None):
            return PASS
        self._select_nothing()
        return None


class MapSpaceView(MapView):
    title, key = tr("Input space"), "input_space"

    def __init__(self, hub: MapHub) -> None:
        super().__init__(hub)
        self.plot, self.legend = MapEditor(hub), PlotKey("input_space_key")
        about = tr("Show all the samples and prototypes. The wheel zooms, and dragging pans.")
        self.controls = PlaneControls(self, self.plot, TOOLS, about, self.plot.fit)
        self.body.addWidget(self.controls)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)

    @classmethod
    def suits(cls, document: MapDocument) -> bool:
        return document.data.image is None

    def _place_of(self, pointer: Pointer) -> Point:
        if pointer.kind == "point":
            return pointer.point
        u, v = (self.plot.places if pointer.kind == "unit" else self.plot.points)[pointer.at]
        return float(u), float(v)

    def spots(self, pointer: Pointer) -> list[Spot]:
        return self.plot.spots(self._place_of(pointer))

    def reveal(self, pointer: Pointer) -> None:
        self.plot.reveal(self._place_of(pointer))

    def describe(self) -> str:
        state, unit = self.plot.state, self.session.selection.unit
        lead = tr(
            "{samples} and a {map}, on {inputs}",
            samples=counted(len(state.data), "sample"),
            map=grid_in_words(state.network),
            inputs=listed(input_name(state.data.names, i) for i in self.plot.axes),
        )
        units = range(min(state.network.size, 4)) if unit is None else [unit]
        error = standing(state.quick_fit).capitalize()
        about = (about_unit(state, each) for each in units)
        return sentences(lead, error, *about, *described(self.plot.targets))

    def refresh(self) -> None:
        self.plot.refresh()
        state = self.plot.state
        names = class_names(state)
        self.controls.present(names)
        entries = markers(names)
        entries.append(Entry(tr("prototype"), "ring"))
        if state.network.radius and state.network.size > 1:
            entries.append(Entry(tr("grid"), "line"))
        shown = self.session.shown
        ringed = tr("input and winner") if shown and shown.tells(WINNER) else tr("input")
        entries.append(Entry(ringed, "ring", theme.SELECTED))
        if scene.has_regions(state.network):
            entries.append(Entry(tr("where a unit wins"), "swatch", theme.mix(theme.POSITIVE, 0.2)))
        elif state.network.inputs > 2:
            entries.append(
                Entry(tr("Distances count all {count:,} inputs", count=state.network.inputs))
            )
        self.legend.present(entries, state.data)
