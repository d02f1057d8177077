import pytest

from nnsim.project.file.reader import read_work
from nnsim.project.lessons.course import course
from nnsim.text.embedded.allowance import Allowance
from nnsim.text.markdown import inline_tokens, tokens, with_formulas


def texts(lesson):
    yield from (lesson.text, lesson.recap)
    for task in lesson.tasks:
        yield from (*task.reading, task.text, *task.hints, task.explanation)
        for check in task.checks:
            yield from (*map(with_formulas, check.options), *check.why)
            yield from (mistake.why for mistake in check.mistakes)


@pytest.mark.parametrize("title", course())
def test_every_formula_is_typeset_and_every_picture_is_there_and_described(title):
    lesson = read_work(course()[title]).lesson
    for text in texts(lesson):
        allowance = Allowance(lesson.pictures)
        for token in inline_tokens(tokens(text, pictures=lesson.pictures)):
            if token.type == "formula":
                assert allowance.formula(token)
            elif token.type == "picture":
                assert allowance.picture(token) and token.content
            elif token.type == "text":
                assert not any(mark in token.content for mark in ("$", "](", "**")), text
