"""The bench for a layered network."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import ClassVar, Self

from PySide6.QtWidgets import QMenu, QWidget

from nnsim.core.network.network import Network
from nnsim.gui.base.hub import Hub
from nnsim.gui.layered.diagram.view import DiagramView
from nnsim.gui.layered.panels.batch_timing import BatchingView
from nnsim.gui.layered.panels.collapse import CollapseView
from nnsim.gui.layered.panels.diagnosis import DiagnosisView
from nnsim.gui.layered.panels.matrix import MatrixView
from nnsim.gui.layered.panels.settings import SettingsPage
from nnsim.gui.layered.panels.sidebar import DataPage, StartPage
from nnsim.gui.layered.panels.working import WorkingView
from nnsim.gui.layered.plots.activations.view import ActivationsView
from nnsim.gui.layered.plots.curves import CurvesView
from nnsim.gui.layered.plots.drawing_pad import PadView
from nnsim.gui.layered.plots.error_surface import ErrorSurfaceView
from nnsim.gui.layered.plots.gallery import GalleryView
from nnsim.gui.layered.plots.results import ResultsView
from nnsim.gui.layered.plots.sequence import SequenceView
from nnsim.gui.layered.plots.timeline import TimelineView
from nnsim.gui.layered.plots.unrolled import UnrolledView
from nnsim.gui.layered.space.code import CodeView
from nnsim.gui.layered.space.hidden_space import HiddenSpaceView
from nnsim.gui.layered.space.input_space import InputSpaceView
from nnsim.gui.layered.space.space_3d import Space3DView
from nnsim.gui.layered.tables.samples import SamplesView
from nnsim.gui.layered.tables.trace import TraceView
from nnsim.gui.layered.tables.truth import TruthView
from nnsim.gui.layered.tables.weights import WeightsView
from nnsim.gui.layout.bench import Bench, Starter
from nnsim.gui.layout.card import Card
from nnsim.gui.layout.menu_entries import Command, Entry, Slot, Submenu
from nnsim.gui.layout.pages import WORKING, Books
from nnsim.gui.layout.plans import Need
from nnsim.gui.widgets.tables.table import NumberTable
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.lessons.variants import VARIATIONS
from nnsim.project.starters import first_document
from nnsim.project.viewmodels.working import ending, position, standing
from nnsim.text.phrases import counted
from nnsim.text.shapes import shape

from . import arrangement, data_menus, network_menus, training_controls
from .player import TrainingPlayer


class LayeredBench(Bench):
    hub: Hub
    player: TrainingPlayer
    opens, starter = Document, Starter("new", tr("&New"), first_document, "Ctrl+N")
    lab_variations: ClassVar = {key: each.label for key, each in VARIATIONS.items()}
    worksheet_variations = lab_variations

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.hub = hub = Hub(document, self)
        self.player = TrainingPlayer(hub)
        self.timeline = TimelineView(hub)
        cards = [
            Card(hub, DataPage, StartPage, SettingsPage),
            Card(
                hub,
                DiagramView,
                GalleryView,
                CodeView,
                UnrolledView,
                HiddenSpaceView,
                ErrorSurfaceView,
                CurvesView,
            ),
            Card(hub, InputSpaceView, PadView, Space3DView, SequenceView),
            Card(hub, WeightsView, SamplesView),
            Card(
                hub, WorkingView, TraceView, MatrixView, CollapseView, BatchingView, DiagnosisView
            ),
            Card(hub, ActivationsView, ResultsView, TruthView),
        ]
        self.lay_out(cards, self.timeline)
        # Built at once, so that `findChild` finds them whichever tabs are in front.
        self.diagram, self.input_space = self.view(DiagramView), self.view(InputSpaceView)
        self.weights, self.samples = self.view(WeightsView), self.view(SamplesView)
        self.working, self.trace = self.view(WorkingView), self.view(TraceView)
        self.activations, self.working_text = self.view(ActivationsView), self.working.sheet
        self.setFocusProxy(self.diagram)
        self.player.blocked.connect(self._explain_misfit)
        for signal in (hub.changed, self.player.changed):
            signal.connect(self._uncover_an_offer)

    def books(self, wanted: Collection[int]) -> Books:
        return arrangement.books(self.hub.document, wanted)

    def needs(self) -> Sequence[Need]:
        return arrangement.needs(self.hub.document, {card.front.key for card in self.cards})

    def kind_of_data(self) -> object:
        state = self.hub.document.state
        has_maps = bool(state.network.sliding)
        return state.data.image, state.data.names, state.split.sequential, has_maps

    @classmethod
    def menu_entries(cls) -> Mapping[Slot, Sequence[Entry[Self]]]:
        def submenu(
            text: str,
            fill: Callable[[Hub, QMenu], None],
            enabled: Callable[[Self], bool] | None = None,
        ) -> Submenu[Self]:
            return Submenu(text, lambda bench, menu: fill(bench.hub, menu), enabled=enabled)

        def edit(name: str, text: str, act: Callable[[Hub], None], keys: str = "") -> Command[Self]:
            return Command(name, text, lambda bench: act(bench.hub), keys)

        return {
            "network": [
                Submenu(
                    tr("&Layers"), lambda b, menu: network_menus.all_layer_items(b.hub, b, menu)
                ),
                Command("add_layer", tr("Add a &hidden layer"), cls.add_layer, "Ctrl+L"),
                Submenu(tr("Add a layer for &pictures"), cls._layer_kinds),
                submenu(
                    tr("Input &features"),
                    network_menus.feature_items,
                    lambda b: not b.hub.document.network.sliding,
                ),
                edit(
                    "toggle_link",
                    tr("&Cut or restore the selected link"),
                    network_menus.toggle_selected_link,
                    "Ctrl+K",
                ),
                None,
                submenu(tr("&Initialise with"), network_menus.initialise_items),
                submenu(tr("&Bias notation"), network_menus.bias_form_items),
                edit(
                    "mcculloch_pitts",
                    tr("Use &McCulloch–Pitts units"),
                    network_menus.use_mcculloch_pitts,
                ),
            ],
            "data": [
                submenu(tr("&Built-in data"), data_menus.dataset_items),
                submenu(tr("&Inputs are"), data_menus.scaling_items),
                submenu(tr("&Targets are"), data_menus.output_scaling_items),
                submenu(
                    tr("&Shift the pictures"),
                    data_menus.shift_items,
                    lambda b: b.hub.document.data.image is not None,
                ),
                submenu(tr("&Rewrite"), data_menus.recode_items),
                None,
                Command("add_sample", tr("&Add a sample"), cls.add_sample),
                edit("clear_samples", tr("&Delete all samples"), data_menus.delete_all_samples),
            ],
            "after_step": [
                Command(
                    "phase",
                    tr("P&hase"),
                    lambda b: b.player.phase(),
                    "F10 Ctrl+Shift+Right",
                    tr(
                        "Take the next step of the delta rule or of backpropagation in parts: "
                        "forward, the loss, δ backward, the update"
                    ),
                    when_grey=tr(
                        "Only the delta rule and backpropagation have phases. Press Step."
                    ),
                ),
            ],
            "train": [
                cls.view_command(
                    "diagnose", tr("&Why isn't it learning?"), "diagnosis", "Ctrl+Shift+D"
                ),
                Command("experiments", tr("E&xperiments…"), cls.show_experiments, "Ctrl+M"),
                Command(
                    "pin_run", tr("Pi&n this run"), lambda b: b.hub.pin(), "Ctrl+P", lock="training"
                ),
                Command(
                    "clear_ghosts",
                    tr("&Clear pinned runs"),
                    lambda b: b.hub.session.clear_earlier_runs(),
                    lock="training",
                    enabled=lambda b: bool(b.hub.session.earlier_runs),
                ),
            ],
            "zoom": [
                Command("zoom_in", tr("Zoom &in"), lambda b: b.diagram.zoom_in(), "Ctrl++ Ctrl+="),
                Command("zoom_out", tr("Zoom &out"), lambda b: b.diagram.zoom_out(), "Ctrl+-"),
                Command("fit", tr("&Fit"), cls.zoom_to_fit, "Ctrl+0"),
            ],
            "after_weights": [
                cls.view_command("show_samples", tr("&Samples"), "samples", "Ctrl+2")
            ],
            "after_working": [cls.view_command("show_trace", tr("&Trace"), "trace", "Ctrl+4")],
            "lessons": [
                Command(
                    "practice",
                    tr("&Practice: predict, then reveal"),
                    lambda b: b.player.toggle_practice(),
                    "F4",
                )
            ],
        }

    def add_layer(self) -> None:
        network_menus.insert_layer(self.hub, self.hub.document.network.layer_count)

    def _layer_kinds(self, menu: QMenu) -> None:
        network_menus.new_layer_items(self.hub, len(self.hub.document.network.sliding) + 1, menu)

    def show_experiments(self) -> None:
        from nnsim.gui.experiments.window import bring_up

        self.player.pause()
        bring_up(self.hub, self)

    def add_sample(self) -> None:
        self.bring_forward(SamplesView.key)
        self.samples.add_sample()

    def zoom_to_fit(self) -> None:
        self.diagram.fit()
        self.input_space.plot.fit()

    def _uncover_an_offer(self) -> None:
        """Working makes it, and so comes out from behind the card that shares its place."""
        card = self.cards[WORKING]
        cover = self.in_place_of(card)
        if cover is card or card.front is not WorkingView or self.player.running:
            return
        if cover.isVisible() and self.working.has_a_new_offer():
            self.reveal(card)

    def _explain_misfit(self) -> None:
        self.bring_forward(WorkingView.key)
        self.working.explain_misfit()
        self.hub.refused.emit(
            tr("{text} The Working panel offers a fix.", text=self.working.reason.text())
        )

    def status(self) -> str:
        document = self.hub.document
        network, restraint, parts = document.network, self.hub.session.restraint, []
        if "score" not in restraint.hidden:
            place = position(document, trains=restraint.offers("training"))
            parts += [place, standing(document.state), ending(document)]
        if "counts" not in restraint.hidden:
            parts += [
                tr("{shape} network", shape=shape(network)),
                tr("depth {depth}", depth=network.depth),
                counted(network.parameters, "parameter"),
            ]
        parts.append(self.player.replay_in_words())
        return " · ".join(filter(None, parts))

    def controls(self) -> tuple[dict[str, QWidget], Callable[[], None]]:
        return training_controls.controls(self.hub, self.player)

    @property
    def table(self) -> NumberTable:
        of_samples = self.samples.isVisible() or self.hub.document.network.why_not_known
        return self.samples.table if of_samples else self.weights.table

    @property
    def scores_are_estimates(self) -> bool:
        return self.hub.document.state.rough

    @property
    def answers_depend_on(self) -> object:
        return self.hub.document.segment, self.hub.document.bias_form

    @property
    def network_to_import_into(self) -> Network:
        return self.hub.document.network

    def prepare_picture(self, key: str) -> None:
        if key in (TimelineView.key, CurvesView.key, ErrorSurfaceView.key):
            self.hub.document.timeline.replay()
