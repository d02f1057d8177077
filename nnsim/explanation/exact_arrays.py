"""Arrays of fractions, on which the core's own equations run unchanged."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from nnsim.core.arrays import Array

from .exact import exact, times

_STAY_EXACT = {
    *(np.add, np.subtract, np.divide, np.negative, np.absolute, np.sign, np.power),
    *(np.maximum, np.minimum, np.equal, np.not_equal),
    *(np.less, np.less_equal, np.greater, np.greater_equal),
}
_exact = np.frompyfunc(exact, 1, 1)
_times = np.frompyfunc(times, 2, 1)
_whole_as_fraction = np.frompyfunc(lambda x: Fraction(x) if isinstance(x, int) else x, 1, 1)


def exactly(values: ArrayLike) -> Array:
    """As the numbers that a person meant. It is typed as floats, which the equations expect."""
    return cast(Array, _cells(values).view(ExactArray))


def _cells(values: Any) -> np.ndarray:
    """A float inside an `ExactArray` has been rounded. Any other is a constant, and is exact."""
    read = _whole_as_fraction if isinstance(values, ExactArray) else _exact
    return np.asarray(read(np.asarray(values)), dtype=object)


class ExactArray(np.ndarray):
    """Each cell is a `Fraction` until a function such as exp makes it a rounded float."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        cells, (out, *_) = [_cells(each) for each in inputs], options.pop("out", [None])
        if ufunc is np.matmul:
            result = _times(cells[0][..., None], cells[1][..., None, :, :]).sum(axis=-2)
        elif ufunc is np.vecdot:
            result = _times(*cells).sum(axis=-1)
        elif ufunc in (np.multiply, np.square) and method == "__call__":
            result = _times(cells[0], cells[-1])
        elif ufunc in _STAY_EXACT:
            result = getattr(ufunc, method)(*cells, **options)
        else:
            result = getattr(ufunc, method)(*(each.astype(float) for each in cells), **options)
            if len(cells) == 1 and method == "__call__" and result.dtype == float:
                result = np.frompyfunc(_exact_at_zero, 2, 1)(cells[0], result)
        if np.asarray(result).dtype == bool:
            return result
        result = np.asarray(result, dtype=object).view(ExactArray)
        if out is not None:
            out[...] = result
        return result if out is None else out

    def __array_function__(
        self,
        func: Callable[..., Any],
        types: Iterable[type],
        args: Iterable[Any],
        kwargs: Mapping[str, Any],
    ) -> Any:
        """These two would otherwise mix constants with rounded numbers."""
        first, *others = args
        if func is np.where:
            return np.where(first, *map(_cells, others)).view(ExactArray)
        if func is np.concatenate:
            return np.concatenate(list(map(_cells, first)), *others, **kwargs).view(ExactArray)
        return super().__array_function__(func, types, args, kwargs)

    def __setitem__(self, where: Any, values: Any) -> None:
        super().__setitem__(where, _cells(values))


def _exact_at_zero(argument: Fraction | float, value: float) -> Fraction | float:
    """exp 0 = 1 and sin 0 = 0 on paper too."""
    known = isinstance(argument, Fraction) and not argument and value.is_integer()
    return Fraction(value) if known else value
