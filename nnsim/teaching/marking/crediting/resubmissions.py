"""When files came: which of a student's several counts, and which were late."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from nnsim.core.errors import quoted
from nnsim.language import tr
from nnsim.project.file.schema import SUFFIX
from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.class_lists.students import ClassList
from nnsim.text.phrases import listed

from .entry import Entry

# Files that are packed or unpacked together get times a moment apart, in no order that means much.
MARGIN = 60  # seconds
SHOWN = 8  # of the other files, so that a row's size does not grow with the class
MOST_ATTEMPTS = 100  # that a row knows of, for the same reason

_STATUS = re.compile(r"statu[st]|stato|estado|estat|tila|durum|stav|статус|状态|ステータス", re.I)
_DURATION = re.compile(r"\b\d{1,3} ?[^\W\d]|\blate\b")
_IN_TIME = re.compile(r"\d{4}|\d:\d\d|\bearly\b")  # a date is that of an extension


def names_of(entries: Sequence[Entry], count: int) -> str:
    """The first few of `count` files."""
    files = [x.submission.name for x in entries[:3]]
    return listed([*files, tr("{count:,} more", count=count - 3)] if count > 3 else files)


def _best(files: list[Entry], key: Callable[[Entry], float], margin: float = 0) -> list[Entry]:
    most = max(map(key, files))
    return [x for x in files if key(x) >= most - margin]


def _latest(files: list[Entry]) -> list[Entry]:
    """Of one person's files, all those that may be the latest."""
    senders = {x.sender.who if x.sender else None for x in files}
    if len(senders) == 1 and all(x.sender and x.sender.upload for x in files):
        files = _best(files, lambda x: x.sender.upload if x.sender else 0)
    files = _best(files, lambda x: x.submission.batch)
    # A site's zip may give the time of the download, and a student's own that of the last save.
    depths = {x.submission.name.lower().count(".zip/") for x in files}
    if len(senders) == len(depths) == 1 and all(x.submission.modified for x in files):
        files = _best(files, lambda x: x.submission.modified, MARGIN)
    return files


def _are_one_persons(files: list[Entry]) -> bool:
    return len({x.hand for x in files}) == 1


def _taken(files: list[Entry]) -> Entry | None:
    """A student may upload the copy that they were given beside their work on it."""
    latest = files
    if _are_one_persons(files):
        latest = _latest([x for x in files if not x.submission.is_untouched] or files)
    return latest[0] if len({x.submission.digest for x in latest}) == 1 else None


def _is_before(file: Entry, later: Entry) -> bool:
    return [x is later for x in _latest([file, later])] == [True]


def _supersede(file: Entry, by: Entry, is_chosen: bool) -> None:
    file.superseded = True
    if is_chosen:
        words = tr("A marker chose {file}, which counts instead.", file=by.submission.name)
    elif file.submission.digest == by.submission.digest:
        words = tr("It was handed in again as {file}, which counts.", file=by.submission.name)
    elif file.submission.is_untouched:
        words = tr("It holds no work, so {file} counts instead.", file=by.submission.name)
    else:
        words = tr("A later attempt counts instead: {file}.", file=by.submission.name)
    if is_chosen or file.hand == by.hand:
        file.flags["superseded"] = words


def _settle(files: list[Entry], others: list[Entry], chosen: dict[str, int]) -> None:
    """`others` came from the same hand, but could not be marked or are not known to be theirs."""
    if _are_one_persons(files):
        latest = set(map(id, _latest(files)))
        for file in files:
            file.is_earlier = id(file) not in latest
    picked = [x for x in files if x.submission.key in chosen]
    taken = max(picked, key=lambda x: chosen[x.submission.key]) if picked else _taken(files)
    foremost = sorted(files, key=lambda x: x is not taken)[:MOST_ATTEMPTS]
    keys = [(x, x.submission.key) for x in foremost]
    for file in files:
        file.attempts = tuple(key for x, key in keys if x is not file)
    if taken is None:
        words = tr(
            "It cannot be told which of {count:,} attempts is the latest. None counts until you "
            "choose one.",
            count=len(files),
        )
        for file in files if _are_one_persons(files) else ():
            file.flags["which_attempt"] = words
        return
    damaged = [x for x in others if _is_damaged(x) and _is_before(taken, x)]
    if damaged and not picked:
        taken.attempts += (damaged[0].submission.key,)
        taken.flags["which_attempt"] = tr(
            "A later attempt cannot be read: {file}. Ask for it again, or choose this one.",
            file=damaged[0].submission.name,
        )
        return
    taken.counts = True
    earlier = [x for x in files if x is not taken]
    earlier += [x for x in others if x.is_anothers and not x.owner and _is_before(x, taken)]
    for file in earlier:
        _supersede(file, taken, file.owner is not None and bool(picked))
    if said := [x for x in earlier if "superseded" in x.flags]:
        words = tr("The latest of {count:,} attempts. It counts, and not {files}.")
        if taken.is_earlier or all(x.submission.is_untouched for x in said):
            words = tr("The latest with any work, of {count:,} files. It counts, and not {files}.")
        if picked:
            words = tr("A marker chose it of {count:,} attempts. It counts, and not {files}.")
        text = words.format(count=len(said) + 1, files=names_of(said, len(said)))
        taken.flags["resubmitted"] = text


def _is_damaged(file: Entry) -> bool:
    """A PDF or a picture beside a lab is no attempt at it."""
    name = file.submission.name.lower()
    return "unreadable" in file.flags and name.endswith((SUFFIX, ".zip"))


def settle_attempts(entries: Sequence[Entry], chosen: Iterable[str]) -> None:
    """`chosen` are the keys that markers chose, of which the last prevails."""
    owned, others = defaultdict(list), defaultdict(list)
    for entry in entries:
        if entry.owner and entry.submission.grades:
            owned[plain_id(entry.owner.id)].append(entry)
        elif not entry.set_aside:
            others[entry.hand].append(entry)
    order = {key: k for k, key in enumerate(chosen)}
    for files in owned.values():
        _settle(files, others.get(files[0].hand, []) if _are_one_persons(files) else [], order)


def _lateness(class_list: ClassList | None) -> dict[int, str]:
    """By line of Moodle's worksheet, as in "Submitted for grading - 2 hours 5 mins late".

    In every language, no other part of a status gives a length of time.
    """
    if not (class_list and class_list.table and class_list.layout == "moodle_worksheet"):
        return {}
    columns = [k for k, x in enumerate(class_list.table.headings) if _STATUS.fullmatch(x)]
    return {
        line.number: part
        for line in class_list.table.body
        for column in columns[:1]
        for part in line.cells[column].split(" - ")
        if _DURATION.search(part) and not _IN_TIME.search(part)
    }


def flag_late(entries: Sequence[Entry], class_list: ClassList | None) -> None:
    """Moodle's status is that of a student's latest attempt."""
    lateness = _lateness(class_list)
    for entry in entries:
        student = entry.listed  # a file that came another way has no part in that status
        if entry.sender and entry.sender.late:
            entry.flags["late"] = tr("It was handed in late.")
        elif student and student.line in lateness and not entry.is_earlier:
            status = quoted(lateness[student.line])
            entry.flags["late"] = tr("It was handed in late: {status}.", status=status)
