"""The lists of a task that grow by a row: wrong answers with their reasons, and targets."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from nnsim.core.errors import refusal
from nnsim.gui.appearance import theme
from nnsim.gui.base.hub import AnyHub
from nnsim.gui.teaching.controls import clear_layout, set_tab_order, tool
from nnsim.gui.widgets.controls import Choice, Field, column, label, named, row
from nnsim.language import tr
from nnsim.project.lessons.lesson import Mistake, Target
from nnsim.project.lessons.on_the_bench.hiding import HIDEABLE
from nnsim.project.lessons.on_the_bench.targets import PLOTS
from nnsim.text.precision import editable
from nnsim.text.reading.typed_numbers import parse_number, parse_vector

T = TypeVar("T")
Show = Callable[[T], object]


class Rows(QWidget, Generic[T]):
    """A row for each item. `change` is given the whole new list."""

    caption: str  # since a row that is filled in no longer says what it is

    def __init__(self, hub: AnyHub, name: str, change: Callable[[tuple[T, ...]], object]) -> None:
        super().__init__()
        self.hub, self.name, self._change = hub, name, change
        self.items: tuple[T, ...] = ()
        self._lines: list[QWidget] = []
        self._shows: list[Show[T]] = []
        self._added: int | None = None  # the row that is to take the keyboard once it is built
        self._column = column(self)
        self._column.setSpacing(3)

    def build(self, k: int) -> tuple[QWidget, Show[T]]:
        """A row, and what shows an item in it."""
        raise NotImplementedError

    def present(self, items: Sequence[T]) -> None:
        self.items = tuple(items)
        if len(items) != len(self._shows):
            clear_layout(self._column)
            self._lines, self._shows = [], []
            self._column.addWidget(label(self.caption, wrap=True, colour=theme.MUTED))
            for line, show in map(self.build, range(len(items))):
                self._column.addWidget(line)
                self._lines.append(line)
                self._shows.append(show)
            set_tab_order(self.window())
        for show, item in zip(self._shows, items, strict=True):
            show(item)
        self.setVisible(bool(items))
        if self._added == len(items) - 1:
            first = self._lines[-1].findChildren(Field)[0]
            self._lines[-1].show()
            first.setFocus(Qt.FocusReason.TabFocusReason)  # which selects what it holds
        self._added = None

    def put(self, k: int, *new: T) -> None:
        self._change((*self.items[:k], *new, *self.items[k + 1 :]))

    def add(self, item: T) -> None:
        self._added = len(self.items)
        self.put(len(self.items), item)

    def field(self, k: int, what: str, about: str, commit: Callable[[str], object]) -> Field:
        field = named(Field(self.hub, about, commit), f"{self.name}_{k + 1}{what}")
        field.setPlaceholderText(about)
        return field

    def remover(self, k: int, about: str) -> QWidget:
        return named(tool("×", about, partial(self.put, k)), f"{self.name}_{k + 1}_remove")


class Reasons(Rows[str]):
    """Of a choice: why each option is wrong."""

    caption = tr("Why each other option is wrong")
    right = 0

    def build(self, k: int) -> tuple[QWidget, Show[str]]:
        about = tr("Why option {k} is wrong", k=k + 1)
        why = self.field(k, "", about, partial(self.put, k))
        line = row(label(f"{k + 1}"), why)

        def show(text: str) -> None:
            why.present(text)
            line.setVisible(k + 1 != self.right)

        return line, show


class Mistakes(Rows[Mistake]):
    caption = tr("Wrong answers, and what went wrong")

    def build(self, k: int) -> tuple[QWidget, Show[Mistake]]:
        def change(**keys: object) -> None:
            self.put(k, structs.replace(self.items[k], **keys))

        about = tr("A wrong answer")
        value = self.field(k, "_value", about, lambda text: change(value=parse_number(text)))
        value.setFixedWidth(56)
        why = self.field(k, "_why", tr("What went wrong"), lambda text: change(why=text))

        def show(mistake: Mistake) -> None:
            value.present(editable(mistake.value))
            why.present(mistake.why)

        return row(value, why, self.remover(k, tr("Remove this mistake"))), show


class Targets(Rows[Target]):
    caption = tr("Targets to show on a plot")

    def build(self, k: int) -> tuple[QWidget, Show[Target]]:
        def change(**keys: object) -> None:
            self.put(k, structs.replace(self.items[k], **keys))

        about = tr("A point, such as 1, 2. Or a line's w₁, w₂, b")
        place = self.field(k, "_place", about, lambda text: change(**_place(text)))
        words = self.field(k, "_label", tr("Label"), lambda text: change(label=text))
        view = Choice(tr("The plot that shows it"), lambda key: change(view=key))
        named(view, f"{self.name}_{k + 1}_view")

        def show(target: Target) -> None:
            place.present(", ".join(map(editable, target.at or target.line or ())))
            words.present(target.label)
            view.present(plots_of(self.hub.document.kind), target.view)

        return row(place, words, view, self.remover(k, tr("Remove this target"))), show


def plots_of(kind: str) -> dict[str, str]:
    return {key: HIDEABLE[kind][key] for key in PLOTS[kind]}


def _place(text: str) -> dict[str, object]:
    count = len(text.split(";" if ";" in text else ","))
    if count not in (2, 3):
        raise refusal(
            "Type a point as 1, 2 or a line as w₁, w₂, b. Put semicolons between numbers that "
            "have decimal commas."
        )
    numbers = tuple(parse_vector(text, count))
    return {"at": numbers, "line": None} if count == 2 else {"at": None, "line": numbers}
