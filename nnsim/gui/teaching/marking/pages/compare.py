"""Two hand-ins that are alike, side by side. Nothing here can tell whose work came first."""

from functools import partial
from math import inf

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.teaching.controls import clear_layout, heading, push
from nnsim.gui.teaching.marking.desk import Desk
from nnsim.gui.teaching.prose import ScrollingColumn
from nnsim.gui.widgets.controls import column, fill, label, named, row
from nnsim.language import tr, tr_plural
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.lesson import Lesson
from nnsim.teaching.marking.likeness import Span, shared_passages
from nnsim.teaching.marking.register import Row
from nnsim.teaching.marking.submissions import Submission
from nnsim.text.notation import listed

from .page import Cases, Page, shortened, task_name
from .panes import AnswerView
from .reading import Answer, answer_of

Pair = tuple[Row, Row]
Passages = tuple[list[Span], list[Span]]
MUCH = 0.5  # of an essay's letters


def pairs(desk: Desk) -> list[Pair]:
    """Each once. Which of two is on the left follows the order of the class, and nothing else."""
    rows = [each for each in desk.rows if each.submission.grades]
    places = {each.key: k for k, each in enumerate(rows)}
    found = {(k, places[key]) for k, x in enumerate(rows) for key in x.alike if key in places}
    return [(rows[a], rows[b]) for a, b in sorted({(min(x), max(x)) for x in found})]


def _closeness(pair: Pair) -> float:
    """Copied files come first, and then the essays that have the most words in common."""
    a, b = (each.submission for each in pair)
    if _kinship(a, b):
        return inf
    essays = ((set(x.split()), set(b.own_words.get(k, "").split())) for k, x in a.own_words.items())
    return max((len(x & y) ** 2 / len(x | y) for x, y in essays if x), default=0)


def _passages(lab: Lesson, task: int, a: Answer, b: Answer) -> Passages:
    asked = question(lab.tasks[task])
    return shared_passages(a.typed, b.typed) if asked and asked.by_hand else ([], [])


def _shared(answer: Answer, spans: list[Span]) -> float:
    return sum(end - start for start, end in spans) / (len(answer.typed) or 1)


def _kinship(a: Submission, b: Submission) -> str:
    if a.digest == b.digest:
        return tr("The two files are the same.")
    if a.copy and a.copy == b.copy:
        return tr("Both files began as copies of the same work.")
    return ""


def _two_columns(left: QWidget, right: QWidget) -> QWidget:
    line = QHBoxLayout(both := QWidget())
    line.setContentsMargins(0, 0, 0, 0)
    line.setSpacing(24)
    for each in (left, right):
        each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        line.addWidget(each, 1)
    return both


class ComparePage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "marks_compare", tr("Compare"))
        self._pairs: list[Pair] = []
        self._shown: tuple[Lesson, Submission, Submission] | None = None
        self._chosen: set[str] = set()  # the keys of the pair on show
        self._followed = ""  # the desk's selection when the page last looked
        self._cases = Cases("compare_pairs", tr("Pairs of hand-ins that are alike"))
        self._cases.currentRowChanged.connect(self._choose)
        self._summary = named(label(wrap=True), "compare_summary")
        self._names = [named(heading(), f"compare_{side}") for side in ("left", "right")]
        about, heads = tr("Look at this file on the bench"), []
        for side, name in enumerate(self._names):
            name.setWordWrap(False)
            name.setMinimumWidth(40)
            opener = push(f"{name.objectName()}_open", tr("Open"), about, partial(self._open, side))
            heads.append(row(name, opener, None))
        self._page = ScrollingColumn()
        self._page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._page.setAccessibleName(tr("The two hand-ins, task by task"))
        self._page.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        layout = column(case := QWidget(), self._summary, margins=(6, 0, 0, 0))
        layout.addLayout(column(None, _two_columns(*heads), margins=(12, 0, 26, 0)))
        layout.addWidget(self._page, 1)
        column(self.body, self._cases.beside(case))
        self.setFocusProxy(self._cases)
        desk.changed.connect(self._count)
        desk.selection_changed.connect(self.follow)
        self._count()

    def _count(self) -> None:
        count = len(pairs(self.desk))
        self.setWindowTitle(tr("Compare ({count:,})", count=count) if count else tr("Compare"))

    def refresh(self) -> None:
        desk, self._pairs = self.desk, sorted(pairs(self.desk), key=_closeness, reverse=True)
        nothing = tr("No two files began as the same work, and no two essays are nearly the same.")
        self.say_instead("" if self._pairs else nothing)
        if not self._pairs:
            return
        keys = [{a.key, b.key} for a, b in self._pairs]
        at = keys.index(self._chosen) if self._chosen in keys else 0
        if desk.selected != self._followed and desk.selected not in keys[at]:
            at = next((k for k, pair in enumerate(keys) if desk.selected in pair), at)
        self._chosen, self._followed = keys[at], desk.selected
        names = [[shortened(desk.name_of(x)) for x in pair] for pair in self._pairs]
        self._cases.present([tr("{a}\nand {b}", a=a, b=b) for a, b in names], at)
        for title, name in zip(self._names, names[at], strict=True):
            title.setText(name)
        a, b = (each.submission for each in self._pairs[at])
        if (shown := (desk.book.lab, a, b)) != self._shown:
            self._shown = shown
            self._set_out(*shown)

    def _set_out(self, lab: Lesson, a: Submission, b: Submission) -> None:
        clear_layout(self._page.column)
        close, top = [], None
        for task in range(len(lab.tasks)):
            answers = answer_of(lab, a, task), answer_of(lab, b, task)
            passages = _passages(lab, task, *answers)
            shares = [_shared(*each) for each in zip(answers, passages, strict=True)]
            strip = self._add_task(lab, task, answers, passages, _remark(a, b, task, shares))
            if max(shares) >= MUCH:
                close.append(str(task + 1))
                top = top or strip
        self._page.column.addStretch()
        said = [kinship := _kinship(a, b)]
        if close:
            said.append(
                tr_plural(
                    "The answers to task {tasks} share many words, which are marked.",
                    "The answers to tasks {tasks} share many words, which are marked.",
                    len(close),
                    tasks=listed(close),
                )
            )
        said.append(tr("This does not say how that came about, or whose work came first."))
        self._summary.setText(" ".join(filter(None, said)))
        bar = self._page.verticalScrollBar()
        bar.setValue(0)
        if top is not None and not kinship:
            QTimer.singleShot(50, top, lambda: bar.setValue(top.y() - 4))  # once it is laid out

    def _add_task(
        self, lab: Lesson, task: int, answers: tuple[Answer, Answer], marked: Passages, remark: str
    ) -> QWidget:
        said = named(label(remark, colour=theme.MUTED), f"compare_{task + 1}_remark")
        fill(strip := QWidget(), theme.DESK)
        line = QHBoxLayout(strip)
        line.setContentsMargins(4, 3, 6, 3)
        line.addWidget(heading(task_name(lab, task)), 1)
        line.addWidget(said)
        views = [AnswerView(f"compare_{task + 1}_{side}") for side in ("left", "right")]
        self._page.add(strip, _two_columns(*views))
        for view, answer, spans in zip(views, answers, marked, strict=True):
            view.present(answer, spans)
        return strip

    def _choose(self, at: int) -> None:
        if at >= 0:
            self._chosen = {each.key for each in self._pairs[at]}
            self.refresh()

    def _open(self, side: int) -> None:
        self.desk.open_on_bench(self._pairs[self._cases.currentRow()][side])


def _remark(a: Submission, b: Submission, task: int, shares: list[float]) -> str:
    given = [(x.answers.get(task), x.predictions.get(task), x.attached.get(task)) for x in (a, b)]
    if given[0] == given[1] and any(given[0]):
        is_wrong = all(x.grades[task].share not in (None, 1) for x in (a, b))
        return tr("the same wrong answer") if is_wrong else tr("the same answer")
    if any(shares):
        return tr("shared: {left:.0%} and {right:.0%}", left=shares[0], right=shares[1])
    return ""
