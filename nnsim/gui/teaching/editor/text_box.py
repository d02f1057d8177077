"""A lab's longer texts, as the teacher types them."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit

from nnsim.gui.widgets.controls import named


class TextBox(QPlainTextEdit):
    """Commits as it is typed in. A stretch of typing is one undo entry."""

    def __init__(
        self, name: str, about: str, height: int, commit: Callable[[str, object], object]
    ) -> None:
        super().__init__()
        named(self, name, about)
        self.setPlaceholderText(about)
        self.setTabChangesFocus(True)
        self.setFixedHeight(height)
        self._gesture = object()
        self.textChanged.connect(lambda: commit(self.toPlainText(), self._gesture))

    def present(self, text: str, means: Callable[[str], str] = str) -> None:
        if means(self.toPlainText()) != text:
            self._gesture = object()
            with QSignalBlocker(self):
                self.setPlainText(text)
