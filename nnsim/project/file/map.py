"""A map's part of a .nnsim file."""
# ruff: noqa: RUF012 (msgspec copies a default list or dict for each entry)

import hashlib
from dataclasses import asdict, astuple, replace

import msgspec
import numpy as np

from nnsim.core.coercion import require_known
from nnsim.core.data.samples import Data, Names, Recipe
from nnsim.core.data.treatments import shifted
from nnsim.core.errors import place, refusal, require_range
from nnsim.core.learning.settings import Training
from nnsim.core.map.data import map_dataset, samples_of, unlabelled
from nnsim.core.map.network import Map
from nnsim.core.map.placement import Placement
from nnsim.core.map.state import SETTINGS, MapState
from nnsim.core.training.state import Progress
from nnsim.language import tr
from nnsim.project.documents.map import MapDocument

from .history import History, HistoryEntry
from .layered.fingerprint import hashed_inputs
from .layered.network import ScalingEntry, read_scaling
from .packing import MOST_CELLS_IN_A_DOCUMENT, compact, packed_cells
from .parsing import matrix_of, settings_of
from .samples import DataEntry, data_keys, read_data
from .schema import Entry, Matrix, Packed, Settings


class MapEntry(Entry, kw_only=True):
    kind: str
    weights: Matrix
    columns: int | None = None
    radius: float = 0.0
    neighbourhood: str = "box"
    shrinks: bool = False
    scaling: ScalingEntry | None = None


class MapStateEntry(Entry, kw_only=True):
    network: MapEntry
    data: DataEntry | None = None
    training: Settings = {}
    progress: Settings = {}


class MapFileEntry(MapStateEntry, kw_only=True):
    initialisation: Settings = {}
    history: HistoryEntry[MapStateEntry] | None = None


def read(entry: MapFileEntry, data: Data | None, history: bool) -> MapDocument:
    cells = packed_cells(entry)
    require_range(tr("The number of packed cells"), cells, 0, MOST_CELLS_IN_A_DOCUMENT)
    state = _read_state(entry, data)
    with place("initialisation"):
        placement = settings_of(Placement, entry.initialisation)
    document = MapDocument.of(state, initialisation=placement)
    return HISTORY.read(document, entry.history if history else None)


def _read_state(entry: MapStateEntry, data: Data | None) -> MapState:
    """`data` stands in where the entry has none of its own."""
    with place("network"):
        network = _read_network(entry.network)
    with place("training"):
        require_known(entry.training, SETTINGS)
        training = settings_of(Training, entry.training)
        MapState(network, unlabelled(network.inputs), training)  # so that a refusal names its place
    with place("data"):
        if entry.data is not None:
            data = _read_data(entry.data, network.inputs)
        state = MapState(network, unlabelled(network.inputs) if data is None else data, training)
    with place("progress"):
        progress = settings_of(Progress, entry.progress)
        if progress.place >= state.batches.epoch_size:  # samples were removed by hand
            progress = progress.at_a_new_epoch()
    return replace(state, progress=progress)


def _read_network(entry: MapEntry) -> Map:
    weights = matrix_of("weights", entry.weights)
    with place("scaling"):
        scaling = read_scaling(entry.scaling)
    columns = len(weights) if entry.columns is None else entry.columns
    return Map(weights, columns, entry.radius, entry.neighbourhood.lower(), entry.shrinks, scaling)


def _read_data(entry: DataEntry, inputs: int) -> Data:
    """A map has built-in data of its own, and needs no targets."""
    recipe = None
    if entry.recipe is not None:
        with place("recipe"):
            recipe = settings_of(Recipe, entry.recipe)
            map_dataset(recipe.name)
        if entry.inputs is None and entry.targets is None:
            return shifted(samples_of(recipe), entry.shift)
    if isinstance(targets := entry.targets or None, str):
        raise refusal("targets: A map's targets only label its samples. Give rows, or none.")
    outputs = None
    if targets is not None:
        outputs = targets.shape[1] if isinstance(targets, Packed) else len(targets[0])
    written = msgspec.structs.replace(entry, recipe=None, targets=targets)
    return replace(read_data(written, (inputs, outputs), (0.0, 1.0)), recipe=recipe)


def keys(document: MapDocument, with_data: bool) -> Settings:
    data = _as_written(document.data)
    has_data = len(data) > 0 or data.names != Names() or bool(data.image)
    entry = _state_keys(document.state, with_data and has_data)
    return entry | {"initialisation": asdict(document.initialisation)} | HISTORY.keys(document)


def _as_written(data: Data) -> Data:
    """With no samples, no row is left to say how many targets there were."""
    if len(data):
        return data
    return replace(data, targets=np.empty((0, 0)), names=Names(data.names.inputs))


def _state_keys(state: MapState, with_data: bool) -> Settings:
    network = state.network
    written: Settings = {"kind": MapDocument.kind, **_grid_keys(network)}
    if network.scaling is not None:
        written["scaling"] = asdict(network.scaling)
    entry: Settings = {"network": written | {"weights": compact(network.weights)}}
    if with_data:
        entry["data"] = data_keys(data := _as_written(state.data))
        if not data.targets.shape[1]:
            del entry["data"]["targets"]
    entry["training"] = _training_keys(state.training)
    if state.progress != Progress():
        entry["progress"] = {k: v for k, v in asdict(state.progress).items() if k != "quiet"}
    return entry


def _grid_keys(network: Map) -> Settings:
    return {key: getattr(network, key) for key in ("columns", "radius", "neighbourhood", "shrinks")}


def _training_keys(training: Training) -> Settings:
    return {key: value for key in SETTINGS if (value := getattr(training, key)) is not None}


def fingerprint(state: MapState) -> str:
    """Tells whether a file's present state was changed by hand after its history was written.

    Saved files hold this value, so what goes into it must never change for existing settings.
    """
    network, data = state.network, state.data
    settings = [*_grid_keys(network).values(), *_training_keys(state.training).values()]
    settings += [*astuple(state.progress)[:3], *(data.test_rows or ())]
    words = (value if isinstance(value, str) else repr(float(value)) for value in settings)
    digest = hashlib.sha256(" ".join(words).encode())
    arrays = [hashed_inputs(data), data.targets, network.weights]
    if network.scaling is not None:
        arrays += [network.scaling.offsets, network.scaling.scales]
    for array in arrays:
        digest.update((np.asarray(array, dtype="<f8") + 0.0).tobytes())
    return digest.hexdigest()[:16]


HISTORY = History(
    _read_state,
    _state_keys,
    fingerprint,
    shape=lambda state: state.network.weights.shape,
    obstacle=lambda state: state.obstacle,
)
