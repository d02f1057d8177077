"""Joins a session to its views: input event → edit → session → `changed` → each visible view."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from nnsim.core.errors import NnsimError
from nnsim.core.network.wiring import NeuronIndex
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument
from nnsim.project.documents.layered import Document
from nnsim.project.documents.trained import T
from nnsim.project.lessons.lesson import Target
from nnsim.project.lessons.on_the_bench.pointers import Pointer
from nnsim.project.lessons.on_the_bench.targets import marked
from nnsim.project.lessons.work import Work
from nnsim.project.sessions.base import BaseSession
from nnsim.project.sessions.layered import Session
from nnsim.project.sessions.trained import TrainedSession

from .guard import guarded
from .spots import Spot

# Covariant, so that code which serves every kind can take the hub or the views of any one.
D_co = TypeVar("D_co", bound=BaseDocument, covariant=True)


class BaseHub(QObject, Generic[D_co]):
    """For a document of any kind."""

    changed = Signal()
    refused = Signal(str)
    told = Signal(str)  # news that is not an error
    seek_wanted = Signal(object)
    view_wanted = Signal(str)
    experiment_given = Signal(object, object)  # and its plot, as the evidence for a task
    # A drag that edits has begun or ended. A run waits meanwhile, or it would pull the other way.
    held = Signal(bool)

    session: BaseSession[D_co]
    _marks_targets = True

    @property
    def document(self) -> D_co:
        return self.session.document

    def apply(self, label: str, edit: Callable[..., D_co], *args: Any, **kwargs: Any) -> bool:
        """`Session.apply`, with a refusal shown to the user and not raised."""
        return self.tried(self.session.apply, label, edit, *args, **kwargs)

    def targets(self, view: str) -> tuple[Target, ...]:
        """What the task on show marks on that plot."""
        work = self.session.work
        return marked(work, view) if self._marks_targets or not work.by_a_student else ()

    def mark_targets(self, on: bool) -> None:
        """They are left out beside a page that is no task's, such as a lesson's first."""
        if on != self._marks_targets:
            self._marks_targets = on
            self.changed.emit()

    def edit_lab(
        self, label: str | None, edit: Callable[..., Work], *args: Any, **kwargs: Any
    ) -> bool:
        return self.tried(self.session.edit_lab, label, edit, *args, **kwargs)

    def tried(self, change: Callable[..., None], /, *args: Any, **kwargs: Any) -> bool:
        """Whether the change was made. If not, the user has been told why."""
        try:
            change(*args, **kwargs)
        except NnsimError as error:
            self.refused.emit(str(error))
            return False
        return True


class TrainedHub(BaseHub[T]):
    """For a model that learns from samples, step by step."""

    session: TrainedSession[T, Any]


AnyTrainedHub = TrainedHub[Any]


class Hub(TrainedHub[Document]):
    """For a layered network."""

    hover_changed = Signal()  # apart from `changed`, so that pointing refreshes no view

    session: Session

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.session = Session(document, self.changed.emit)
        self._hovered: NeuronIndex | None = None

    @property
    def hovered(self) -> NeuronIndex | None:
        """The neuron, input or feature that is pointed at, unless an edit has since removed it."""
        at = self._hovered
        return at if at and self.document.network.wiring.has(at) else None

    def hover(self, at: NeuronIndex | None) -> None:
        if at != self._hovered:
            self._hovered = at
            self.hover_changed.emit()

    def pin(self) -> None:
        if self.tried(self.session.pin):
            self.told.emit(tr("Pinned. Reset, change something and run again to compare."))


@guarded
class BaseView(QWidget, Generic[D_co]):
    """Shows the session, and does no work while it is hidden."""

    title = ""
    key = ""  # its name in a file's `views`, and for `view_wanted`
    stays = False  # once asked for, it keeps its tab whether or not it `suits` the document
    # Its attributes that a step changes, if it fits its axes to each. In a tour they only grow.
    fitted: tuple[str, ...] = ()

    def __init__(self, hub: BaseHub[D_co]) -> None:
        super().__init__()
        self.hub, self.session = hub, hub.session
        self.setAccessibleName(self.title)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        # Shown by the card, beside the title.
        self.header = QWidget(self)
        self.tools = QHBoxLayout(self.header)
        self.tools.setContentsMargins(0, 0, 0, 0)
        self.tools.setSpacing(4)
        hub.changed.connect(self._follow)

    # A card gives a view only documents of its own kind, which mypy cannot see.

    @classmethod
    def lacks(cls, document: D_co) -> str:  # type: ignore[misc]
        """Why it has nothing to show of this document, and what to do; empty if it has."""
        return ""

    @classmethod
    def suits(cls, document: D_co) -> bool:  # type: ignore[misc]
        """Whether it gets a tab unasked, given that it lacks nothing."""
        return True

    @property
    def busy(self) -> bool:
        """It is working something out by itself, and will then show more."""
        return False

    def refresh(self) -> None:
        raise NotImplementedError

    def describe(self) -> str:
        """What it plots, with its numbers, for someone who cannot see it. Asked while it shows."""
        return ""

    def spots(self, pointer: Pointer) -> list[Spot]:
        """Where it has drawn what a lesson points at. Asked while it shows."""
        return []

    def reveal(self, pointer: Pointer) -> None:
        """Scroll or pan to that, if it is out of sight."""

    def restyle(self) -> None:
        """The theme or the size has changed."""
        self._follow()

    def _follow(self) -> None:
        if self.isVisible() and not self.lacks(self.hub.document):
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()


class View(BaseView[Document]):
    hub: Hub
    session: Session


AnyHub = BaseHub[BaseDocument]
AnyView = BaseView[BaseDocument]
