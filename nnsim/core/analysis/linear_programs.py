"""Is there a w with v·w > 0 for every row v, and how wide a margin does the best one leave?

A row is a sample times +1 or −1 for its class. HiGHS solves for a few rows at a time, and the
rows that its answer gets wrong join them. Each answer is checked before it is believed.
"""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Flags, Indices

MOST_CELLS = 60_000  # of one program
ROUNDS = 40
NOISE = 1e-12


class UndecidedError(Exception):
    """The program is too large, or too close to call."""


class Proof(NamedTuple):
    """Σ share·row = 0 with positive shares, so no w makes every one of these rows positive."""

    rows: Indices
    shares: Array


def obstruction(v: Array, strict: Flags, deadline: float) -> Proof | None:
    """None if some w has v·w > 0 on the strict rows and v·w ≥ 0 on the others."""
    reach = np.abs(v).max(axis=0)
    v, n = v / np.where(reach > 0, reach, 1), v.shape[1]
    proof = None

    def misses(rows: Indices) -> Array:
        nonlocal proof
        # The largest t ≤ 1 with v·w ≥ t. If it is 0, the dual solution is the proof.
        matrix = np.column_stack([v[rows], -1.0 * strict[rows]])
        solution, shares = _solve(matrix, 0, 1, np.append(np.zeros(n), -1), None, deadline)
        w, t = solution[:-1], solution[-1]
        if t > NOISE:
            return np.asarray(np.where(strict, t / 2, -NOISE) - v @ w)
        used = shares > NOISE
        proof = Proof(rows[used], shares[used] / shares.sum())
        if not strict[proof.rows].any() or np.abs(proof.shares @ v[proof.rows]).max() > NOISE:
            raise UndecidedError
        return np.zeros(len(v))

    _by_rounds(v, misses)
    return proof


def shortest(v: Array, counted: Flags, deadline: float) -> Array:
    """The w with v·w ≥ 1 for every row whose `counted` part is shortest. Rows must allow one."""
    size, w = float(np.abs(v[:, counted]).max(initial=0)) or 1.0, np.zeros(v.shape[1])
    unit = np.where(counted, size, 1.0)
    v = v / unit

    def misses(rows: Indices) -> Array:
        w[:] = _solve(v[rows], 1, np.inf, np.zeros(len(w)), counted, deadline)[0]
        return np.asarray(1 - 1e-6 - v @ w)

    _by_rounds(v, misses)
    return np.asarray(w / (v @ w).min() / unit)


def _by_rounds(v: Array, misses: Callable[[Indices], Array]) -> None:
    """`misses` solves for some rows, and says by how much its answer fails each of all of them."""
    some = 2 * v.shape[1] + 30
    rows = np.unique(np.linspace(0, len(v) - 1, min(len(v), 2 * some)).round().astype(np.intp))
    for _ in range(ROUNDS):
        if len(rows) * v.shape[1] > MOST_CELLS:
            break
        by = misses(rows)
        worst = np.argsort(-by)[: min(some, np.count_nonzero(by > 0))]
        if not len(worst):
            return
        if np.isin(worst, rows).all():
            break
        rows = np.union1d(rows, worst)
    raise UndecidedError


def _solve(
    matrix: Array, least: float, bound: float, cost: Array, squared: Flags | None, deadline: float
) -> tuple[Array, Array]:
    """Minimise cost·w + ½Σw² with matrix·w ≥ least and |w| ≤ bound. Gives w and the duals."""
    import highspy

    if (seconds := deadline - perf_counter()) <= 0:
        raise UndecidedError
    (m, n), solver = matrix.shape, highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("time_limit", seconds)
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("small_matrix_value", NOISE)
    columns = np.arange(n, dtype=np.int32)
    solver.addVars(n, np.full(n, -float(bound)), np.full(n, float(bound)))
    solver.changeColsCost(n, columns, cost)
    starts, lowest = np.arange(m, dtype=np.int32) * n, np.full(m, float(least))
    solver.addRows(
        m, lowest, np.full(m, np.inf), m * n, starts, np.tile(columns, m), matrix.ravel()
    )
    if squared is None:
        solver.setOptionValue("primal_feasibility_tolerance", 1e-10)
        solver.setOptionValue("dual_feasibility_tolerance", 1e-10)
    else:
        starts, count = np.cumsum(np.append(0, squared[:-1]), dtype=np.int32), int(squared.sum())
        solver.passHessian(n, count, 1, starts, columns[squared], np.ones(count))
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise UndecidedError
    solution = solver.getSolution()
    return np.array(solution.col_value), np.abs(solution.row_dual)
