"""Reporting how far a load has come, and letting it be cancelled."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from nnsim.core.errors import refusal

Progress = Callable[[float], None]  # the share done; it may raise to cancel
T = TypeVar("T")


class _Cancelled(BaseException):
    """Carries the caller's exception past the handlers that are meant for damaged files."""

    def __init__(self, reason: Exception) -> None:
        self.reason = reason


@contextmanager
def watched(progress: Progress | None, name: str) -> Iterator[Progress]:
    """Wraps one whole load. The progress that is reported never goes back."""
    done = 0.0

    def tell(share: float) -> None:
        nonlocal done
        done = min(1.0, max(done, share))
        try:
            if progress:
                progress(done)
        except Exception as reason:
            raise _Cancelled(reason) from None

    try:
        yield tell
        tell(1.0)
    except _Cancelled as cancelled:
        raise cancelled.reason from None
    except MemoryError:
        raise refusal(
            "{name} does not fit in this computer's memory. Use fewer rows.", name=name
        ) from None


def part(progress: Progress, start: float, stop: float) -> Progress:
    return lambda share: progress(start + share * (stop - start))


def tracked(items: Sequence[T], progress: Progress, every: int = 1) -> Iterator[T]:
    for start in range(0, len(items), every):
        progress(start / len(items))
        yield from items[start : start + every]
