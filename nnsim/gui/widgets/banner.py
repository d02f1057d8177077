"""A strip over the views, for a document's notes or an offer that should not interrupt."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.appearance.zoom import area_of
from nnsim.gui.base.guard import guarded

from .controls import button, fill, label

LONGEST = 420


class Banner(QWidget):
    def __init__(self, name: str, *buttons: tuple[str, str, Callable[[], object]]) -> None:
        super().__init__()
        self.setObjectName(name)
        fill(self, theme.NOTE)
        self.words = label(wrap=True)
        self.words.setMinimumWidth(100)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 3, 6, 3)
        row.addWidget(self.words, 1)
        self.buttons = {text: button(text, about, act) for text, about, act in buttons}
        for each in self.buttons.values():
            row.addWidget(each)
        self.hide()

    def say(self, text: str) -> None:
        self._text = " ".join(text[: 4 * LONGEST].split())
        self.words.setText(_cut(self._text, LONGEST))
        self.setVisible(bool(self._text))


@guarded
class Notes(Banner):
    """A document's notes, which are cut shorter in a small window."""

    _text, _aside, _hidden_before = "", False, True

    def say(self, text: str) -> None:
        super().say(text)
        self._shorten()
        if self._aside:
            self.set_aside(True)

    def set_aside(self, aside: bool) -> None:
        if aside:
            self._hidden_before = self.isHidden()
        self._aside = aside
        self.setHidden(aside or self._hidden_before)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shorten()

    def _shorten(self) -> None:
        lines = 3 if area_of(self.window()).height() > 600 else 2
        letters = lines * (area_of(self.window()).width() - 160) / 7.2
        self.words.setText(_cut(self._text, min(LONGEST, max(20, int(letters)))))


def _cut(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[:letters] + "…"
