"""Checks a line of working as a student would: from the digits shown."""

import math
import re
from itertools import pairwise

import numpy as np
import pytest

NUMBER = r"[0-9.]+(?:e-?[0-9]+)?"
CALCULATOR = {
    "max": lambda *values: max(values),
    "floor": math.floor,
    "ReLU": lambda z: max(0, z),
    "ln": math.log,
    "sqrt": math.sqrt,
    "tanh": math.tanh,
    "sigmoid": lambda z: (1 + math.tanh(z / 2)) / 2,
}


def calculated(side):
    """None if it has symbols in it, or leaves terms out."""
    side = side.rpartition(": ")[2]
    for old, new in (("−", "-"), ("·", "*"), ("²", "**2"), ("½", "0.5"), ("^", "**")):
        side = side.replace(old, new)
    side = side.replace("⌊", "floor(").replace("⌋", ")").partition(", so ")[0]
    side = re.sub(rf"ln ({NUMBER})", r"ln(\1)", re.sub(rf"√({NUMBER})", r"sqrt(\1)", side))
    side = re.sub(r"([0-9])\(", r"\1*(", side)
    if not re.fullmatch(r"[-+*/(), ]*", re.sub("|".join([NUMBER, *CALCULATOR]), "", side)):
        return None
    side = re.sub(r"^(\([^()]*,[^()]*\))/", r"array(\1)/", side)  # a mask, and its scaling
    return eval(side, {**CALCULATOR, "array": np.array})


def wrong_lines(lines, within=3e-3):
    for line in lines:
        for sides in pairwise(line.text.removeprefix("= ").split(" = ")):
            left, right = map(calculated, sides)
            if None not in (left, right) and left != pytest.approx(right, rel=within, abs=1e-9):
                yield line.text
        if found := re.fullmatch(r".*: (\S+) → (\S+)", line.result):
            old, new = map(calculated, found.groups())
            change = calculated(line.text.rpartition(" = ")[2])
            if old == new or new - old != pytest.approx(change, rel=0.11):
                yield f"{line.text}  {line.result}"
