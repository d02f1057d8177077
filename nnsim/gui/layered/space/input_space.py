"""The input space with its tools, its choice of axes and its legend."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QWidget

from nnsim.gui.appearance import icons, theme, zoom
from nnsim.gui.appearance.painting import text_width
from nnsim.gui.base.hub import Hub, View
from nnsim.gui.layered.header import add_tool
from nnsim.gui.widgets.controls import Choice, label, sentences
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.viewmodels.working import standing
from nnsim.text.notation import counted, vector
from nnsim.text.words import word

from .keyboard import KeyedSpace
from .legend import Legend

CHOICE_FRAME = 40  # pixels, with its arrow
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
        self.classes = Choice(tr("The class of the points that you add"), self._pick_class)
        self.classes.setObjectName("new_class")
        self.classes.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.classes.setMinimumWidth(80)
        self.tools.addStretch()
        self.tools.addWidget(self.classes)
        group = QButtonGroup(self)
        for name, about in TOOLS.items():
            text, pick = word(name).title(), partial(self._pick_tool, name)
            tool = add_tool(self, f"tool_{name}", text, about, pick, checkable=True)
            tool.setChecked(name == self.plot.tool)
            group.addButton(tool)
        about = tr("Show all the data and the line. The wheel zooms, and dragging pans.")
        add_tool(self, "", tr("Fit"), about, self.plot.fit)

        self.axes = [
            Choice(tr("The input along this axis"), partial(self._pick_axis, k)) for k in (0, 1)
        ]
        self._axes_row = QWidget()
        self._axes_row.setProperty("edits", True)  # and so is left out of pictures
        row = QHBoxLayout(self._axes_row)
        row.setContentsMargins(10, 0, 6, 2)
        ways = {"across": tr("Input across"), "up": tr("Input up")}
        for (name, spoken), choice in zip(ways.items(), self.axes, strict=True):
            choice.setObjectName(f"axis_{name}")
            choice.setAccessibleName(spoken)
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            choice.setMinimumWidth(50)
            row.addWidget(label(word(name), colour=theme.MUTED))
            row.addWidget(choice, 1)
        row.addStretch()
        self.body.addWidget(self._axes_row)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        self.body.addWidget(self.legend.key)
        hub.hover_changed.connect(self._follow_hover)
        self._input_names: dict[int, str] = {}
        self._named: object = None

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
        return sentences(*parts)

    def _pick_tool(self, name: str) -> None:
        self.plot.tool = name
        if name != "probe":
            self.session.set_probe(None)
        self.refresh()

    def _pick_class(self, number: int) -> None:
        self.plot.new_class = number

    def _pick_axis(self, which: int, index: int) -> None:
        axes = list(self.session.selection.axes)
        if index in axes and axes[which] != index:
            axes.reverse()
        axes[which] = index
        self.session.set_axes(*axes)

    def _follow_hover(self) -> None:
        if self.isVisible() and not self.lacks(self.hub.document):
            self.legend.refresh()
            self.plot.redraw()

    def refresh(self) -> None:
        self.plot.refresh()
        self.legend.refresh()
        space = self.plot.space
        names = space.class_names()
        if self.plot.new_class not in names:
            self.plot.new_class = 0
        self.classes.present(names, self.plot.new_class, [icons.class_marker(k) for k in names])
        self.classes.setVisible(self.plot.tool == "add" and bool(names))
        self._axes_row.setVisible(space.inputs > 2)
        if space.inputs > 2:
            if (notation := space.document.notation) != self._named:
                self._named = notation
                self._input_names = {i: notation.raw_input(i) for i in range(space.inputs)}
            for choice, axis in zip(self.axes, space.plane.axes, strict=True):
                choice.present(self._input_names, axis)
                # No wider than its own name needs, so that the other has room for a long one.
                width = text_width(choice.currentText()) + CHOICE_FRAME
                choice.setMaximumWidth(zoom.px(max(50, width)))
