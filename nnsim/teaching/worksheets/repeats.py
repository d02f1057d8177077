"""What one copy has drawn already is referred to, and not drawn again."""

from dataclasses import replace

from nnsim.text.notation import listed, one_line

from .blocks import Beside, Figure, Paragraph, PrintedTable, Span
from .exercises.problems import Problem

Group = tuple[PrintedTable | Figure, ...]


class Drawn:
    def __init__(self) -> None:
        self._headings: dict[Group, str] = {}  # under which each was drawn

    def without_repeats(self, found: Problem, heading: str) -> tuple[Problem, list[Paragraph]]:
        """With a sentence that says where to look. Tables stay, to be worked from."""
        groups = list(map(tuple, Beside(found.givens).groups))
        pictures = [group for group in groups if _is_a_picture(group[0], found)]
        repeated = {group: self._headings[group] for group in pictures if group in self._headings}
        self._headings = dict.fromkeys(pictures, one_line(heading)) | self._headings
        if not repeated:
            return found, []
        givens = tuple(part for group in groups if group not in repeated for part in group)
        what = "The diagram" if len(pictures) == 1 else "What is not drawn here"
        where = listed(dict.fromkeys(repeated.values()), len(repeated))
        sentence = Paragraph((Span(f"{what} is the same as in {where}."),), leads=True)
        return replace(found, givens=givens), [sentence]


def _is_a_picture(part: PrintedTable | Figure, found: Problem) -> bool:
    """So is a grid of pixels, unless there is a convolution to work out from it."""
    return isinstance(part, Figure) or not (part.head or found.parts)
