"""Stage one of `two-stage`: a sum of exponentials within a tolerance of the target, with a small ‖a‖₁.

Each exponential is scaled to a maximum of 1 on the box. Stage two must then match exp to ε/(2‖a‖₁), so a small
‖a‖₁ is what keeps the final width practical. A linear program minimises a weighted ‖a‖₁ over a fixed dictionary of
exponents, subject to the tolerance at a few points. Points where the result misses are added, and it is solved again
(a cutting-plane method).
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.errors import survey
from approxlab.measure.on_field import proven
from approxlab.methods.discretisation import cells_of, chebyshev_points
from approxlab.methods.scaling import Scaling
from approxlab.methods.two_stage import words
from approxlab.model.activations import NAMED, Activation
from approxlab.model.network import Network
from approxlab.targets.curve import Curve
from approxlab.targets.kinds import as_curve, as_field
from approxlab.targets.narrow_features import feature_points
from approxlab.targets.target import FunctionTarget

# The constants below are empirical.
# The linear program aims at this share of the tolerance, as the sum overshoots a little between its points.
AIMED_AT = 0.88
# A point may join the program if its error is above this share of the tolerance.
NEAR_MISS = 0.93
# A sum is accepted if its measured error is within this share of the tolerance.
ACCEPTED = 0.98
# The program is solved at most this many times.
ROUNDS = 5
# Each round adds at most this many points, besides the worst.
ADDED_POINTS = 40
# A weight costs double if its exponent varies by this much over the box.
DOUBLE_PRICE_RANGE = 300
# For wave activations that range is only this, as they need many more nodes to follow exp over a long one.
DOUBLE_PRICE_RANGE_FOR_WAVES = 5
# The program allows no weight above this.
LARGEST_WEIGHT = 1e9
# The program gives up after this many iterations of the simplex method.
SIMPLEX_ITERATIONS = 3_000
# Least squares, which is the last resort, uses at most this many points.
LEAST_SQUARES_POINTS = 2_500
# It ignores singular values below this share of the largest.
LEAST_SQUARES_CUTOFF = 1e-13

# In one variable the exponentials are exp(±r·u), for these rates r and for u from 0 to 1.
RATES_ON_A_LINE = np.concatenate([[0.5, 1], np.linspace(1.4, 14, 28) ** 2, np.geomspace(280, 1e5, 10)])
# In two variables each exponential has one of these rates along each side of the unit box.
RATES_ON_A_PLANE = np.array([-11, -6, -3.5, -2, -1, 0, 1, 2, 3.5, 6, 11])
# Points are added at these distances from each end, as the steepest exponentials are all but 0 farther in.
NEAR_AN_END = np.geomspace(2e-6, 2e-3, 12)
# In one variable this many Chebyshev points are added too.
CHEBYSHEV_POINTS = 40
# A curve is fitted on about this many cells and checked on about this many. The program starts with at most the last
# number of points.
FITTED_CELLS, CHECKED_CELLS, MOST_FITTED_POINTS = 60, 3_000, 400
# A field is fitted on a grid with this many points along each side, and checked on one with this many.
FITTED_A_SIDE, CHECKED_A_SIDE = 11, 201


@dataclass(frozen=True, eq=False)
class Exponentials:
    network: Network  # Of exp nodes.
    ranges: Array  # Each exponent runs from minus this to 0 on the box.
    error: float  # From the resolved grid in one variable, and from the proof in two.
    is_certain: bool = True  # False if that proof failed, so that the error is only the largest that was found.

    @property
    def a(self) -> Array:
        return self.network.layers[1].weights.ravel()

    @property
    def weight_norm(self) -> float:
        """‖a‖₁."""
        return float(np.abs(self.a).sum())

    @property
    def steepest(self) -> int:
        """The index of the exponent with the longest range."""
        return int(self.ranges.argmax())


def stage_one(target: FunctionTarget, activation: Activation, tolerance: float) -> Exponentials:
    """A sum within the tolerance of the target, which suits the activation of stage two; or a refusal."""
    double_price_range = DOUBLE_PRICE_RANGE_FOR_WAVES if activation.character == "wave" else DOUBLE_PRICE_RANGE
    h = _search(target, tolerance, double_price_range)
    if h.error > tolerance:
        raise words.stage_one_failed(tolerance, h.error, jumps=target.largest_jump > 2 * tolerance)
    return h


@lru_cache(maxsize=16)
def _search(target: FunctionTarget, tolerance: float, double_price_range: float) -> Exponentials:
    """If the tolerance cannot be met, the nearest sum that was found."""
    scaling, curve = Scaling.of(target), as_curve(target)
    v, u, checks = _on_a_line(curve, scaling) if curve else _on_a_plane()
    if field := as_field(target):
        checks = np.vstack([checks, field.in_unit_box(feature_points(field))])
    b, ranges = -np.maximum(v, 0).sum(axis=1), np.abs(v).sum(axis=1)
    wanted, prices = scaling.scaled(target.values_in_unit_box(checks)), 1 + ranges / double_price_range

    def measured(a: Array, c: float) -> tuple[Exponentials, Array]:
        """The sum with these weights, and its error at each of the checks."""
        used = np.flatnonzero(a)
        misses = np.abs(np.exp(checks @ v[used].T + b[used]) @ a[used] + c - wanted) * scaling.span
        network = scaling.network(NAMED["exp"], v[used], b[used], a[used], c)
        error = survey(curve, network).errors.sup if curve else float(misses.max())
        return Exponentials(network, ranges[used] if len(used) else np.ones(1), error), misses

    def settled(result: Exponentials, goal: float) -> tuple[Exponentials, Array]:
        """In two variables, a sum that meets the goal at the checks is then proven. Its worst point comes too."""
        if not field or result.error > goal:
            return result, checks[:0]
        found, proof = proven(field, result.network)
        is_proven = proof.bound is not None and (proof.bound <= tolerance or not proof.obstacle)
        error = proof.bound if proof.bound is not None and is_proven else found.errors.sup
        return replace(result, error=error, is_certain=is_proven), field.in_unit_box(found.worst_at[None])

    constant = settled(measured(np.zeros(len(v)), 0.0)[0], tolerance)[0]
    if constant.error <= tolerance:
        return constant
    tries = [constant]
    for _ in range(ROUNDS):
        columns, y = np.exp(u @ v.T + b), scaling.scaled(target.values_in_unit_box(u))
        if not (found := _least_weights(columns, y, AIMED_AT * tolerance / scaling.span, prices)):
            break
        result, misses = measured(*found)
        result, worst = settled(result, ACCEPTED * tolerance)
        if result.error <= (tolerance if len(worst) else ACCEPTED * tolerance):
            return result
        tries.append(result)
        over = np.flatnonzero(misses > NEAR_MISS * tolerance)
        u = np.vstack([u, checks[over[:: len(over) // ADDED_POINTS + 1]], checks[misses.argmax()], worst])
    # The last resort is least squares, whatever the size of its weights.
    some = slice(None, None, len(checks) // LEAST_SQUARES_POINTS + 1)
    columns = np.column_stack([np.exp(checks[some] @ v.T + b), np.ones(len(checks[some]))])
    weights = np.linalg.lstsq(columns, wanted[some], rcond=LEAST_SQUARES_CUTOFF)[0]
    tries.append(measured(weights[:-1], weights[-1])[0])
    return settled(min(tries, key=lambda result: result.error), tolerance)[0]


def _on_a_line(curve: Curve, scaling: Scaling) -> tuple[Array, Array, Array]:
    """In the unit box, as rows: the exponents v to choose from, the points to fit, and many more to check."""
    ends = np.concatenate([chebyshev_points(CHEBYSHEV_POINTS), NEAR_AN_END, 1 - NEAR_AN_END])
    u, checks = (np.union1d(scaling.u(cells_of(curve, count)), ends) for count in (FITTED_CELLS, CHECKED_CELLS))
    v = np.append(-RATES_ON_A_LINE, RATES_ON_A_LINE)
    return v[:, None], u[:: len(u) // MOST_FITTED_POINTS + 1, None], checks[:, None]


def _on_a_plane() -> tuple[Array, Array, Array]:
    """The same three, in two variables."""

    def square(axis: Array) -> Array:
        return np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)

    v = square(RATES_ON_A_PLANE)
    return v[v.any(axis=1)], square(chebyshev_points(FITTED_A_SIDE)), square(chebyshev_points(CHECKED_A_SIDE))


def _least_weights(columns: Array, y: Array, tolerance: float, prices: Array) -> tuple[Array, float] | None:
    """The a and c that minimise Σ price·|a| subject to |columns·a + c − y| ≤ tolerance; None if none were found."""
    from scipy.optimize import linprog  # It is slow to import, and few requests need it.

    # The unknowns are a's positive part, a's negative part, c, and the error at each point.
    n, m = columns.shape
    result = linprog(
        np.concatenate([prices, prices, np.zeros(n + 1)]),
        A_eq=np.hstack([columns, -columns, np.ones((n, 1)), -np.eye(n)]),
        b_eq=y,
        bounds=[(0, LARGEST_WEIGHT)] * (2 * m) + [(None, None)] + [(-tolerance, tolerance)] * n,
        method="highs-ds",
        options={"maxiter": SIMPLEX_ITERATIONS, "presolve": False},
    )
    if result.status != 0 or result.x is None:
        return None
    return result.x[:m] - result.x[m : 2 * m], float(result.x[2 * m])
