"""The formulas of a map's step, with their numbers put in, for the screen and for paper.

Nothing is worked out here: every number is read from the `Contest`.
"""

from collections.abc import Sequence

from nnsim.core.arrays import Array
from nnsim.core.map.network import Map
from nnsim.core.map.trainer import Contest
from nnsim.text.notation import sub

from .exact import Number
from .formulas import Formula
from .typography import Typography

MOST_ENTRIES = 4  # of a vector on the screen


def input_name(network: Map) -> str:
    return "x" if network.scaling is None else "x̃"


def vector(write: Typography, values: Sequence[Number] | Array) -> str:
    cut = not write.in_full and len(values) > MOST_ENTRIES
    entries = [*map(write, values[:2]), "…"] if cut else list(map(write, values))
    return entries[0] if len(values) == 1 else f"({', '.join(entries)})"


def squared_distance(write: Typography, network: Map, x: Array, w: Array, unit: int) -> Formula:
    """d² = ‖x − w‖²."""
    pairs = list(zip(x[: write.most_terms], w[: write.most_terms], strict=True))
    terms = [f"({write.difference(*pair)})²" for pair in pairs]
    return Formula(f"‖{input_name(network)} − w{sub(unit + 1)}‖²", write.total(terms))


def gaussian_share(write: Typography, network: Map, contest: Contest, unit: int) -> Formula:
    """h = exp(−g²/2r²), where g is the distance from the winner on the grid."""
    down, across = network.apart(contest.winner)[unit].tolist()
    squared = f"({down}² + {across}²)" if down and across else f"{down + across}²"
    spread = f"2{write.times}{write.factor(contest.radius)}²"
    return Formula("exp(−g²/2r²)", f"exp(−{squared}/({spread}))")


def move(write: Typography, network: Map, contest: Contest, w: Array, unit: int) -> Formula:
    """Δw = ηh(x − w). With no neighbours h is left out, since it is 1 for the winner."""
    alone = not contest.radius
    share = write.product(contest.eta) if alone else write.product(contest.eta, contest.h[unit])
    gap = f"{vector(write, contest.x)} − {vector(write, w)}"
    if len(w) == 1:
        gap = write.difference(contest.x[0], w[0])
    index = sub(unit + 1)
    symbols = f"η{'' if alone else f'h{index}'}({input_name(network)} − w{index})"
    return Formula(symbols, f"{share}{write.times}({gap})")
