"""What the samples alone allow, and a part of them that is small enough to experiment on."""

from collections import Counter, defaultdict
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from nnsim.core.arrays import Array, Flags, Indices
from nnsim.core.data.samples import Data
from nnsim.core.training.state import Progress, State

MOST_ROWS = 2000
MOST_WORK = 60_000_000  # multiplications in one pass over the sample
MOST_HELD = 2**23  # numbers in one pass through feature maps
NEIGHBOURS, MOST_NEIGHBOURS = 5, 600

_clashes: WeakKeyDictionary[Data, dict[bool, list[Indices]]] = WeakKeyDictionary()


def contradictions(state: State) -> list[Indices]:
    """Groups of rows that look alike to the network, and whose targets differ.

    A recurrent network can tell rows apart by all that came before in their sequences.
    """
    data, recurrent = state.data, state.network.wiring.recurrent
    known = _clashes.setdefault(data, {})
    if recurrent not in known:
        firsts, key, groups = set(state.split.starts.tolist()), 0, defaultdict(list)
        for row, x in enumerate(data.inputs):
            before = key if recurrent and row not in firsts else 0
            key = hash((before, (x + 0).tobytes()))  # −0 + 0 is 0
            groups[key].append(row)
        alike = (np.array(rows) for rows in groups.values() if len(rows) > 1)
        known[recurrent] = [rows for rows in alike if np.ptp(data.targets[rows], axis=0).any()]
    return known[recurrent]


def commonest(targets: Array) -> Array:
    """The row that occurs most often; the earliest, in a tie."""
    return np.array(Counter(map(tuple, targets.tolist())).most_common(1)[0][0])


def out_of_reach(state: State) -> Flags:
    """The targets that the output's activation can neither give nor come close to."""
    f, y = state.network.output.f, state.targets
    if f.is_threshold:
        return ~np.isin(y, (*f.levels, *f(np.zeros(1), state.at_zero)))
    low, high = f.bounds
    return np.asarray((y < low) | (y > high))


def sampled(state: State, part: int = 0) -> tuple[State, Indices]:
    """The same network and rule on some of one part's samples, and their rows in the data."""
    split, network = state.split, state.network
    items = everything = np.flatnonzero(split.part[split.starts] == part)
    room = MOST_HELD // network.held if network.sliding else max(32, MOST_WORK // network.work)
    most = max(1, min(MOST_ROWS, room) // split.longest)
    if len(items) > most:
        items = np.sort(np.random.default_rng(0).choice(items, most, replace=False))
    rows, lengths = split.rows(items)
    data = Data(state.data.inputs[rows], state.data.targets[rows], None, lengths)
    training = state.training.on_every_sample()
    if training.has_schedule and len(items) < len(everything):
        # Its epochs are shorter, and would run through the schedule too soon.
        training = training.at_a_constant(max(state.rate, 1e-300))
    if training.reduce == "sum" and state.optimiser.plain:
        # A batch that has shrunk with the sample must still take as long a step.
        shrunk = training.batch(len(everything)) / training.batch(len(items))
        training = replace(training, learning_rate=min(training.learning_rate * shrunk, 1e300))
    place = state.progress.place if len(items) == len(everything) and not part else 0
    progress = Progress(epoch=state.progress.epoch, place=place)
    return State(network, data, training, state.at_zero, progress, state.memory), rows


def from_neighbours(x: Array, y: Array) -> tuple[Indices, Array]:
    """Some rows, and each one's targets as guessed from the others nearest to it.

    That shows about how well any smooth boundary could do, given the noise.
    """
    rows = np.random.default_rng(0).permutation(len(x))[:MOST_NEIGHBOURS]
    x, k = x[rows] - x.mean(axis=0), max(1, min(NEIGHBOURS, len(rows) // 8))
    x = x / np.maximum(np.ptp(x, axis=0), 1e-300)
    distances = (x * x).sum(axis=1) - 2 * x @ x.T
    np.fill_diagonal(distances, np.inf)
    return rows, y[rows][np.argsort(distances, axis=1)[:, :k]].mean(axis=1)


def noise_in(x: Array, y: Array) -> float:
    """About the least mean squared error that any smooth fit could leave."""
    rows, guess = from_neighbours(x, y)
    return float(np.mean((guess - y[rows]) ** 2))


def only_overlap(x: Array, high: Flags) -> bool:
    """A least-squares hyperplane does well, and a bent boundary would do little better."""
    y = np.where(high, 1.0, -1.0)
    rows, guess = from_neighbours(x, y)
    x = x[rows] - x.mean(axis=0)
    x = np.column_stack([x / np.maximum(np.ptp(x, axis=0), 1e-300), np.ones(len(x))])
    flat = np.mean(x @ np.linalg.lstsq(x, y[rows])[0] * y[rows] <= 0)
    bent = np.mean(guess * y[rows] <= 0)
    return bool(flat < 0.4 and flat < 1.5 * bent + 0.07)


def residuals_of_fit(x: Array, y: Array, bias: Array) -> tuple[float, float]:
    """The least mean squared error of a linear layer: with these biases, and with free ones."""
    held, centred = y - bias, (x - x.mean(axis=0), y - y.mean(axis=0))
    fixed, free = (
        float(np.mean((b - a @ np.linalg.lstsq(a, b)[0]) ** 2)) for a, b in ((x, held), centred)
    )
    return fixed, free
