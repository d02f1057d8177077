"""Different people's files that share an id, a beginning or an essay. None is called the copy."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from nnsim.language import tr, tr_plural
from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.marking.likeness import alike_pairs
from nnsim.text.phrases import listed

from .entry import Entry
from .resubmissions import SHOWN, names_of


def _groups(entries: Iterable[Entry], key: Callable[[Entry], object]) -> list[list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        if value := key(entry):
            groups[value].append(entry)
    return list(groups.values())


def _one_each(group: Iterable[Entry]) -> list[Entry]:
    """For each person a file: where there is a choice, one that is not superseded."""
    found: dict[object, Entry] = {}
    for entry in group:
        if (hand := entry.hand) not in found or (found[hand].superseded and not entry.superseded):
            found[hand] = entry
    return list(found.values())


def flag_duplicates(entries: Sequence[Entry]) -> None:
    same_id = tr("The same id as {files}.")
    likenesses: list[tuple[str, Callable[[Entry], object]]] = [
        (tr("The same file as {files}."), lambda x: x.submission.copy and x.submission.digest),
        (same_id, _id_in_use),
        (same_id, lambda x: x.owner and x.submission.grades and plain_id(x.owner.id)),
        (tr("Begun as a copy of the same work as {files}."), lambda x: x.submission.copy),
    ]
    for words, key in likenesses:
        for group in _groups(entries, key):
            people = _one_each(group)
            for entry in group if len(people) > 1 else ():
                others = [x for x in people[: SHOWN + 1] if x.hand != entry.hand]
                files = names_of(others, len(people) - 1)
                entry.flags.setdefault("duplicate", words.format(files=files))
                entry.alike |= dict.fromkeys(x.submission.key for x in others)
                if "unknown_id" in entry.flags:  # the order in which scripts have always seen them
                    entry.flags["unknown_id"] = entry.flags.pop("unknown_id")


def _id_in_use(entry: Entry) -> str:
    """A file that is known to have another's id leaves that student's own file in peace."""
    is_known = entry.vouched and "unknown_id" not in entry.flags
    is_void = entry.is_anothers or entry.set_aside or is_known
    return "" if is_void else plain_id(entry.submission.student)


def _are_strangers(a: Entry, b: Entry) -> bool:
    """Not so for one person's files, nor for those that are known as duplicates."""
    return a.hand != b.hand and not (a.submission.copy and a.submission.copy == b.submission.copy)


def _alike_essays(entries: Sequence[Entry], task: int) -> Iterable[tuple[Entry, list[Entry]]]:
    groups = _groups(entries, lambda x: x.submission.own_words.get(task))
    people = [_one_each(group)[: SHOWN + 1] for group in groups]
    near = [list(each) for each in people]
    for a, b in alike_pairs(tuple(group[0].submission.own_words[task] for group in groups)):
        for one, other in ((a, b), (b, a)):
            if len(near[one]) <= 2 * SHOWN:
                near[one] += people[other]
    for group, candidates in zip(groups, near, strict=True):
        for entry in group:
            others = (x for x in candidates if _are_strangers(entry, x))
            yield entry, _one_each(x for x in others if not (x.owner and x.owner == entry.owner))


def flag_essays(entries: Sequence[Entry]) -> None:
    found: dict[int, tuple[Entry, list[str], list[Entry]]] = {}
    for task in sorted({task for x in entries for task in x.submission.own_words}):
        for entry, others in _alike_essays(entries, task):
            if others:
                _, tasks, files = found.setdefault(id(entry), (entry, [], []))
                tasks.append(str(task + 1))
                files += others
    for entry, tasks, files in found.values():
        others = _one_each(files)
        names = [x.submission.name for x in others[:3]]
        if len(others) > 3:
            names.append(tr("others"))
        entry.flags["similar_text"] = tr_plural(
            "Its text for task {tasks} is nearly the same as that in {files}.",
            "Its texts for tasks {tasks} are nearly the same as those in {files}.",
            len(tasks),
            tasks=listed(tasks, 9),
            files=listed(names),
        )
        entry.alike |= dict.fromkeys(x.submission.key for x in others[:SHOWN])
