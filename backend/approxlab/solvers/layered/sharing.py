"""A broken line through a corridor, chosen so that each second-layer node can work in nearly every cell.

Extend the two pieces that meet at a corner to an end of their cell. The gap between them there is the size of the
node's input. A node that worked in the last cell brings that gap with it, so its next piece must pass through one given
point, and only the slope is free. The gaps match well of their own accord: where every piece errs by ε, the i-th corner
from an end has a gap of about 16·ε·i, whatever the curvature.

The line is drawn greedily from left to right. Each corner goes to the node with the largest gap that the corridor
allows; or, if that would take too short a step, to a node that rested; or, if none is left, to the first layer.
"""

import math
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from approxlab.solvers.layered.layout import FIRST_LAYER, Layout, Split
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.minimum_link import LATEST_EXIT

# Empirical: a step must be the first share of a free one while a rested node remains, and the second once none does.
GOOD_STEP, LEAST_STEP = 0.6, 0.3
# Empirical: of K nodes of one sign, this times √K rest in each cell. They fill in where no gap matches in the next.
RESERVE = 0.55
# Empirical: a cell ends before any gap could pass so many ranges. Beside a cusp, huge inputs would otherwise cancel.
LARGEST_GAP = 100


class Piece(NamedTuple):
    slope: float
    exit: float  # Where it leaves the corridor,
    height: float  # at this height,
    past: int  # and the first of the corridor's points beyond that: one past the last, if it reaches the end.


class Corridor(NamedTuple):
    u: list[float]
    lower: list[float]
    upper: list[float]

    def furthest(self, x: float, y: float, first: int, flattest: float, steepest: float) -> Piece:
        """Of the lines through (x, y) with slopes in this range, the one that stays in longest from point `first`."""
        u, lower, upper = self
        for i in range(first, len(u)):
            run = u[i] - x
            low, high = (lower[i] - y) / run, (upper[i] - y) / run
            if low > steepest or high < flattest:
                slope, boundary = (steepest, lower) if low > steepest else (flattest, upper)
                inside, outside = y + slope * (u[i - 1] - x) - boundary[i - 1], y + slope * run - boundary[i]
                share = min(max(inside / (inside - outside), 0.0), LATEST_EXIT) if inside != outside else 0.0
                leaves = u[i - 1] + share * (u[i] - u[i - 1])
                leaves = leaves if leaves < u[i] else u[i - 1]
                return Piece(slope, leaves, y + slope * (leaves - x), i)
            if low > flattest:
                flattest = low
            if high < steepest:
                steepest = high
        slope = (flattest + steepest) / 2
        return Piece(slope, u[-1], y + slope * (u[-1] - x), len(u))


def shared(corridor: Corridor, split: Split, more_rest: int = 0) -> Layout:
    """A line through the corridor, from the nodes of this split. `needed` is its cells, with the last as a fraction.

    `more_rest` is added to the usual number of nodes that rest in each cell.
    """
    u, lower, upper = corridor
    convex, concave = range(split.convex), range(split.convex, split.convex + split.concave)
    pools = _Pool(concave, more_rest), _Pool(convex, more_rest)
    points, makers = [(u[0], (lower[0] + upper[0]) / 2)], []
    piece = corridor.furthest(*points[0], 1, -math.inf, math.inf)
    start, cells, in_cell, sharpest = u[0], 1, 0, 0.0
    while piece.past < len(u):
        corner = piece.exit, piece.height
        following = corridor.furthest(*corner, piece.past, -math.inf, math.inf)
        bend = following.slope - piece.slope
        pool = pools[bend > 0]
        maker, sharpest = FIRST_LAYER, max(sharpest, abs(bend))
        has_room = pool.has_room and sharpest * (following.exit - start) <= LARGEST_GAP
        if has_room and (rank := bisect_right(pool.gaps, abs(bend) * (piece.exit - start)) - 1) >= 0:
            enough = (GOOD_STEP if pool.rested else LEAST_STEP) * (following.exit - piece.exit)
            found = _with_gap(corridor, piece, points[-1][0], start, math.copysign(pool.gaps[rank], bend))
            if found and found[1].exit - piece.exit >= enough:
                (corner, following), maker = found, pool.take_working(rank)
        if has_room and maker == FIRST_LAYER and pool.rested:
            maker = pool.rested.pop()
        if maker == FIRST_LAYER:
            start, cells, in_cell, sharpest = corner[0], cells + 1, 0, 0.0
            for each in pools:
                each.begin_cell(start)
        else:
            pool.corners.append((corner[0], abs(following.slope - piece.slope), maker))
            in_cell += 1
        points.append(corner)
        makers.append(maker)
        piece = following
    line = BrokenLine(*np.transpose([*points, (piece.exit, piece.height)]))
    return Layout(line, np.array(makers, dtype=np.intp), split, cells - 1 + (in_cell + 1) / (split.nodes + 1))


def _with_gap(
    corridor: Corridor, piece: Piece, began: float, start: float, gap: float
) -> tuple[tuple[float, float], Piece] | None:
    """The corner and the piece after `piece`, if that passes `gap` below it at the cell's start; None if none can."""
    u, lower, upper = corridor
    y = piece.height + piece.slope * (start - piece.exit) - gap
    # The corner comes after the piece began and no later than its exit. Up to that exit, the new piece is on the inner
    # side of the old one, so only the corridor's inner wall can stop it.
    latest, wall = (piece.height - y) / (piece.exit - start), upper if gap > 0 else lower
    slopes = [(wall[i] - y) / (u[i] - start) for i in range(bisect_right(u, began), piece.past)]
    flattest, steepest = (
        (latest, min(slopes, default=math.inf)) if gap > 0 else (max(slopes, default=-math.inf), latest)
    )
    if flattest > steepest:
        return None
    following = corridor.furthest(start, y, piece.past, flattest, steepest)
    bend = following.slope - piece.slope
    if not (bend and began < (place := start + gap / bend) <= piece.exit):
        return None
    return (place, piece.height + piece.slope * (place - piece.exit)), following


class _Pool:
    """The second-layer nodes of one sign, within the present cell."""

    def __init__(self, nodes: range, more_rest: int) -> None:
        self.reserve = max(0, min(round(RESERVE * math.sqrt(len(nodes))) + more_rest, len(nodes) // 3))
        self.rested = list(nodes)  # Those that made no corner in the last cell, nor yet in this one.
        self.working: list[int] = []  # Those that made one in the last cell, and none yet in this one,
        self.gaps: list[float] = []  # with their gaps at its start, in rising order.
        self.corners: list[tuple[float, float, int]] = []  # The place, size and node of each corner in this cell.

    @property
    def has_room(self) -> bool:
        return len(self.rested) + len(self.working) > self.reserve

    def take_working(self, rank: int) -> int:
        del self.gaps[rank]
        return self.working.pop(rank)

    def begin_cell(self, start: float) -> None:
        by_gap = sorted((size * (start - place), node) for place, size, node in self.corners)
        self.rested += self.working
        self.gaps, self.working, self.corners = [gap for gap, _ in by_gap], [node for _, node in by_gap], []
