"""Finding senders on a class list: by the site's own number, or else by name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.class_lists.headings import means_participant
from nnsim.teaching.class_lists.students import ClassList, Student
from nnsim.teaching.marking.senders import Sender

from .entry import Entry

_MOST_WORDS = 8  # of a name, that are tried in another order


def _name_words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    return re.findall(r"[^\W_]+", bare)


def _spellings(name: str) -> set[str]:
    """Run together, with the family name first or last. Some sites drop all but ASCII."""
    forms = set()
    for words in (_name_words(name), _name_words(name.encode("ascii", "ignore").decode())):
        if 2 * len("".join(words)) > len(name):
            turns = range(min(len(words), _MOST_WORDS))
            forms |= {"".join(words[k:] + words[:k]) for k in turns} | {"".join(sorted(words))}
    return forms


class Matching:
    """Tells each entry who on the list handed it in, or who may have."""

    def __init__(self, class_list: ClassList, entries: Sequence[Entry]) -> None:
        self._list, students = class_list, class_list.students
        self._by_number = {x.site_id: x for x in students if x.site_id}
        self._groups = {plain_id(g) for x in students for g in (x.group, *x.group.split(",")) if g}
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            for form in _spellings(student.name or student.id):
                self._by_name[form].append(student)
        files: dict[tuple[str, str], tuple[Sender, list[Entry]]] = {}
        for entry in entries:
            if entry.sender:
                files.setdefault(entry.sender.who, (entry.sender, []))[1].append(entry)
        self._is_one_sender = len(files) == 1
        # The sites whose numbers the list is seen to have. Another assignment's worksheet has none.
        self._numbering = {x.site for x, _ in files.values() if self._numbered(x)}
        self._place(files.values())
        self._placed = {x.listed for x in entries}
        self._sites = {x.sender.site for x in entries if x.sender and x.senders}

    def _numbered(self, sender: Sender) -> Student | None:
        other_site = "canvas" if sender.site == "moodle" else "moodle"
        student = self._by_number.get(sender.number)
        if not student or self._list.layout.startswith(other_site) or self._is_group(sender):
            return None
        fits = sender.is_certain or not sender.name or student in self._named(sender, set())
        return student if fits else None

    def _is_group(self, sender: Sender) -> bool:
        return plain_id(sender.name) in self._groups

    def _named(self, sender: Sender, in_files: set[Student]) -> list[Student]:
        """Moodle may put a group and a hyphen before the name, but names have hyphens too."""
        name = sender.name
        cuts = [x.end() for x in re.finditer("-", name)] if sender.site == "moodle" else []
        for cut in [0, *cuts[:_MOST_WORDS]]:
            words, group = _name_words(name[cut:]), name[:cut].removesuffix("-")
            found = self._by_name.get("".join(words)) or self._by_name.get("".join(sorted(words)))
            may_be_group = not group.isalpha() or plain_id(group) in self._groups
            if found and (may_be_group or in_files.intersection(found)):
                return found
        return []

    def _place(self, by_sender: Iterable[tuple[Sender, list[Entry]]]) -> None:
        """Namesakes are told apart by their files' ids, unless two of them give the same."""
        guesses, takers = [], Counter[Student]()
        for sender, files in by_sender:
            ids = {x for each in files for x in self._list.could_be(each.submission.student)}
            numbered = self._numbered(sender)
            named = [numbered] if numbered else self._named(sender, ids)
            own = [x for x in named if numbered or x in ids]
            if sender.site in self._numbering:  # a name alone is then somebody else's
                named = own
            guesses.append((files, named, own, numbered))
            if len(own) == 1:
                takers[own[0]] += 1
        taken = set()
        for files, named, own, numbered in guesses:
            if len(own) == 1 and (numbered or len(named) == 1 or takers[own[0]] == 1):
                taken.add(own[0])
                for each in files:
                    each.listed, each.senders = own[0], (own[0],)
        for files, named, _, _ in guesses:
            free = tuple(x for x in named if x not in taken)
            for each in (x for x in files if not x.listed):
                each.senders = free
                each.listed = free[0] if free and len(named) == 1 else None

    def should_know(self, sender: Sender) -> bool:
        """Whether it means anything that the list lacks this sender."""
        if self._is_group(sender) or not sender.is_certain:
            return False
        if sender.site in self._sites:
            return True
        is_hidden = not sender.name or means_participant(sender.name.rpartition("-")[2])
        return self._list.layout.startswith(sender.site) and not is_hidden

    def rules_out(self, entry: Entry, student: Student) -> bool:
        """Whether there is evidence that this student did not hand the file in."""
        if entry.listed or not entry.sender:
            return entry.listed not in (None, student)
        if entry.senders:
            return student not in entry.senders
        # Where the list knows none of several senders, they may be teams.
        is_comparable = entry.sender.site in self._sites or self._is_one_sender
        if not is_comparable or not self.should_know(entry.sender):
            return False
        theirs = "".join(_name_words(entry.sender.name))
        is_near = any(len(x) > 2 and x in theirs for x in _name_words(student.name))
        has_another_number = entry.sender.site in self._numbering and bool(student.site_id)
        return student in self._placed or has_another_number or not is_near
