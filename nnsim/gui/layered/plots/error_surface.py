"""The error over two parameters, as a contour map with the path that training took."""

from functools import partial

import numpy as np
from pyqtgraph.functions import arrayToQPolygonF
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter, QPen

from nnsim.core.analysis.geometry import Point
from nnsim.core.arrays import Array
from nnsim.core.network.wiring import WeightIndex
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import ring, stroke, write
from nnsim.gui.base.hub import Hub
from nnsim.gui.base.keys import Key, Keys, held
from nnsim.gui.widgets.aside import AsideView
from nnsim.gui.widgets.controls import sentences
from nnsim.gui.widgets.header import add_tool
from nnsim.gui.widgets.plots.base import ZOOM_KEYS, Chart, Frame, name_axes
from nnsim.gui.widgets.plots.targets import described, paint_targets
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.edits import weight_edits
from nnsim.project.lessons.lesson import Target
from nnsim.project.lessons.on_the_bench.targets import with_targets
from nnsim.project.viewmodels.dials import why_weights_are_fixed
from nnsim.project.viewmodels.error_surface import LISTED, ErrorSurface, first_pair, parameters
from nnsim.text.how_to import HowTo
from nnsim.text.numbers import vector
from nnsim.text.reading.typed_numbers import rounded_to
from nnsim.text.words import word

BANDS = 14
DOTTED = 150  # a path of up to this many steps has a dot for each


def _stretch(old: int, new: int) -> Array:
    """The matrix that interpolates `old` values at `new` places."""
    places = np.linspace(0, old - 1, new)
    return np.asarray(np.maximum(0, 1 - np.abs(places[:, None] - np.arange(old))))


def contours(errors: Array, width: int, height: int) -> QImage:
    """Bands that are even in √(E − its least), so that a bowl's rings are evenly spaced."""
    finite = errors[np.isfinite(errors)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    with np.errstate(all="ignore"):
        depth = np.sqrt(np.nan_to_num((errors - low) / ((high - low) or 1), nan=1, posinf=1))
    fine = _stretch(len(errors), height) @ depth[::-1] @ _stretch(len(errors), width).T
    bands = (fine.clip(0, 0.999) * BANDS).astype(np.uint8)
    edges = np.zeros(bands.shape, dtype=np.uint8)
    edges[1:, 1:] = (bands[1:, 1:] != bands[:-1, 1:]) | (bands[1:, 1:] != bands[1:, :-1])
    # Darker is higher in either theme.
    levels = [
        0.42 - 0.42 * k / BANDS if theme.look.dark else 0.55 * k / BANDS for k in range(BANDS)
    ]
    shades = [
        level + (0.2 if theme.look.dark else 0.13) * edge for edge in (0, 1) for level in levels
    ]
    colours = [theme.mix(theme.MUTED, shade).rgb() for shade in shades]
    return theme.indexed(bands + BANDS * edges, colours)


class ErrorSurfaceView(AsideView):
    title, key = tr("Error surface"), "error_surface"
    fitted = "pair", "surface", "_subject"
    keymap = Keys(
        tr("Error surface"),
        Key("Arrows", tr("Change the two parameters"), lambda view, *way: view._nudge(*way)),
        *ZOOM_KEYS,
    )

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.chart = Chart("error_surface", self._paint, zooms=True)
        self.chart.box.setAspectLocked(True)
        self.chart.pointed.connect(self._set)
        self.lay_out(self.chart)
        about = tr("The parameter along this axis. A weight selected elsewhere joins the list.")
        self.choosers = [
            self.choice(f"surface_{name}", word(name).title(), about, partial(self._pick, k))
            for k, name in enumerate(("across", "up"))
        ]
        about = tr("Set all the weights to the least-squares optimum")
        self.solve = add_tool(self, "solve", tr("Go to ★"), about, self._solve)
        about = tr("Show the whole path. The wheel zooms.")
        add_tool(self, "fit_surface", tr("Fit"), about, self._fit)
        self.pair: list[WeightIndex] = []
        self.surface: ErrorSurface | None = None
        self.targets: tuple[Target, ...] = ()
        self._subject: object = None
        self._drag: object = None
        self._picture: tuple[object, QImage] = (None, QImage())

    @classmethod
    def lacks(cls, document: Document) -> str:
        if not len(document.data):
            return tr("There are no samples, and so no error.")
        if document.network.parameters < 2:
            return tr("An error surface needs two parameters.")
        return document.network.why_not_known

    @classmethod
    def suits(cls, document: Document) -> bool:
        return document.state.rule.gradient

    def _pick(self, which: int, at: WeightIndex) -> None:
        if at == self.pair[1 - which]:
            self.pair.reverse()
        self.pair[which] = at

    def _fit(self) -> None:
        if self.surface is not None:
            self.chart.shown = None
            self.chart.show_box(with_targets(self.surface.fitting_box(), self.targets))

    def _solve(self) -> None:
        self.hub.apply(tr("Use least squares"), weight_edits.use_least_squares)

    def _set(self, pixel: QPointF, pressed: bool) -> None:
        frame, self._drag = self.chart.frame(), object() if pressed else self._drag
        u, v = (rounded_to(value, 2 / frame.x_scale) for value in frame.point(pixel))
        self._go_to((u, v), self._drag)

    def _nudge(self, across: int, down: int) -> None:
        if self.surface is not None:
            here = tuple(self.surface.here.tolist())
            self._go_to(self.chart.frame().moved_by_key(here, across, down), held())

    def _go_to(self, point: Point, gesture: object) -> None:
        if self.surface is not None:
            weights = self.surface.weights_for(point)
            self.hub.apply(tr("Set weights"), weight_edits.set_weights, weights, gesture=gesture)

    def refresh(self) -> None:
        document, chosen = self.hub.document, self.session.selection.weight
        network = document.network
        subject = (self.session.opened, network.wiring)
        if not isinstance(self._subject, tuple) or subject != self._subject[:2]:
            self.pair = []
        kept = [at for at in (*self.pair, chosen) if at and network.layer(at.layer).links[at[1:]]]
        if len(self.pair) < 2 or kept[:2] != self.pair:
            has_targets = self.hub.targets(self.key)
            self.pair = parameters(network, LISTED)[:2] if has_targets else first_pair(document)
        listed = sorted({*parameters(network, LISTED), *kept, *self.pair})
        pair, solved = (self.pair[0], self.pair[1]), "solve" not in self.session.restraint.hidden
        old, self.surface = self.surface, ErrorSurface(document, pair, solved)
        # A task's targets lie in the plane of the first two parameters.
        self.targets = self.hub.targets(self.key) if self.pair == listed[:2] else ()
        is_touring = self.session.is_touring
        now = (*subject, *self.pair, document.data, document.bias_form, self.targets)
        moved = old is None or not np.array_equal(old.here, self.surface.here)
        fitted, shown = with_targets(self.surface.fitting_box(), self.targets), self.chart.shown
        roomiest = (50 if is_touring else 5) * (fitted.top - fitted.bottom)
        rewound = moved and shown and shown.top - shown.bottom > roomiest
        held = self.surface.path if is_touring else self.surface.here
        out_of_view = (moved or is_touring) and not self.chart.frame().box.holds(held)
        if now != self._subject or rewound or out_of_view:
            self._subject = now
            self._fit()
        names = {at: document.notation.weight(at) for at in listed}
        for chooser, at in zip(self.choosers, self.pair, strict=True):
            chooser.present(names, at)
        self.solve.setVisible(solved and self.surface.bowl is not None)
        words = self.surface.describe()
        if why_weights_are_fixed(self.session.restraint):  # so a click would only be refused
            words = [each for each in words if not isinstance(each, HowTo)]
        self.words.present(*words)
        self.chart.redraw()

    def describe(self) -> str:
        if (surface := self.surface) is None:
            return ""
        across, up = map(surface.notation.weight, surface.pair)
        lead = tr("A contour map of the error, with {across} across and {up} up")
        here = tr("They are now {here}", here=vector(surface.here.tolist()))
        words = [*surface.describe(), *described(self.targets)]
        return sentences(lead.format(across=across, up=up), here, *words)

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        if (surface := self.surface) is None:
            return
        key, side = (surface.key, frame.box, frame.rect, theme.look), surface.side
        size = frame.rect.toRect().size() * min(theme.density(), 2)
        if key != self._picture[0]:
            errors = surface.errors(frame.box.grid(side, side).reshape(2, -1)).reshape(side, side)
            self._picture = key, contours(errors, max(2, size.width()), max(2, size.height()))
        painter.drawImage(frame.rect, self._picture[1])
        path = surface.path
        for walk in surface.walks:
            stroke(painter, frame.path(walk, "all"), theme.POSITIVE, 1.7)
        if len(path) <= DOTTED:
            painter.setPen(QPen(theme.POSITIVE, 4))
            painter.drawPoints(arrayToQPolygonF(*frame.pixels(path).T))
        if surface.solved and (optimum := surface.optimum) is not None:
            star = frame.pixel(tuple(optimum.tolist()))
            write(painter, star.x(), star.y() - 1, "★", size=17, colour=theme.GOOD)
        paint_targets(painter, frame, self.targets, surface.here[None])
        ring(painter, frame.pixel(tuple(surface.here.tolist())), 7, theme.SELECTED, 2.5)
        name_axes(painter, frame, *map(surface.notation.weight, surface.pair))
