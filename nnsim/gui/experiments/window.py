"""Set up an experiment, watch it, and open any of its runs."""

from functools import partial
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QPointF, QSize, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.zoom import area_of, px
from nnsim.gui.base.hub import Hub
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import add_item, label, recolour, row
from nnsim.language import tr
from nnsim.project.documents.learning_curves import measure_name
from nnsim.project.experiments import Experiment, Run, run_table, summary_table, write_csv
from nnsim.text.notation import counted, shape

from .boundaries import Boundaries
from .controls import PlanControls
from .curves import RunCurves
from .summary import SummaryTable

SLICE, REDRAW = 0.025, 0.4  # seconds
NARROW = 900  # pixels of screen, below which the controls stand in two lines
INVITATION = tr("Trains many copies of the open network, each from its own random weights.")


class ExperimentWindow(QDialog):
    def __init__(self, hub: Hub, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("experiments")
        self.setWindowTitle(tr("Experiments"))
        wanted = area_of(parent.window()).size().toSize() - QSize(120, 130)
        self.resize(wanted.expandedTo(QSize(1000, 520)).boundedTo(self.screen().availableSize()))
        self._hub, self._drawn, self._next_draw = hub, 0, 0.0
        self.experiment: Experiment | None = None
        self._timer = QTimer(hub, interval=0)
        self._timer.timeout.connect(self._tick)
        self.finished.connect(self._stop)
        self._subject = hub.session.opened, hub.document.data
        hub.changed.connect(self._follow)
        self.controls = PlanControls(hub)
        self._buttons, self._top = self._make_buttons(), QGridLayout()
        self.table, self.curves, self.boundaries = SummaryTable(), RunCurves(), Boundaries()
        self.curves.pointed.connect(self._point)
        self.boundaries.chosen.connect(self._open)
        self.words, self.bar = label(wrap=True), QProgressBar()
        self.words.setFont(theme.font(12))
        self.bar.setFixedWidth(120)

        left, results, footer = QVBoxLayout(), QHBoxLayout(), QHBoxLayout()
        left.addWidget(self.table, 1)
        left.addWidget(self.curves, 1)
        results.addLayout(left, 1)
        results.addWidget(self.boundaries, 1)
        footer.addWidget(self.words, 1)
        footer.addWidget(self.bar)
        whole = QVBoxLayout(self)
        whole.addLayout(self._top)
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
        return row(self.go, None, self.save)

    def _place_controls(self) -> None:
        narrow = self.screen().availableSize().width() < px(NARROW)
        self._top.addWidget(self.controls.counts, 0, 0)
        self._top.addWidget(self.controls.varying, *((1, 0, 1, 3) if narrow else (0, 1, 1, 1)))
        self._top.addWidget(self._buttons, 0, 2)
        self._top.setColumnStretch(2, 1)

    def bring_up(self) -> None:
        self.controls.epochs.setPlaceholderText(str(self._hub.document.training.max_epochs))
        self.ensurePolished()  # which enlarges it, so sizes in `px` must come after
        self._present()
        self.show()
        self.resize(self.size().boundedTo(self.screen().availableSize()))
        self.activateWindow()

    def _follow(self) -> None:
        """Results for other data would, at a click, put that data in place of the open one."""
        if (subject := (self._hub.session.opened, self._hub.document.data)) != self._subject:
            self._subject, self.experiment = subject, None
            self._stop()

    # Running

    def _start(self) -> None:
        try:
            self.experiment = Experiment(self._hub.document, self.controls.plan())
        except NnsimError as error:
            self._say(str(error), theme.BAD)
            return
        self._drawn = -1
        self._timer.start()
        self._present()

    def _stop(self) -> None:
        self._timer.stop()
        self._present()

    def _tick(self) -> None:
        assert self.experiment is not None
        if not self.experiment.advance(perf_counter() + SLICE):
            self._stop()
        elif perf_counter() > self._next_draw:
            self._present()
        self.bar.setValue(round(100 * self.experiment.done))

    def _point(self, pixel: QPointF, pressed: bool) -> None:
        self._open(self.curves.run_at(pixel) if pressed else None)

    def _open(self, run: Run | None) -> None:
        if run is None or run.end is None:
            return
        self.accept()
        if self._hub.apply(tr("Open a run"), run.opened_in):
            self._hub.seek_wanted.emit(run.steps)
            text = tr(
                "This is seed {seed}. Undo returns to your network, and Train ▸ Experiments to the "
                "results."
            )
            self._hub.told.emit(text.format(seed=run.seed))

    def _ask_where(self, each_run: bool) -> None:
        def write(path: Path) -> None:
            assert self.experiment is not None
            try:
                write_csv(path, (run_table if each_run else summary_table)(self.experiment))
            except NnsimError as error:
                self._say(str(error), theme.BAD)
            else:
                self._say(tr("Saved {name}.", name=path.name), theme.INK)

        folder = path.parent if (path := self._hub.session.path) else Path.cwd()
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
        self._next_draw = perf_counter() + REDRAW
        if experiment is None:
            self._say(INVITATION, theme.MUTED)
        else:
            self._say(*_progress(experiment, len(ended), running))
        if len(ended) != self._drawn or not running:
            self._drawn = len(ended)
            self._show_results(ended)

    def _show_results(self, ended: list[Run]) -> None:
        experiment = self.experiment
        runs = experiment.runs if experiment else []
        state = runs[0].start.state if runs else self._hub.document.state
        measure = measure_name(state, experiment.measure if experiment else "error")
        as_it_is = tr("{shape}, as it is", shape=shape(state.network))
        names = {}
        if experiment is not None:
            plan = experiment.plan
            names = {x: plan.name(x) if x else as_it_is for x in plan.settings}
            self.boundaries.has_goal = bool(experiment.goal)
        places = {setting: k for k, setting in enumerate(names)}
        self.table.present(experiment, list(names.values()), state, measure)
        self.curves.present([(places[run.setting], run) for run in ended], measure)
        self.boundaries.present(
            {name: [run for run in runs if run.setting == x] for x, name in names.items()}
        )


def _progress(experiment: Experiment, ended: int, running: bool) -> tuple[str, QColor]:
    runs, epochs = counted(experiment.size, "run"), counted(experiment.epochs, "epoch")
    done = tr("{runs} of up to {epochs}", runs=runs, epochs=epochs)
    if ended < experiment.size:
        done = tr("{ended:,} of {runs} of up to {epochs}", ended=ended, runs=runs, epochs=epochs)
    goal = tr("Set a goal under Settings ▸ Stopping to count successes")
    if experiment.goal:
        goal = tr("Success is {goal}", goal=experiment.goal)
    text = " · ".join([done, goal, tr("Click a run to open it")])
    if running or ended == experiment.size:
        return text, theme.INK
    cut = tr("Stopped early, so these are the quicker runs.") if ended else tr("Stopped early.")
    return f"{cut} {text}", theme.BAD
