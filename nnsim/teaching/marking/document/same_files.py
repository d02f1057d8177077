"""Knowing a file again in another download, or in another marker's marking."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from nnsim.teaching.marking.register import Row

_DEEPEST = 4  # folders by which two paths may differ at their start


def _sender(row: Row) -> str:
    return (row.sender.site_id or row.sender.id or row.sender.name) if row.sender else ""


def _ending(folders: int) -> Callable[[Row], Hashable]:
    return lambda row: tuple(row.submission.name.split("/")[-folders - 1 :])


def same_files(old: Sequence[Row], new: Sequence[Row]) -> dict[str, str]:
    """For the key of each new row that is an old one, the old key.

    Two students may hand in the very same bytes, so the bytes alone do not tell. Among equal
    files, those are paired that have the same sender, or the most of their paths in common.
    """
    old_keys = {row.key for row in old}
    pairs = {row.key: row.key for row in new if row.key in old_keys}
    signs: list[Callable[[Row], Hashable]] = [
        lambda row: (_sender(row), _ending(0)(row)) if _sender(row) else None,
        lambda row: _sender(row) or None,
        *map(_ending, range(_DEEPEST, -1, -1)),
        lambda row: row.submission.digest or None,
    ]
    for sign in signs:
        groups: dict[Hashable, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
        for side, (rows, paired) in enumerate([(old, set(pairs.values())), (new, set(pairs))]):
            for row in rows:
                if row.submission.file and row.key not in paired and (value := sign(row)):
                    groups[row.submission.digest, value][side].append(row)
        for olds, news in groups.values():
            senders = {_sender(row) for row in (*olds, *news)} - {""}
            if len(olds) == len(news) == 1 and len(senders) < 2:
                pairs[news[0].key] = olds[0].key
    return pairs
