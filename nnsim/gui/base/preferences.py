"""What the user has chosen for the window. A value that is damaged counts as never chosen."""

from collections.abc import Collection
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings

from .home import home

T = TypeVar("T")
LONGEST = 20_000  # pixels


def _settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)


class Preferences:
    def __init__(self) -> None:
        settings = _settings()
        self._found = {key: settings.value(key) for key in settings.allKeys()}

    def choice(self, key: str, options: Collection[T], usual: T) -> T:
        return next((each for each in options if str(each) == self._found.get(key)), usual)

    def lengths(self, key: str, count: int) -> list[int] | None:
        try:
            lengths = [int(word) for word in str(self._found.get(key)).split()]
        except ValueError:
            return None
        return lengths if len(lengths) == count and all(0 < n < LONGEST for n in lengths) else None

    def data(self, key: str) -> QByteArray:
        value = self._found.get(key)
        return value if isinstance(value, QByteArray) else QByteArray()


def kept_list(key: str) -> list[str]:
    """As it is now, since another nnsim may have added to it."""
    words = _settings().value(key, [], list)
    return words if isinstance(words, list) else []


def keep(key: str, value: str | list[str] | QByteArray) -> None:
    """Where it cannot be written, it lasts only as long as the window."""
    _settings().setValue(key, value)
