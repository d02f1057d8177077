"""Why isn't it learning? One finding at a time, with its evidence and its remedies."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.appearance import theme, zoom
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import Hub
from nnsim.gui.base.job import Job, Progress
from nnsim.gui.layered.rows_view import RowsView
from nnsim.gui.widgets.controls import button, fill, label, recolour, tip
from nnsim.gui.widgets.painted import PaintedWidget
from nnsim.gui.widgets.plots.points import nearest
from nnsim.language import tr
from nnsim.project.diagnosis import KINDS, Case, Diagnosis, Finding, examine
from nnsim.project.diagnosis.finding import Bars, Curves, Hulls
from nnsim.project.documents.layered import Document
from nnsim.text.phrases import with_whole_points

from . import evidence

QUIET_MS = 350
MOST_CHIPS = 5  # small buttons, each of which selects a sample or a neuron of the finding
NARROW = 400  # pixels, below which the words get the picture's room


@guarded
class DiagnosisView(RowsView):
    """It examines the document only once that has been left alone, and in the background."""

    title, key = tr("Diagnosis"), "diagnosis"
    stays = True

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.diagnosis: Diagnosis | None = None
        self._examined = self._asked = hub.document
        self._facts: object = None
        self._place, self._stale = 0, False
        self._chip_targets: list[int | NeuronIndex] = []
        self._timer, self._job = QTimer(self, singleShot=True, interval=QUIET_MS), Job(self)
        self._timer.timeout.connect(self._examine)
        self._job.done.connect(self._receive)
        self._job.failed.connect(self._fail)
        self._build()

    def _build(self) -> None:
        self.heading, self.words = label(), label(wrap=True)
        self.heading.setFont(theme.font(bold=True))
        self.heading.setMinimumWidth(60)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        fill(self.words, theme.PAPER)
        self.next = button("", tr("Show the next finding"), self._show_next)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.words)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setAccessibleName(tr("The evidence"))
        scroll.setMinimumSize(60, 20)
        about = tr("Select it, so that every view shows it")
        self.show_me = label(tr("Show"), colour=theme.MUTED)
        self.chips = [button("", about, partial(self._point, k)) for k in range(MOST_CHIPS)]
        self.remedies = [QPushButton() for _ in range(2)]
        self.picture = PaintedWidget("diagnosis_picture", self._paint)
        self.picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the chips are the keyboard's way
        self.picture.pointed.connect(self._pick)
        for k, chip in enumerate(self.chips):
            chip.setObjectName(f"evidence_{k + 1}")
            chip.setCheckable(True)
            chip.setMinimumWidth(20)
        for k, remedy in enumerate(self.remedies):
            remedy.setObjectName(f"remedy_{k + 1}")
            remedy.setMinimumWidth(60)
            remedy.clicked.connect(partial(self._remedy, k))
        self.heading.setObjectName("diagnosis_heading")
        self.words.setObjectName("diagnosis_words")
        self.next.setObjectName("next_finding")
        self.setFont(theme.font(12))

        column, whole = QVBoxLayout(), QHBoxLayout()
        column.setSpacing(4)
        column.addLayout(_row([self.heading], self.next))
        column.addWidget(scroll, 1)
        column.addLayout(_row([self.show_me, *self.chips]))
        column.addLayout(_row([*self.remedies]))
        whole.setContentsMargins(10, 4, 6, 6)
        whole.setSpacing(6)
        whole.addLayout(column, 7)
        whole.addWidget(self.picture, 3)
        self.body.addLayout(whole)
        self._present()

    @classmethod
    def suits(cls, document: Document) -> bool:
        return document.cycle is not None or document.segment.diverges_after == document.state.step

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or self._job.busy

    @property
    def finding(self) -> Finding | None:
        findings = self.diagnosis.findings if self.diagnosis else ()
        return findings[self._place] if findings else None

    # Keeping up

    def refresh(self) -> None:
        document, first = self.hub.document, self._facts is None
        state, replayed = document.state, not document.timeline.unreplayed
        facts = state.network, state.data, state.training, state.at_zero, state.step
        facts_now = facts, document.bias_form, self.suits(document), replayed, theme.look.digits
        if facts_now == self._facts:
            self._show_selection()
            return
        self._facts = facts_now
        self._job.cancel()
        self._timer.start(0 if first else QUIET_MS)
        if not self._stale:
            self._stale = True
            self._present()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.busy:
            self._facts = None
        self._timer.stop()
        self._job.cancel()

    def _examine(self) -> None:
        if self.lacks(self.hub.document):  # it has changed since the timer was started
            return
        self._asked = self.hub.document
        case = Case(self._asked)

        def work(progress: Progress) -> Diagnosis:
            case.pause = partial(progress, 0.0)
            return examine(case)

        self._job.start(work, wait=0.02)

    def _receive(self, diagnosis: Diagnosis) -> None:
        kinds, shown = [finding.kind for finding in diagnosis.findings], self.finding
        self._place = kinds.index(shown.kind) if shown and shown.kind in kinds else 0
        self.diagnosis, self._examined, self._stale = diagnosis, self._asked, False
        self._present()

    def _fail(self, reason: str) -> None:
        self.diagnosis, self._stale = None, False
        self._present()
        self.heading.setText(tr("It could not be examined"))
        self.words.setText(reason)

    # Showing

    def _present(self) -> None:
        found, finding = self.diagnosis, None if self._stale else self.finding
        if found is None or self._stale:
            heading, colour = tr("Looking…"), theme.MUTED
            texts = [tr("The network is examined whenever training and editing pause.")]
        elif finding is None:
            heading, colour = tr("No fault found"), theme.GOOD
            texts = [found.summary, *found.notes, *found.limits]
        else:
            heading, colour = KINDS[finding.kind].title, theme.BAD
            texts = [finding.message, *found.limits]
        self.heading.setText(heading)
        recolour(self.heading, colour)
        text = ("\n" if finding else "\n\n").join(texts)
        self.words.setText(with_whole_points(text))
        count = len(found.findings) if found and finding else 0
        self.next.setText(tr("{place} of {count} ▸", place=self._place + 1, count=count))
        self.next.setVisible(count > 1)
        labels = [fix.label for fix in finding.fixes] if finding else []
        for remedy, text in zip(self.remedies, [*labels, "", ""], strict=False):
            remedy.setText(text)
            remedy.setToolTip(tip(tr("{text}. Undo takes it back.", text=text)))
            remedy.setVisible(bool(text))
        self._present_chips(finding)
        self._fit_picture()

    def _present_chips(self, finding: Finding | None) -> None:
        samples, neurons = (finding.samples, finding.neurons) if finding else ((), ())
        samples = samples[: MOST_CHIPS - 1 if neurons else MOST_CHIPS]
        self._chip_targets = [*samples, *neurons[: MOST_CHIPS - len(samples)]]
        self.show_me.setVisible(bool(self._chip_targets))
        for k, chip in enumerate(self.chips):
            chip.setVisible(k < len(self._chip_targets))
        for chip, at in zip(self.chips, self._chip_targets, strict=False):
            if isinstance(at, NeuronIndex):
                chip.setText(self._name(at))
            else:
                chip.setText(tr("sample {at:,}", at=at + 1) if len(samples) < 4 else f"{at + 1:,}")
                chip.setAccessibleName(tr("sample {at:,}", at=at + 1))
        self.show_me.setText(tr("Show sample") if len(samples) >= 4 else tr("Show"))
        self._show_selection()

    def _name(self, at: NeuronIndex) -> str:
        """A finding's cell of a convolution stands for its filter."""
        network = self._examined.network
        if (window := network.wiring.window(at.layer)) and not window.pools:
            return tr("filter {number}", number=network.wiring.row(at) + 1)
        return self._examined.notation.activation(at)

    def _show_selection(self) -> None:
        selection = self.session.selection
        for chip, at in zip(self.chips, self._chip_targets, strict=False):
            chip.setChecked(at in (selection.sample, selection.neuron))
        self.picture.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_picture()

    def _fit_picture(self) -> None:
        pictured = not self._stale and self.finding is not None and self.finding.picture
        self.picture.setVisible(bool(pictured) and zoom.area_of(self).width() >= NARROW)

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        picture = self.finding and self.finding.picture
        if isinstance(picture, Hulls):
            state, selected = self._examined.state, self.session.selection.sample
            evidence.paint_hulls(painter, rect, picture, state, selected)
        elif isinstance(picture, Bars):
            evidence.paint_bars(painter, rect, picture)
        elif isinstance(picture, Curves):
            evidence.paint_curves(painter, rect, picture)

    # Acting

    def _show_next(self) -> None:
        if self.diagnosis is not None:
            self._place = (self._place + 1) % len(self.diagnosis.findings)
            self._present()

    def _point(self, k: int) -> None:
        at = self._chip_targets[k]
        if isinstance(at, NeuronIndex):
            self.session.select_neuron(at)
        else:
            self.session.select_sample(at)
        self._show_selection()

    def _pick(self, pixel: QPointF, pressed: bool) -> None:
        hulls = self.finding and self.finding.picture
        if pressed and isinstance(hulls, Hulls):
            pixels = evidence.hull_pixels(self.picture.area, hulls, self._examined.state)
            if (k := nearest(pixels[:-1], pixel.x(), pixel.y(), 14)) is not None:
                self.session.select_sample(int(hulls.rows[k]))

    def _remedy(self, k: int, *_: object) -> None:
        if self.finding is not None and self.hub.apply(*self.finding.fixes[k]):
            # A tab that came unasked would leave with the fault, and hide what the remedy did.
            self.hub.view_wanted.emit(self.key)
            self._timer.start(0)


def _row(widgets: list[QWidget], last: QWidget | None = None) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setSpacing(4)
    for widget in widgets:
        row.addWidget(widget)
    row.addStretch()
    if last is not None:
        row.addWidget(last)
    return row
