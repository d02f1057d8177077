"""Opening a .nnsim file. Every complaint names the place."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from nnsim.core.arrays import Array, frozen
from nnsim.core.data.built_in import dataset, generate
from nnsim.core.data.samples import Data, Names, Recipe
from nnsim.core.data.split import split
from nnsim.core.errors import quoted, refusal, require_choice, require_range
from nnsim.core.learning.optimisers import NO_MEMORY, OPTIMISERS, Memory
from nnsim.core.learning.preconditions import misfit
from nnsim.core.learning.settings import Training, default_rule
from nnsim.core.learning.state import Best, Progress, State
from nnsim.core.limits import MAX_DEPTH, MAX_SAVED_BYTES, MAX_SEGMENTS, MAX_STEPS, MAX_WIDTH
from nnsim.core.network.dense import Dense
from nnsim.core.network.features import Feature
from nnsim.core.network.initialisation import Initialisation
from nnsim.core.network.network import Network
from nnsim.core.network.scaling import Scaling
from nnsim.core.replay.segment import Segment
from nnsim.core.replay.timeline import AT_ONCE, Timeline
from nnsim.language import tr
from nnsim.project.documents.footprint import footprint, require_room
from nnsim.project.documents.layered import Document
from nnsim.project.lessons.work import AnyDocument, Work, for_a_script

from . import hopfield as hopfield_file
from . import lesson as lesson_file
from . import schema
from .packing import MOST_CELLS_IN_A_DOCUMENT, packed_cells
from .parsing import convert, matrix_of, parse, place, settings_of

# Values written out one by one take far more memory than packed ones.
MOST_COMMAS = 2**27


def load(path: str | os.PathLike[str]) -> AnyDocument:
    """Read a .nnsim file. Any lab and answers in it are still there when it is saved again."""
    return for_a_script(read_work(Path(path)))


def loads(content: bytes | str) -> AnyDocument:
    return for_a_script(parse_work(content))


def read_work(path: Path) -> Work:
    with place(path.name or str(path)):
        return parse_work(saved_bytes(path))


def saved_bytes(path: Path, most: int = MAX_SAVED_BYTES) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise refusal("This is not a file.")
        if path.stat().st_size > most:
            raise refusal("The file is larger than the limit of {most:,} MB.", most=most >> 20)
        return path.read_bytes()
    except OSError as error:
        raise refusal("The file cannot be read: {strerror}.", strerror=error.strerror) from error


def parse_work(content: bytes | str, history: bool = True) -> Work:
    """Without `history` the steps that led to the present are passed over, which is quicker."""
    if isinstance(content, bytes):
        require_range(tr("The number of values written out"), content.count(b","), 0, MOST_COMMAS)
    raw = parse(content)
    if not isinstance(raw, dict) or str(raw.get("format")).lower() != schema.FORMAT:
        raise refusal('This is not an nnsim file: it lacks "format": "nnsim".')
    version = raw.get("version")
    if isinstance(version, int) and version > schema.VERSION:
        raise refusal(
            "The file has format version {version}, and this nnsim reads up to version "
            "{newest}. Open it with a newer nnsim.",
            version=version,
            newest=schema.VERSION,
        )

    def inner(keys: schema.Settings, data: Data | None) -> AnyDocument:
        return _document({**keys, "format": schema.FORMAT, "version": version}, data, history)

    outer = _document(raw, None, history)
    work = lesson_file.read(outer, raw.get("lesson"), raw.get("attempt"), inner)
    require_room(footprint(work.documents))
    return work


def _document(raw: schema.Settings, data: Data | None, history: bool) -> AnyDocument:
    network = raw.get("network")
    has_kind = isinstance(network, dict) and "kind" in network
    entry = convert(raw, schema.HopfieldFileEntry if has_kind else schema.FileEntry)
    require_range(tr("The version"), entry.version, 1, schema.VERSION)
    if has_kind:
        return hopfield_file.read(entry)
    require_range(
        tr("The number of packed cells"), packed_cells(entry), 0, MOST_CELLS_IN_A_DOCUMENT
    )
    state = _state(entry, data)
    with place("initialisation"):
        initialisation = settings_of(Initialisation, entry.initialisation)
    with place("conventions"):
        document = Document.of(
            state,
            bias_form=entry.conventions.bias.lower(),
            initialisation=initialisation,
            notes=entry.notes,
        )
    with place("views"):
        document = replace(document, views=tuple(view.lower() for view in entry.views))
    if entry.history is None or not history:
        return document
    with place("history"):
        state, timeline = _timeline(entry.history, state)
    return replace(document, state=state, timeline=timeline)


def _mask(key: str, rows: schema.Matrix, shape: tuple[int, ...]) -> Array:
    mask = matrix_of(key, rows, *shape)
    if not np.isin(mask, [0, 1]).all():
        raise refusal("{key}: Write 1 for a link and 0 for a cut one, and nothing else.", key=key)
    return mask


def _layer(entry: schema.LayerEntry, sizes: list[int]) -> Dense:
    """`sizes` are those of the layers before it, the inputs first; none for the first layer."""
    weights = matrix_of(
        "weights", entry.weights, None, sizes[-1] if sizes and entry.weights else None
    )
    m, biases = len(weights), None
    if entry.biases is not None:
        if len(entry.biases) != m:
            raise refusal(
                "biases: There should be {m}, one per neuron, not {count}.",
                m=m,
                count=len(entry.biases),
            )
        biases = matrix_of("biases", [entry.biases])[0]
    skippable = [str(source) for source in range(len(sizes) - 1)]
    for key in entry.shortcuts.keys() - skippable:
        advice = (
            tr("Use one of: {choices}.", choices=", ".join(skippable))
            if skippable
            else tr("This layer can have none.")
        )
        raise refusal(
            "shortcuts: {key} is no layer that a shortcut can come from. {advice}",
            key=quoted(key),
            advice=advice,
        )
    for key in entry.shortcut_masks.keys() - entry.shortcuts.keys():
        raise refusal("shortcut_masks: There are no shortcuts from layer {key}.", key=quoted(key))
    if entry.recurrent is None and entry.recurrent_mask is not None:
        raise refusal("recurrent_mask: There is no recurrent matrix to mask.")
    shortcuts = {
        int(key): matrix_of(f"shortcuts: {key}", entry.shortcuts[key], m, sizes[int(key)])
        for key in skippable
        if key in entry.shortcuts
    }
    recurrent = None if entry.recurrent is None else matrix_of("recurrent", entry.recurrent, m, m)
    layer = Dense.of(weights, biases, entry.activation.lower(), shortcuts, recurrent)

    masks = [("mask", entry.mask, weights)]
    masks += [
        (f"shortcut_masks: {k}", entry.shortcut_masks.get(str(k)), v) for k, v in shortcuts.items()
    ]
    masks += [] if recurrent is None else [("recurrent_mask", entry.recurrent_mask, recurrent)]
    links = [
        np.ones(x.shape) if rows is None else _mask(key, rows, x.shape) for key, rows, x in masks
    ]
    require_choice("inhibition", entry.inhibition.lower(), ("weighted", "veto"))
    return replace(
        layer,
        links=np.hstack([*links, layer.links[:, -1:]]) == 1,
        train_biases=entry.train_biases,
        veto=entry.inhibition.lower() == "veto",
    )


def _network(entry: schema.NetworkEntry) -> Network:
    require_range(tr("The number of layers with weights"), len(entry.layers), 1, MAX_DEPTH)
    layers: list[Dense] = []
    for number, layer in enumerate(entry.layers, start=1):
        with place(tr("layer {number}", number=number)):
            sizes = [*(x.inputs for x in layers[:1]), *(x.size for x in layers)]
            layers.append(_layer(layer, sizes))
    with place("features"):
        require_range(tr("Their number"), len(entry.features), 0, MAX_WIDTH)
        features = tuple(map(Feature.parse, entry.features))
    with place("scaling"):
        scaling = _scaling(entry.scaling)
    with place("output_scaling"):
        output_scaling = _scaling(entry.output_scaling)
    return Network(tuple(layers), features, scaling, output_scaling)


def _scaling(entry: schema.ScalingEntry | None) -> Scaling | None:
    return None if entry is None else Scaling(np.array(entry.offsets), np.array(entry.scales))


def _data(entry: schema.DataEntry, network: Network) -> Data:
    recipe = None
    if entry.recipe is not None:
        with place("recipe"):
            recipe = settings_of(Recipe, entry.recipe)
            dataset(recipe.name)
    shape = network.inputs, network.output.size
    if recipe is not None and entry.inputs is None and entry.targets is None:
        if dataset(recipe.name).fitting(*shape) != shape:
            raise refusal(
                "recipe: {name} cannot be made for this network's shape.", name=recipe.name
            )
        return generate(recipe, *shape, network.output.f.levels)
    if entry.inputs is None or entry.targets is None:
        raise refusal(
            'The key "{key}" is missing.', key="inputs" if entry.inputs is None else "targets"
        )
    inputs = matrix_of("inputs", entry.inputs, None, shape[0])
    targets = matrix_of("targets", entry.targets, None, shape[1])
    lengths = np.array(entry.lengths) if entry.lengths else None
    names = Names(*msgspec.structs.astuple(entry.names)) if entry.names else Names()
    test_rows = entry.test_rows and (entry.test_rows[0] - 1, entry.test_rows[1])
    gaps = None if entry.gaps is None else matrix_of("gaps", entry.gaps, *inputs.shape)
    if gaps is not None and not np.isin(gaps, [0, 1]).all():
        raise refusal("gaps: Write 1 for a cell that was filled and 0 for any other.")
    filled = None if gaps is None else gaps == 1
    return Data(inputs, targets, recipe, lengths, names, entry.image, test_rows, filled)


def _flat(key: str, matrices: list[schema.Matrix], network: Network) -> Array:
    """A number for each cell of each layer's matrix."""
    if len(matrices) != network.depth:
        raise refusal("{key}: There should be one matrix for each layer.", key=key)
    parts = zip(matrices, network.layers, strict=True)
    return frozen(
        np.concatenate([matrix_of(key, rows, *x.matrix.shape).ravel() for rows, x in parts])
    )


def _memory(entry: schema.StateEntry, network: Network, name: str) -> Memory:
    """What the optimiser of that name remembers. Any other's memory is of no use to it."""
    if name == "sgd":
        velocity = entry.velocity
        return (
            NO_MEMORY
            if velocity is None
            else Memory({"velocity": _flat("velocity", velocity, network)})
        )
    key, found = "memory", entry.memory
    if name == "adam" and (adam := entry.adam) is not None:
        key, found = "adam", schema.MemoryEntry(steps=adam.steps, values={"m": adam.m, "v": adam.v})
    if found is None:
        return NO_MEMORY
    values = {}
    with place(key):
        require_range("steps", found.steps, 1, MAX_STEPS)
        for each in OPTIMISERS[name].remembers:
            values[each.name] = _flat(each.name, found.values.get(each.name, []), network)
            if each.squared and (values[each.name] < 0).any():
                raise refusal("{key}: A mean of squares cannot be negative.", key=each.name)
    return Memory(values, found.steps)


def _state(entry: schema.StateEntry, data: Data | None) -> State:
    """`data` stands in where the entry has none of its own."""
    with place("network"):
        network = _network(entry.network)
    with place("training"):
        training = settings_of(Training, {"rule": default_rule(network), **entry.training})
    with place("data"):
        if entry.data is not None:
            data = _data(entry.data, network)
        elif data is None:
            data = Data.empty(network.inputs, network.output.size)
        epoch_size = len(split(data, network.wiring.recurrent, *training.held_out).training)
    with place("progress"):
        progress = settings_of(Progress, entry.progress)
    if progress.place >= max(1, epoch_size):
        # Samples were removed by hand, so that epoch is over.
        progress = replace(progress, epoch=progress.epoch + 1, place=0)
    memory, best = _memory(entry, network, training.optimiser), None
    if (kept := entry.best) is not None:
        with place("best"):
            require_range("step", kept.step, 0, progress.step)
            require_range("epoch", kept.epoch, 0, progress.epoch)
            require_range("error", kept.error, 0, sys.float_info.max)
            best = Best(kept.step, kept.epoch, kept.error, _flat("layers", kept.layers, network))
    at_zero = entry.conventions.at_zero.lower()
    return State(network, data, training, at_zero, progress, memory, best)


def _timeline(entry: schema.HistoryEntry, present: State) -> tuple[State, Timeline]:
    require_range(tr("The number of segments"), len(entry.segments), 1, MAX_SEGMENTS)
    starts: list[State] = []
    for number, item in enumerate(entry.segments, start=1):
        with place(tr("segment {number}", number=number)):
            starts.append(_state(item, starts[-1].data if starts else present.data))
            if number > 1 and starts[-1].step <= starts[-2].step:
                raise refusal("It must start at a later step than the one before it.")
    require_range("end", entry.end, starts[-1].step, MAX_STEPS)
    require_range(tr("The present step"), present.step, starts[0].step, entry.end)
    timeline = Timeline(tuple(map(Segment, starts)), entry.end)
    for number, (segment, end) in enumerate(timeline.spans(), start=1):
        first = segment.start.step
        require_range(tr("The number of steps"), end - first, 0, segment.start.steps_left)
        if end > first and (problem := misfit(segment.start)):
            raise refusal(
                "segment {number}: It cannot have been trained. {reason}",
                number=number,
                reason=problem.reason,
            )

    segment = timeline.segment_at(present.step)
    if entry.fingerprint != schema.fingerprint(present) or (
        segment.start.network.wiring != present.network.wiring
        or len(segment.start.data) != len(present.data)
    ):
        # Changed by hand, which is an edit like any other.
        present = replace(present, best=None)
        timeline = timeline.edited(present)
    if sum(segment.cost(end) for segment, end in timeline.spans()) <= 3 * AT_ONCE:
        timeline.replay()
    timeline.segment_at(present.step).stored = present
    return present, timeline
