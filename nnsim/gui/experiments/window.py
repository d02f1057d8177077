"""Set up an experiment, watch it, and open any of its runs."""

from functools import partial
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QPointF, QSize, QTimer
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import looks, theme
from nnsim.gui.appearance.zoom import area_of, px
from nnsim.gui.base import mac, recent_files
from nnsim.gui.base.hub import BaseHub
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import add_item, label, named, recolour, row, tip
from nnsim.gui.widgets.tables.model import has_comma
from nnsim.language import tr
from nnsim.project.documents.trained import AnyTrained
from nnsim.project.experiments import (
    AnyRun,
    Experiment,
    columns,
    run_table,
    summary_table,
    write_csv,
)
from nnsim.project.experiments.results import tab_separated
from nnsim.project.lessons.attempts import parts_of
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.checks.questions import ExperimentQuestion
from nnsim.text.phrases import counted

from .boundaries import Boundaries
from .controls import PlanControls
from .curves import RunCurves
from .picture import plot_of
from .summary import SummaryTable

SLICE, REDRAW = 0.025, 0.4  # seconds
NARROW = 1100  # pixels of screen, below which the factors stand in lines of their own
INVITATION = tr("Trains many copies of the open network, each from its own random weights.")


class ExperimentWindow(QDialog):
    def __init__(self, hub: BaseHub[AnyTrained], parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("experiments")
        self.setWindowTitle(tr("Experiments"))
        mac.give_menus(self)
        wanted = area_of(parent.window()).size().toSize() - QSize(120, 130)
        self.resize(wanted.expandedTo(QSize(1000, 520)).boundedTo(self.screen().availableSize()))
        self._hub, self._drawn, self._next_draw = hub, 0, 0.0
        self.experiment: Experiment | None = None
        self._timer = QTimer(hub, interval=0)
        self._timer.timeout.connect(self._tick)
        self.finished.connect(self._stop)
        self._opened = hub.session.opened
        hub.changed.connect(self._follow)
        self.controls = PlanControls(hub)
        self._buttons, self._lines = self._make_buttons(), [QHBoxLayout() for _ in range(3)]
        self.table, self.curves, self.boundaries = SummaryTable(), RunCurves(), Boundaries()
        self.table.copy_wanted.connect(self._copy)
        self.table.itemSelectionChanged.connect(self._show_runs)
        self.curves.pointed.connect(self._point)
        self.boundaries.chosen.connect(self._open)
        self.words, self.bar = label(wrap=True), QProgressBar()
        self.words.setFont(theme.font(12))
        self.bar.setFixedWidth(120)

        left, results, footer = QVBoxLayout(), QHBoxLayout(), QHBoxLayout()
        left.addWidget(self.table, 3)
        left.addWidget(self.curves, 2)
        results.addLayout(left, 2)
        results.addWidget(self.boundaries, 1)
        footer.addWidget(self.words, 1)
        footer.addWidget(self.bar)
        footer.addWidget(self.attach)
        whole = QVBoxLayout(self)
        for line in self._lines:
            line.setSpacing(12)
            whole.addLayout(line)
        self._place_controls()
        whole.addLayout(results, 1)
        whole.addLayout(footer)

    def _make_buttons(self) -> QWidget:
        self.go, self.save = QPushButton(tr("Run")), QPushButton(tr("Save as CSV"))
        self.go.setObjectName("run_experiment")
        self.go.setDefault(True)
        self.go.clicked.connect(lambda: self._stop() if self._timer.isActive() else self._start())
        self.save.setObjectName("save_experiment")
        self.save.setMenu(menu := QMenu(self.save))
        add_item(menu, tr("A row for each setting…"), partial(self._ask_where, False))
        add_item(menu, tr("A row for each run…"), partial(self._ask_where, True))
        self.copy = named(QPushButton(tr("Copy table")), "copy_experiment")
        self.copy.clicked.connect(self._copy)
        self.attach = named(QPushButton(), "attach_experiment")
        self.attach.setToolTip(tip(tr("Its settings, its table and its plot go into your file")))
        self.attach.clicked.connect(self._attach)
        return row(self.go, None, self.copy, self.save)

    def _place_controls(self) -> None:
        controls, narrow = self.controls, self.screen().availableSize().width() < px(NARROW)
        lines = [controls.varying, [controls.counts, controls.holding_out, self._buttons]]
        if narrow:
            rights = controls.counts, controls.holding_out, self._buttons
            lines = [list(pair) for pair in zip(controls.varying, rights, strict=True)]
        for layout, widgets in zip(self._lines, lines, strict=False):
            for widget in widgets:
                stretches = narrow or widget is self._buttons or widget in controls.varying
                layout.addWidget(widget, stretches)

    def bring_up(self) -> None:
        self.controls.follow()
        self.ensurePolished()  # which enlarges it, so sizes in `px` must come after
        self._present()
        self.show()
        self.resize(self.size().boundedTo(self.screen().availableSize()))
        self.activateWindow()

    def _follow(self) -> None:
        """Results for other data would, at a click, put that data in place of the open one."""
        was, self._opened = self._opened, self._hub.session.opened
        experiment = self.experiment
        if experiment and not (was == self._opened and experiment.is_about(self._hub.document)):
            self.experiment = None
            self._stop()
        if self.isVisible():
            self.controls.follow()
            self._offer_to_attach()

    # Running

    def _start(self) -> None:
        try:
            self.experiment = Experiment(self._hub.document, self.controls.plan())
        except NnsimError as error:
            self._say(str(error), theme.BAD)
            return
        self._drawn = -1
        self.table.clearSelection()
        self._timer.start()
        self._present()

    def _stop(self) -> None:
        self._timer.stop()
        self._present()

    def _tick(self) -> None:
        assert self.experiment is not None
        try:
            goes_on = self.experiment.advance(perf_counter() + SLICE)
        except NnsimError as error:  # as when a later fold's numbers are too large to scale
            self._stop()
            self._say(str(error), theme.BAD)
            return
        if not goes_on:
            self._stop()
        elif perf_counter() > self._next_draw:
            self._present()
        self.bar.setValue(round(100 * self.experiment.done))

    def _point(self, pixel: QPointF, pressed: bool) -> None:
        self._open(self.curves.run_at(pixel) if pressed else None)

    def _open(self, run: AnyRun | None) -> None:
        if run is None or run.end is None or self.experiment is None:
            return
        self.accept()
        if self._hub.apply(tr("Open a run"), self.experiment.open, run):
            self._hub.seek_wanted.emit(run.scored_step)
            text = tr(
                "This is {run}. Undo returns to your network, and Train ▸ Experiments to the "
                "results."
            )
            self._hub.told.emit(text.format(run=columns.run_name(run)))

    def _copy(self) -> None:
        if self.experiment is not None:
            text = tab_separated(summary_table(self.experiment), has_comma())
            QGuiApplication.clipboard().setText(text)
            self._say(tr("The table is on the clipboard, to paste into a spreadsheet."), theme.INK)

    def _attach(self) -> None:
        if self.experiment is not None:
            plot = plot_of(self.experiment, self)
            self.accept()
            self._hub.experiment_given.emit(self.experiment, plot)

    def _offer_to_attach(self) -> None:
        """If the task on show asks for an experiment."""
        session, asked = self._hub.session, None
        if session.work.by_a_student and not (session.practising or session.restraint.frozen):
            lesson, attempt = parts_of(session.work)
            asked = question(lesson.tasks[attempt.task])
            self.attach.setText(tr("Attach to task {number}", number=attempt.task + 1))
        self.attach.setVisible(isinstance(asked, ExperimentQuestion))
        self.attach.setEnabled(self.save.isEnabled())
        colour = theme.LIT if self.attach.isEnabled() else theme.BUTTON
        looks.set_colour(self.attach, QPalette.ColorRole.Button, colour)

    def _ask_where(self, each_run: bool) -> None:
        def write(path: Path) -> None:
            assert self.experiment is not None
            try:
                write_csv(path, (run_table if each_run else summary_table)(self.experiment))
            except NnsimError as error:
                self._say(str(error), theme.BAD)
            else:
                self._say(tr("Saved {name}.", name=path.name), theme.INK)

        folder = path.parent if (path := self._hub.session.path) else recent_files.folder()
        start = folder / ("runs.csv" if each_run else "settings.csv")
        dialogs.ask_save(self, tr("Save as CSV"), start, {tr("CSV tables"): ["*.csv"]}, write)

    # Showing

    def restyle(self) -> None:
        self._place_controls()
        self._drawn = -1
        self._present()

    def _say(self, text: str, colour: QColor) -> None:
        self.words.setText(text)
        recolour(self.words, colour)

    def _present(self) -> None:
        experiment, running = self.experiment, self._timer.isActive()
        ended = [run for run in experiment.runs if run.outcome] if experiment else []
        self.go.setText(tr("Stop") if running else tr("Run"))
        self.bar.setVisible(running)
        self.save.setEnabled(bool(ended) and not running)
        self.copy.setEnabled(self.save.isEnabled())
        self._offer_to_attach()
        if experiment is None:
            self._say(INVITATION, theme.MUTED)
        else:
            self._say(*_progress(experiment, len(ended), running))
        if len(ended) != self._drawn or not running:
            self._drawn = len(ended)
            self.table.present(experiment)
            self._show_runs()
        self._next_draw = perf_counter() + REDRAW

    def _show_runs(self) -> None:
        """Those of the settings that are chosen in the table, or else of all."""
        experiment, chosen = self.experiment, self.table.chosen
        groups, ended = {}, []
        for k, setting in enumerate(experiment.plan.settings if experiment else ()):
            assert experiment is not None
            if k in chosen and setting in experiment.reasons:
                self._say(f"{experiment.name(setting)}: {experiment.reasons[setting]}", theme.INK)
            elif setting in experiment.bases and (k in chosen or not chosen):
                runs = [run for run in experiment.runs if run.setting == setting]
                groups[columns.row_name(experiment, setting)] = runs
                ended += [(k, run) for run in runs if run.outcome]
        self.curves.present(experiment, ended)
        self.boundaries.present(experiment, groups)


def bring_up(hub: BaseHub[AnyTrained], bench: QWidget) -> None:
    """The bench's own window, with any results that it has."""
    (bench.findChild(ExperimentWindow) or ExperimentWindow(hub, bench)).bring_up()


def _progress(experiment: Experiment, ended: int, running: bool) -> tuple[str, QColor]:
    runs, epochs = counted(experiment.size, "run"), counted(experiment.epochs, "epoch")
    done = tr("{runs} of up to {epochs}", runs=runs, epochs=epochs)
    if ended < experiment.size:
        done = tr("{ended:,} of {runs} of up to {epochs}", ended=ended, runs=runs, epochs=epochs)
    # After a run has been opened, the next experiment starts from that run's network.
    parts, study = [tr("From {shape}", shape=experiment.shape), done], experiment.study
    if study.leads_with_score:
        parts.append(columns.method(experiment))
    if study.counts_successes:
        parts.append(tr("Success is {goal}", goal=study.goal))
    text = " · ".join([*parts, tr("Click a row to see its runs alone, or a run to open it")])
    if running or ended == experiment.size:
        return text, theme.INK
    cut = tr("Stopped early, so these are the quicker runs.") if ended else tr("Stopped early.")
    return f"{cut} {text}", theme.BAD
