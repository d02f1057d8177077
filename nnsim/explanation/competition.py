"""The formulas of a map's step, with their numbers put in, for the screen and for paper.

Every result is read from the `Contest`.
"""

from collections.abc import Sequence

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.map.network import Map
from nnsim.core.map.trainer import Contest
from nnsim.text.notation import sub

from .exact import Number
from .formulas import Formula
from .typography import Typography

MOST_ENTRIES = 4  # of a vector on the screen
LONGEST_GAP = 26  # characters of x − w; beyond that the screen has its result
MOST_INPUTS = 8  # of a step that is worked out by hand
MOST_NUMBERS = 28  # that are asked of all units in a step: each one's d², h and weights


def is_small(network: Map) -> bool:
    """A person can work out a step for every unit."""
    return network.inputs <= MOST_INPUTS and network.size * (network.inputs + 2) <= MOST_NUMBERS


def has_neighbours(network: Map, contest: Contest) -> bool:
    return contest.radius > 0 and network.size > 1


def units_by_hand(network: Map, contest: Contest) -> list[int]:
    """All of a small map's. Else the winner, a neighbour, a rival, and a unit that moves less.

    They are the same on every computer, so that marking asks what the student was asked.
    """
    if is_small(network):
        return list(range(network.size))
    by_distance = np.argsort(contest.squares.round(9), kind="stable").tolist()
    by_place = np.argsort((network.apart(contest.winner) ** 2).sum(axis=1), kind="stable").tolist()
    weaker = [unit for unit in by_place if contest.h[unit] < 0.5]
    wanted = [contest.winner, *by_place[:2], *by_distance[:2], *weaker[:1], *by_distance]
    count = 4 if network.inputs <= 2 else 3 if network.inputs <= 4 else 2
    return sorted(list(dict.fromkeys(wanted))[:count])


def input_name(network: Map) -> str:
    return "x" if network.scaling is None else "x̃"


def weight_name(network: Map, unit: int, i: int) -> str:
    """w₁₂; but w₁,₂ where there is a unit 12 to take that for."""
    if network.size > 10:
        return f"w{sub(unit + 1)},{sub(i + 1)}"
    return f"w{sub(unit + 1, i + 1)}"


def vector(write: Typography, values: Sequence[Number] | Array) -> str:
    cut = not write.in_full and len(values) > MOST_ENTRIES
    entries = [*map(write, values[:2]), "…"] if cut else list(map(write, values))
    return entries[0] if len(values) == 1 else f"({', '.join(entries)})"


def squared_distance(write: Typography, network: Map, x: Array, w: Array, unit: int) -> Formula:
    """d² = ‖x − w‖²."""
    pairs = list(zip(x[: write.most_terms], w[: write.most_terms], strict=True))
    terms = [f"({write.difference(*pair)})²" for pair in pairs]
    return Formula(f"‖{input_name(network)} − w{sub(unit + 1)}‖²", write.total(terms))


def one_term(write: Typography, x: Array, w: Array, i: int) -> str:
    """The numbers of d², with all the terms left out but that of one input."""
    terms = ["…" if i else "", f"({write.difference(x[i], w[i])})²", "…" if i < len(x) - 1 else ""]
    return " + ".join(filter(None, terms))


def gaussian_share(write: Typography, network: Map, contest: Contest, unit: int) -> Formula:
    """h = exp(−g²/2r²), where g is the distance from the winner on the grid."""
    down, across = network.apart(contest.winner)[unit].tolist()
    squared = f"({down}² + {across}²)" if down and across else f"{down + across}²"
    spread = f"2{write.times}{write.factor(contest.radius)}²"
    return Formula("exp(−g²/2r²)", f"exp(−{squared}/({spread}))")


def move(
    write: Typography, network: Map, contest: Contest, w: Array, unit: int, only: int | None = None
) -> Formula:
    """Δw = ηh(x − w), or `only` that of one input. With no neighbours h is 1, and is left out."""
    alone = not contest.radius
    share = write.product(contest.eta) if alone else write.product(contest.eta, contest.h[unit])
    gap = f"{vector(write, contest.x)} − {vector(write, w)}"
    if len(w) == 1 or only is not None:
        gap = write.difference(contest.x[only or 0], w[only or 0])
    elif len(gap) > LONGEST_GAP and not write.in_full:
        gap = vector(write, contest.x - w)[1:-1]  # rounded, the two might nearly cancel
    x, prototype = input_name(network), f"w{sub(unit + 1)}"
    if only is not None:
        x, prototype = x + sub(only + 1), weight_name(network, unit, only)
    symbols = f"η{'' if alone else f'h{sub(unit + 1)}'}({x} − {prototype})"
    return Formula(symbols, f"{share}{write.times}({gap})")
