"""The slips that a student has made, and how often each has been avoided since."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from nnsim.core.errors import NnsimError, refusal
from nnsim.explanation.practice.slips import SLIPS
from nnsim.project.atomic import replacing

TO_RETIRE = 3  # times that a slip is avoided
MOST_BYTES = 1_000_000
_Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class Tally(msgspec.Struct, frozen=True, order=True):
    """Either count only grows until the slip is made again, so the greater tally is the later."""

    made: _Count = 0
    avoided: _Count = 0  # since it was last made


def _parsed(content: bytes) -> dict[str, Tally]:
    if len(content) > MOST_BYTES:
        raise refusal("The list of slips is too large.")
    try:
        found = msgspec.json.decode(content or b"{}", type=dict[str, Tally])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise refusal("The list of slips is damaged: {error}.", error=error) from None
    return {slip: tally for slip, tally in found.items() if slip in SLIPS}


def _read(path: Path) -> dict[str, Tally]:
    """One that is missing or damaged begins again."""
    with suppress(OSError, NnsimError), path.open("rb") as file:
        return _parsed(file.read(MOST_BYTES + 1))
    return {}


def due(path: Path) -> dict[str, int]:
    """Those not yet retired, the most often made first, with how often each is to be avoided."""
    tallies = sorted(_read(path).items(), key=lambda item: -item[1].made)
    return {slip: TO_RETIRE - x.avoided for slip, x in tallies if x.avoided < TO_RETIRE}


def note(path: Path, made: Collection[str], avoided: Collection[str] = ()) -> None:
    """Practice goes on where nothing can be written."""
    old = _read(path)
    new = dict(old)
    for slip, tally in old.items():
        if slip in avoided and tally.avoided < TO_RETIRE:
            new[slip] = Tally(tally.made, tally.avoided + 1)
    new |= {slip: Tally(old.get(slip, Tally()).made + 1) for slip in made}
    if new != old:
        with suppress(OSError, NnsimError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(msgspec.json.encode(new))


def merged(mine: bytes, theirs: bytes) -> bytes:
    """Refuses `theirs` if it is damaged."""
    found = _parsed(theirs)
    with suppress(NnsimError):
        found |= {slip: max(x, found.get(slip, x)) for slip, x in _parsed(mine).items()}
    return msgspec.json.encode(found, order="sorted")
