"""Predict, then reveal: a step as blanks to fill in, and the slips behind wrong entries."""

from nnsim.text.rounding import agrees, rounds_to

from .blanks import Blank, blanks, given_grids, givens, unfit
from .judging import Judgement, Verdict, judge

__all__ = [
    "Blank",
    "Judgement",
    "Verdict",
    "agrees",
    "blanks",
    "given_grids",
    "givens",
    "judge",
    "rounds_to",
    "unfit",
]
