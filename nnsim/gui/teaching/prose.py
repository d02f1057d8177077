"""A lesson's Markdown on screen. Its formulas are typeset, and its phrases can point."""

from collections.abc import Mapping
from html import escape
from math import ceil

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFontDatabase, QResizeEvent, QTextCursor, QTextDocument, QWheelEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QTextBrowser, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.base.guard import guarded
from nnsim.gui.widgets.controls import column, fill
from nnsim.text.markdown import SHOW, as_typed, inline_tokens, plain, render, to_html, tokens

from .drawings import Drawing, Drawings, formula, picture


def set_markdown(document: QTextDocument, markdown: str, links: bool = False) -> None:
    _set_html(document, to_html(markdown, links))


def _set_html(document: QTextDocument, html: str) -> None:
    fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    document.setDefaultStyleSheet(
        f"code {{ font-family: '{fixed}'; white-space: pre-wrap }}"
        "pre, pre code { white-space: pre; margin: 0 } a { text-decoration: none }"
        "table { border-collapse: collapse; margin-top: 4px } th { text-align: left }"
        f"th, td {{ border: 1px solid {theme.FAINT.name()}; padding: 4px }}"
    )
    document.setHtml(html)


@guarded
class Prose(QTextBrowser):
    """As tall as its text."""

    pointed = Signal(str)  # a phrase's address, under the mouse or the focus; "" on leaving
    picked = Signal(str)  # by a click or Enter

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.viewport().setAutoFillBackground(False)
        self._markdown = ""
        self._pictures: Mapping[str, str] = {}
        self.highlighted.connect(lambda url: self.pointed.emit(url.toString().removeprefix(SHOW)))
        self.anchorClicked.connect(lambda url: self.picked.emit(url.toString().removeprefix(SHOW)))
        self.hide()

    def present(self, markdown: str, pictures: Mapping[str, str] = {}) -> None:
        if (markdown, pictures) != (self._markdown, self._pictures):
            self._markdown, self._pictures = markdown, pictures
            self.setAccessibleDescription(plain(markdown, pictures))
            self.restyle()
        self.setVisible(bool(markdown))

    def restyle(self) -> None:
        old, document = self.document(), QTextDocument(self)
        document.setDefaultFont(self.font())
        parsed = tokens(self._markdown, pictures=self._pictures)
        drawings: list[Drawing] = []
        for token in inline_tokens(parsed):
            if token.type in ("formula", "picture"):
                try:
                    if token.type == "formula":
                        drawings.append(formula(token.content, token.markup == "$$", self.font()))
                    else:
                        drawings.append(picture(self._pictures.get(token.info, token.info)))
                    token.content = f'<img src="{len(drawings) - 1}">'
                except NnsimError as error:
                    token.content = escape(f"{as_typed(token)} ({error})")
                token.type = "html_inline"
        _set_html(document, render(parsed))
        Drawings(document, drawings)
        block, whole = document.begin(), QTextCursor(document)
        whole.beginEditBlock()  # one layout for all the changes
        while block.isValid():
            look = block.blockFormat()
            margin = 3 if block.textList() else 8
            look.setTopMargin(0 if block == document.begin() else margin)
            look.setBottomMargin(0)
            look.setNonBreakableLines(False)
            QTextCursor(block).setBlockFormat(look)
            block = block.next()
        whole.endEditBlock()
        document.setDocumentMargin(0)
        document.setIndentWidth(20)
        owned = old.parent() is self
        self.setDocument(document)
        if owned:
            old.deleteLater()
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(100, ceil(self.document().size().height()) + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ScrollingColumn(QScrollArea):
    """A column of widgets on paper, which scrolls if it must."""

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(paper := QWidget())
        fill(paper, theme.PAPER)
        paper.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.column = column(paper, margins=(12, 4, 12, 8))
        self.column.setSpacing(8)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self.column.addWidget(widget)
