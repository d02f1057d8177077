"""The buttons beside a view's title."""

from collections.abc import Callable

from PySide6.QtWidgets import QToolButton

from nnsim.gui.base.hub import AnyView
from nnsim.gui.widgets.controls import button


def add_tool(
    view: AnyView,
    name: str,
    text: str,
    about: str,
    clicked: Callable[[], object],
    *,
    flat: bool = True,
    checkable: bool = False,
) -> QToolButton:
    """`name` is what scripts and lessons find it by."""
    tool = button(text, about, clicked)
    tool.setObjectName(name)
    tool.setAutoRaise(flat)
    tool.setCheckable(checkable)
    view.tools.addWidget(tool)
    return tool
