"""An unexpected error is logged and shown, and the document survives it."""

import logging
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer

from nnsim.gui.base.home import home
from nnsim.gui.widgets import dialogs
from nnsim.language import tr

from .window import MainWindow


class CrashReporter:
    """Takes the place of `sys.excepthook`, to which Qt hands every error in a slot or a paint."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._seen: set[object] = set()
        self._showing = False

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        place = (kind, *((frame.filename, frame.lineno) for frame in traceback.extract_tb(trace)))
        report = "".join(traceback.format_exception(error))
        window = self._window
        window.player.shut_down()
        # An error in painting comes back with every frame; one dialog and one entry are enough.
        if place in self._seen:
            return
        self._seen.add(place)
        log = _log(report)
        try:
            kept = window.files.keeper.keep() or window.files.autosave.write()
        except Exception:
            _log(traceback.format_exc())
            kept = False
        if self._showing:
            return
        advice = (
            tr("Your work is still open, and is safe on the disk.")
            if kept
            else tr("Your work is still open; save it now.")
        )
        paragraphs = [
            " ".join([tr("nnsim met an error that it did not expect."), advice]),
            f"{kind.__name__}: {str(error)[:300]}",
            tr("The details are in {log}", log=log) if log else "",
        ]
        text = "\n\n".join(filter(None, paragraphs))
        self._showing = True
        # Not at once: the error may have come in the middle of painting.
        QTimer.singleShot(0, window, lambda: self._show(text, report))

    def _show(self, text: str, report: str) -> None:
        box = dialogs.tell(self._window, tr("Unexpected error"), text, report)
        box.finished.connect(self._dismissed)

    def _dismissed(self) -> None:
        self._showing = False


def _log(report: str) -> Path | None:
    from logging.handlers import RotatingFileHandler  # late, so that the window opens sooner

    if sys.stderr is not None:
        print(report, file=sys.stderr)
    path = home() / "nnsim.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(path, maxBytes=2**20, backupCount=1, encoding="utf-8")
    except OSError:
        return None
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.handle(logging.makeLogRecord({"msg": report}))
    handler.close()
    return path
