"""A teacher's Markdown: paragraphs, lists, bold, italic and code. All else stays as typed."""

import re
from collections.abc import Iterator

from nnsim.core.errors import require_range
from nnsim.language import tr

from .blocks import Paragraph, Span, Text

MOST_CHARACTERS = 20_000
_ITEM = re.compile(r"( *)([-*+]|[0-9]{1,3}[.)]) +(.*)")
_HEADING = re.compile(r"#{1,6} +(.*)")
# As in 2*3*4 and w_1, a mark between two letters or digits is no emphasis.
_SPAN = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|`(?P<code>[^`]+)`"
    r"|(?<![\w*])(?P<mark>\*{1,3}|_{1,3})(?![\s*_])(?P<inner>.{1,500}?)(?<![\s\\])(?P=mark)(?![\w*])"
)


def paragraphs(markdown: str) -> list[Paragraph]:
    require_range(tr("The length of a text"), len(markdown), 0, MOST_CHARACTERS)
    found: list[Paragraph] = []
    lines: list[str] = []  # of the paragraph being read
    marker, indent, fenced, numbers = "", 0, False, dict[int, int]()

    def finish() -> None:
        if lines:
            found.append(Paragraph(inline(" ".join(lines)), marker, indent, tight=bool(marker)))
        lines.clear()

    for typed in markdown.lstrip("\ufeff").expandtabs(4).splitlines():
        line = "".join(" " if c.isspace() or c < " " or "\x7f" <= c <= "\x9f" else c for c in typed)
        if line.lstrip().startswith("```"):
            finish()
            fenced = not fenced
        elif fenced:
            found.append(Paragraph((Span(line or " ", code=True),), indent=1, tight=True))
        elif not line.strip():
            finish()
        elif heading := _HEADING.match(line):
            finish()
            numbers.clear()
            found.append(Paragraph(inline(heading[1], bold=True), leads=True))
        elif item := _ITEM.match(line):
            finish()
            marker, indent = "•", 1 + min(2, (len(item[1]) + 2) // 4)
            numbers = {depth: last for depth, last in numbers.items() if depth <= indent}
            if item[2][0].isdigit():
                numbers[indent] = numbers.get(indent, int(item[2][:-1]) - 1) + 1
                marker = f"{numbers[indent]}."
            lines.append(item[3].strip())
        else:
            if not lines:
                marker, indent = "", 0
                numbers.clear()
            lines.append(line.strip())
    finish()
    return found


def inline(text: str, bold: bool = False) -> Text:
    return tuple(run for run in _runs(text, bold, False) if run.text)


def _runs(text: str, bold: bool, italic: bool) -> Iterator[Span]:
    start = 0
    for match in _SPAN.finditer(text):
        yield Span(text[start : match.start()], bold, italic)
        if mark := match["mark"]:
            yield from _runs(match["inner"], bold or len(mark) > 1, italic or len(mark) != 2)
        else:
            yield Span(match["escaped"] or match["code"], bold, italic, code=bool(match["code"]))
        start = match.end()
    yield Span(text[start:], bold, italic)
