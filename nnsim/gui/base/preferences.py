"""What the user has chosen for the window. A value that is damaged counts as never chosen."""

from collections.abc import Collection, Mapping, Sequence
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

    def lengths(self, key: str) -> dict[str, list[float]]:
        """As `keep_lengths` wrote them."""
        lines = [line.split() for line in str(self._found.get(key, "")).splitlines()]
        try:
            named = {name: [float(word) for word in words] for name, *words in lines}
        except ValueError:
            return {}
        return {name: x for name, x in named.items() if all(0 < n < LONGEST for n in x)}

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


def keep_lengths(key: str, named: Mapping[str, Sequence[float]]) -> None:
    lines = (" ".join([name, *(f"{n:.0f}" for n in lengths)]) for name, lengths in named.items())
    keep(key, "\n".join(lines))
