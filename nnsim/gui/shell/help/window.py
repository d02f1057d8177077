"""The manual in a window: its pages, the links between them, and a search through them all."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QKeySequence,
    QShortcut,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QTextEdit,
    QWidget,
)

from nnsim.gui.appearance import theme
from nnsim.gui.base import mac
from nnsim.gui.base.key_names import key_name
from nnsim.gui.teaching.prose import set_markdown
from nnsim.gui.widgets.controls import Caption, button, named
from nnsim.language import tr

from .manual import TOURS, Topic, anchor
from .page import HelpPage

MOST_HIGHLIGHTS = 500


class HelpWindow(QDialog):
    def __init__(
        self, parent: QWidget, topics: dict[str, Topic], show_tour: Callable[[str], None]
    ) -> None:
        super().__init__(parent)
        self.setObjectName("help")
        self.setWindowTitle(tr("nnsim help"))
        self.resize(self.screen().availableSize().boundedTo(QSize(1000, 660)))
        mac.give_menus(self)
        self.finished.connect(self.deleteLater)
        self.topics, self.name, self._show_tour = topics, "", show_tour
        self._visited: list[tuple[str, int]] = []  # pages left, and how far each was scrolled
        self._searchable: dict[str, str] = {}
        self.contents = named(QListWidget(), "help_pages", tr("Pages"))
        self.page = named(HelpPage(margin=16), "help_help", tr("Help"))
        self.find_field = named(QLineEdit(), "help_find", tr("Find"))
        self.found = Caption(12)
        self.back = button(tr("◀ Back"), tr("Return to where you were"), self._go_back)
        about = tr("Put this tour at the side of the main window, to read as you work")
        self.beside = button(tr("Follow it in the window"), about, self._hand_over)
        self.contents.addItems([topic.title for topic in topics.values()])
        self.contents.setFixedWidth(210)
        self.contents.setWordWrap(True)
        self.contents.setSpacing(3)
        self.contents.currentRowChanged.connect(self._pick)
        self.page.anchorClicked.connect(self.follow)
        self.find_field.setPlaceholderText(tr("Find in all the pages"))
        self.find_field.textChanged.connect(self._search)
        self.find_field.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Find), self, self._start_search)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Back), self, self._go_back)
        # The keyboard starts in the search box, which has no use for these.
        bar = self.page.verticalScrollBar()
        for key, move in (
            (QKeySequence.StandardKey.MoveToNextPage, bar.SliderAction.SliderPageStepAdd),
            (QKeySequence.StandardKey.MoveToPreviousPage, bar.SliderAction.SliderPageStepSub),
            (QKeySequence.StandardKey.MoveToNextLine, bar.SliderAction.SliderSingleStepAdd),
            (QKeySequence.StandardKey.MoveToPreviousLine, bar.SliderAction.SliderSingleStepSub),
        ):
            scroll = QShortcut(key, self.find_field, partial(bar.triggerAction, move))
            scroll.setContext(Qt.ShortcutContext.WidgetShortcut)
        grid, row = QGridLayout(self), QHBoxLayout()
        row.addWidget(self.found, 1)
        row.addWidget(self.beside)
        row.addWidget(self.back)
        self.find_field.setFixedWidth(210)
        grid.addWidget(self.find_field, 0, 0)
        grid.addLayout(row, 0, 1)
        grid.addWidget(self.contents, 1, 0)
        grid.addWidget(self.page, 1, 1)
        self.find_field.setFocus()

    def restyle(self) -> None:
        self._show(self.name, self.page.verticalScrollBar().value())

    # Pages and links

    def open_at(self, name: str, heading: str = "") -> None:
        if self.name:
            self._visited.append((self.name, self.page.verticalScrollBar().value()))
        self._show(name)
        document = self.page.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            if heading and block.blockFormat().headingLevel() and anchor(block.text()) == heading:
                top = document.documentLayout().blockBoundingRect(block).top()
                self.page.setTextCursor(QTextCursor(block))
                self.page.verticalScrollBar().setValue(round(top) - 8)
                break

    def _show(self, name: str, scrolled: int = 0) -> None:
        self.name = name
        self.page.present(self.topics[name].text, scrolled)
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(list(self.topics).index(name))
        self.beside.setVisible(name in TOURS)
        self.back.setEnabled(bool(self._visited))
        self._highlight()

    def _pick(self, row: int) -> None:
        self.open_at(list(self.topics)[row])
        self.page.find(self.find_field.text())

    def follow(self, url: QUrl) -> None:
        if url.scheme() in ("http", "https"):
            QDesktopServices.openUrl(url)
        elif (name := url.fileName() or self.name) in self.topics:
            self.open_at(name, url.fragment())
        else:
            words = tr(
                "{filename} is not part of the help. It is with nnsim's source.", filename=name
            )
            self.found.present(words)

    def _go_back(self) -> None:
        if self._visited:
            self._show(*self._visited.pop())

    def _hand_over(self) -> None:
        self._show_tour(self.name)
        self.close()

    # Finding

    def _start_search(self) -> None:
        self.find_field.setFocus()
        self.find_field.selectAll()

    def _counts(self) -> dict[str, int]:
        if not self._searchable:
            document = QTextDocument(self)
            for name, topic in self.topics.items():
                set_markdown(document, topic.text, links=True)
                self._searchable[name] = document.toPlainText().lower()
        words = self.find_field.text().lower()
        return {name: text.count(words) if words else 0 for name, text in self._searchable.items()}

    def _search(self, words: str) -> None:
        counts = self._counts()
        for row, (name, topic) in enumerate(self.topics.items()):
            self.contents.item(row).setText(
                f"{topic.title} ({counts[name]})" if counts[name] else topic.title
            )
        if not words:
            self.found.present("")
        elif total := sum(counts.values()):
            text = tr(
                "{total:,} found. {key} goes to the next.", total=total, key=key_name("Return")
            )
            self.found.present(text)
        else:
            self.found.present(tr("That is on no page."), theme.BAD)
        self._highlight()
        self.page.setTextCursor(QTextCursor(self.page.document()))
        self._find_next()

    def _find_next(self) -> None:
        words, names, counts = self.find_field.text(), list(self.topics), self._counts()
        if self.page.find(words):
            return
        here = names.index(self.name) + 1
        if name := next(filter(counts.get, names[here:] + names[:here]), None):
            self.open_at(name)
            self.page.find(words)

    def _highlight(self) -> None:
        document, found = self.page.document(), list[QTextEdit.ExtraSelection]()
        look = QTextCharFormat()
        look.setBackground(theme.mix(theme.NEGATIVE, 0.35))
        cursor = document.find(words := self.find_field.text())
        while not cursor.isNull() and len(found) < MOST_HIGHLIGHTS:
            found.append(selection := QTextEdit.ExtraSelection())
            selection.cursor, selection.format = cursor, look
            cursor = document.find(words, cursor)
        self.page.setExtraSelections(found)
