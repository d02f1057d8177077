"""The tools of a plot of the samples, and its choice of axes."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QWidget

from nnsim.gui.appearance import icons, theme, zoom
from nnsim.gui.appearance.painting import text_width
from nnsim.gui.base.hub import AnyView
from nnsim.gui.widgets.controls import Choice, label
from nnsim.gui.widgets.header import add_tool
from nnsim.language import tr
from nnsim.text.data_names import input_name
from nnsim.text.words import word

from .plane import SamplePlane

CHOICE_FRAME = 40  # pixels, with its arrow


class PlaneControls(QWidget):
    """The row that chooses the axes. The tools go into the view's header."""

    def __init__(
        self,
        view: AnyView,
        plot: SamplePlane,
        tools: Mapping[str, str],
        about_fit: str,
        fit: Callable[[], object],
    ) -> None:
        """`tools` says what each does, by its name."""
        super().__init__()
        self._view, self._plot = view, plot
        self._session: Any = plot.session  # it has a `selection` with `axes`, and a probe
        self.classes = Choice(tr("The class of the points that you add"), self._pick_class)
        self.classes.setObjectName("new_class")
        self.classes.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.classes.setMinimumWidth(80)
        view.tools.addStretch()
        view.tools.addWidget(self.classes)
        group, self._tools = QButtonGroup(self), {}
        self._opened: object = self._session.opened
        for name, about in tools.items():
            text, pick = word(name).title(), partial(self._pick_tool, name)
            tool = add_tool(view, f"tool_{name}", text, about, pick, checkable=True)
            tool.setChecked(name == plot.tool)
            group.addButton(tool)
            self._tools[name] = tool
        add_tool(view, "", tr("Fit"), about_fit, fit)

        self.axes = [
            Choice(tr("The input along this axis"), partial(self._pick_axis, k)) for k in (0, 1)
        ]
        self.setProperty("edits", True)  # and so is left out of pictures
        row = QHBoxLayout(self)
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
        self._input_names: dict[int, str] = {}
        self._named: object = None

    def _pick_tool(self, name: str) -> None:
        self._plot.tool = name
        if name != "probe":
            self._session.set_probe(None)
        self._view.refresh()

    def _pick_class(self, number: int) -> None:
        self._plot.new_class = number

    def _pick_axis(self, which: int, index: int) -> None:
        axes = list(self._session.selection.axes)
        if index in axes and axes[which] != index:
            axes.reverse()
        axes[which] = index
        self._session.set_axes(*axes)

    def present(self, classes: Mapping[int, str]) -> None:
        plot, data = self._plot, self._session.document.data
        may_add = self._session.restraint.offers("data")
        self._tools["add"].setVisible(may_add)
        opened, self._opened = self._opened, self._session.opened
        # A task that says "drag the line" knows nothing of the tool that an earlier one used.
        is_new_part = opened is not self._opened and self._session.lesson is not None
        if is_new_part or (plot.tool == "add" and not may_add):
            plot.tool = "move"
            self._tools["move"].setChecked(True)
        if plot.new_class not in classes:
            plot.new_class = 0
        self.classes.present(classes, plot.new_class, [icons.class_marker(k) for k in classes])
        self.classes.setVisible(plot.tool == "add" and bool(classes))
        inputs = data.inputs.shape[1]
        self.setVisible(inputs > 2)
        if inputs > 2:
            if (data.names, inputs) != self._named:
                self._named = data.names, inputs
                self._input_names = {i: input_name(data.names, i) for i in range(inputs)}
            for choice, axis in zip(self.axes, self._session.selection.axes, strict=True):
                choice.present(self._input_names, axis)
                # No wider than its own name needs, so that the other has room for a long one.
                width = text_width(choice.currentText()) + CHOICE_FRAME
                choice.setMaximumWidth(zoom.px(max(50, width)))
