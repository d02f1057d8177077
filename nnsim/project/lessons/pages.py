"""A lesson as a row of pages: its opening, each task after its reading, and its recap."""

from functools import lru_cache
from typing import Literal, NamedTuple

from nnsim.text.markdown import display_formulas

from .lesson import MAX_CHECKS, MAX_TASKS, Lesson


class Page(NamedTuple):
    task: int  # whose network is open beside it
    kind: Literal["opening", "reading", "task", "recap"]
    text: str


def is_paged(lesson: Lesson) -> bool:
    """In a lab that is tasks alone, the introduction stands over the first of them."""
    return bool(lesson.recap) or any(task.reading for task in lesson.tasks)


def pages_of(lesson: Lesson) -> list[Page]:
    pages = [Page(0, "opening", lesson.text)] if lesson.text and is_paged(lesson) else []
    for number, task in enumerate(lesson.tasks):
        pages += [Page(number, "reading", text) for text in task.reading]
        pages.append(Page(number, "task", task.text))
    return [*pages, Page(len(lesson.tasks) - 1, "recap", lesson.recap)] if lesson.recap else pages


def page_for(pages: list[Page], task: int, read: bool) -> int:
    """Where a task opens: at its own page once what leads up to it has been `read`."""
    return next(k for k, x in enumerate(pages) if x.task == task and (x.kind == "task" or not read))


# Every turn of a page asks again about all those before it.
_formulas_in = lru_cache(maxsize=MAX_TASKS * (MAX_CHECKS + 1) + 2)(display_formulas)


def formulas_so_far(lesson: Lesson, pages: list[Page]) -> list[tuple[str, str]]:
    """The introduction's displayed formulas and the named ones of `pages`, as name and source."""
    named = [x for page in pages for x in _formulas_in(page.text) if x[0]]
    return list(dict.fromkeys([*_formulas_in(lesson.text), *named]))
