"""From a broken line to ReLU nodes.

Each corner takes one node, and the first piece's slope takes one more. But a node may face left instead of right,
which changes the first slope by its own bend. If some choice of facings gives the right slope, that node is saved.
"""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array, Mask
from approxlab.model.activations import Activation
from approxlab.solvers.units import Units
from approxlab.solvers.variable_projection import Solution

SEARCHED = 20  # Corners whose facings are searched exhaustively, by meeting in the middle.
TRIED = 24


@dataclass(frozen=True, eq=False)
class BrokenLine:
    u: Array  # 0, the corners, and 1.
    y: Array

    @property
    def slopes(self) -> Array:
        return np.diff(self.y) / np.diff(self.u)

    def __call__(self, u: Array) -> Array:
        return np.interp(u, self.u, self.y)


def _leak(activation: Activation) -> float:
    return activation.tails.left[0] if activation.tails else 0.0


def with_spare_node(line: BrokenLine, activation: Activation) -> Solution[Units]:
    """Exactly the line. Its corners face away from its flattest piece, which keeps the sums small."""
    left = np.arange(len(line.u) - 2) < np.abs(line.slopes).argmin()
    solution, missing = _faced(line, activation, left)
    if abs(missing) < 1e-14:
        return solution
    units = solution.basis
    return Solution(
        units.at(np.append(1.0, units.w), np.append(0.0, units.t)),
        np.append(missing, solution.a),
        solution.c,
        0.0,
    )


def without_spare_node(line: BrokenLine, activation: Activation, count: int) -> list[tuple[Solution[Units], float]]:
    """The facings that come nearest, each with the most that it differs from the line."""
    bends, leak = np.diff(line.slopes), _leak(activation)
    facings = np.array(_nearest_subsets(bends, leak / (1 - leak) * bends.sum() - line.slopes[0], TRIED))
    # The slope that a facing lacks is linear in the corners' heights. Moving them all equally far is the least
    # change that makes it 0.
    turns = np.where(facings, -1.0, leak) / (1 - leak)
    by_slope = np.diff(turns, prepend=-1.0, append=0.0)
    by_height = -np.diff(by_slope / np.diff(line.u), prepend=0.0, append=0.0)
    shifts = by_slope @ line.slopes / np.abs(by_height).sum(axis=1)
    found = []
    for row in np.argsort(np.abs(shifts), kind="stable")[:count]:
        moved = BrokenLine(line.u, line.y - shifts[row] * np.sign(by_height[row]))
        solution, missing = _faced(moved, activation, facings[row])
        found.append((solution, abs(float(shifts[row])) + abs(missing)))
    return found


def _faced(line: BrokenLine, activation: Activation, left: Mask) -> tuple[Solution[Units], float]:
    """Nodes that agree with the line at 0 and bend as it does, and the slope that they lack."""
    leak = _leak(activation)
    units = Units(activation, np.where(left, -1.0, 1.0), line.u[1:-1], 1.0)
    a = np.diff(line.slopes) / (1 - leak)
    c = line.y[0] - a @ units.values(np.zeros(1))[:, 0]
    # The lack is the same on every piece. On the flattest it is not lost beside much steeper slopes.
    flattest = np.abs(line.slopes).argmin()
    gains = np.where((np.arange(len(a)) < flattest) != left, 1.0, leak) * units.w
    return Solution(units, a, float(c), 0.0), float(line.slopes[flattest] - a @ gains)


def _nearest_subsets(terms: Array, wanted: float, count: int) -> list[Mask]:
    """Subsets whose sums are near `wanted`. With many terms, an even spread is searched and the rest are a prefix."""
    searched = np.unique(np.linspace(0, len(terms) - 1, min(SEARCHED, len(terms))).round().astype(int))
    rest = np.delete(np.arange(len(terms)), searched)
    prefix = np.abs(np.append(0.0, np.cumsum(terms[rest])) + terms[searched].sum() / 2 - wanted).argmin()
    halves = np.array_split(searched, 2)
    bits = [(np.arange(2 ** len(half))[:, None] >> np.arange(len(half))) & 1 for half in halves]
    first, second = (choice @ terms[half] for choice, half in zip(bits, halves, strict=True))
    order, lacking = np.argsort(second, kind="stable"), wanted - terms[rest[:prefix]].sum() - first
    sums = second[order]
    partner = order[np.searchsorted((sums[:-1] + sums[1:]) / 2, lacking)]
    subsets = []
    for row in np.argsort(np.abs(lacking - second[partner]), kind="stable")[:count]:
        subset = np.zeros(len(terms), dtype=bool)
        subset[rest[:prefix]], subset[halves[0]], subset[halves[1]] = (
            True,
            bits[0][row],
            bits[1][partner[row]],
        )
        subsets.append(subset)
    return subsets
