"""Autosave, and finding what a crashed nnsim left behind."""

import logging
import os
import uuid
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer

from nnsim.core.errors import NnsimError
from nnsim.gui.base.home import home
from nnsim.gui.base.hub import AnyHub
from nnsim.gui.base.job import Job
from nnsim.language import tr
from nnsim.project.atomic import replacing
from nnsim.project.documents.footprint import footprint
from nnsim.project.file.samples import packed
from nnsim.project.file.schema import SUFFIX
from nnsim.project.file.writer import still_to_pack, write_work
from nnsim.project.lessons.work import Work

DELAY_MS = 2000
REST = 50  # the next autosave waits this many times as long as the last one took


class Origin(NamedTuple):
    """The file that some work came from, and its digest at that time."""

    path: Path | None = None
    digest: str = ""


class Draft:
    """An autosaved document. Whoever holds its lock owns it; a dead owner's lock is free."""

    def __init__(self, path: Path) -> None:
        self.path, self._origin = path, path.with_suffix(".origin")
        self._noted: Origin | None = None
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        # With 0, a lock from another computer of the lab would never be free. Whatever its age,
        # Qt leaves a lock that the system says is still held.
        self._lock.setStaleLockTime(DELAY_MS)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, work: Work, origin: Origin) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.claim()
        if origin != self._noted:
            # The old draft is of other work. If nnsim died now, it must not get the new origin.
            self.path.unlink(missing_ok=True)
            with replacing(self._origin) as stream:
                stream.write(os.fsencode(f"{origin.path or ''}\0{origin.digest}"))
            self._noted = origin
        write_work(work, self.path)

    @property
    def origin(self) -> Origin:
        with suppress(OSError, ValueError):
            name, _, digest = os.fsdecode(self._origin.read_bytes()).partition("\0")
            if name:
                return Origin(Path(name), digest)
        return Origin()

    @property
    def written(self) -> datetime:
        with suppress(OSError):
            return datetime.fromtimestamp(self.path.stat().st_mtime)
        return datetime.min

    def discard(self) -> None:
        self._noted = None
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            self._origin.unlink(missing_ok=True)
        self.release()


def abandoned() -> Draft | None:
    """The newest draft whose nnsim is no longer running, now claimed by this one."""
    with suppress(OSError):
        files = (home() / "recovery").glob("[!.]*")
        drafts = map(Draft, {file.with_suffix(SUFFIX) for file in files})
        for draft in sorted(drafts, key=lambda draft: draft.written, reverse=True):
            if draft.claim():
                if draft.path.exists():
                    return draft
                draft.discard()  # its nnsim was killed before there was a draft, or after
    return None


class Autosave(QObject):
    def __init__(self, hub: AnyHub, digests: Mapping[Path, str]) -> None:
        super().__init__(hub)
        self._hub, self._digests = hub, digests
        self.draft = Draft(home() / "recovery" / f"{uuid.uuid4().hex}{SUFFIX}")
        self._written: Work | None = None
        self._warned = False
        self._seconds, self._size = 0.0, 1  # of the last autosave
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._pack_and_write)
        self._packing = Job(self)
        self._packing.done.connect(lambda _: self._pack_and_write())
        self._packing.failed.connect(lambda _: self.write())
        hub.changed.connect(self._follow)

    @property
    def delay(self) -> int:
        """In ms. It grows with the time that writing should take, to judge by the last write."""
        share = min(1.0, footprint(self._hub.session.work.documents) / self._size)
        return max(DELAY_MS, round(1000 * REST * self._seconds * share))

    def _follow(self) -> None:
        if not self._hub.session.modified:
            self.discard()
        elif self._hub.session.work is not self._written:
            delay = self.delay
            if not self._timer.isActive() or delay < self._timer.interval():
                self._timer.start(delay)

    def _pack_and_write(self) -> None:
        """Large data takes seconds to compress, which the window must not wait for."""
        if waiting := still_to_pack(self._hub.session.work):
            self._packing.start(lambda _: list(map(packed, waiting)))
        else:
            self.write()

    def write(self) -> bool:
        """Whether the present work is now safe on the disk."""
        session, started = self._hub.session, perf_counter()
        if not session.modified:
            return True
        self._written = work = session.work
        origin = Origin(path, self._digests.get(path, "")) if (path := session.path) else Origin()
        try:
            self.draft.write(work, origin)
        except (NnsimError, OSError) as error:
            logging.getLogger("nnsim").info("Autosave failed: %s", error)
            if not self._warned:
                self._hub.refused.emit(
                    tr("Autosave is not working, so save often. {error}", error=error)
                )
            self._warned = True
            return False
        finally:
            # A failure, as on a full disk, can take just as long.
            self._seconds, self._size = perf_counter() - started, footprint(work.documents)
        self._warned = False
        return True

    def discard(self) -> None:
        self._timer.stop()
        self._packing.cancel()
        if self._written is not None:
            self._written = None
            self.draft.discard()
