"""The whole document: its present state, and the `history` that led there."""
# ruff: noqa: RUF012 (msgspec copies a default list or dict for each entry)

from dataclasses import asdict, replace

from nnsim.core.data.samples import Data, Names
from nnsim.core.errors import place, require_range
from nnsim.core.network.initialisation import Initialisation
from nnsim.core.training.preconditions import misfit
from nnsim.core.training.state import State
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.file.history import History, HistoryEntry
from nnsim.project.file.packing import MOST_CELLS_IN_A_DOCUMENT, packed_cells
from nnsim.project.file.parsing import settings_of
from nnsim.project.file.samples import needs_format_2
from nnsim.project.file.schema import Settings

from .fingerprint import fingerprint, training_version
from .network import network_version
from .state import StateEntry, read_state, state_keys


class LayeredEntry(StateEntry, kw_only=True):
    initialisation: Settings = {}
    history: HistoryEntry[StateEntry] | None = None


def read(entry: LayeredEntry, data: Data | None, history: bool) -> Document:
    cells = packed_cells(entry)
    require_range(tr("The number of packed cells"), cells, 0, MOST_CELLS_IN_A_DOCUMENT)
    state = read_state(entry, data)
    with place("initialisation"):
        initialisation = settings_of(Initialisation, entry.initialisation)
    with place("conventions"):
        bias_form = entry.conventions.bias.lower()
        document = Document.of(state, bias_form=bias_form, initialisation=initialisation)
    return HISTORY.read(document, entry.history if history else None)


def _obstacle(state: State) -> str:
    return problem.reason if (problem := misfit(state)) else ""


HISTORY = History(
    read_state,
    state_keys,
    fingerprint,
    shape=lambda state: state.network.wiring,
    obstacle=_obstacle,
    as_edited=lambda state: replace(state, best=None),
)


def keys(document: Document, with_data: bool) -> Settings:
    state = document.state
    data = state.data
    has_data = len(data) > 0 or data.names != Names() or bool(data.image or data.labels)
    entry = state_keys(state, with_data and has_data)
    entry["conventions"]["bias"] = document.bias_form
    entry["initialisation"] = asdict(document.initialisation)
    return entry | HISTORY.keys(document)


def version(document: Document) -> int:
    """The lowest that holds it, so that work which uses nothing new opens in an older nnsim."""
    for segment in document.timeline.segments:
        state = segment.start
        new_settings = training_version(state.training) > 1
        if new_settings or network_version(state.network) > 1 or needs_format_2(state.data):
            return 2
    return 2 if "code" in document.views else 1
