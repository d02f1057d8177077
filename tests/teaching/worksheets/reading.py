"""Reads a booklet as a teacher does: its tables, and the sums in its working."""

import math
import re
from fractions import Fraction

from nnsim.teaching.worksheets.blocks import (
    AnswerCell,
    Beside,
    Figure,
    Heading,
    Label,
    Paragraph,
    PrintedTable,
)
from nnsim.teaching.worksheets.compose import Exercise, compose
from nnsim.teaching.worksheets.options import Style

_POWERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


def made(document, task="auto", steps=None, **style):
    return compose([Exercise("", document, task=task, steps=steps)], Style(**style))


def plain(cell):
    return "".join(run.text for run in (cell.text if isinstance(cell, AnswerCell) else cell))


def parts(copy):
    return [x for b in copy.blocks for x in (b.parts if isinstance(b, Beside) else [b])]


def prose(copy):
    return [plain(b.text) for b in copy.blocks if isinstance(b, Paragraph | Heading)]


def labels(copy):
    shapes = [shape for x in parts(copy) if isinstance(x, Figure) for shape in x.shapes]
    return [plain(shape.text) for shape in shapes if isinstance(shape, Label)]


def answers(copy):
    """Under each heading, the cells to be filled. Of changes and new values, by the row's name."""
    found = {}
    for table in (x for x in copy.blocks if isinstance(x, PrintedTable)):
        for row in table.rows:
            kind = {"change": "Δ", "∂E/∂w": "∂"}.get(plain(row[1]), "") if row[1:] else ""
            for head, cell in zip(table.head, row, strict=True):
                if isinstance(cell, AnswerCell):
                    found.setdefault(kind + plain(head), []).append(plain(cell))
    return found


def value(text):
    """A sum of printed numbers, in fractions as far as it can be."""
    text = re.sub(r"×10([⁻⁰¹²³⁴-⁹]+)", lambda m: "e" + m[1].translate(_POWERS), text)
    text = re.sub(r"[0-9.]+(e-?[0-9]+)?", r"F('\g<0>')", text.replace("½", "(1/2)"))
    text = text.replace("−", "-").replace("×", "*").replace("²", "**2").replace("≈", "")
    return eval(text, {"F": Fraction, "exp": math.exp, "ln": math.log})


def agrees(text, number):
    """To its last digit if it is marked as rounded, and otherwise in full."""
    slack = 5.1e-5 + 5e-3 * abs(number) * ("×" in text) if "≈" in text else 1e-10
    return abs(value(text) - number) <= slack + 1e-10 * abs(number)


def sums(copy):
    """Each worked line's sum, its result, and whether it claims to be exact."""
    for block in copy.blocks:
        if isinstance(block, Paragraph) and block.tight and not block.marker:
            for run in block.text:
                sides = re.split(" [=≈] ", run.text)
                if run.maths and len(sides) == 3:
                    yield *sides[1:], "≈" not in run.text
