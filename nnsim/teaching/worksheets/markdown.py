"""A teacher's Markdown as the blocks of a worksheet."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, repeat, takewhile
from typing import TYPE_CHECKING

from nnsim.core.errors import require_range
from nnsim.language import tr
from nnsim.text.markdown import tokens

from .blocks import Paragraph, PrintedTable, Span, Text
from .writing import tables

if TYPE_CHECKING:
    from markdown_it.token import Token

MOST_CHARACTERS = 20_000
DEEPEST_INDENT = 6
WIDEST_TABLE = 110  # characters; its cells do not wrap


def markdown_blocks(markdown: str) -> list[Paragraph | PrintedTable]:
    require_range(tr("The length of a text"), len(markdown), 0, MOST_CHARACTERS)
    blocks: list[Paragraph | PrintedTable] = []
    markers: list[Iterator[str]] = []  # for each list that is open, those of its items
    marker, depth = "", 0  # the marker waits for its item's first line

    def add(text: Text, tight: bool = False, leads: bool = False, inset: int = 0) -> None:
        nonlocal marker
        indent = min(depth + inset, DEEPEST_INDENT)
        blocks.append(Paragraph(text, marker, indent, tight or bool(marker), leads))
        marker = ""

    stream = iter(tokens(markdown))
    for token in stream:
        kind = token.type
        if marker and kind not in ("paragraph_open", "heading_open"):
            add(())  # the item is empty, or starts with a block of its own
        if kind in ("paragraph_open", "heading_open"):
            is_heading = kind == "heading_open"
            for k, line in enumerate(_lines(next(stream), bold=is_heading)):
                add(line, tight=k > 0, leads=is_heading)
        elif kind in ("fence", "code_block"):
            for code in token.content.splitlines():
                add((Span(code or " ", code=True),), tight=True, inset=1)
        elif kind == "hr":
            add((Span("———"),))
        elif kind == "table_open":
            head, *rows = table = _rows(stream)
            if rows and _width(table) <= WIDEST_TABLE:
                blocks += tables(head, rows, keep=0)
            else:
                for row in table:
                    add(tuple(x for cell in row for x in (Span(" | "), *cell))[1:], row is not head)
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


def _rows(stream: Iterator["Token"]) -> list[list[Text]]:
    """The cells of the table that has just opened."""
    rows: list[list[Text]] = []
    for token in takewhile(lambda token: token.type != "table_close", stream):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_lines(token, bold=len(rows) == 1)[0])
    return rows


def _width(rows: list[list[Text]]) -> int:
    lengths = [[sum(len(span.text) for span in cell) for cell in row] for row in rows]
    return sum(map(max, zip(*lengths, strict=True)))


def _lines(inline: "Token", bold: bool) -> list[Text]:
    """One line, unless the text has forced line breaks."""
    lines: list[list[Span]] = [[]]
    inside = Counter(strong=int(bold))  # how many of each HTML tag are open
    for token in inline.children or ():
        inside[token.tag] += token.nesting
        # Paper has no struck-out letters, so it keeps the ~~ around them.
        text = {"softbreak": " ", "s_open": "~~", "s_close": "~~"}.get(token.type, token.content)
        if token.type == "hardbreak":
            lines.append([])
        elif text:
            look = inside["strong"] > 0, inside["em"] > 0, token.type == "code_inline"
            lines[-1].append(Span(re.sub(r"\s", " ", text), *look))
    return list(map(tuple, lines))
