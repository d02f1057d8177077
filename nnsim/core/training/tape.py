"""Speed, and no mathematics: a function's NumPy calls are noted once, and then only repeated.

A small network's step is a few dozen calls on tiny arrays, and the Python between them takes
longer than they do. docs/development.md has the measurement. Whatever cannot be noted is
simply run as it is written. A breakpoint in the equations is hit only while they are noted.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike

from nnsim.core.arrays import Array

SMALL = 4096  # cells of a product, below which `dot` has half the overhead of `matmul`
MOST_SIGNALS = 2**22  # of a batch. With more, noting its calls costs more time than it saves

Calls = list[Callable[[], object]]


class Tape:
    """For `function(*kept, *arguments)`, which must leave its results in some of `kept`.

    `kept` are lists of arrays that stay the same. `arguments` always have the shapes of these.
    """

    def __init__(
        self,
        function: Callable[..., None],
        kept: Sequence[list[Array]],
        arguments: Sequence[ArrayLike],
    ) -> None:
        self._as_written = partial(function, *kept)
        self._calls: Calls = []
        lists = [[_Noted(array, self._calls) for array in each] for each in kept]
        given = [
            _Noted(np.array(x, dtype=np.float64), self._calls, movable=True) for x in arguments
        ]
        try:
            function(*lists, *given)
        except (TypeError, AttributeError, ValueError):  # it needs more than `_Noted` offers
            self._calls.clear()
        self._arguments = [each.array for each in given]

    def __call__(self, *arguments: ArrayLike) -> None:
        if not self._calls:
            self._as_written(*arguments)
            return
        for place, value in zip(self._arguments, arguments, strict=False):
            place[...] = value
        for call in self._calls:
            call()


class _Noted(NDArrayOperatorsMixin):
    """Stands in for an array. It never gives its numbers away, so no use of them is missed."""

    def __init__(self, array: Array, calls: Calls, movable: bool = False) -> None:
        self.array, self._calls, self._movable = array, calls, movable
        self.shape, self.ndim = array.shape, array.ndim

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        arrays, call = _bare(inputs), ufunc if method == "__call__" else getattr(ufunc, method)
        if "out" not in options:
            out = np.asarray(call(*arrays, **options))
        else:
            out = options.pop("out")[0].array
            if any(np.may_share_memory(out, each) for each in arrays):
                raise TypeError("A change in place would add up from step to step.")
        if ufunc is np.matmul and out.ndim == 2 and out.size < SMALL and out.flags.c_contiguous:
            return self._note(partial(arrays[0].dot, arrays[1], out), out)
        return self._note(partial(call, *arrays, out=out, **options), out)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if function is np.ones_like and not options:
            return np.ones_like(self.array)
        if function is np.where:
            choose = partial(np.where, *_bare(args))
            out = choose()
            return self._note(lambda: np.copyto(out, choose()), out)
        return self._joined(*args, **options) if function is np.concatenate else NotImplemented

    def _joined(self, parts: Sequence[Any], axis: int = 0) -> "_Noted":
        arrays = _bare(parts)
        out = np.concatenate(arrays, axis)
        places = np.split(out, [*accumulate(each.shape[axis] for each in arrays[:-1])], axis)
        for part, place in zip(parts, places, strict=True):
            if not isinstance(part, _Noted):
                continue  # a constant, which is there already
            if part._movable and not self._calls:
                part.array, part._movable = place, False  # a batch goes straight there
            else:
                self._calls.append(partial(place.__setitem__, ..., part.array))
        return _Noted(out, self._calls)

    def _note(self, call: Callable[[], object], out: Array) -> "_Noted":
        self._calls.append(call)
        return _Noted(out, self._calls)

    def __getitem__(self, where: Any) -> "_Noted":
        if not np.may_share_memory(view := self.array[where], self.array):
            raise TypeError("A copy would go stale.")
        self._movable = False  # with a view on it, it must stay where it is
        return _Noted(view, self._calls)

    @property
    def mT(self) -> "_Noted":
        return _Noted(self[...].array.mT, self._calls)

    def sum(self, axis: int | None = None, **options: Any) -> Any:
        return np.add.reduce(self, axis=axis, **options)

    def max(self, axis: int | None = None, **options: Any) -> Any:
        return np.maximum.reduce(self, axis=axis, **options)

    def __array__(self, *_: Any, **__: Any) -> Array:
        raise TypeError("Its numbers change with every step.")

    def __bool__(self) -> bool:
        raise TypeError("Its numbers change with every step.")


def _bare(values: Sequence[Any]) -> list[Any]:
    """As arrays, which NumPy takes faster than it takes Python's numbers."""
    return [x.array if isinstance(x, _Noted) else np.asarray(x) for x in values]
