"""A teacher's Markdown as the blocks of a worksheet."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count, repeat, takewhile
from typing import TYPE_CHECKING

from nnsim.core.errors import NnsimError, require_range
from nnsim.language import tr
from nnsim.text.embedded.allowance import Allowance
from nnsim.text.markdown import as_typed, tokens

from .blocks import Block, Equation, Illustration, Paragraph, Span, Text
from .writing import tables

if TYPE_CHECKING:
    from markdown_it.token import Token

MOST_CHARACTERS = 20_000
DEEPEST_INDENT = 6
WIDEST_TABLE = 110  # characters; its cells do not wrap


def markdown_blocks(markdown: str, pictures: Mapping[str, str] = {}) -> list[Block]:
    require_range(tr("The length of a text"), len(markdown), 0, MOST_CHARACTERS)
    blocks: list[Block] = []
    allowance = Allowance(pictures)
    markers: list[Iterator[str]] = []  # for each list that is open, those of its items
    marker, depth = "", 0  # the marker waits for its item's first line

    def add(text: Text, tight: bool = False, leads: bool = False, inset: int = 0) -> None:
        nonlocal marker
        indent = min(depth + inset, DEEPEST_INDENT)
        blocks.append(Paragraph(text, marker, indent, tight or bool(marker), leads))
        marker = ""

    stream = iter(tokens(markdown, pictures=pictures))
    for token in stream:
        kind = token.type
        if marker and kind not in ("paragraph_open", "heading_open"):
            add(())  # the item is empty, or starts with a block of its own
        if kind in ("paragraph_open", "heading_open"):
            is_heading = kind == "heading_open"
            for k, line in enumerate(_lines(next(stream), allowance, bold=is_heading)):
                if isinstance(line, tuple):
                    add(line, tight=k > 0, leads=is_heading)
                else:
                    if marker:
                        add((), leads=True)
                    blocks.append(line)
        elif kind in ("fence", "code_block"):
            for code in token.content.splitlines():
                add((Span(code or " ", code=True),), tight=True, inset=1)
        elif kind == "hr":
            add((Span("———"),))
        elif kind == "table_open":
            table, illustrations = _rows(stream, allowance)
            head, *rows = table
            if rows and _width(table) <= WIDEST_TABLE:
                blocks += tables(head, rows, keep=0)
            else:
                for row in table:
                    add(tuple(x for cell in row for x in (Span(" | "), *cell))[1:], row is not head)
            blocks += illustrations
        elif kind == "bullet_list_open":
            markers.append(repeat("•"))
        elif kind == "ordered_list_open":
            markers.append(f"{n}." for n in count(int(token.attrs.get("start", 1))))
        elif kind.endswith("list_close"):
            markers.pop()
        elif kind.startswith(("list_item", "blockquote")):
            depth += token.nesting
            marker = next(markers[-1]) if kind == "list_item_open" else ""
    return blocks


def _rows(
    stream: Iterator["Token"], allowance: Allowance
) -> tuple[list[list[Text]], list[Illustration]]:
    """The cells of the table that has just opened, and its pictures, which are printed after it."""
    rows: list[list[Text]] = []
    illustrations = []
    for token in takewhile(lambda token: token.type != "table_close", stream):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            cell: list[Span] = []
            for line in _lines(token, allowance, bold=len(rows) == 1):
                if isinstance(line, Illustration):
                    illustrations.append(line)
                    cell.append(Span(line.description))
                else:
                    cell += line if isinstance(line, tuple) else [Span(line.source, formula=True)]
            rows[-1].append(tuple(cell))
    return rows, illustrations


def _width(rows: list[list[Text]]) -> int:
    lengths = [[sum(map(_length, cell)) for cell in row] for row in rows]
    return sum(map(max, zip(*lengths, strict=True)))


def _length(span: Span) -> int:
    return len(re.sub(r"\\[A-Za-z]*|[{}_^ ]", "", span.text) if span.formula else span.text)


def _lines(
    inline: "Token", allowance: Allowance, bold: bool
) -> list[Text | Equation | Illustration]:
    """One line, unless the text has forced line breaks, or things that stand alone."""
    lines: list[Text | Equation | Illustration] = []
    line: list[Span] = []
    inside = Counter(strong=int(bold))  # how many of each HTML tag are open
    for token in inline.children or ():
        inside[token.tag] += token.nesting
        # Paper has no struck-out letters, so it keeps the ~~ around them.
        text = {"softbreak": " ", "s_open": "~~", "s_close": "~~"}.get(token.type, token.content)
        if not line and lines and not isinstance(lines[-1], tuple):
            text = text.lstrip()
        if token.type == "hardbreak":
            lines.append(tuple(line))
            line = []
        elif token.type in ("formula", "picture"):
            if isinstance(made := _embedded(token, allowance), tuple):
                line += made
            else:
                lines += [tuple(line), made] if line else [made]
                line = []
        elif text:
            look = inside["strong"] > 0, inside["em"] > 0, token.type == "code_inline"
            line.append(Span(re.sub(r"\s", " ", text), *look))
    return [*lines, tuple(line)] if line or not lines else lines


def _embedded(token: "Token", allowance: Allowance) -> Text | Equation | Illustration:
    try:
        if token.type == "picture":
            return Illustration(allowance.picture(token), token.content)
        allowance.formula(token)
    except NnsimError as error:
        source, reason = (re.sub(r"\s", " ", x) for x in (as_typed(token), f" ({error})"))
        return Span(source, code=True), Span(reason, italic=True)
    if token.markup == "$$":
        return Equation(token.content, token.info)
    return (Span(token.content, formula=True),)
