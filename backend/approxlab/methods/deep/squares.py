"""A quadratic on the unit box as a line plus at most two squares, each of a line t that runs from 0 to 1.

For any direction p with Q(p) ≠ 0, completing the square gives Q(z) = ((Mp·z)² + det M·(p × z)²)/Q(p), where M is the
matrix of Q. Along a diagonal, this is xy = ((x + y)² − (x − y)²)/4.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from approxlab.arrays import Array
from approxlab.rigorous.quadratics import Quadratic

# A quadratic part that is 0 along all of these directions is 0 everywhere.
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))

Pair = tuple[Fraction, Fraction]


@dataclass(frozen=True, eq=False)
class SumOfSquares:
    """constant + line·u + Σ weights_i·t_i², with t = directions·u + offsets."""

    constant: float
    line: Array
    weights: Array
    directions: Array  # One row for each square.
    offsets: Array

    @property
    def size(self) -> float:
        """Every square is overestimated, so errors add up only among weights of one sign. This is the larger sum."""
        return float(max(self.weights[self.weights > 0].sum(), -self.weights[self.weights < 0].sum())) + 0.0


def sum_of_squares(quadratic: Quadratic, dimension: int) -> SumOfSquares:
    """The way of least `size`, among those that complete the square along an axis or a diagonal."""
    ways = (_with_squares(quadratic, squares, dimension) for p in DIRECTIONS if (squares := _completed(quadratic, *p)))
    return min(ways, key=lambda way: way.size, default=_with_squares(quadratic, [], dimension))


def _completed(q: Quadratic, along_u: int, along_v: int) -> list[tuple[Fraction, Pair]]:
    """The weight and the direction of each square, or nothing if the quadratic part is 0 in this direction."""
    image = (q.uu * along_u + q.uv / 2 * along_v, q.uv / 2 * along_u + q.vv * along_v)
    if not (value := image[0] * along_u + image[1] * along_v):
        return []
    across = (Fraction(along_v), Fraction(-along_u))
    squares = [(1 / value, image), ((q.uu * q.vv - q.uv**2 / 4) / value, across)]
    return [square for square in squares if square[0]]


def _with_squares(q: Quadratic, squares: list[tuple[Fraction, Pair]], dimension: int) -> SumOfSquares:
    """Each direction is scaled and shifted to run from 0 to 1. The line and the constant make up for the shift."""
    constant, line, rows = q.constant, (q.u, q.v), []
    for weight, (a, b) in squares:
        reach = (abs(a) + abs(b)) * (1 if (a or b) > 0 else -1)
        weight, a, b = weight * reach**2, a / reach, b / reach
        offset = -min(b, Fraction(0))
        constant -= weight * offset**2
        line = (line[0] - 2 * weight * offset * a, line[1] - 2 * weight * offset * b)
        rows.append([weight, offset, a, b])
    table = np.array(rows, dtype=float).reshape(-1, 4)
    return SumOfSquares(
        float(constant), np.array(line[:dimension], dtype=float), table[:, 0], table[:, 2 : 2 + dimension], table[:, 1]
    )
