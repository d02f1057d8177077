"""Speed, and no mathematics: a function's NumPy calls are noted once, and then only repeated.

A small network's step is a few dozen calls on tiny arrays, and the Python between them takes
longer than they do. Without the tape, six hidden layers train at 3.5 times scikit-learn's
speed, short of the target of 5. Whatever cannot be noted is simply run as it is written.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike

from nnsim.core.arrays import Array

SMALL = 4096  # cells of a product, below which `dot` has half the overhead of `matmul`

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
        given = [_Noted(np.array(x, dtype=np.float64), self._calls, True) for x in arguments]
        try:
            function(*lists, *given)
        except (TypeError, AttributeError):  # it did something that `_Noted` does not offer
            self._calls.clear()
        self._arguments = [each.array for each in given]

    def __call__(self, *arguments: ArrayLike) -> None:
        if not self._calls:
            return self._as_written(*arguments)
        for place, value in zip(self._arguments, arguments, strict=False):
            place[...] = value
        for call in self._calls:
            call()
        return None


class _Noted(NDArrayOperatorsMixin):
    """Stands in for an array. It never gives its numbers away, so no use of them is missed."""

    def __init__(self, array: Array, calls: Calls, is_argument: bool = False) -> None:
        self.array, self._calls, self._is_argument = array, calls, is_argument
        self.shape, self.ndim = array.shape, array.ndim

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        arrays, (out,) = _bare(inputs), _bare(options.pop("out", [None]))
        call = ufunc if method == "__call__" else getattr(ufunc, method)
        out = call(*arrays, **options) if out is None else out
        if ufunc is np.matmul and out.ndim == 2 and out.size < SMALL and out.flags.c_contiguous:
            return self._note(partial(arrays[0].dot, arrays[1], out), out)
        return self._note(partial(call, *arrays, out=out, **options), out)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if function is not np.concatenate or len(args) != 2:
            return NotImplemented
        parts, axis = _bare(args[0]), args[1]
        out = np.concatenate(parts, axis)
        places = np.split(out, np.cumsum([part.shape[axis] for part in parts[:-1]]), axis)
        for given, part, place in zip(args[0], parts, places, strict=True):
            if not isinstance(given, _Noted):
                continue  # a constant, which is there already
            if given._is_argument and not self._calls:
                given.array = place  # it can be put straight there, which spares a copy
            else:
                self._calls.append(partial(place.__setitem__, ..., part))
        return _Noted(out, self._calls)

    def _note(self, call: Callable[[], object], out: Array) -> "_Noted":
        self._calls.append(call)
        return _Noted(out, self._calls)

    def __getitem__(self, where: Any) -> "_Noted":
        if not np.may_share_memory(view := self.array[where], self.array):
            raise TypeError("A copy would go stale.")
        self._is_argument = False  # with a view on it, it must stay where it is
        return _Noted(view, self._calls)

    @property
    def mT(self) -> "_Noted":
        return _Noted(self[...].array.mT, self._calls)

    def sum(self, **options: Any) -> Any:
        return np.add.reduce(self, **options)

    def max(self, **options: Any) -> Any:
        return np.maximum.reduce(self, **options)

    def __array__(self, *_: Any, **__: Any) -> Array:
        raise TypeError("Its numbers change with every step.")

    def __bool__(self) -> bool:
        raise TypeError("Its numbers change with every step.")


def _bare(values: Sequence[Any]) -> list[Any]:
    """As arrays, which NumPy takes faster than it takes Python's numbers."""
    return [
        x.array if isinstance(x, _Noted) else None if x is None else np.asarray(x) for x in values
    ]
