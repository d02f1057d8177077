"""File ▸ Make a worksheet: the choices, beside the first copy as it will print."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QScrollArea,
    QSpinBox,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from nnsim.core.errors import NnsimError
from nnsim.core.limits import MAX_NAME, MAX_SEED
from nnsim.gui.appearance import theme
from nnsim.gui.widgets.controls import Choice, label, recolour, tip
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.lessons.variants import VARIATIONS
from nnsim.teaching.worksheets import options
from nnsim.teaching.worksheets.compose import Worksheets, compose
from nnsim.teaching.worksheets.saving import key_path
from nnsim.teaching.worksheets.sets import SetPlan, exercises, usual_variations

from .preview import PagePreview
from .saving import ask_save

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow

_OF_HOPFIELD = {"weights": tr("the stored patterns"), "data": tr("the starting state")}


class WorksheetDialog(QDialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.setObjectName("worksheet_dialog")
        self.setWindowTitle(tr("Make a worksheet"))
        self._window, self._document = window, window.hub.document
        self._made: Worksheets | None = None
        self._form = QFormLayout()
        self._add_choices()
        self._remark = label(wrap=True)
        self._remark.setObjectName("worksheet_remark")
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Save | standard.Cancel)
        self._save = buttons.button(standard.Save)
        self._save.setText(tr("Save with its key…"))
        buttons.accepted.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        side = QWidget(self)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 6, 0)
        column.addLayout(self._form)
        column.addSpacing(8)
        column.addWidget(self._remark)
        column.addStretch()
        column.addWidget(buttons)
        side.setFixedWidth(side.sizeHint().width())
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addLayout(self._make_preview(), 1)
        self.resize(min(window.width() - 60, side.width() + 860), window.height() - 70)
        self._refresh()

    def _add_choices(self) -> None:
        self._title = QLineEdit(maxLength=MAX_NAME, placeholderText=tr("named after the exercise"))
        self._title.textChanged.connect(lambda: self._refresh())
        self._row(tr("&Title"), "title", self._title, tr("Printed at the top of each copy"))
        self._task = self._choice(
            tr("&Exercise"), "task", options.TASKS, tr("What the student works out")
        )
        self._steps = self._count(tr("&Steps"), "steps", options.MOST_STEPS, tr("as many as suit"))
        self._steps.setToolTip(tip(tr("Steps of training or recall; samples, for a forward pass")))
        self._variants = self._count(
            tr("&Variants"), "variants", options.MOST_VARIANTS, tr("none: the network as it is")
        )
        self._variants.setToolTip(tip(tr("How many copies to make, each with numbers of its own")))
        names = {key: each.label for key, each in VARIATIONS.items()}
        self._vary: dict[str, QCheckBox] = {}
        for key, name in (names if isinstance(self._document, Document) else _OF_HOPFIELD).items():
            box = QCheckBox(name)
            box.setChecked(key in usual_variations(self._document))
            box.toggled.connect(lambda: self._refresh())
            self._row(
                "" if self._vary else tr("Var&y"),
                f"vary_{key}",
                box,
                tr("Differs between variants"),
            )
            self._vary[key] = box
        self._seed = self._count(tr("See&d"), "seed", MAX_SEED, "")
        self._seed.setToolTip(tip(tr("The same seed gives the same variants again")))
        presets = {key: preset.label for key, preset in options.PRESETS.items()}
        self._preset = self._choice(
            tr("&Notation"),
            "preset",
            presets,
            tr("Net input, target, output, rate, bias and levels"),
        )
        self._numbers = self._choice(
            tr("Nu&mbers"), "numbers", options.NUMBERS, tr("How exact numbers are written")
        )
        self._paper = self._choice(
            tr("&Paper"), "paper", {"a4": "A4", "letter": tr("Letter")}, tr("Its size")
        )
        if QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem:
            self._paper.setCurrentIndex(1)
        self._two_sided = QCheckBox(tr("for printing on &both sides"))
        self._two_sided.toggled.connect(lambda: self._refresh())
        self._row("", "two_sided", self._two_sided, tr("No two copies share a sheet of paper"))

    def _row(self, name: str, key: str, control: QWidget, about: str = "") -> None:
        control.setObjectName(f"worksheet_{key}")
        words = control.text() if isinstance(control, QCheckBox) else name
        control.setAccessibleName(words.replace("&", ""))
        control.setToolTip(tip(about))
        self._form.addRow(name, control)

    def _choice(self, name: str, key: str, choices: Mapping[str, str], about: str) -> Choice:
        choice = Choice(about, lambda _: self._refresh())
        choice.present(choices, next(iter(choices)))
        self._row(name, key, choice, about)
        return choice

    def _count(self, name: str, key: str, most: int, nought: str) -> QSpinBox:
        box = QSpinBox(maximum=most)
        box.setSpecialValueText(nought)
        box.valueChanged.connect(lambda: self._refresh())
        self._row(name, key, box)
        return box

    def _make_preview(self) -> QVBoxLayout:
        self._tabs = QTabBar(expanding=False)
        self._tabs.setObjectName("worksheet_tabs")
        self._tabs.setAccessibleName(tr("What the preview shows"))
        self._tabs.addTab(tr("Exe&rcise"))
        self._tabs.addTab(tr("Answer &key"))
        self._tabs.currentChanged.connect(lambda: self._show())
        scroll = QScrollArea(widgetResizable=True)
        scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        scroll.setAccessibleName(tr("Preview of the first copy"))
        self._preview = PagePreview(scroll)
        self._preview.setObjectName("worksheet_preview")
        scroll.setWidget(self._preview)
        layout = QVBoxLayout()
        layout.setSpacing(0)
        layout.addWidget(self._tabs)
        layout.addWidget(scroll)
        return layout

    def _compose(self, first_only: bool) -> Worksheets:
        style = options.Style(
            preset=self._preset.key,
            numbers=self._numbers.key,
            paper=self._paper.key,
            title=self._title.text(),
            two_sided=self._two_sided.isChecked(),
        )
        vary = [key for key, box in self._vary.items() if box.isChecked()]
        count, steps = self._variants.value() or None, self._steps.value() or None
        plan = SetPlan(count, self._seed.value(), vary, self._task.key, steps)
        plan = replace(plan, variants=1) if first_only and count else plan
        return compose(exercises(self._document, plan, style), style)

    def _refresh(self) -> None:
        for control in (*self._vary.values(), self._seed):
            control.setEnabled(self._variants.value() > 0)
        try:
            self._made = self._compose(first_only=True)
        except NnsimError as error:
            self._made = None
            self._say(str(error), bad=True)
        else:
            self._say("\n\n".join(self._made.notes))
        self._save.setEnabled(self._made is not None)
        self._show()

    def _say(self, text: str, bad: bool = False) -> None:
        recolour(self._remark, theme.BAD if bad else theme.MUTED)
        self._remark.setText(text)

    def _show(self) -> None:
        booklets = (None, None) if self._made is None else (self._made.sheet, self._made.key)
        self._preview.present(booklets[self._tabs.currentIndex()])

    def _ask_where(self) -> None:
        files = self._window.files
        start = files.folder() / f"{files.stem} worksheet.pdf"
        whole, refused = partial(self._compose, first_only=False), partial(self._say, bad=True)
        ask_save(self, tr("Save the worksheet"), start, whole, self._saved, refused)

    def _saved(self, path: Path, notes: list[str]) -> None:
        saved = tr("Saved {sheet}, and its key as {key}.", sheet=path.name, key=key_path(path).name)
        unsaid = (note for note in notes if note not in self._remark.text())
        self._window.hub.told.emit(" ".join([saved, *unsaid]))
        self.accept()
