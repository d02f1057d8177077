"""Text laid out for paper. Qt shapes and wraps it; nothing is ever parsed as HTML."""

from collections.abc import Iterator
from functools import cache
from typing import cast

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from nnsim.gui.appearance import fonts
from nnsim.gui.teaching.typeset.formulas import Line
from nnsim.teaching.worksheets.blocks import Span, Text, pieces
from nnsim.text.embedded.formulas import UNBROKEN, typeset, wrapped

DOTS = 10  # in one point: text is laid out large, since fonts come in whole pixel sizes
LEADING = 1.38
_Align = QTextCharFormat.VerticalAlignment
_PLACES = {"sub": _Align.AlignSubScript, "sup": _Align.AlignSuperScript}
_JOINER = "\u2060"  # no line ends here
_THIN = "\u202f"  # a narrow space, at which no line ends


@cache
def _font(size: float, bold: bool = False, italic: bool = False, code: bool = False) -> QFont:
    family, share = (fonts.MONO, 0.85) if code else (fonts.SERIF, 1)
    font = fonts.font(family, round(size * DOTS * share), bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setItalic(italic)
    return font


@cache
def _format(
    size: float, bold: bool, italic: bool, code: bool = False, kind: str = "", shift: float = 0
) -> QTextCharFormat:
    result = QTextCharFormat()
    result.setFont(_font(size, bold, italic, code))
    if kind in _PLACES:
        result.setVerticalAlignment(_PLACES[kind])
        result.setSubScriptBaseline(23)
        result.setSuperScriptBaseline(46)
    if shift:
        result.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        result.setFontLetterSpacing(shift)
    return result


def _script(
    text: str, size: float, kind: str, shift: float
) -> Iterator[tuple[str, QTextCharFormat]]:
    """Letter by letter, since an upright ⁽ˡ⁾ would read as ⁽¹⁾. `shift` moves what follows."""
    for k, each in enumerate(text, 1):
        after = shift if k == len(text) else 0
        yield each, _format(size, False, each.isalpha(), kind=kind, shift=after)


def _script_width(text: str, size: float) -> float:
    return sum(
        QFontMetricsF(_font(size * 2 / 3, False, each.isalpha())).horizontalAdvance(each)
        for each in text
    )


def _spans(run: Span, size: float, bold: bool) -> Iterator[tuple[str, QTextCharFormat]]:
    if not run.maths:
        yield run.text, _format(size, bold or run.bold, run.italic, run.code)
        return
    parts, overhang = list(pieces(run.text)), 0.0
    for (kind, text), (then, power) in zip(parts, [*parts[1:], ("", "")], strict=True):
        # An italic α is too like an a.
        italic = kind == "letter" and text != "α"
        if (kind, then) == ("sub", "sup"):
            # The layer's superscript goes above the start of the indices, as in print.
            back = _script_width(text, size) - DOTS * 0.6
            overhang = max(0.0, back - _script_width(power, size))
            yield from _script(text, size, kind, -back)
        elif kind == "fraction":
            yield text.replace("/", f"/{_JOINER}"), _format(size, False, False)
        elif text in "×′" and then and not run.text.count(" × "):
            spaced = f"{_THIN}{text}{_JOINER}" if text == "′" else f"{_THIN}{text}{_THIN}"
            yield spaced, _format(size, False, False)
        elif text == " " and len(run.text) < 28:
            yield "\u00a0", _format(size, False, False)
        elif kind in _PLACES:
            yield from _script(text, size, kind, overhang)
            overhang = 0.0
        else:
            yield text, _format(size, False, italic, kind=kind)


class Lettering:
    """A text broken into lines, each `step` below the last. Lengths are in points."""

    def __init__(self, text: Text, size: float, width: float = 1e4, bold: bool = False) -> None:
        string, ranges, start = "", [], 0
        self._formulas: list[tuple[int, Line]] = []  # each with the place of the space it fills
        for run in text:
            parts = (
                self._spaces(run, size, width, start) if run.formula else _spans(run, size, bold)
            )
            for characters, look in parts:
                span = QTextLayout.FormatRange()
                span.start, span.format = start, look
                span.length = len(characters.encode("utf-16-le", "replace")) // 2
                ranges.append(span)
                string, start = string + characters, start + span.length
        self._layout = layout = QTextLayout(string, _font(size, bold))
        option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        layout.setTextOption(option)
        layout.setFormats(ranges)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        self.width = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width * DOTS)
            self.width = max(self.width, line.naturalTextWidth() / DOTS)
        layout.endLayout()
        self.size, self.step, self.lines = size, size * LEADING, layout.lineCount()
        for _, formula in self._formulas:
            reach = max(formula.ascent / DOTS - 0.3 * size, formula.descent / DOTS + 0.3 * size)
            self.step = max(self.step, 2 * reach - 1)

    def _spaces(
        self, run: Span, size: float, width: float, start: int
    ) -> Iterator[tuple[str, QTextCharFormat]]:
        """Room for each part of a user's formula, and a place between them to end a line."""
        usual = QFontMetricsF(_font(size)).horizontalAdvance("\u00a0")
        for k, part in enumerate(wrapped(typeset(run.text, False), UNBROKEN)):
            formula = Line(part, size * DOTS).within((width - size) * DOTS)
            self._formulas.append((start + 2 * k, formula))
            if k:
                yield "\u200b", _format(size, False, False)
            yield "\u00a0", _format(size, False, False, shift=round(formula.width - usual))

    def draw(self, painter: QPainter, x: float, middle: float, number: int = 0) -> None:
        """One line, about the height `middle`. The painter works in dots."""
        line = self._layout.lineAt(number)
        baseline = (middle + 0.3 * self.size) * DOTS
        line.draw(painter, QPointF(x * DOTS, baseline - line.ascent()))
        for place, formula in self._formulas:
            if 0 <= place - line.textStart() < line.textLength():
                left, _ = cast(tuple[float, int], line.cursorToX(place))
                formula.draw(painter, x * DOTS + left, baseline, QColor("black"))

    def draw_centred(self, painter: QPainter, x: float, y: float) -> None:
        self.draw(painter, x - self.width / 2, y)
