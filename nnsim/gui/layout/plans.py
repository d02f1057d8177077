"""Shares a rectangle out among cards, by a plan of rows and columns and by what each needs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

GUTTER = 5  # pixels between cards
ACROSS, DOWN, STACKED = range(3)  # the first two also index a pair

Pair = tuple[float, float]


class Need(NamedTuple):
    least: Pair  # the width and height in which a card is still of use
    fair: Pair  # those in which it is comfortable
    greed: Pair  # its share of the room that is left once every card has that


@dataclass(frozen=True)
class Split:
    way: int
    parts: tuple["Plan", ...]

    def __str__(self) -> str:
        return f"({'|/+'[self.way].join(map(str, self.parts))})"


Plan = int | Split  # a number is one card's place


def row(*parts: Plan) -> Split:
    return Split(ACROSS, parts)


def column(*parts: Plan) -> Split:
    return Split(DOWN, parts)


def stack(*places: int) -> Split:
    """Cards that take turns in one place, and share a row of tabs."""
    return Split(STACKED, places)


def places_in(plan: Plan) -> list[int]:
    return [plan] if isinstance(plan, int) else [k for x in plan.parts for k in places_in(x)]


def splits_in(plan: Plan) -> list[Split]:
    return [] if isinstance(plan, int) else [plan, *(s for x in plan.parts for s in splits_in(x))]


def only(plan: Plan, wanted: Collection[int]) -> Plan:
    """Without the other places. If none is left, it is an empty row."""
    if isinstance(plan, int):
        return plan if plan in wanted else row()
    parts = tuple(left for part in plan.parts if (left := only(part, wanted)) != row())
    if len(parts) > 1:
        return Split(plan.way, parts)
    return parts[0] if parts else row()


def need_of(plan: Plan, needs: Sequence[Need]) -> Need:
    if isinstance(plan, int):
        return needs[plan]

    def together(pairs: list[Pair], adding: int | None) -> Pair:
        width, height = (
            sum(pair[way] + GUTTER for pair in pairs) - GUTTER
            if way == adding
            else max((pair[way] for pair in pairs), default=0)
            for way in (ACROSS, DOWN)
        )
        return width, height

    parts = [need_of(part, needs) for part in plan.parts]
    return Need(
        together([part.least for part in parts], plan.way),
        together([part.fair for part in parts], plan.way),
        together([part.greed for part in parts], None),
    )


def share(
    length: float, least: Sequence[float], fair: Sequence[float], greed: Sequence[float]
) -> list[float]:
    """Each gets its least, then all grow towards what is fair, and the greedy take the rest."""
    if length <= sum(least):
        start, growth = [0.0] * len(least), least
    elif length <= sum(fair):
        start, growth = list(least), [high - low for low, high in zip(least, fair, strict=True)]
    else:
        start, growth = list(fair), greed if any(greed) else fair
    each = (length - sum(start)) / sum(growth)
    return [begun + each * grown for begun, grown in zip(start, growth, strict=True)]


class Box(NamedTuple):
    corner: Pair
    size: Pair

    def strip(self, way: int, start: float, length: float) -> "Box":
        (x, y), (width, height) = self
        if way == ACROSS:
            return Box((x + start, y), (length, height))
        return Box((x, y + start), (width, length))


class Gap(NamedTuple):
    """What lies between the part `before` of a row or column and the next."""

    split: Split
    before: int
    lengths: list[float]  # of all its parts


def lay_out(
    plan: Plan, box: Box, needs: Sequence[Need], dragged: Mapping[Split, Sequence[float]]
) -> Iterator[tuple[int | Gap, Box]]:
    """Where each card and gap goes. Lengths that the user has `dragged` count as the fair ones."""
    if isinstance(plan, int) or plan.way == STACKED or not plan.parts:
        yield from ((place, box) for place in places_in(plan))
        return
    way, parts = plan.way, [need_of(part, needs) for part in plan.parts]
    fair = dragged.get(plan) or [part.fair[way] for part in parts]
    least = [min(part.least[way], most) for part, most in zip(parts, fair, strict=True)]
    length = max(0, box.size[way] - GUTTER * (len(parts) - 1))
    lengths, start = share(length, least, fair, [part.greed[way] for part in parts]), 0.0
    for k, part in enumerate(plan.parts):
        if k:
            yield Gap(plan, k - 1, lengths), box.strip(way, start - GUTTER, GUTTER)
        yield from lay_out(part, box.strip(way, start, lengths[k]), needs, dragged)
        start += lengths[k] + GUTTER
