"""The text that the teacher is typing, as students will see it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.teaching.prose import Prose, ScrollingColumn
from nnsim.gui.widgets.controls import button, column, fill, label, named, row
from nnsim.language import tr
from nnsim.project.lessons import attempts

from .text_box import TextBox

BETWEEN_KEYS_MS = 120


class Preview(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._session = workspace.session
        self._box: TextBox | None = None
        self._timer = QTimer(self, singleShot=True, interval=BETWEEN_KEYS_MS)
        self._timer.timeout.connect(self._show)
        self._prose = named(Prose(tr("Preview")), "lab_preview")
        self._prose.pointed.connect(lambda address: workspace.point_at(address, False))
        self._prose.picked.connect(lambda address: workspace.point_at(address, True))
        how = tr("Type **bold**, $z = w_1 x_1 + b$ or a | table |. Paste a picture into the text.")
        self._empty = label(how, wrap=True, colour=theme.MUTED)
        sheet = ScrollingColumn()
        sheet.add(self._prose, self._empty)
        sheet.column.addStretch()
        self._bar = sheet.verticalScrollBar()
        self._bar.rangeChanged.connect(lambda *_: self.keep_up())
        about = tr("Put a picture from a file into this text. You can paste one too")
        picture = named(button(tr("Picture…"), about, self._ask_picture), "lab_picture")
        head = row(label(tr("Preview"), colour=theme.MUTED), None, picture)
        head.setContentsMargins(12, 2, 8, 2)
        fill(head, theme.DESK)
        column(self, head, sheet).setSpacing(2)

    def follow(self, box: TextBox) -> None:
        self._box = box
        self._show()
        self.keep_up()

    def keep_up(self) -> None:
        """Scroll as far through the page as the cursor is through its source."""
        if (box := self._box) is not None:
            share = box.textCursor().position() / box.document().characterCount()
            middle = share * (self._bar.maximum() + self._bar.pageStep())
            self._bar.setValue(round(middle - self._bar.pageStep() / 2))

    def refresh(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _show(self) -> None:
        if self._box is not None and self._session.lesson is not None:
            text = self._box.markdown
            self._prose.present(text, attempts.parts_of(self._session.work)[0].pictures)
            self._empty.setVisible(not text)

    def _ask_picture(self) -> None:
        if self._box is not None:
            self._box.ask_picture()
