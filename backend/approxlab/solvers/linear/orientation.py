"""From a broken line to ReLU or leaky ReLU nodes.

Each corner takes one node, and the first piece's slope takes one more, the spare node. But a corner at t can be made
by relu(u − t) or by its mirror image relu(t − u), and the mirror image also adds a slope to the whole line. If
mirroring some of the nodes adds just the slope that is needed, the spare node is saved. Choosing them is a subset-sum
problem, solved here by meeting in the middle (Horowitz and Sahni 1974).
"""

import numpy as np

from approxlab.arrays import Array, Mask
from approxlab.model.activations import Activation
from approxlab.solvers.guards import ROUNDING
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.variable_projection import Solution

# Empirical: so many corners are searched. Each half then has 1,024 subsets, which takes under a millisecond.
MOST_SEARCHED_CORNERS = 20
# Empirical: so many subsets are compared, as the nearest sum is not always the one that changes the line least.
SUBSETS_COMPARED = 24


def with_spare_node(line: BrokenLine, activation: Activation) -> Solution[HiddenNodes]:
    """Nodes that make the line exactly: one for each corner, and a spare one unless no slope is left for it."""
    # Nodes that rise away from the flattest piece keep the sums small.
    mirrored = np.arange(len(line.u) - 2) < np.abs(line.slopes).argmin()
    solution, missing = _corner_nodes(line, activation, mirrored)
    if abs(missing) < ROUNDING:
        return solution
    nodes = solution.basis
    return Solution(
        nodes.at(np.append(1.0, nodes.w), np.append(0.0, nodes.t)),
        np.append(missing, solution.a),
        solution.c,
        0.0,
    )


def without_spare_node(
    line: BrokenLine, activation: Activation, count: int
) -> list[tuple[Solution[HiddenNodes], float]]:
    """Up to `count` networks with one node for each corner, nearest first, each with its distance from the line."""
    bends, leak = np.diff(line.slopes), _leak(activation)
    # Left of its corner, a node has the slope leak·bend/(1 − leak), or −bend/(1 − leak) if it is mirrored. These add up
    # to the line's first slope if the mirrored nodes' bends add up to this.
    wanted = (leak * bends.sum() - (1 - leak) * line.slopes[0]) / (1 + leak)
    mirrored = np.array(_nearest_subsets(bends, wanted, SUBSETS_COMPARED))
    # The slope that a choice lacks is linear in the knots' heights. Moving them all equally far, each up or down,
    # is the least change that makes it 0.
    by_bend = np.where(mirrored, -1.0, leak) / (1 - leak)
    by_slope = np.diff(by_bend, prepend=-1.0, append=0.0)
    by_height = -np.diff(by_slope / np.diff(line.u), prepend=0.0, append=0.0)
    shifts = by_slope @ line.slopes / np.abs(by_height).sum(axis=1)
    found = []
    for row in np.argsort(np.abs(shifts), kind="stable")[:count]:
        moved = BrokenLine(line.u, line.y - shifts[row] * np.sign(by_height[row]))
        solution, missing = _corner_nodes(moved, activation, mirrored[row])
        found.append((solution, abs(float(shifts[row])) + abs(missing)))
    return found


def _leak(activation: Activation) -> float:
    """The activation's slope left of 0."""
    return activation.tails.left[0] if activation.tails else 0.0


def _corner_nodes(line: BrokenLine, activation: Activation, mirrored: Mask) -> tuple[Solution[HiddenNodes], float]:
    """Nodes that agree with the line at 0 and bend as it does, and the slope that they lack."""
    leak = _leak(activation)
    nodes = HiddenNodes(activation, np.where(mirrored, -1.0, 1.0), line.u[1:-1], 1.0)
    a = np.diff(line.slopes) / (1 - leak)
    c = line.y[0] - a @ nodes.values(np.zeros(1))[:, 0]
    # The same slope is lacking on every piece. On the flattest, rounding hides it least.
    flattest = np.abs(line.slopes).argmin()
    node_slopes = np.where((np.arange(len(a)) < flattest) != mirrored, 1.0, leak) * nodes.w
    return Solution(nodes, a, float(c), 0.0), float(line.slopes[flattest] - a @ node_slopes)


def _nearest_subsets(terms: Array, wanted: float, count: int) -> list[Mask]:
    """Up to `count` subsets whose sums are near `wanted`.

    Of many terms, only an evenly spread few are searched. Of the others, a subset takes the first so many.
    """
    searched = np.unique(np.linspace(0, len(terms) - 1, min(MOST_SEARCHED_CORNERS, len(terms))).round().astype(int))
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
        subset[rest[:prefix]] = True
        subset[halves[0]], subset[halves[1]] = bits[0][row], bits[1][partner[row]]
        subsets.append(subset)
    return subsets
