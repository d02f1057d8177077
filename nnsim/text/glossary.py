"""Finding the glossary's words in a text, so that they can explain themselves."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from nnsim.resources import resource

MOST_WORDS = 5  # in one text, or it would be littered
# These are as often meant in their everyday sense, or in another part's.
_EVERYDAY = """binary capacity chain class code cycling delta depth energy feature fold grid hidden
    identity input inverse leak mask memory output overlap phase pocket radius recall region
    schedule sequence shift sign slope spread stable state step sweep unit width window winner"""


class Entry(NamedTuple):
    word: str
    meaning: str


class Mention(NamedTuple):
    text: int  # which of the texts
    start: int
    end: int
    entry: Entry


def _forms(word: str) -> Iterator[str]:
    yield from (word, f"{word}s", f"{word}es")
    for ending, others in (
        ("y", "ies"),
        ("ies", "y"),
        ("matrix", "matrices"),
        ("minimum", "minima"),
        ("components", "component"),
        ("ged", "ge ges ging gence"),
        ("ated", "ate ates ating ation"),
        ("ise", "ised ising isation"),
        ("isation", "ise ises ised"),
        ("fitting", "fit fits fitted"),
    ):
        if word.endswith(ending):
            yield from (word.removesuffix(ending) + other for other in others.split())


@cache
def _glossary() -> tuple[re.Pattern[str], dict[str, Entry]]:
    table = resource("glossary.md", "docs").read_text("utf-8")
    entries: dict[str, Entry] = {}
    for title, meaning in re.findall(r"^\| \*\*(.+?)\*\* \| (.+) \|$", table, re.MULTILINE):
        # Of "Training, validation and test parts", no one word is the term.
        for word in [title.lower()] if " and " in title else title.lower().split(", "):
            if len(word) > 1 and word not in _EVERYDAY.split():
                entries = dict.fromkeys(_forms(word), Entry(title, meaning)) | entries
    longest_first = "|".join(map(re.escape, sorted(entries, key=len, reverse=True)))
    return re.compile(rf"(?<![\w-])(?ai:{longest_first})(?![\w-])"), entries


def mentions(texts: Sequence[str]) -> list[Mention]:
    """The first of each word, in order. Of too many, the least familiar stay."""
    pattern, entries = _glossary()
    first: dict[Entry, Mention] = {}
    for number, text in enumerate(texts):
        for match in pattern.finditer(text):
            entry = entries[match[0].lower()]
            first.setdefault(entry, Mention(number, *match.span(), entry))
    rarest = sorted(first.values(), key=lambda x: (_is_basic(x.entry), x.start - x.end))
    return sorted(rarest[:MOST_WORDS])


def _is_basic(entry: Entry) -> bool:
    return entry.word.startswith(("Neuron", "Weight", "Sample", "Layer", "Target"))
