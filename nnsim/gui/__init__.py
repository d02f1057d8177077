"""The window. `open_window` is its public entry."""

import builtins

from nnsim.paused_gc import paused_gc

with paused_gc():
    _plain_import = builtins.__import__
    # pyqtgraph takes the Qt binding that is already loaded, so PySide6 must come first.
    import PySide6.QtWidgets  # noqa: F401

    # PySide6 hooks `import` to search each module's source, for the sake of `__feature__`. nnsim
    # uses none, and the search would be a tenth of its launch.
    _hooked_import, builtins.__import__ = builtins.__import__, _plain_import
    try:
        from .app import open_window
    finally:
        builtins.__import__ = _hooked_import

__all__ = ["open_window"]
