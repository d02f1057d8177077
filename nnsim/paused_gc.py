"""Starting up makes many objects and no garbage, so collecting would only delay it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def paused_gc() -> Iterator[None]:
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            if not gc.get_freeze_count():
                gc.freeze()  # and so the new objects count as old, and are not all looked at next
                gc.unfreeze()
            gc.enable()
