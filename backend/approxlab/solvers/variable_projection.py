"""Variable projection (Golub and Pereyra 1973; Kaufman 1975).

The outer weights are linear, so least squares gives them exactly. Levenberg–Marquardt then moves only the
hidden nodes. One QR factorisation of [nodes | their tangents | y] yields both the weights and the step.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, Protocol, Self, TypeVar

import numpy as np
from scipy.linalg import lapack

from approxlab.arrays import Array, Mask
from approxlab.runtime.pacing import pause
from approxlab.solvers.weighted_points import WeightedPoints

LEAST_GAIN = 1e-4  # Of the loss. A step that does not even promise this is not tried.


class Basis(Protocol):
    def values(self, u: Array) -> Array:
        """One row for each node."""

    def tangents(self, u: Array, values: Array) -> Array:
        """For each kind of move, how those rows change."""

    def moved(self, step: Array) -> Self:
        """`step` has one row for each kind of move. A step of 1 is a large one."""


Hidden = TypeVar("Hidden", bound=Basis)


@dataclass(frozen=True, eq=False)
class Solution(Generic[Hidden]):
    basis: Hidden
    a: Array
    c: float
    loss: float  # The weighted squared error, with the ridge's penalty.

    def __call__(self, u: Array) -> Array:
        with np.errstate(all="ignore"):  # Overflow makes an error infinite, and the fit is then passed over.
            return self.a @ self.basis.values(u) + self.c


def triangle_of(rows: Array) -> Array:
    """R of the QR factorisation of `rows` transposed, which it overwrites. Below the diagonal is scratch."""
    factored: Array = lapack.dgeqrt(min(16, *rows.shape), rows.T, overwrite_a=True)[0]
    return factored[: len(rows)]


@lru_cache(maxsize=64)
def _upper(size: int) -> Mask:
    return np.tri(size, dtype=bool).T


def _back_substitute(triangle: Array, count: int) -> Array:
    solved: Array = lapack.dtrtrs(triangle[:count, :count], triangle[:count, -1])[0]
    return solved


def factor(values: Array, more: Array, samples: WeightedPoints, ridge: float) -> tuple[Array, Array]:
    """The triangle of [1 | values | more | y], and each node's height. The ridge acts on weight × height:
    the size of the node's term, which is what rounding multiplies."""
    m, n = values.shape
    columns = m + len(more) + 2
    heights, root = np.abs(values).max(axis=1, initial=1e-100), np.sqrt(samples.weights)
    rows = np.zeros((columns, max(n + m, columns)))
    rows[0, :n], rows[-1, :n] = root, root * samples.y
    np.multiply(values, root, out=rows[1 : m + 1, :n])
    np.multiply(more, root, out=rows[m + 1 : -1, :n])
    rows[np.arange(1, m + 1), np.arange(n, n + m)] = ridge * np.maximum(heights, 1e-3)
    return triangle_of(rows), heights


def solve(basis: Hidden, samples: WeightedPoints, ridge: float, values: Array | None = None) -> Solution[Hidden]:
    with np.errstate(all="ignore"):
        values = basis.values(samples.u) if values is None else values
        triangle, heights = factor(values, values[:0], samples, ridge)
        weights, loss = _back_substitute(triangle, len(values) + 1), triangle[-1, -1] ** 2
    if not (np.isfinite(loss + weights.sum()) and heights.max(initial=0.0) < 1e100):
        return Solution(basis, np.zeros(len(values)), 0.0, np.inf)
    return Solution(basis, weights[1:], float(weights[0]), float(loss))


def descend(
    basis: Hidden, samples: WeightedPoints, ridge: float, iterations: int, patience: float = 0.02
) -> Solution[Hidden]:
    """Least squares. It stops early when steps gain less than `patience` of the loss."""
    damping, best, slow = 1e-2, None, 0
    for _ in range(iterations):
        before, after, damping = _step(basis, samples, ridge, damping)
        best, basis = after, after.basis
        slow = slow + 1 if not after.loss < (1 - patience) * before else 0
        if slow >= 2 or damping > 1e5:
            break
    return best or solve(basis, samples, ridge)


def level(start: Solution[Hidden], samples: WeightedPoints, ridge: float, iterations: int) -> Solution[Hidden]:
    """Towards the least worst error, by Lawson's reweighting between the steps."""
    best = current = start
    residuals, damping = start(samples.u) - samples.y, 1e-1
    least = samples.size_of(residuals, "sup")
    for _ in range(iterations):
        if not np.isfinite(residuals).all():
            break
        samples = samples.leaning_on(residuals)
        _, current, damping = _step(current.basis, samples, ridge, min(max(damping, 1e-3), 10))
        residuals = current(samples.u) - samples.y
        if (worst := samples.size_of(residuals, "sup")) < least:
            best, least = current, worst
    return best


def _step(
    basis: Hidden, samples: WeightedPoints, ridge: float, damping: float
) -> tuple[float, Solution[Hidden], float]:
    """The loss before one step, the solution after it, and the next damping, which is relative to the loss."""
    pause()
    with np.errstate(all="ignore"):
        values = basis.values(samples.u)
        tangents = basis.tangents(samples.u, values)
        kinds, m, n = tangents.shape
        triangle, _ = factor(values, tangents.reshape(-1, n), samples, ridge)
        weights, moves = _back_substitute(triangle, m + 1), kinds * m
        projected = triangle[m + 1 :, m + 1 :] * _upper(moves + 1)
        loss = float(projected[:, -1] @ projected[:, -1])
        projected[:, :-1] *= np.concatenate([weights[1:]] * kinds)
        if not np.isfinite(loss + projected.sum()):
            return np.inf, solve(basis, samples, ridge, values), np.inf
        for _ in range(5):
            rows = np.zeros((moves + 1, 2 * moves + 1))
            rows[:, : moves + 1] = projected.T
            np.fill_diagonal(rows[:moves, moves + 1 :], np.sqrt(damping * loss) + 1e-150)
            damped = triangle_of(rows)
            if damped[-1, -1] ** 2 > (1 - LEAST_GAIN) * loss:
                break
            step = _back_substitute(damped, moves)
            trial = solve(basis.moved(step.reshape(kinds, m) / max(1.0, np.abs(step).max())), samples, ridge)
            if trial.loss < loss:
                return loss, trial, damping / 3
            damping *= 8
    return loss, Solution(basis, weights[1:], float(weights[0]), loss), damping


def gains(basis: Basis, candidates: Array, samples: WeightedPoints, ridge: float) -> Array:
    """How much of the loss each candidate row would remove, if it joined the basis."""
    with np.errstate(all="ignore"):
        values = basis.values(samples.u)
        heights = np.abs(candidates).max(axis=1, keepdims=True)
        scaled = np.nan_to_num(candidates / heights, posinf=0, neginf=0) * (heights < 1e100)
        triangle, _ = factor(values, scaled, samples, ridge)
        rest = np.triu(triangle[len(values) + 1 :, len(values) + 1 :])
        found: Array = (rest[:, -1] @ rest[:, :-1]) ** 2 / ((rest[:, :-1] ** 2).sum(axis=0) + ridge**2)
    return np.nan_to_num(found)
