"""A lesson's and an attempt's part of a .nnsim file."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import msgspec

from nnsim.core.data.samples import Data
from nnsim.core.errors import quoted, refusal, require_choice, require_range
from nnsim.language import tr
from nnsim.project.documents.footprint import footprint, is_packed, require_room
from nnsim.project.documents.layered import Document
from nnsim.project.lessons.attempts import parts_of
from nnsim.project.lessons.authoring import lesson_of
from nnsim.project.lessons.lesson import (
    MAX_LINE,
    MAX_PARTS,
    MAX_TEXT,
    Attempt,
    Check,
    Lesson,
    Part,
    Task,
)
from nnsim.project.lessons.locks import HIDEABLE, LOCKS
from nnsim.project.lessons.validation import MOST_PREDICTED, validate
from nnsim.project.lessons.variants import VARIATIONS
from nnsim.project.lessons.work import AnyDocument, Work

from .parsing import convert, place
from .schema import AttemptEntry, LessonEntry, Settings


class _Inner:
    """Reads the documents within a file, and holds them to one limit together."""

    def __init__(self, outer: Any, read: Callable[[Settings, Data | None], Any]) -> None:
        self._read, self._kind, self._documents = read, type(outer), [outer]
        self._data = {"file": outer.data} if isinstance(outer, Document) else {}

    def __call__(self, name: str, raw: Settings) -> Any:
        raw = dict(raw)
        if (shared := raw.pop("data_of", None)) is not None:
            require_choice("data_of", str(shared), self._data)
        for key in raw.keys() & {"format", "version", "lesson", "attempt"}:
            raise refusal("The key {key} belongs at the top of the file.", key=quoted(key))
        document = self._read(raw, None if shared is None else self._data[shared])
        if type(document) is not self._kind:
            raise refusal("A lesson's networks must all be Hopfield networks, or none.")
        if isinstance(document, Document):
            self._data[name] = document.data
        self._documents.append(document)
        require_room(footprint(self._documents))
        return document


def read(
    outer: AnyDocument,
    lesson: Settings | None,
    attempt: Settings | None,
    read_document: Callable[[Settings, Data | None], Any],
) -> Work:
    if lesson is None:
        if attempt is not None:
            raise refusal("attempt: There is no lesson for it to be an attempt at.")
        return Work(outer)
    inner = _Inner(outer, read_document)
    with place("lesson"):
        whole = _lesson(convert(lesson, LessonEntry), outer, inner)
    with place("attempt"):
        begun = None if attempt is None else _attempt(convert(attempt, AttemptEntry), whole, inner)
    return Work(outer, whole, begun)


def _names(what: str, names: Iterable[str], choices: Collection[str]) -> tuple[str, ...]:
    lowered = tuple(dict.fromkeys(name.lower() for name in names))
    for name in lowered:
        require_choice(what, name, choices)
    return lowered


def _lowered(task: Task) -> Task:
    keys = ("check", "of", "part", "outcome")
    checks = tuple(
        msgspec.structs.replace(check, **{key: getattr(check, key).lower() for key in keys})
        for check in task.checks
    )
    return msgspec.structs.replace(task, checks=checks)


def _lesson(entry: LessonEntry, outer: Any, inner: _Inner) -> Lesson:
    require_range(tr("The number of parts"), len(entry.parts), 1, MAX_PARTS)
    parts: list[Part] = []
    for number, part in enumerate(entry.parts, start=1):
        with place(f"part {number}"):
            with place("start"):
                start = outer if part.start is None else inner(f"part {number}", part.start)
            tasks = tuple(map(_lowered, part.tasks))
            for k, task in enumerate(tasks, start=1):
                with place(tr("task {k}", k=k)):
                    validate(task, start, entry.feedback or not entry.handout)
            locked = _names(tr("What is locked"), part.locked, LOCKS)
            hidden = _names(tr("What is hidden"), part.hidden, HIDEABLE[type(outer)])
            parts.append(
                Part(start, tasks, locked, hidden, _names(tr("What varies"), part.vary, VARIATIONS))
            )
    return Lesson(entry.title, entry.text, tuple(parts), entry.feedback, entry.handout)


def _numbered(what: str, items: dict[str, Any], count: int) -> dict[int, Any]:
    for key in items.keys() - {str(k + 1) for k in range(count)}:
        raise refusal(
            "{what}: {key} should be a number from 1 to {count}.",
            what=what,
            key=quoted(key),
            count=count,
        )
    return {int(key) - 1: item for key, item in items.items()}


def _attempt(entry: AttemptEntry, lesson: Lesson, inner: _Inner) -> Attempt:
    count = len(lesson.tasks)
    require_range(tr("The task"), entry.task, 1, count)
    predictions = _numbered("predictions", entry.predictions, count)
    for rows in predictions.values():
        require_range(tr("The number of predicted steps"), len(rows), 0, MOST_PREDICTED)
    for text in (entry.student, entry.variant, entry.copy):
        require_range(tr("An id's length"), len(text), 0, MAX_LINE)
    for text in entry.answers.values():
        require_range(tr("An answer's length"), len(text), 0, MAX_TEXT)
    documents: dict[str, dict[int, Any]] = {"left": {}, "kept": {}}
    for key, most in (("left", len(lesson.parts)), ("kept", count)):
        for k, raw in _numbered(key, getattr(entry, key), most).items():
            with place(f"{key}: {k + 1}"):
                documents[key][k] = inner(f"{key} {k + 1}", raw)
    answers = _numbered("answers", entry.answers, count)
    student = entry.student.strip()
    work = answers, predictions, documents["kept"], documents["left"]
    return Attempt(entry.task - 1, student, entry.variant, entry.copy, *work)


def _keys(struct: Task | Check) -> Settings:
    """Those that differ from their defaults."""
    values = ((field, getattr(struct, field.name)) for field in msgspec.structs.fields(struct))
    return {field.name: value for field, value in values if value != field.default}


def entries(whole: Work, write: Callable[[Any, bool], Settings]) -> Settings:
    """`write` gives a document's keys, with or without its data."""
    if whole.lesson is None:
        return {}
    outer = whole.document
    written: dict[Data, str] = {outer.data: "file"} if isinstance(outer, Document) else {}

    def inner(name: str, document: Any) -> Settings:
        large = isinstance(document, Document) and is_packed(document.data)
        if large and written.setdefault(document.data, name) != name:
            return {"data_of": written[document.data], **write(document, False)}
        return write(document, True)

    lesson, attempt = lesson_of(whole), parts_of(whole)[1]
    at_work = whole.by_a_student
    parts = []
    for number, part in enumerate(lesson.parts, start=1):
        entry: Settings = {k: v for k in ("locked", "hidden", "vary") if (v := getattr(part, k))}
        entry["tasks"] = [_keys(x) | {"checks": list(map(_keys, x.checks))} for x in part.tasks]
        start: Any = part.start
        own = start.same_work(outer) and start.views == outer.views
        if at_work or not own:
            entry["start"] = inner(f"part {number}", start)
        parts.append(entry)
    keys = {"title": lesson.title, "text": lesson.text, "feedback": lesson.feedback}
    result = {"lesson": {**keys, **({"handout": True} if lesson.handout else {}), "parts": parts}}
    if at_work:
        work: Settings = {key: getattr(attempt, key) for key in ("student", "variant", "copy")}
        work["task"] = attempt.task + 1
        work["answers"] = {k + 1: text for k, text in sorted(attempt.answers.items())}
        work["predictions"] = {k + 1: list(rows) for k, rows in sorted(attempt.predictions.items())}
        for key in ("left", "kept"):
            items = sorted(getattr(attempt, key).items())
            work[key] = {k + 1: inner(f"{key} {k + 1}", document) for k, document in items}
        result["attempt"] = {key: value for key, value in work.items() if value}
    return result
