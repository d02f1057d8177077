"""A formula's outlines, which any screen or printer can draw."""

from functools import lru_cache
from typing import NamedTuple

from nnsim.core.errors import refusal, require_range
from nnsim.language import tr

EM = 24  # the size of the type that the outlines are in
X_HEIGHT = 0.473  # of that type, in ems


class Outlines(NamedTuple):
    svg: str  # in currentColor
    width: float  # in ems, like the others
    ascent: float
    descent: float


@lru_cache(maxsize=1024)
def outlines(source: str, display: bool) -> Outlines:
    import ziamath

    require_range(tr("A formula's length"), len(source), 1, 1000)
    ziamath.config.svg2 = False
    try:
        svg = (formula := ziamath.Latex(source, size=EM, inline=not display)).svg()
    except Exception:  # neither it nor its parser has one error for a bad formula
        raise refusal("This formula cannot be typeset. Write it more simply.") from None
    box, margin = formula.node.bbox, formula.margin
    sizes = box.xmax - box.xmin + 2 * margin, box.ymax + margin, margin - box.ymin
    return Outlines(svg.replace('"black"', '"currentColor"'), *(size / EM for size in sizes))
