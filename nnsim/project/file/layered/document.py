"""The whole document: its present state, and the `history` that led there."""
# ruff: noqa: RUF012 (msgspec copies a default list or dict for each entry)

from dataclasses import asdict, replace

from nnsim.core.data.samples import Data, Names
from nnsim.core.errors import place, refusal, require_range
from nnsim.core.limits import MAX_SEGMENTS, MAX_STEPS
from nnsim.core.network.initialisation import Initialisation
from nnsim.core.replay.costs import AT_ONCE
from nnsim.core.replay.segment import Segment
from nnsim.core.replay.timeline import Timeline
from nnsim.core.training.preconditions import misfit
from nnsim.core.training.state import State
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.file.packing import MOST_CELLS_IN_A_DOCUMENT, packed_cells
from nnsim.project.file.parsing import settings_of
from nnsim.project.file.samples import needs_format_2
from nnsim.project.file.schema import Entry, Settings

from .fingerprint import fingerprint, training_version
from .state import StateEntry, read_state, state_keys


class HistoryEntry(Entry, kw_only=True):
    segments: list[StateEntry]
    end: int
    fingerprint: str = ""


class LayeredEntry(StateEntry, kw_only=True):
    initialisation: Settings = {}
    history: HistoryEntry | None = None


def read(entry: LayeredEntry, data: Data | None, history: bool) -> Document:
    cells = packed_cells(entry)
    require_range(tr("The number of packed cells"), cells, 0, MOST_CELLS_IN_A_DOCUMENT)
    state = read_state(entry, data)
    with place("initialisation"):
        initialisation = settings_of(Initialisation, entry.initialisation)
    with place("conventions"):
        bias_form = entry.conventions.bias.lower()
        document = Document.of(state, bias_form=bias_form, initialisation=initialisation)
    if entry.history is None or not history:
        return document
    with place("history"):
        state, timeline = _timeline(entry.history, state)
    return replace(document, state=state, timeline=timeline)


def _timeline(entry: HistoryEntry, present: State) -> tuple[State, Timeline]:
    require_range(tr("The number of segments"), len(entry.segments), 1, MAX_SEGMENTS)
    starts: list[State] = []
    for number, item in enumerate(entry.segments, start=1):
        with place(tr("segment {number}", number=number)):
            starts.append(read_state(item, starts[-1].data if starts else present.data))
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
    if entry.fingerprint != fingerprint(present) or (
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


def keys(document: Document, with_data: bool) -> Settings:
    state, timeline = document.state, document.timeline
    has_data = len(state.data) > 0 or state.data.names != Names() or bool(state.data.image)
    entry = state_keys(state, with_data and has_data)
    entry["conventions"]["bias"] = document.bias_form
    entry["initialisation"] = asdict(document.initialisation)
    if timeline.end > timeline.start:
        pairs = zip(timeline.segments, document.history_data(), strict=True)
        entry["history"] = {
            "end": timeline.end,
            "fingerprint": fingerprint(state),
            "segments": [state_keys(segment.start, data is not None) for segment, data in pairs],
        }
    return entry


def version(document: Document) -> int:
    """The lowest that holds it, so that work which uses nothing new opens in an older nnsim."""
    for segment in document.timeline.segments:
        state = segment.start
        new_settings = training_version(state.training) > 1
        if new_settings or state.network.output_scaling is not None or needs_format_2(state.data):
            return 2
    return 1
