"""The bench for a layered network."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from nnsim.core.learning.rules import RULES
from nnsim.gui.base.hub import Hub
from nnsim.gui.layered.diagram.view import DiagramView
from nnsim.gui.layered.panels.batch_timing import BatchingView
from nnsim.gui.layered.panels.collapse import CollapseView
from nnsim.gui.layered.panels.diagnosis import DiagnosisView
from nnsim.gui.layered.panels.matrix import MatrixView
from nnsim.gui.layered.panels.settings import SettingsPage
from nnsim.gui.layered.panels.sidebar import DataPage, StartPage
from nnsim.gui.layered.panels.working import WorkingView
from nnsim.gui.layered.plots.activations import ActivationsView
from nnsim.gui.layered.plots.curves import CurvesView
from nnsim.gui.layered.plots.error_surface import ErrorSurfaceView
from nnsim.gui.layered.plots.gallery import GalleryView
from nnsim.gui.layered.plots.pad import PadView
from nnsim.gui.layered.plots.results import ResultsView
from nnsim.gui.layered.plots.sequence import SequenceView
from nnsim.gui.layered.plots.timeline import TimelineView
from nnsim.gui.layered.plots.unrolled import UnrolledView
from nnsim.gui.layered.space.hidden_space import HiddenSpaceView
from nnsim.gui.layered.space.input_space import InputSpaceView
from nnsim.gui.layered.space.space_3d import Space3DView
from nnsim.gui.layered.tables.samples import SamplesView
from nnsim.gui.layered.tables.trace import TraceView
from nnsim.gui.layered.tables.truth import TruthView
from nnsim.gui.layered.tables.weights import WeightsView
from nnsim.gui.layout.bench import Bench
from nnsim.gui.layout.card import Card
from nnsim.gui.layout.pages import (
    MODEL,
    SIDE,
    SIGNALS,
    SPACE,
    TIMELINE,
    WEIGHTS,
    WORKING,
    Page,
    singles,
)
from nnsim.gui.widgets.controls import Choice, Field
from nnsim.gui.widgets.tables.table import NumberTable
from nnsim.gui.widgets.working_text import WorkingText
from nnsim.language import tr
from nnsim.project.documents.layered import VIEWS, Document
from nnsim.project.edits import weight_edits
from nnsim.project.viewmodels.working import ending, position, standing
from nnsim.text.notation import counted, exact, shape
from nnsim.text.numbers import parse_number

from .player import TrainingPlayer

if TYPE_CHECKING:
    from nnsim.gui.experiments.window import ExperimentWindow


class LayeredBench(Bench):
    hub: Hub
    player: TrainingPlayer
    opens, saved_views = Document, VIEWS
    usual_shares = (216, 660, 470, 356, 540, 450, 352, 238, 78)
    least_widths = (200, 330, 295, 240, 330, 240, 0)
    books = (
        [
            Page(tr("Overview"), {MODEL, SPACE, WEIGHTS, WORKING, TIMELINE}),
            Page(tr("Activations"), {MODEL, SPACE, WORKING, SIGNALS, TIMELINE}),
            Page(tr("Data"), {SIDE, SPACE, WEIGHTS, WORKING, TIMELINE}),
        ],
        [
            Page(tr("Overview"), {MODEL, SPACE, TIMELINE}),
            Page(tr("Working"), {SPACE, WORKING}, abreast=True),
            Page(tr("Flow"), {MODEL, WORKING}, abreast=True),
            Page(tr("Weights"), {WEIGHTS, SIGNALS, TIMELINE}),
            Page(tr("Data"), {SIDE, SPACE, TIMELINE}),
        ],
        singles(
            tr("Data"),
            tr("Network"),
            tr("Input space"),
            tr("Weights"),
            tr("Working"),
            tr("Activations"),
        ),
    )

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.hub = hub = Hub(document, self)
        self.player = TrainingPlayer(hub)
        self.timeline = TimelineView(hub)
        self.experiments: ExperimentWindow | None = None
        top = [
            Card(hub, DataPage, StartPage, SettingsPage),
            Card(
                hub,
                DiagramView,
                GalleryView,
                UnrolledView,
                HiddenSpaceView,
                ErrorSurfaceView,
                CurvesView,
            ),
            Card(hub, InputSpaceView, PadView, Space3DView, SequenceView),
        ]
        middle = [
            Card(hub, WeightsView, SamplesView),
            Card(
                hub, WorkingView, TraceView, MatrixView, CollapseView, BatchingView, DiagnosisView
            ),
            Card(hub, ActivationsView, ResultsView, TruthView),
        ]
        self.lay_out(top, middle, self.timeline)
        # Scripts find these by name, whichever tabs are in front.
        self.diagram, self.input_space = self.view(DiagramView), self.view(InputSpaceView)
        self.weights, self.samples = self.view(WeightsView), self.view(SamplesView)
        self.working, self.trace = self.view(WorkingView), self.view(TraceView)
        self.activations = self.view(ActivationsView)
        self.setFocusProxy(self.diagram.canvas)
        self.player.blocked.connect(self._explain_block)

    def show_experiments(self) -> None:
        from nnsim.gui.experiments.window import ExperimentWindow

        self.player.pause()
        if self.experiments is None:
            self.experiments = ExperimentWindow(self.hub, self)
        self.experiments.bring_up()

    def add_sample(self) -> None:
        self.bring_forward(SamplesView.key)
        self.samples.add_sample()

    def fit(self) -> None:
        self.diagram.canvas.fit()
        self.input_space.plot.fit()

    def _explain_block(self) -> None:
        self.bring_forward(WorkingView.key)
        self.working.explain_misfit()
        self.hub.refused.emit(
            tr("{text} The Working panel offers a fix.", text=self.working.reason.text())
        )

    def status(self) -> str:
        document = self.hub.document
        network, timeline, wanted = document.network, document.timeline, self.player.wanted
        parts = [position(document), standing(document.state), ending(document)]
        parts += [
            tr("{shape} network", shape=shape(network)),
            tr("depth {depth}", depth=network.depth),
        ]
        parts.append(counted(network.parameters, "parameter"))
        if wanted is not None:
            reached = timeline.segment_at(wanted).nearest(wanted).step
            parts.append(
                tr(
                    "replaying to step {wanted:,}: {left:,} to go",
                    wanted=wanted,
                    left=wanted - reached,
                )
            )
        elif timeline.unreplayed:
            parts.append(
                tr(
                    "redrawing the learning curve: {unreplayed:,} steps to go",
                    unreplayed=timeline.unreplayed,
                )
            )
        return " · ".join(filter(None, parts))

    def controls(self) -> tuple[dict[str, QWidget], Callable[[], None]]:
        hub = self.hub

        def set_rate(text: str) -> None:
            hub.session.apply(
                tr("Set η"), weight_edits.set_training, learning_rate=parse_number(text)
            )

        formulas = "\n".join(f"{rule.label}: {rule.formula}" for rule in RULES.values())
        rule = Choice(
            formulas,
            lambda name: hub.apply(tr("Change the rule"), weight_edits.set_training, rule=name),
        )
        rule.setObjectName("rule")
        rate = Field(hub, tr("The learning rate η scales every change to a weight."), set_rate)
        rate.setObjectName("learning_rate")
        rate.setFixedWidth(70)

        def present() -> None:
            training = hub.document.training
            rule.present({name: each.label for name, each in RULES.items()}, training.rule)
            rate.present(exact(training.learning_rate))

        return {tr("Rule"): rule, tr("Learning rate η"): rate}, present

    @property
    def table(self) -> NumberTable:
        return self.samples.table if self.samples.isVisible() else self.weights.table

    @property
    def sheet(self) -> WorkingText:
        return self.working.sheet
