"""The files that were last opened or saved."""

import os
from pathlib import Path

from .home import working_folder
from .preferences import keep, kept_list

MOST_RECENT = 8


def paths() -> list[Path]:
    return [Path(name) for name in kept_list("recent")]


def remember(path: Path) -> None:
    newest_first = dict.fromkeys([path.absolute(), *paths()])
    keep("recent", list(map(str, newest_first))[:MOST_RECENT])


def forget() -> None:
    keep("recent", [])


def folder() -> Path:
    """Where a file dialog starts."""
    folders = (path.parent for path in paths())
    return next((f for f in folders if os.access(f, os.R_OK)), working_folder())
