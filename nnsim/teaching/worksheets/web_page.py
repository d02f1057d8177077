"""Blocks as HTML that needs no script, no font and no other file."""

import base64
import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape

from nnsim.text.embedded.formulas import ALWAYS, UNBROKEN, Piece, typeset, wrapped
from nnsim.text.embedded.pictures import Picture

from . import blocks

STYLE = """
p { margin: .6em 0; }
p.tight { margin: .2em 0; }
p .marker { display: inline-block; width: 1.6em; margin-left: -1.6em; }
h4 { margin: .9em 0 .2em; font-size: 1em; }
code { white-space: pre-wrap; }
sub, sup { line-height: 0; }
.stacked { display: inline-grid; }
.stacked > * { grid-area: 1 / 1; position: relative; top: .3em; justify-self: start; }
.stacked > sup { top: -.5em; }
.maths, .figure { font-family: Cambria, "Times New Roman", "Liberation Serif", serif; }
.maths, .formula { font-size: 1.1em; }
.formula svg { overflow: visible; }
.equation { text-align: center; overflow-x: auto; padding: .3em 0; }
.equation small { margin-left: 2em; }
.beside { display: flex; flex-wrap: wrap; gap: 0 1.5em; align-items: flex-start; }
.table { max-width: 100%; overflow-x: auto; margin: .6em 0; }
table { border-collapse: collapse; overflow-wrap: normal; }
caption { text-align: left; font-weight: 600; padding-bottom: .2em; white-space: nowrap; }
th, td { border: 1px solid #ccd2da; padding: .2em .55em; text-align: center; }
th { background: #f1f3f6; font-weight: normal; }
.short, td .maths, th .maths { white-space: nowrap; }
img, .figure { max-width: 100%; height: auto; }
.figure { margin: .6em 0; font-size: 10px; text-anchor: middle; }
.figure polyline, .figure circle { fill: none; stroke: #222; stroke-width: .6; }
.figure circle { fill: #fff; }
.figure rect { fill: #fff; stroke: #8c8c8c; stroke-width: .4; }
"""
_BOTH_SCRIPTS = re.compile(r"<sub>(?:(?!</sub>).)*</sub><sup>.*?</sup>")
_PIXELS = 1.5  # to a point of a figure, so that its labels are as large as the text
_SHORT = 28  # characters of a formula that stays on one line
_LETTER = 4.6  # points, about the width of one in a figure's label


def as_html(content: Iterable[blocks.Block]) -> str:
    return "\n".join(map(_block, content))


def _block(block: blocks.Block) -> str:
    if isinstance(block, blocks.Heading):
        return f"<h4>{text_html(block.text)}</h4>"
    if isinstance(block, blocks.Paragraph):
        marker = block.marker and f'<span class="marker">{escape(block.marker)}</span>'
        tight = ' class="tight"' if block.tight else ""
        indent = f' style="margin-left:{1.6 * block.indent:g}em"' if block.indent else ""
        return f"<p{tight}{indent}>{marker}{text_html(block.text)}</p>"
    if isinstance(block, blocks.Equation):
        name = block.name and f"<small>({escape(block.name)})</small>"
        return f'<p class="equation">{_users_formula(block.source, True)}{name}</p>'
    if isinstance(block, blocks.Illustration):
        return f"<p>{picture_html(block.picture, block.description)}</p>"
    if isinstance(block, blocks.PrintedTable):
        return _table(block)
    if isinstance(block, blocks.Beside):
        parts = (_figure(x) if isinstance(x, blocks.Figure) else _table(x) for x in block.parts)
        return f'<div class="beside">{"".join(parts)}</div>'
    return ""  # room to write in is for paper


def picture_html(picture: Picture, description: str) -> str:
    if isinstance(picture.content, str):
        kind, content = "svg+xml", picture.content.encode()
    else:
        kind, content = "png" if picture.content[1:4] == b"PNG" else "jpeg", picture.content
    source = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return f'<img alt="{escape(description)}" width="{picture.width:.0f}" src="{source}">'


def text_html(runs: Iterable[blocks.Span]) -> str:
    parts = []
    for run in runs:
        if run.formula:
            parts.append(_users_formula(run.text, False))
            continue
        text = _maths(run.text) if run.maths else escape(run.text, quote=False)
        for tag, wanted in (("code", run.code), ("i", run.italic), ("b", run.bold)):
            text = f"<{tag}>{text}</{tag}>" if wanted else text
        parts.append(text)
    return "".join(parts)


def _maths(formula: str) -> str:
    tags, parts = {"sub": "sub", "sup": "sup", "letter": "i"}, []
    look = "maths short" if len(formula) < _SHORT else "maths"
    for kind, text in blocks.pieces(formula):
        tag, shown = tags.get(kind), escape(text)
        if kind in ("sub", "sup"):  # an upright ⁽ˡ⁾ would read as ⁽¹⁾
            shown = "".join(f"<i>{each}</i>" if each.isalpha() else each for each in shown)
        parts.append(f"<{tag}>{shown}</{tag}>" if tag else shown)
    html = _BOTH_SCRIPTS.sub(r'<span class="stacked">\g<0></span>', "".join(parts))
    return f'<span class="{look}">{html}</span>'


@lru_cache(maxsize=1024)
def _users_formula(source: str, display: bool) -> str:
    """As outlines, with its source for a screen reader."""
    drawn = ""
    for line in wrapped(typeset(source, display), UNBROKEN):
        if drawn:
            drawn += "<br>" if line[0].breaks == ALWAYS else "<wbr>"
        drawn += f'<span class="short">{"".join(map(_outlines, line))}</span>'
    return f'<span class="formula" role="img" aria-label="{escape(source)}">{drawn}</span>'


def _outlines(piece: Piece) -> str:
    left, _, width, height = piece.box
    style = (
        f"width:{width:.3f}em;height:{height:.3f}em;vertical-align:{-piece.descent:.3f}em;"
        f"margin:0 {piece.width - left - width:.3f}em 0 {piece.gap + left:.3f}em"
    )
    svg = re.sub(r' xmlns(:\w+)?="[^"]*"', "", piece.svg)  # HTML needs none
    return svg.replace("<svg", f'<svg style="{style}"', 1)


def _table(table: blocks.PrintedTable) -> str:
    def row(tag: str, cells: Iterable[blocks.Cell]) -> str:
        texts = (text_html(blocks.text_of(cell)) for cell in cells)
        return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"

    lines = [f"<caption>{text_html(table.caption)}</caption>"] if table.caption else []
    lines += [row("th", table.head)] if table.head else []
    lines += [row("td", cells) for cells in table.rows]
    return f'<div class="table"><table>{"".join(lines)}</table></div>'


def _figure(figure: blocks.Figure) -> str:
    drawn = []
    for shape in figure.shapes:
        if isinstance(shape, blocks.Label):
            drawn.append(_label(shape))
        elif isinstance(shape, blocks.Circle):
            x, y = shape.centre
            drawn.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{shape.radius:g}"/>')
        else:
            points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
            dashes = ' stroke-dasharray="3 2"' if shape.dashed else ""
            drawn.append(
                f'<{"polygon" if shape.filled else "polyline"} points="{points}"{dashes}/>'
            )
    box = f"-1 -1 {figure.width + 2:.1f} {figure.height + 2:.1f}"
    width = f"{figure.width * _PIXELS:.0f}"
    return f'<svg class="figure" role="img" viewBox="{box}" width="{width}">{"".join(drawn)}</svg>'


def _label(label: blocks.Label) -> str:
    (x, y), parts, level = label.centre, [], 0.0
    for run in label.text:
        for kind, text in blocks.pieces(run.text) if run.maths else [("", run.text)]:
            drop = {"sub": 2.0, "sup": -3.5}.get(kind, 0.0)
            look = ' font-size="7"' if drop else ' font-style="italic"' if kind == "letter" else ""
            parts.append(f'<tspan dy="{drop - level:g}"{look}>{escape(text)}</tspan>')
            level = drop
    width = _LETTER * sum(len(run.text) for run in label.text) + 5
    frame = (
        f'<rect x="{x - width / 2:.1f}" y="{y - 5.5:.1f}" width="{width:.1f}" height="11" rx="2"/>'
    )
    text = f'<text x="{x:.1f}" y="{y + 3.2:.1f}">{"".join(parts)}</text>'
    return frame + text if label.backed else text
