"""Finding the formulas in Markdown. Each is a `formula` token, whose `info` is its name."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline

MOST_LINES = 40  # of one formula's source
_NAME = re.compile(r" *\(((?:[^()$\n]|\([^()$\n]*\)){1,80})\) *$", re.MULTILINE)
_OPENS_A_WORD = re.compile(r"[-+*/=:,;(]\$[\w{]")  # as the second dollar of $HOME/$USER does


def add_formulas(parser: "MarkdownIt") -> None:
    from mdit_py_plugins.dollarmath.index import math_block_dollar, math_inline_dollar

    within_line = math_inline_dollar(allow_space=False, allow_digits=False, allow_double=True)
    over_lines = math_block_dollar()

    def inline(state: "StateInline", silent: bool) -> bool:
        start = state.pos
        if not within_line(state, True):
            return False
        typed = state.src[start : state.pos]
        dollars = "$$" if typed.startswith("$$") else "$"
        source = typed[len(dollars) : -len(dollars)].strip()
        # A dollar in code, or beyond the end of a link, closes nothing.
        astray = "`" in source or "](" in source or state.pos > state.posMax
        opens_a_word = dollars == "$" and _OPENS_A_WORD.match(state.src, state.pos - 2)
        if astray or opens_a_word or not source.strip("$"):
            state.pos = start
            return False
        name = _NAME.match(state.src, state.pos, state.posMax) if dollars == "$$" else None
        if name:
            state.pos = name.end()
        if not silent:
            token = state.push("formula", "", 0)
            token.content, token.markup, token.info = source, dollars, name[1] if name else ""
        return True

    def block(state: "StateBlock", first: int, end: int, silent: bool) -> bool:
        """A formula of several lines is a paragraph, even if one of them starts like a list."""
        if state.src.count("$$", state.bMarks[first], state.eMarks[first]) != 1:
            return False
        if not over_lines(state, first, min(end, first + MOST_LINES), silent):
            return False
        state.tokens.pop()
        state.push("paragraph_open", "p", 1)
        token = state.push("inline", "", 0)
        token.content = state.getLines(first, state.line, state.blkIndent, False).strip()
        state.push("paragraph_close", "p", -1)
        return True

    parser.inline.ruler.before("escape", "formula", inline)
    parser.block.ruler.before("fence", "formula", block)
