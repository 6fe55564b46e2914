"""The narrowest corridor through which a given number of nodes can lay a line, by each of the two solvers."""

import math
from collections.abc import Callable
from itertools import product

from approxlab.arrays import Array
from approxlab.solvers.layered.layout import Layout, Split
from approxlab.solvers.layered.packing import packed
from approxlab.solvers.layered.sharing import Corridor, shared
from approxlab.solvers.linear.minimax import least_tolerance, line_along
from approxlab.solvers.linear.minimum_link import minimum_link_path

Corridors = Callable[[float], tuple[Array, Array, Array]]  # From a tolerance to points u, and the limits at each.

# Empirical: the tolerance is found to within these shares of itself: in a rough search, a usual one and a thorough one.
ROUGH, PRECISION, THOROUGH_PRECISION = 0.3, 0.04, 0.01
# Empirical: sharing usually reaches a tolerance about this many times less than packing does.
SHARING_GAIN = 2
# Empirical: these changes are tried to the nodes that rest and, in a thorough search, to each side of the split.
CHANGES = (0, -1, 1)


def best_layouts(corridors: Corridors, width: int, guess: float, least: float, thorough: bool) -> tuple[Layout, Layout]:
    """The best shared layout and the best packed one, from `width` nodes. No tolerance below `least` is tried.

    Sharing wins on a smooth curve, and packing on one that keeps changing its bend. So packing is searched roughly at
    first, for its split, and closely only if it may win.
    """

    def packing_within(tolerance: float) -> Layout:
        u, lower, upper = corridors(tolerance)
        path = minimum_link_path(u.tolist(), lower.tolist(), upper.tolist(), joined=True, most=2 * len(u))
        return packed(line_along(path, u))

    precision = THOROUGH_PRECISION if thorough else PRECISION
    packing, _, tolerance = least_tolerance(packing_within, width**2, guess, least, ROUGH)
    growth = width / math.sqrt(packing.needed)
    split = Split(int(growth * packing.split.convex), int(growth * packing.split.concave))
    start = max(tolerance / SHARING_GAIN, least)
    sharing, reached = _best_shared(corridors, width, split, start, least, precision, CHANGES if thorough else (0,))
    if tolerance < (1 + ROUGH) * reached:
        closer, _, within = least_tolerance(packing_within, width**2, tolerance / growth**4, least, precision)
        packing = closer if within < tolerance else packing
    return sharing, packing


def _best_shared(
    corridors: Corridors, width: int, near: Split, guess: float, least: float, precision: float, moves: tuple[int, ...]
) -> tuple[Layout, float]:
    """Each plan is tried at the guess. The one that leaves most cells to spare is then searched."""

    def corridor_at(tolerance: float) -> Corridor:
        return Corridor(*(each.tolist() for each in corridors(tolerance)))

    trial = corridor_at(guess)
    splits = (Split(max(near.convex + i, 0), max(near.concave + j, 0)) for i, j in product(moves, moves))
    plans = product([split for split in dict.fromkeys(splits) if split.nodes < width] or [Split(0, 0)], CHANGES)
    loads = {(split, rest): shared(trial, split, rest).needed / (width - split.nodes) for split, rest in plans}
    split, rest = min(loads, key=loads.__getitem__)
    layout, _, tolerance = least_tolerance(
        lambda tolerance: shared(corridor_at(tolerance), split, rest),
        width - split.nodes,
        guess * loads[split, rest] ** 2,
        least,
        precision,
    )
    return layout, tolerance
