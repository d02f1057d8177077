"""Knowing a file again in another download, or in another marker's marking.

Two students may hand in the very same bytes, so the bytes alone do not tell. A file that is not
known again becomes a row of its own, flagged as a duplicate, which loses nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from nnsim.teaching.marking.handins import DEEPEST
from nnsim.teaching.marking.register import Row

Sign = Callable[[Row], Hashable]


def _sender(row: Row) -> str:
    return (row.sender.site_id or row.sender.id or row.sender.name) if row.sender else ""


def _ending(folders: int) -> Sign:
    return lambda row: tuple(row.submission.name.split("/")[-folders - 1 :])


def _is_plain(old: Row, new: Row) -> bool:
    """They have one sender, or one path is the other within further folders."""
    short, long = sorted((x.submission.name for x in (old, new)), key=len)
    return bool(_sender(old) and _sender(new)) or long.endswith(f"/{short}")


def same_files(old: Sequence[Row], new: Sequence[Row]) -> dict[str, str]:
    """For the key of each new row that is an old one, the old key."""
    old, new = ([row for row in rows if row.submission.file] for rows in (old, new))
    pairs = {key: key for key in {x.key for x in old} & {x.key for x in new}}
    signs: list[Sign] = [
        lambda row: (_sender(row), _ending(0)(row)) if _sender(row) else None,
        lambda row: _sender(row) or None,
        *map(_ending, range(DEEPEST, -1, -1)),
        lambda row: row.submission.digest or None,
    ]
    doubtful = []
    for sign in signs:
        for one, other in list(_alone_with(sign, old, new, pairs)):
            pairs[other.key] = one.key
            if not _is_plain(one, other):
                doubtful.append(other.key)
    # If most files have other paths, the class was renamed. If few have, they may be copies.
    if len(doubtful) < 2 or 2 * len(doubtful) <= min(len(old), len(new)):
        for key in doubtful:
            del pairs[key]
    return pairs


def _alone_with(
    sign: Sign, old: Sequence[Row], new: Sequence[Row], pairs: dict[str, str]
) -> Iterator[tuple[Row, Row]]:
    """Equal files, not yet paired, that are the only two with that sign."""
    groups: dict[Hashable, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, (rows, paired) in enumerate([(old, set(pairs.values())), (new, set(pairs))]):
        for row in rows:
            if row.key not in paired and (value := sign(row)):
                groups[row.submission.digest, value][side].append(row)
    for olds, news in groups.values():
        if len(olds) == len(news) == 1 and len({_sender(olds[0]), _sender(news[0])} - {""}) < 2:
            yield olds[0], news[0]
