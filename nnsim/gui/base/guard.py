"""Stops an exception in a Qt override from crashing the program.

PySide6 can segfault when an exception leaves one Python override that was called within
another, as every pyqtgraph item's `paint` is. So none may leave.
"""

import sys
from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any, TypeVar

from PySide6.QtCore import QRectF, QSize, Qt

T = TypeVar("T", bound=type)

# What Qt gets in place of a result, by the override's return type.
_NEUTRAL = {bool: False, int: 0, QRectF: QRectF(), QSize: QSize(), Qt.ItemFlag: Qt.ItemFlag(0)}


def overrides(cls: type) -> dict[str, FunctionType]:
    qt = [base for base in cls.__mro__ if base.__module__.startswith("PySide6")]
    return {
        name: method
        for name, method in vars(cls).items()
        if isinstance(method, FunctionType) and name[0] != "_" and any(name in vars(b) for b in qt)
    }


def guarded(cls: T) -> T:
    """For every class that overrides a method of Qt's."""
    for name, method in overrides(cls).items():
        setattr(cls, name, _catching(method))
    return cls


def _catching(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return _NEUTRAL.get(method.__annotations__["return"])

    return call
