"""Where a student attaches a picture or an experiment to a task, and adds their words."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QSizePolicy, QWidget

from nnsim.core.errors import refusal
from nnsim.gui.appearance import looks
from nnsim.gui.base import recent_files
from nnsim.gui.base.guard import guarded
from nnsim.gui.teaching.controls import push
from nnsim.gui.teaching.typeset.picture_files import KINDS, picture_file, pixels_in_file
from nnsim.gui.teaching.typeset.pictures import embed_picture
from nnsim.gui.widgets import dialogs, snapshot
from nnsim.gui.widgets.controls import add_item, announce, named, pop_up, row
from nnsim.language import tr
from nnsim.project.documents.trained import TrainedDocument
from nnsim.project.experiments import Experiment, record
from nnsim.project.lessons import attempts
from nnsim.project.lessons.evidence import LONGEST, Evidence
from nnsim.project.lessons.lesson import Check

from .answers import Answer
from .evidence_view import EvidenceView


@guarded
class _Words(QPlainTextEdit):
    """A picture that is pasted or dropped here is passed on."""

    given_picture = Signal(object)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return _has_picture(source) or source.hasText()

    def insertFromMimeData(self, source: QMimeData) -> None:
        is_text = not source.hasUrls() and source.text().strip()  # as a spreadsheet's cells are
        if _has_picture(source) and not is_text:
            self.given_picture.emit(source)
        else:
            super().insertFromMimeData(source)


def _has_picture(source: QMimeData | None) -> bool:
    return source is not None and (source.hasImage() or picture_file(source) is not None)


class EvidenceAnswer(Answer):
    invitation: str  # the words of its first button, while nothing is attached
    about: str

    def build(self, check: Check, given: str) -> None:
        self._former: Evidence | None = None  # Undo is for the network, so this stands in for it
        self._attach = push("attach", "", self.about, self.choose)
        about = tr("Take away what is attached")
        self._remove = push("remove_evidence", tr("Remove"), about, partial(self._set, None))
        about = tr("Bring back what was attached before")
        self._back = push("former_evidence", tr("Put back"), about, lambda: self._set(self._former))
        self._view = named(EvidenceView(tallest=160, brief=True), "evidence")
        self.words = words = named(_Words(), "answer", tr("Your words"))
        words.setPlainText(given)
        words.setPlaceholderText(tr("What it shows, in your own words"))
        words.setTabChangesFocus(True)
        words.setFixedHeight(72)
        words.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        words.textChanged.connect(lambda: self.give(words.toPlainText()))
        for part in (row(self._attach, self._remove, self._back, None), self._view, words):
            self.column.addWidget(part)
        self.setFocusProxy(words)
        self._present()

    def choose(self) -> None:
        raise NotImplementedError

    def attach(self, make: Callable[[], Evidence]) -> None:
        """If it is refused, what was attached stays."""
        if self.is_on_show:
            self.hub.tried(lambda: self._set(make()))

    def _set(self, evidence: Evidence | None) -> None:
        former, attempt = self._view.evidence, attempts.attached(self.attempt, evidence)
        self._former = former
        self.hub.session.record(attempt)
        self._present()
        (self.words if evidence else self._attach).setFocus()
        announce(self, evidence.caption if evidence else tr("Nothing is attached."))

    def _present(self) -> None:
        evidence = self.hub.session.work.evidence_of(self.attempt.task)
        self._view.present(evidence)
        self._attach.setText(tr("Replace…") if evidence else self.invitation)
        self._remove.setVisible(evidence is not None)
        self._back.setVisible(self._former is not None)


class PictureAnswer(EvidenceAnswer):
    invitation = tr("Attach a picture…")
    about = tr("Of a view as it is now, or from the clipboard or a file")

    def build(self, check: Check, given: str) -> None:
        super().build(check, given)
        self.words.given_picture.connect(lambda source: self.attach(partial(_pasted, source)))

    def choose(self) -> None:
        self.workspace.player.pause()
        pop_up(self._attach, QPoint(0, self._attach.height()), self._fill)

    def _fill(self, menu: QMenu) -> None:
        for title, view in self.workspace.bench.pictures().items():
            add_item(menu, title, partial(self.attach, partial(self._of_view, title, view)))
        menu.addSeparator()
        clipboard = QGuiApplication.clipboard()
        paste = partial(self.attach, lambda: _pasted(clipboard.mimeData()))
        add_item(menu, tr("Paste a picture"), paste, enabled=_has_picture(clipboard.mimeData()))
        add_item(menu, tr("From a file…"), self._ask_file)

    def _of_view(self, title: str, view: QWidget) -> Evidence:
        bench, document = self.workspace.bench, self.hub.document
        with looks.on_paper():
            image = snapshot.image_of(view, bench.area_to_picture(view))
        if isinstance(document, TrainedDocument):
            title = tr("{view}, at step {step:,}", view=title, step=document.state.step)
        return Evidence(embed_picture(image), title)

    def _ask_file(self) -> None:
        def use(path: Path) -> None:
            self.attach(partial(_from_file, path))

        dialogs.ask_open(self.window(), tr("Attach a picture"), recent_files.folder(), KINDS, use)


def _from_file(path: Path) -> Evidence:
    """Without the file's name, which might tell a marker whose work it is."""
    return Evidence(pixels_in_file(path), tr("A picture from a file"))


def _pasted(source: QMimeData | None) -> Evidence:
    if source is None or not _has_picture(source):
        raise refusal("The clipboard holds no picture. Copy one first.")
    if path := picture_file(source):
        return _from_file(path)
    return Evidence(embed_picture(QImage(source.imageData())), tr("A pasted picture"))


class ExperimentAnswer(EvidenceAnswer):
    invitation = tr("Attach an experiment…")
    about = tr("Open Experiments, where you run one and then attach it")

    def build(self, check: Check, given: str) -> None:
        super().build(check, given)
        self.hub.experiment_given.connect(self._take)
        why = tr("This task asks for an experiment, which brings its own plot.")
        self.words.given_picture.connect(lambda _: self.hub.refused.emit(why))

    def choose(self) -> None:
        if "experiments" in self.hub.session.restraint.hidden:
            self.hub.refused.emit(tr("This lab hides Experiments. Tell your teacher."))
        else:
            self.workspace.bench.show_experiments()

    def _take(self, experiment: Experiment, plot: QImage) -> None:
        settings = tuple(line[:LONGEST] for line in record.settings(experiment))
        table = tuple(map(tuple, record.table(experiment)))
        caption = record.caption(experiment)[:LONGEST]
        self.attach(lambda: Evidence(embed_picture(plot), caption, settings, table))
