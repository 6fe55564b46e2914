"""The method `bumps`: one bump for each cell of a grid, in two hidden layers. The proof is in construction.py."""

import math

import numpy as np

from approxlab.arrays import Array
from approxlab.methods.bumps import words
from approxlab.methods.bumps.construction import Bumps, gamma_for, network_of, node_count, skirts_error
from approxlab.methods.bumps.details import BumpsDetails
from approxlab.methods.bumps.modulus import cell_centres, cells_needed, fewest_cells, modulus
from approxlab.methods.bumps.pictures import ILLUSTRATIONS
from approxlab.methods.method import LONG_SLIDER_ENDS, Fit, Method, NoOptions, Task, Widths
from approxlab.methods.words import only_activations, only_functions
from approxlab.targets.target import Kind

# The constants below are empirical.
# The skirts of the bumps spend only this share of ε/2, so that the bound cannot round to above ε.
ROUNDING_MARGIN = 1 - 1e-9
# The skirts may always err by this share of the mean height, or a constant target would get vertical ones.
LEAST_SKIRTS_ERROR = 1e-3
# On a box at the origin a skirt is at least this share of a cell's side, as steeper ReLUs cancel badly.
NARROWEST_SKIRT = 1e-7
# An error curve offers no more nodes than this, as wider grids keep it waiting.
WIDEST_ON_A_CURVE = 2499


def build(task: Task[NoOptions]) -> Fit[BumpsDetails, Bumps]:
    target, d, k = task.function, task.target.dimension, _cells_a_side(task)
    omega, heights = modulus(target, k), target.values_in_unit_box(cell_centres(k, d))
    mean_height = float(np.abs(heights).mean())
    # The cells take half of ε, and the skirts the other half. Given a width, the skirts take as much as the cells.
    if task.epsilon:
        allowed = task.epsilon / 2 * ROUNDING_MARGIN
    else:
        allowed = max(omega if math.isfinite(omega) else 0.0, LEAST_SKIRTS_ERROR * mean_height)
    gamma = gamma_for(allowed, mean_height, k, d)
    if gamma < _narrowest_skirt(target.domain) / k:
        raise words.too_steep(task.epsilon)
    bumps, skirts = Bumps(k, gamma, heights), skirts_error(mean_height, gamma, k, d)
    bounded = math.isfinite(omega + skirts)
    return Fit(
        network=network_of(target.domain, bumps),
        explanation=words.explanation(k, d, omega, skirts),
        guarantee=words.guarantee(k, d, omega + skirts) if bounded else None,
        details=BumpsDetails(cells_a_side=k, gamma=gamma, omega=omega if bounded else None, skirts=skirts),
        workings=bumps,
        notices=() if bounded else (words.NO_GUARANTEE,),
    )


def _cells_a_side(task: Task[NoOptions]) -> int:
    """The most that the width allows or, given an epsilon, the fewest with ω ≤ ε/2."""
    target, d, epsilon = task.function, task.target.dimension, task.epsilon
    if task.width < node_count(1, d):
        raise words.too_narrow(d)
    most = max(k for k in range(1, int(task.width ** (1 / d)) + 1) if node_count(k, d) <= task.width)
    if epsilon is None:
        return most
    if modulus(target, most) > epsilon / 2:
        if target.largest_jump > epsilon / 2:
            raise words.jump_too_large()
        raise words.too_many_cells(max(cells_needed(target, epsilon / 2), most + 1), d, epsilon, task.width)
    return fewest_cells(target, epsilon / 2, most)


def _narrowest_skirt(domain: Array) -> float:
    """As a share of a cell's side. A box far from the origin has fewer digits to spare."""
    return float(NARROWEST_SKIRT * float((np.abs(domain).max(axis=1) / np.ptp(domain, axis=1)).max()) ** 0.5)


def _widths(kind: Kind, dimension: int) -> Widths:
    """Only the widths that fill a grid of k cells a side are worth measuring."""
    sides = (1, 2, 4, 8, 16, 32, 64, 128) if dimension == 1 else (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
    filled = [node_count(k, dimension) for k in sides]
    return Widths(
        curve=tuple((width,) for width in filled if width <= WIDEST_ON_A_CURVE),
        least=filled[0],
        opening=8 * filled[0],
        slider_ends=LONG_SLIDER_ENDS,
    )


METHOD = Method(
    name="bumps",
    title="Bumps",
    summary="One bump for each cell of a grid, in two hidden layers. It bounds the mean error.",
    build=build,
    options=NoOptions,
    details=BumpsDetails,
    illustrations=ILLUSTRATIONS,
    most_width=lambda *_: 10_000,
    activation_objection=only_activations("bumps", "relu"),
    target_objection=only_functions("bumps", 100),
    cost=lambda task: 3_000 + 60 * task.width,
    norm="l1",
    widths=_widths,
)
