"""Sums with more terms than a line holds. What is written can always be checked as it stands."""

from collections.abc import Sequence

import numpy as np

from nnsim.core.arrays import Array
from nnsim.explanation.exact import NOISE
from nnsim.explanation.typography import SCREEN, Typography
from nnsim.language import tr, tr_plural

from .lines import WorkingLine

IN_A_LINE = 4  # products
IN_FULL = 64


def added(terms: Array) -> float:
    """0.1 + 0.2 − 0.3 is 0, as it is on paper."""
    total = float(terms.sum())
    return 0.0 if abs(total) < NOISE * np.abs(terms).max(initial=0) else total


def noise_remark(terms: Array, result: float) -> str:
    """For a result that the computer found, and went on with."""
    return tr("0, but for the computer's rounding") if result and not added(terms) else ""


def written(write: Typography, terms: Sequence[float] | Array) -> str:
    return " + ".join(map(write.factor, terms)) or "0"


def row_line(
    first: Array, second: Array, whole: Typography, remark: str, styles: Sequence[str]
) -> WorkingLine:
    """One row of a grid of products, with its sum in the digits that the `whole` sum needs."""
    total = added(products := first * second)
    write = Typography(max(whole.digits, SCREEN.for_sum(products, total).digits))
    terms = [write.product(*pair) for pair in zip(first.tolist(), second.tolist(), strict=True)]
    counting = [term for term, product in zip(terms, products, strict=True) if product]
    text, short = (f"{' + '.join(x) or '0'} = {whole(total)}" for x in (terms, counting))
    return WorkingLine(text, short if counting else text, remark=remark, cells=tuple(styles))


def largest_terms(
    first: Array, second: Array, whole: Typography = SCREEN, most: int = IN_A_LINE
) -> tuple[str, str]:
    """Σ first·second, with the lesser terms as one number; and a remark on those not written."""
    products = (first * second).ravel()
    counting = np.flatnonzero(products)
    shown = counting
    if len(counting) > most + 1:
        shown = np.sort(np.argsort(-np.abs(products), kind="stable")[:most])
    rest, lesser = added(np.delete(products, shown)), len(counting) - len(shown)
    needed = SCREEN.for_sum([*products[shown], rest], added(products))
    write = Typography(max(whole.digits, needed.digits))
    terms = [write.product(first.flat[i], second.flat[i]) for i in shown]
    if lesser:
        remark = tr("the last is the sum of {count:,} smaller terms", count=lesser)
        return " + ".join([*terms, write.factor(rest)]), remark
    zeros = len(products) - len(counting)
    remark = tr_plural("{count:,} term is 0", "{count:,} terms are 0", zeros, count=zeros)
    return " + ".join(terms) or "0", remark if zeros else ""


def largest_parts(parts: Array, most: int) -> list[float]:
    """Those of a sum, with any past the `most` largest as one."""
    if len(parts) <= most + 1:
        return list(parts.tolist())
    shown = np.sort(np.argsort(-np.abs(parts), kind="stable")[:most])
    return [*parts[shown].tolist(), added(np.delete(parts, shown))]
