"""Essays that are nearly the same, found without setting each beside every other."""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FEWEST_WORDS = 15  # two shorter answers may well agree by chance
PASSAGE = 3  # words in a row, from which they count as taken over
# Of the pairs of neighbouring words in the shorter and in the longer essay, so many are in both.
OF_SHORTER, OF_LONGER = 0.65, 0.3
# These keep the work on one essay from growing with the class.
_FINGERPRINTS = 24  # runs of words of each length, under which an essay is filed
_CROWD = 8  # essays that are filed under one fingerprint
_COMPARED = 6  # earlier essays that one is compared with in full

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # in these scripts a letter counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963])+")

Span = tuple[int, int]  # from a character, and up to another


class _Word(NamedTuple):
    plain: str
    span: Span


def _words(text: str) -> list[_Word]:
    found = _WORD.finditer(text)
    return [_Word(unicodedata.normalize("NFKC", x[0]).casefold(), x.span()) for x in found]


def _passages(words: list[_Word]) -> Iterator[tuple[str, ...]]:
    return zip(*([x.plain for x in words[k:]] for k in range(PASSAGE)), strict=False)


def _found_in(other: str, words: list[_Word]) -> set[int]:
    """The places of the words that lie in a passage which `other` has too."""
    theirs = _passages_of(other)
    starts = (k for k, passage in enumerate(_passages(words)) if passage in theirs)
    return {start + k for start in starts for k in range(PASSAGE)}


@lru_cache(maxsize=128)
def _passages_of(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(_passages(_words(text)))


def own_words(essay: str, question: str) -> str:
    """What it says beyond its question, in plain letters. Empty if that is too little to tell."""
    words = _words(essay)
    quoted = _found_in(question, words)
    own = [word.plain for k, word in enumerate(words) if k not in quoted]
    return " ".join(own) if len(own) >= FEWEST_WORDS else ""


def shared_passages(first: str, second: str) -> tuple[list[Span], list[Span]]:
    """Where each of two texts has words that the other has too, in any order of passages."""

    def spans(text: str, other: str) -> list[Span]:
        words, found = _words(text), list[Span]()
        shared = _found_in(other, words)
        for k in sorted(shared):
            start, end = words[k].span
            found.append((found.pop()[0] if k - 1 in shared else start, end))
        return found

    return spans(first, second), spans(second, first)


def _runs(words: NDArray[np.uint64], length: int) -> NDArray[np.uint64]:
    """A number for each different run of so many words, in an order that is as good as random."""
    runs = np.zeros(max(len(words) - length + 1, 0), np.uint64)
    for k in range(length):
        runs = (runs + words[k : k + len(runs)]) * np.uint64(0x9E3779B97F4A7C15)
    return np.unique(runs)


def _are_alike(a: NDArray[np.uint64], b: NDArray[np.uint64]) -> bool:
    shared = len(np.intersect1d(a, b, assume_unique=True))
    shorter, longer = sorted((len(a), len(b)))
    return shared >= max(OF_SHORTER * shorter, OF_LONGER * longer)


@lru_cache(maxsize=100)  # the register is made again whenever a marker settles a doubt
def alike_pairs(essays: tuple[str, ...]) -> tuple[tuple[int, int], ...]:
    """Among different essays as `own_words` gives them. One of a crowd is paired with a few.

    Alike essays share some fingerprints, so only those that do are compared.
    """
    holders: dict[int, list[int]] = defaultdict(list)
    neighbours, pairs = [], list[tuple[int, int]]()
    for k, essay in enumerate(essays):
        words = np.array([zlib.crc32(x.encode()) for x in essay.split()], np.uint64)
        neighbours.append(_runs(words, 2))
        lengths = PASSAGE, 2 * PASSAGE
        prints = [x for n in lengths for x in _runs(words, n)[:_FINGERPRINTS].tolist()]
        likeliest = Counter(x for each in prints for x in holders[each]).most_common(_COMPARED)
        pairs += [(x, k) for x, _ in likeliest if _are_alike(neighbours[x], neighbours[k])]
        for each in prints:
            if len(holders[each]) < _CROWD:
                holders[each].append(k)
    return tuple(pairs)
