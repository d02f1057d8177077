"""The buttons beside a view's title."""

from nnsim.gui.widgets.header import add_tool

__all__ = ["add_tool"]
