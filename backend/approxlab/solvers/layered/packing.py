"""Any given broken line from two layers, exactly: each second-layer node rests in every other cell.

Two neighbouring cells then hold as many corners of each sign as there are nodes for it. So m nodes make about m²/8
pieces of a convex line, and m²/16 of a line that bends both ways alike.
"""

import math
from functools import cache
from itertools import product

import numpy as np

from approxlab.arrays import Mask
from approxlab.solvers.layered.layout import FIRST_LAYER, Layout, Split
from approxlab.solvers.linear.broken_line import BrokenLine

# Empirical: the search tries these changes to each side of the split. Steps of two get over the cells' rounding.
MOVES = (-2, -1, 0, 1, 2)
# Empirical: the search starts from the best K = √(factor·n) for these factors.
START_FACTORS = (2, 1.75, 1.5, 1.25, 1, 0.75)


def packed(line: BrokenLine) -> Layout:
    """The line from as few nodes as a local search finds. `needed` is the square of their number."""
    is_convex = np.diff(line.slopes) > 0
    corners = _Corners(is_convex)

    @cache
    def nodes_for(split: Split) -> float:
        return split.nodes + corners.cells(split)[1]

    # With K nodes, n corners of one sign take 2n/K cells, and K + 2n/K is least at K = √(2n).
    # Where the two signs share their cells, each pays for half of them, and K = √n is best.
    counts = is_convex.sum(), (~is_convex).sum()
    split = min((Split(*(round(math.sqrt(each * n)) for n in counts)) for each in START_FACTORS), key=nodes_for)
    while True:
        near = (Split(max(split.convex + i, 0), max(split.concave + j, 0)) for i, j in product(MOVES, MOVES))
        if nodes_for(best := min(near, key=nodes_for)) >= nodes_for(split):
            break
        split = best
    ends, _ = corners.cells(split)
    # Taking the nodes of a sign in rotation never uses one twice within two cells.
    makers = np.full(len(is_convex), FIRST_LAYER)
    inside = ~np.isin(np.arange(len(is_convex)), ends)
    for chosen, first, count in ((is_convex, 0, split.convex), (~is_convex, split.convex, split.concave)):
        makers[chosen & inside] = first + np.arange((chosen & inside).sum()) % max(count, 1)
    return Layout(line, makers, split, nodes_for(split) ** 2)


class _Corners:
    """The corners of each sign: where they are among all the corners, and how many come before each of those."""

    def __init__(self, is_convex: Mask) -> None:
        self.count = len(is_convex)
        self.places: list[list[int]] = [np.flatnonzero(each).tolist() for each in (is_convex, ~is_convex)]
        self.before: list[list[int]] = [np.append(0, np.cumsum(each)).tolist() for each in (is_convex, ~is_convex)]

    def cells(self, split: Split) -> tuple[list[int], float]:
        """The corners at which greedy cells end, and the number of cells, with the last as a fraction."""
        ends: list[int] = []
        start, free = 0, [split.convex, split.concave]
        while True:
            end = self.count
            for places, before, spare in zip(self.places, self.before, free, strict=True):
                if (first_too_many := before[start] + spare) < len(places):
                    end = min(end, places[first_too_many])
            used = [before[end] - before[start] for before in self.before]
            if end == self.count:
                return ends, len(ends) + (sum(used) + 1) / (sum(free) + 2)
            ends.append(end)
            start, free = end + 1, [split.convex - used[0], split.concave - used[1]]
