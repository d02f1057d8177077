"""What the pages have in common."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.base.guard import guarded
from nnsim.gui.teaching.marking.desk import Desk
from nnsim.gui.widgets.controls import column, label, named, say
from nnsim.language import tr
from nnsim.project.lessons.lesson import Lesson
from nnsim.text.markdown import plain
from nnsim.text.notation import one_line

LONGEST_NAME = 60  # characters of a task or a student, in a list


def shortened(text: str, letters: int = LONGEST_NAME) -> str:
    text = one_line(text[: 4 * letters])
    return text if len(text) <= letters else text[: letters - 1] + "…"


def task_name(lab: Lesson, task: int) -> str:
    """By its title, or else by its first words."""
    words = lab.tasks[task].title or plain(lab.tasks[task].text, lab.pictures)
    return tr("Task {number}: {title}", number=task + 1, title=shortened(words))


@guarded
class Page(QWidget):
    """It follows the desk only while it is on show. Its widgets go into `body`."""

    def __init__(self, desk: Desk, name: str, title: str) -> None:
        super().__init__()
        self.desk = desk
        named(self, name, title).setWindowTitle(title)
        self.body = QWidget()
        self._instead = named(label(wrap=True, colour=theme.MUTED), f"{name}_empty")
        self._instead.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(self, self.body, self._instead)
        desk.changed.connect(self.follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def follow(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.refresh()

    def say_instead(self, why: str) -> None:
        """Why there is nothing to show. With no words, the body is back."""
        say(self._instead, why)
        self.body.setVisible(not why)
