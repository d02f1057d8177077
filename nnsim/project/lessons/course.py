"""The built-in lessons, which are ordinary lab files."""

from itertools import pairwise
from pathlib import Path

from nnsim.resources import resource


def course() -> dict[str, Path]:
    """By title, in order: `04 The perceptron rule.nnsim` is "4. The perceptron rule"."""
    return _lessons_in(resource("lessons"))


def first_edition() -> dict[str, Path]:
    """The course as it was released, against which work that was saved from it is marked."""
    return _lessons_in(resource("lessons") / "first edition")


def _lessons_in(folder: Path) -> dict[str, Path]:
    files = sorted(folder.glob("*.nnsim"))
    return {f"{int(path.stem[:2])}. {path.stem[3:]}": path for path in files}


def after(title: str, lessons: dict[str, Path]) -> tuple[str, Path] | None:
    """The title and file of the next of `lessons`."""
    return next((later for (name, _), later in pairwise(lessons.items()) if name == title), None)


def following(title: str) -> str | None:
    """The lesson after this one, if it is one of the course."""
    titles = list(course())
    return titles[titles.index(title) + 1] if title in titles[:-1] else None
