"""The panel left of the bench: a lesson, practice, or the lab's editor. Mostly it is hidden."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout

from nnsim.gui.appearance import theme, zoom
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.player import SPEEDS, USUAL_SPEED
from nnsim.gui.layout.bench import Bench
from nnsim.gui.widgets import focus
from nnsim.gui.widgets.controls import fill
from nnsim.project.documents.layered import Document
from nnsim.project.lessons import attempts
from nnsim.project.lessons.work import Work

from .controls import empty

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow

WIDTH = 330


@guarded
class Coach(QFrame):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        self.setObjectName("coach")
        fill(self, theme.PAPER)
        self.setMinimumWidth(WIDTH)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._mode, self._opened = "", object()
        self.panel: Any = None
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(zoom.px(WIDTH), 100)

    def watch(self, bench: Bench) -> None:
        self._set_up("")
        bench.hub.changed.connect(self._follow)

    def opening(self, work: Work) -> Work:
        """A teacher's lab opens as a student would first see it."""
        return attempts.begin(work.lesson) if work.lesson and work.attempt is None else work

    def switch_to(self, work: Work, changed: bool = False) -> None:
        """Another network of the same file."""
        session = self._window.session
        self._window.show_work(work, session.path, not (changed or session.modified))

    def swap_focus(self) -> None:
        if self.panel is None or self.isAncestorOf(self._window.focusWidget() or self._window):
            focus.take(self._window.bench.focusProxy() or self._window.bench)
        else:
            self.panel.take_focus()
            focus.take(self._window.focusWidget() or self)

    def _follow(self) -> None:
        session = self._window.session
        document, attempt = session.document, session.attempt
        mode = "practice" * session.practising
        if attempt is not None:
            mode = "editor" if attempt.editing else "lesson"
        opened, self._opened = self._opened, (session, session.opened)
        if opened != self._opened and attempt is not None and isinstance(document, Document):
            self._window.player.set_speed(_speed(document))
        if mode != self._mode:
            self._set_up(mode)
        if self.panel is not None:
            self.panel.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self.panel is not None:
            self.panel.show()
            self.panel.refresh()

    def _set_up(self, mode: str) -> None:
        # Imported here, since most launches need none of them.
        window: Any = self._window
        self._mode, self.panel = mode, None
        empty(self._column)
        if mode == "practice":
            from nnsim.gui.teaching.lesson.practice import PracticePanel

            self.panel = PracticePanel(window.hub)
        elif mode == "lesson":
            from nnsim.gui.teaching.lesson.panel import LessonPanel

            self.panel = LessonPanel(window)
        elif mode == "editor":
            from nnsim.gui.teaching.editor.panel import LabEditor

            self.panel = LabEditor(window)
        if self.panel is not None:
            self._column.addWidget(self.panel)
            self.panel.show()
        self.setVisible(self.panel is not None)


def _speed(document: Document) -> float:
    """Slow enough to watch, but so that no task means minutes of waiting."""
    state = document.state
    epochs = 30 if state.network.depth > 1 else 10 if state.rule.gradient else 1  # a second
    wanted = max(USUAL_SPEED, epochs * state.batches.per_epoch)
    return SPEEDS[-1] if state.data.image else max(x for x in SPEEDS if x <= wanted)
