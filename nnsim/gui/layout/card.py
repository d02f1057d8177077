"""A panel with a title, or with tabs when it holds several views."""

from typing import TypeVar, cast

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QStackedWidget, QWidget

from nnsim.gui.appearance import icons, theme, zoom
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import AnyHub, AnyView
from nnsim.gui.base.spots import Spot
from nnsim.gui.widgets.controls import button, column, fill, label
from nnsim.gui.widgets.tabs import Tabs
from nnsim.language import tr

V = TypeVar("V", bound=AnyView)

HEADER_HEIGHT, ENLARGE = 30, 20
_LAYOUT_REQUEST = QEvent.Type.LayoutRequest


@guarded
class Card(QFrame):
    """A view is built when it is first wanted, and has a tab while it suits the document."""

    toggled, turned = Signal(), Signal()  # its button was pressed; another view is in front
    borrowed_tab_picked = Signal(str)  # the key of a view of another card in its stack

    def __init__(self, hub: AnyHub, *kinds: type[AnyView]) -> None:
        super().__init__()
        fill(self, theme.PAPER)
        self._hub, self.kinds = hub, kinds
        self._views: dict[type[AnyView], AnyView] = {}
        self._asked_for: set[type[AnyView]] = set()  # they get a tab although they do not suit
        self._front = self._tabbed_front = kinds[0]
        self._shown: int | None = None
        self.tabs = Tabs(tr("Tabs of {title}", title=kinds[0].title))
        self._pages, self._headers = QStackedWidget(), QStackedWidget()
        self.enlarge = button(
            "", tr("Fill the window with this card, or go back"), self.toggled.emit
        )
        self.enlarge.setAutoRaise(True)
        self.enlarge.setCheckable(True)
        self.enlarge.setFixedWidth(ENLARGE)
        self.enlarge.setProperty("edits", True)  # and so is left out of pictures
        self.enlarge.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.restyle()
        self.tabbed: list[type[AnyView]] = []
        self._stack = [self]  # the cards whose tabs it shows
        self.notice = label(wrap=True, colour=theme.MUTED)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notice.setMargin(20)
        self.notice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages.addWidget(self.notice)
        self._headers.addWidget(QWidget())
        self._headers.setFixedHeight(HEADER_HEIGHT - 4)
        self._headers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

        self._top = QGridLayout()
        self._top.setContentsMargins(10, 3, 2, 1)
        self._top.setSpacing(0)
        self._top.addWidget(self.tabs.row, 0, 0)
        self._top.addWidget(self._headers, 0, 1)
        self._top.addWidget(self.enlarge, 0, 2)
        self._top.setColumnStretch(1, 1)
        self._wrapped = False
        layout = column(self)
        layout.setSpacing(0)
        layout.addLayout(self._top)
        layout.addWidget(self._pages, 1)
        self.tabs.currentChanged.connect(self._pick)
        hub.changed.connect(self._follow)
        self._follow()

    def restyle(self) -> None:
        self.enlarge.setIcon(icons.corners())
        self.enlarge.setIconSize(QSize(px(12), px(12)))

    def minimumSizeHint(self) -> QSize:
        """Only the view in front counts. Tabs that do not fit go into a menu."""
        page = cast(QWidget, self._pages.currentWidget()).minimumSizeHint()
        return QSize(max(px(150), page.width()), px(90))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_header()

    def eventFilter(self, header: QObject, event: QEvent) -> bool:
        if event.type() == _LAYOUT_REQUEST:
            self._fit_header()
        return False

    def _fit_header(self) -> None:
        """The view's tools come before the other tabs, and at worst get a line of their own."""
        if not self.tabbed:
            return
        header = cast(QWidget, self._headers.currentWidget())
        tools = max(0, header.minimumSizeHint().width()) / theme.look.zoom
        width = zoom.area_of(self).width() - ENLARGE - 12 / theme.look.zoom
        # In a stack all but the last tab keep their places, whichever card's tools are beside them.
        tabs = self.tabs.width_but_one() if len(self._stack) > 1 else self.tabs.least_width()
        if (wrapped := tools > 0 and tools + tabs > width) != self._wrapped:
            self._wrapped = wrapped
            self._top.addWidget(self._headers, *((1, 0, 1, 3) if wrapped else (0, 1, 1, 1)))
        self.tabs.fit_into(width if wrapped else width - tools)

    @property
    def parts(self) -> list[QWidget]:
        """In the order in which Tab visits them."""
        return [self.tabs, self.tabs.more, self._headers, self.enlarge, self._pages]

    @property
    def front(self) -> type[AnyView]:
        return self._front

    @property
    def shows_a_view(self) -> bool:
        return self.wanted and self._pages.currentIndex() > 0

    def view(self, kind: type[V]) -> V:
        if kind not in self._views:
            self._views[kind] = view = kind(self._hub)
            self._pages.addWidget(view)
            self._headers.addWidget(view.header)
            view.header.installEventFilter(self)
            refuse_drops(view)
            refuse_drops(view.header)
        return cast(V, self._views[kind])

    def bring_forward(self, kind: type[AnyView]) -> None:
        self._asked_for.add(kind)
        self._front = kind
        self._follow()

    def start_afresh(self) -> None:
        self._asked_for.clear()
        self._front = self.kinds[0]
        self._follow()

    def share_tabs(self, stack: "list[Card]") -> None:
        if stack != self._stack:
            self._stack = stack
            self._present_tabs()

    def _offered(self) -> list[type[AnyView]]:
        return [kind for card in self._stack for kind in card.tabbed]

    def tab_spot(self, kind: type[AnyView]) -> Spot:
        offered = self._offered()
        return self.tabs.spot(offered.index(kind) if kind in offered else None)

    def _present_tabs(self) -> None:
        if self.tabbed:
            offered = self._offered()
            self.tabs.present([kind.title for kind in offered], offered.index(self._tabbed_front))
            self._fit_header()

    def _pick(self, index: int) -> None:
        kind, by_key = self._offered()[index], self.tabs.hasFocus()
        if kind in self.kinds:
            self.bring_forward(kind)
            return
        self._present_tabs()  # as they must be when this card is next in front
        self.borrowed_tab_picked.emit(kind.key)
        if by_key:
            next(card for card in self._stack if kind in card.kinds).tabs.setFocus()

    def _follow(self) -> None:
        document, restraint = self._hub.document, self._hub.session.restraint
        suited = {kind for kind in self.kinds if not kind.lacks(document) and kind.suits(document)}
        self._asked_for -= {kind for kind in suited if not kind.stays}
        tabbed = [kind for kind in self.kinds if kind in suited or kind in self._asked_for]
        tabbed = [kind for kind in tabbed if kind.key not in restraint.hidden]
        self.wanted = bool(tabbed)  # the bench hides a card that a lesson has emptied
        if not tabbed:
            return
        if self._front not in tabbed:
            self._front = tabbed[0]
        if (tabbed, self._front) != (self.tabbed, self._tabbed_front):
            self.tabbed, self._tabbed_front = tabbed, self._front
            for card in self._stack:
                card._present_tabs()
            self._shown = None
        if restraint.veils(self._front.key):
            reason = tr("Hidden until you have predicted the step.")
        else:
            reason = self._front.lacks(document)
        if reason:
            self.notice.setText(reason)
            self._pages.setCurrentIndex(0)
            self._headers.setCurrentIndex(0)
        else:
            self._pages.setCurrentWidget(view := self.view(self._front))
            self._headers.setCurrentWidget(view.header)
        if (page := self._pages.currentIndex()) != self._shown:
            self._shown = page
            self._fit_header()
            self.updateGeometry()
            self.turned.emit()


def refuse_drops(widget: QWidget) -> None:
    """Scroll areas and fields would swallow a dropped file before the window saw it."""
    for child in widget.findChildren(QWidget):
        child.setAcceptDrops(False)
