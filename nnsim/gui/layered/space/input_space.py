"""The input space with its tools, its choice of axes and its legend."""

from nnsim.core.analysis.geometry import Point
from nnsim.gui.base.hub import Hub, View
from nnsim.gui.base.spots import Spot
from nnsim.gui.training.plane_controls import PlaneControls
from nnsim.gui.widgets.controls import sentences
from nnsim.gui.widgets.plots.targets import described
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.lessons.on_the_bench.pointers import Pointer
from nnsim.project.viewmodels.class_names import class_names
from nnsim.project.viewmodels.working import standing
from nnsim.text.numbers import vector
from nnsim.text.phrases import counted

from .keyboard import KeyedSpace
from .legend import Legend

TOOLS = {
    "move": tr(
        "Drag a point or the line; drag the tip of w to turn it. Double-click a point to relabel "
        "it, and press Delete to remove it."
    ),
    "add": tr("Click to add points of the class chosen on the left."),
    "probe": tr("Click or drag to try any input, without adding it to the data."),
}


class InputSpaceView(View):
    title, key = tr("Input space"), "input_space"

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.plot = KeyedSpace(hub)
        self.legend = Legend(self.plot)
        about = tr("Show all the data and the line. The wheel zooms, and dragging pans.")
        self.controls = PlaneControls(self, self.plot, TOOLS, about, self.plot.fit)
        self.classes, self.axes = self.controls.classes, self.controls.axes
        self.body.addWidget(self.controls)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        self.body.addWidget(self.legend.key)
        hub.hover_changed.connect(self._follow_hover)

    @classmethod
    def lacks(cls, document: Document) -> str:
        reason = tr(
            "A recurrent network's output depends on the inputs before, so no fixed picture "
            "shows it. See Sequence."
        )
        return reason if document.network.wiring.recurrent else ""

    @classmethod
    def suits(cls, document: Document) -> bool:
        return document.data.image is None

    def _place_of(self, pointer: Pointer) -> Point:
        if pointer.kind == "point":
            return pointer.point
        u, v = self.plot.space.points[pointer.at].tolist()
        return u, v

    def spots(self, pointer: Pointer) -> list[Spot]:
        return self.plot.spots(self._place_of(pointer))

    def reveal(self, pointer: Pointer) -> None:
        self.plot.reveal(self._place_of(pointer))

    def describe(self) -> str:
        space, session = self.plot.space, self.session
        state, (across, up) = space.state, space.axis_names
        samples = counted(len(state.data), "sample")
        lead = tr(
            "{samples}, with {across} across and {up} up", samples=samples, across=across, up=up
        )
        parts = [lead, *self.legend.words, space.describe_slice(), standing(state)]
        if space.probe is not None:
            parts.append(tr("The probe is at {x}", x=vector(session.x.tolist())))
        elif (k := space.sample) is not None:
            x, y = (vector(rows[k].tolist()) for rows in (state.data.inputs, state.data.targets))
            parts.append(tr("Sample {k:,} is at {x}, with y = {y}", k=k + 1, x=x, y=y))
        return sentences(*parts, *described(self.plot.targets))

    def _follow_hover(self) -> None:
        if self.isVisible() and not self.lacks(self.hub.document):
            self.legend.refresh()
            self.plot.redraw()

    def refresh(self) -> None:
        self.plot.refresh()
        self.legend.refresh()
        self.controls.present(class_names(self.hub.document))
