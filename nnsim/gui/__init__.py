"""The window. `open_window` is its public entry."""

from nnsim.paused_gc import paused_gc

with paused_gc():
    # pyqtgraph takes the Qt binding that is already loaded, so PySide6 must come first.
    import PySide6.QtWidgets  # noqa: F401

    from .app import open_window

__all__ = ["open_window"]
