from nnsim.project.lessons.pages import formulas_so_far, pages_of
from nnsim.text import markdown
from tests.project.lessons.helpers import lab


def test_reading_a_long_lesson_through_looks_for_each_pages_formulas_once(monkeypatch):
    reading = [f"$$x_{{{k}}} = 1$$ (Formula {k})" for k in range(20)]
    task = {"text": "Why?", "checks": [{"check": "text"}], "reading": reading}
    pages = pages_of(lesson := lab(parts=[{"tasks": [task]}]))
    parsed, tokens = [], markdown.tokens
    monkeypatch.setattr(markdown, "tokens", lambda text: parsed.append(text) or tokens(text))
    for shown in range(len(pages)):
        formulas = formulas_so_far(lesson, pages[: shown + 1])
    assert [name for name, _ in formulas] == [f"Formula {k}" for k in range(20)]
    assert 20 <= len(parsed) == len(set(parsed))
