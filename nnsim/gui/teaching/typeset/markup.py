"""A lesson's Markdown as the HTML that Qt reads, with an image for each formula and picture."""

import re
from collections.abc import Mapping
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.text.embedded.allowance import Allowance
from nnsim.text.embedded.formulas import UNBROKEN, wrapped
from nnsim.text.glossary import mentions
from nnsim.text.markdown import as_typed, plain, render, tokens
from nnsim.text.phrases import with_whole_points

from .objects import DisplayFormula, Illustration, InlineFormula, TextObject

if TYPE_CHECKING:
    from markdown_it.token import Token

_OPENING, _CLOSING = re.compile(r"[(“]{0,2}\Z"), re.compile(r"[,.;:?!)”]{0,3}")


class Markup:
    def __init__(self, markdown: str, pictures: Mapping[str, str], glossary: bool) -> None:
        self.objects: list[TextObject] = []
        self._allowance = Allowance(pictures)
        self._words: list[Token] = []  # that the glossary may explain
        parsed = tokens(markdown, pictures=pictures)
        for opening, token in pairwise(parsed):
            if token.children:
                token.children = _joined(token.children)
                self._embed(token.children, is_heading=opening.type in ("heading_open", "th_open"))
        if glossary:
            self._explain()
        self.html = render(parsed)

    def _embed(self, line: "list[Token]", is_heading: bool) -> None:
        in_link = False
        for k, token in enumerate(line):
            if token.tag == "a":
                in_link = token.type == "link_open"
            elif token.type == "text":
                token.content = with_whole_points(token.content)
                if not (in_link or is_heading):
                    self._words.append(token)
            elif token.type in ("formula", "picture"):
                before, after = (
                    line[n] if 0 <= n < len(line) and line[n].type == "text" else None
                    for n in (k - 1, k + 1)
                )
                try:
                    token.content = "".join(map(self._image, self._made(token, before, after)))
                except NnsimError as error:
                    reason = (
                        f'<span style="color: {theme.BAD.name()}">({escape(str(error))})</span>'
                    )
                    token.content = f"<code>{escape(as_typed(token))}</code> {reason}"
                token.type = "html_inline"

    def _made(
        self, token: "Token", before: "Token | None", after: "Token | None"
    ) -> list[TextObject]:
        if token.type == "picture":
            return [Illustration(token.content, self._allowance.picture(token))]
        pieces = self._allowance.formula(token)
        if token.markup == "$$":
            return [DisplayFormula(as_typed(token), pieces, token.info)]
        parts = [InlineFormula("", line) for line in wrapped(pieces, UNBROKEN)]
        first, last = parts[0], parts[-1]
        if before and (bracket := _OPENING.search(before.content)):
            first.before, before.content = bracket[0], before.content[: bracket.start()]
        if after and (stop := _CLOSING.match(after.content)):
            last.after, after.content = stop[0], after.content[stop.end() :]
        first.source = first.before + as_typed(token)
        last.source += last.after
        return [*parts]

    def _image(self, made: TextObject) -> str:
        self.objects.append(made)
        return f'<img src="{len(self.objects) - 1}">'

    def _explain(self) -> None:
        found = mentions([token.content for token in self._words])
        for number in {mention.text for mention in found}:
            token, html, done = self._words[number], "", 0
            for _, start, end, entry in (x for x in found if x.text == number):
                tip = f"<p><b>{escape(entry.word)}</b><br>{escape(plain(entry.meaning))}</p>"
                html += escape(token.content[done:start])
                html += f'<span title="{escape(tip)}">{escape(token.content[start:end])}</span>'
                done = end
            token.type, token.content = "html_inline", html + escape(token.content[done:])


def _joined(line: "list[Token]") -> "list[Token]":
    """A word of the glossary may be typed over two lines."""
    joined: list[Token] = []
    for token in line:
        if token.type == "softbreak":
            token.type, token.content = "text", " "
        if joined and joined[-1].type == token.type == "text":
            joined[-1].content += token.content
        else:
            joined.append(token)
    return joined
