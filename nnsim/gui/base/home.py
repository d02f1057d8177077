"""Where nnsim keeps what is not in a document: recent files, progress, autosaves, the log."""

import os
import stat
import sys
import tempfile
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

import platformdirs
from PySide6.QtCore import QDir, QStandardPaths

from nnsim.project.atomic import may_write_in


def home() -> Path:
    """It may not exist yet. Whoever writes there must expect that to fail."""
    if chosen := os.environ.get("NNSIM_HOME"):
        return Path(chosen)
    try:
        usual = Path(platformdirs.user_state_dir("nnsim", False))
    except RuntimeError:  # the account has no home folder
        usual = Path(os.devnull)
    nearest = next((each for each in (usual, *usual.parents) if os.access(each, os.F_OK)), usual)
    if usual.is_absolute() and may_write_in(nearest):
        return usual
    return _temporary_home() or usual


def progress_folder() -> Path:
    """What a student has done: carried to another computer, and cleared, as a whole."""
    return home() / "progress"


def own_folders() -> list[Path]:
    """Where the user keeps files, best first. A lab room may keep only Documents past logout."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return [Path(name) for name in (documents, QDir.homePath()) if name]


def working_folder() -> Path:
    """The current one, unless nobody chose it: a menu or an icon starts nnsim in one of these."""
    current = Path(QDir.currentPath())
    if current in (Path(QDir.homePath()), Path(sys.executable).parent, Path("/")):
        return next(filter(os.path.isdir, own_folders()), current)
    return current


def writable_folder(wanted: Path) -> Path:
    """That one if it can be written, or else one of the user's own."""
    return next(filter(may_write_in, [wanted, *own_folders()]), wanted)


def free_path(wanted: Path) -> Path:
    """One like it that can be written, and that no file has."""
    folder = writable_folder(wanted.parent)
    others = (f"{wanted.stem} ({number}){wanted.suffix}" for number in count(2))
    return next(folder / x for x in chain([wanted.name], others) if not os.path.lexists(folder / x))


def _temporary_home() -> Path | None:
    """For a read-only or missing home folder, so that autosave still works."""
    with suppress(OSError):
        if sys.platform == "win32":
            return Path(tempfile.gettempdir(), "nnsim")  # each user has a temporary folder
        folder = Path(tempfile.gettempdir(), f"nnsim-{os.getuid()}")
        folder.mkdir(0o700, exist_ok=True)
        found = folder.lstat()  # anyone could have made it first
        if found.st_uid == os.getuid() and found.st_mode & ~stat.S_ISGID == stat.S_IFDIR | 0o700:
            return folder
    return None
