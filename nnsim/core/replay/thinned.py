"""Values along a run of any length, in a fixed amount of memory."""

from typing import Generic, TypeVar

T = TypeVar("T")

MOST_NUMBERS = 2_000_000


class Thinned(Generic[T]):
    """Values at every stride-th step. When it is full, the stride doubles.

    `values` is replaced and never changed, so that one thread can read it while another trains.
    """

    def __init__(self, stride: int, most: int, numbers_each: int) -> None:
        self.stride, self._capacity = stride, min(most, max(2, MOST_NUMBERS // numbers_each))
        self.values: dict[int, T] = {}

    def wants(self, step: int) -> bool:
        return step % self.stride == 0 and step not in self.values

    def before(self, step: int) -> tuple[int, T] | None:
        """The latest value that is not after `step`, with its own step."""
        values = self.values
        if (at := step - step % self.stride) not in values:
            at = max((at for at in values if at <= step), default=-1)
        return (at, values[at]) if at in values else None

    def add(self, step: int, value: T) -> None:
        values = self.values | {step: value}
        while len(values) > self._capacity:
            self.stride *= 2
            values = {at: kept for at, kept in values.items() if at % self.stride == 0}
        self.values = values
