"""The narrowest corridor through which a given number of nodes can lay a line, by each of the two solvers."""

from collections.abc import Callable
from itertools import product

from approxlab.arrays import Array
from approxlab.solvers.layered.layout import Layout, Split
from approxlab.solvers.layered.packing import packed
from approxlab.solvers.layered.sharing import Corridor, shared
from approxlab.solvers.linear.minimax import least_tolerance, line_along
from approxlab.solvers.linear.minimum_link import minimum_link_path

Corridors = Callable[[float], tuple[Array, Array, Array]]  # From a tolerance to points u, and the limits at each.

# All of these are empirical.
PRECISION, PATIENT_PRECISION = 0.04, 0.01  # Of the tolerance, relative.
SHARING_GAIN = 2  # Sharing usually reaches a tolerance about this many times less than packing does.
CHANGES = (0, -1, 1)  # To the nodes that rest, and, in a thorough search, to each side of the split.


def best_packed(corridors: Corridors, width: int, guess: float, least: float) -> tuple[Layout, float]:
    """The minimum-link path with the least tolerance that `width` nodes can make, and that tolerance."""

    def attempt(tolerance: float) -> Layout:
        u, lower, upper = corridors(tolerance)
        path = minimum_link_path(u.tolist(), lower.tolist(), upper.tolist(), joined=True, most=2 * len(u))
        return packed(line_along(path, u))

    layout, _, tolerance = least_tolerance(attempt, width**2, guess, least, PRECISION)
    return layout, tolerance


def best_shared(
    corridors: Corridors, width: int, near: Split, packed_tolerance: float, least: float, thorough: bool
) -> Layout:
    """The same for lines that share nodes between cells. The split and the tolerance start from packing's."""

    def corridor_at(tolerance: float) -> Corridor:
        return Corridor(*(each.tolist() for each in corridors(tolerance)))

    guess = max(packed_tolerance / SHARING_GAIN, least)
    trial, moves = corridor_at(guess), CHANGES if thorough else (0,)
    splits = (Split(max(near.convex + i, 0), max(near.concave + j, 0)) for i, j in product(moves, moves))
    plans = product(dict.fromkeys(split for split in splits if split.nodes < width), CHANGES)
    split, more_rest = min(plans, key=lambda plan: shared(trial, *plan).needed / (width - plan[0].nodes))
    precision = PATIENT_PRECISION if thorough else PRECISION
    return least_tolerance(
        lambda tolerance: shared(corridor_at(tolerance), split, more_rest), width - split.nodes, guess, least, precision
    )[0]
