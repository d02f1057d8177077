"""A lab's longer texts, as the teacher types them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QRegularExpression, QSignalBlocker, Signal
from PySide6.QtGui import QFocusEvent, QImage, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import AnyHub
from nnsim.gui.teaching.controls import lines
from nnsim.gui.teaching.typeset.picture_files import KINDS, picture_file, picture_in_file
from nnsim.gui.teaching.typeset.pictures import embed_picture
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import named
from nnsim.language import tr
from nnsim.project.lessons import attempts, authoring

PICTURE = QRegularExpression(r"!\[[^\[\]]*\]\([^()]*\)")


@guarded
class TextBox(QPlainTextEdit):
    """Commits as it is typed in. A stretch of typing is one undo entry."""

    entered = Signal()

    def __init__(
        self,
        hub: AnyHub,
        name: str,
        about: str,
        height: int,
        commit: Callable[[str, object], object],
    ) -> None:
        super().__init__()
        named(self, name, about)
        self.setPlaceholderText(about)
        self.setTabChangesFocus(True)
        self.setFixedHeight(height)
        self._hub, self._gesture = hub, object()
        self.textChanged.connect(lambda: commit(self.toPlainText(), self._gesture))

    @property
    def markdown(self) -> str:
        return self.toPlainText()

    def means(self, text: str) -> str:
        """What the lab keeps of a typed text."""
        return text

    def present(self, text: str) -> None:
        if self.means(self.toPlainText()) != text:
            self._gesture = object()
            with QSignalBlocker(self):
                self.setPlainText(text)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.entered.emit()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or bool(picture_file(source)) or source.hasText()

    def insertFromMimeData(self, source: QMimeData) -> None:
        """A spreadsheet copies its cells as a picture too, but means their text."""
        if path := picture_file(source):
            self._hub.tried(self._insert, partial(picture_in_file, path))
        elif source.hasImage() and (source.hasUrls() or not source.text().strip()):
            self._hub.tried(self._insert, partial(embed_picture, QImage(source.imageData())))
        else:
            super().insertFromMimeData(source)

    def ask_picture(self) -> None:
        def use(path: Path) -> None:
            self._hub.tried(self._insert, partial(picture_in_file, path))

        folder = (self._hub.session.path or Path.home() / "lab").parent
        dialogs.ask_open(self.window(), tr("Picture"), folder, KINDS, use)

    def _insert(self, embed: Callable[[], str]) -> None:
        """Its description is left selected, to be typed over."""
        session, about, self._gesture = self._hub.session, tr("what it shows"), object()
        name = authoring.new_picture_name(attempts.parts_of(session.work)[0])
        session.edit_lab(
            tr("Add a picture"), authoring.add_picture, name, embed(), gesture=self._gesture
        )
        cursor, end = _outside_pictures(self.textCursor()), f"]({name})"
        cursor.insertText(f"![{about}{end}")
        cursor.setPosition(cursor.position() - len(end) - len(about))
        cursor.setPosition(cursor.position() + len(about), cursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
        self.setFocus()


class LinesBox(TextBox):
    """A list, with one item on each line."""

    @property
    def markdown(self) -> str:
        return "\n\n".join(lines(self.toPlainText()))

    def means(self, text: str) -> str:
        return "\n".join(lines(text))


def _outside_pictures(cursor: QTextCursor) -> QTextCursor:
    """One picture inside another's description would not show."""
    block = cursor.block()
    pictures = PICTURE.globalMatch(block.text())
    while pictures.hasNext():
        found = pictures.next()
        if found.capturedStart() < cursor.positionInBlock() < found.capturedEnd():
            cursor.setPosition(block.position() + found.capturedEnd())
    return cursor
