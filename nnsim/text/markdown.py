"""The one Markdown parser, for screen and paper: CommonMark with tables, and without HTML."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

MOST_CELLS = 5000
# Chinese, Japanese and Korean, from U+2E80 on, need no space before a bold word.
_LETTER_OR_DIGIT = re.compile(r"[^\W\u2e80-\U0010ffff]")


@cache
def _parser(links: bool, tables: bool = True) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline.emphasis import tokenize

    def emphasis(state: "StateInline", silent: bool) -> bool:
        """Stars straight after a letter or a digit open no emphasis: 2*3*4 is a product."""
        in_word = state.pos and _LETTER_OR_DIGIT.match(state.src[state.pos - 1])
        known = len(state.delimiters)
        found = tokenize(state, silent)
        if in_word:
            for delimiter in state.delimiters[known:]:
                delimiter.open = False
        return found

    parser = MarkdownIt("js-default")
    parser.inline.ruler.at("emphasis", emphasis)
    if not links:
        parser.disable(["link", "image", "reference", "autolink"])
    return parser if tables else parser.disable("table")


def tokens(markdown: str, links: bool = False) -> "list[Token]":
    """Without `links`, as for any user's text, links and pictures stay as they were typed."""
    text = re.sub(r"[\0-\b\v\f\x0e-\x1f\x7f-\x9f]", " ", markdown.lstrip("\ufeff")).expandtabs(4)
    # Short rows are filled up with cells, so a short text could make a table that takes minutes.
    bars = [line.count("|") for line in text.splitlines()]
    return _parser(links, tables=len(bars) * max(bars, default=0) <= MOST_CELLS).parse(text)


def to_html(markdown: str, links: bool = False) -> str:
    parser = _parser(links)
    html: str = parser.renderer.render(tokens(markdown, links), parser.options, {})
    return html.replace("\n</code></pre>", "</code></pre>").strip()  # Qt shows those line ends


def literal(text: str) -> str:
    """The Markdown that shows `text` as it is. A point matters only where it may number a list."""
    return re.sub(r"[!-\-/:-@\[-`{-~]|\.(?!\S)", r"\\\g<0>", text)
