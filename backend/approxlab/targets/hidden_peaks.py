"""Finding a field's spikes from the formula's own parts, however many variables it has.

Samples see nothing of exp(−1e5·r²) but 0, and in many variables boxes are too many to halve. But the part's enclosure
shows that it may be far taller somewhere, and its argument −1e5·r² is broad and easy to climb.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.optimize import minimize

from approxlab.arrays import Array
from approxlab.formula.tree import Apply, Node, Number, apply, walk
from approxlab.rigorous import evaluate
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.formula import Formula

Heights = Callable[[Array], Array]  # From rows of the unit box to a value for each.

# These operations make a sum, whose terms are looked at apart, and a product, whose factors are climbed in turn.
SUMS, PRODUCTS = {"+", "neg"}, {"*", "and"}
# These operations change where their first two arguments cross.
DIFFERENCES = {"<", "≤", ">", "≥", "max", "min"}

# The constants below are empirical.
# The values at this many points show how tall a part of the formula usually is.
SAMPLES = 512
# A part is climbed if its enclosure is this many times as tall as its samples.
HIDDEN = 4
# The search ends once the parts that it has climbed have this many operations.
MOST_WORK = 2_000
# In fewer variables than this, narrow_features.py finds every spike that a fit could follow.
FEWEST_VARIABLES = 4
# A climb takes its slopes over these distances in turn, with this many evaluations for each. The long distances smooth
# out the kinks of abs and max.
DIFFERENCE_STEPS, MOST_EVALUATIONS = (1e-1, 1e-2, 1e-4, 1e-7), 30
# A peak is a spike if, this far off in the unit box, it has under this share of its height.
WIDEST, FALL = 0.1, 0.03
# Points are put around a spike at these distances, and this many at each.
RADII, POINTS_A_RADIUS = np.geomspace(WIDEST, 1e-7, 19), 16
# A point is on a spike's flank if it is more than this share of the height from both its foot and its tip.
FLANK = 1e-3


def spike_points(formula: Formula, domain: Array, samples: Array) -> Array:
    """Rows of the domain on the tips and flanks of its spikes. `samples` are spread evenly in the unit box."""
    if len(domain) < FEWEST_VARIABLES:
        return np.empty((0, len(domain)))

    def place(u: Array) -> Array:
        x: Array = np.clip(domain[:, 0] + u * np.ptp(domain, axis=1), domain[:, 0], domain[:, 1])
        return x

    def values(part: Node, u: Array) -> Array:
        found = evaluate.values(part, dict(zip(formula.variables, place(u).T, strict=True)))
        return np.broadcast_to(np.nan_to_num(found, posinf=0, neginf=0), len(u))

    found: Array
    found, samples, work = np.empty((0, len(domain))), samples[:SAMPLES], 0
    with np.errstate(all="ignore"):  # A part may overflow, or have no bound.
        for part, height in _enclosed_parts(formula, domain):
            seen = values(part, samples)
            size_at = partial(_distance, partial(values, part), float(np.median(seen)))
            tall = HIDDEN * float(np.ptp(seen))
            if not height > tall or (size_at(found) > max(tall, height / HIDDEN)).any():
                continue
            tip = _climbed(part, samples[size_at(samples).argmax()], size_at, values)
            if size_at(tip[None])[0] > max(tall, 2 * size_at(found).max(initial=0.0)):
                found = np.vstack([found, _around(tip, size_at, samples)])
            if (work := work + sum(1 for _ in walk(part))) > MOST_WORK:
                break
    return place(found)


def _enclosed_parts(formula: Formula, domain: Array) -> list[tuple[Apply, float]]:
    """Each part that is not a sum, the outermost first, with the height of its enclosure on the whole domain."""
    parts: list[tuple[Apply, float]] = []

    def noted(node: Node, result: Series, _: Sequence[Series]) -> Series:
        if isinstance(node, Apply) and node.operation not in SUMS:
            parts.append((node, float(result.range.hi[0] - result.range.lo[0])))
        return result

    sides = zip(formula.variables, domain, strict=True)
    evaluate.series(formula.tree, {name: Series.variable(ends[:1], ends[1:], 0) for name, ends in sides}, noted)
    return parts[::-1]


def _distance(heights: Heights, level: float, u: Array) -> Array:
    distances: Array = np.abs(heights(u) - level)
    return distances


def _climbed(part: Node, u: Array, size_at: Heights, values: Callable[[Node, Array], Array]) -> Array:
    """A function is tallest where its argument is least, greatest or 0. A product's factors are climbed in turn."""
    if not isinstance(part, Apply) or part.operation in SUMS:
        return u
    if part.operation in PRODUCTS:
        for factor in part.arguments:
            moved = _climbed(factor, u, partial(_distance, partial(values, factor), 0.0), values)
            u = moved if size_at(moved[None])[0] >= size_at(u[None])[0] else u
        return u
    first, *others = part.arguments
    if part.operation in DIFFERENCES and others:
        argument = partial(values, apply("+", first, apply("neg", others[0])))
    else:
        argument = partial(values, others[0] if part.operation == "/" or isinstance(first, Number) else first)
    goals: list[Heights] = [argument, lambda v: -argument(v), lambda v: argument(v) ** 2]
    tries = np.array([u, *(_lowest(goal, u) for goal in goals)])
    best: Array = tries[size_at(tries).argmax()]
    return best


def _lowest(heights: Heights, u: Array) -> Array:
    scale, d = float(abs(heights(u[None])[0])) or 1.0, len(u)

    def with_slopes(at: Array, step: float) -> tuple[float, Array]:
        ahead, behind = np.minimum(at + step * np.eye(d), 1), np.maximum(at - step * np.eye(d), 0)
        found = heights(np.vstack([at, ahead, behind])) / scale
        return float(found[0]), (found[1 : d + 1] - found[d + 1 :]) / np.diag(ahead - behind)

    for step in DIFFERENCE_STEPS:
        u = minimize(
            partial(with_slopes, step=step),
            u,
            method="L-BFGS-B",
            jac=True,
            bounds=[(0, 1)] * d,
            options={"maxfun": MOST_EVALUATIONS, "maxls": 8, "ftol": 0.0, "gtol": 0.0},
        ).x
    return u


def _around(tip: Array, size_at: Heights, samples: Array) -> Array:
    """The tip and points on its flanks, or none if it is only the top of a broad slope."""
    offsets = 2 * samples[: len(RADII) * POINTS_A_RADIUS].reshape(len(RADII), POINTS_A_RADIUS, -1) - 1
    # A point that would leave the box is reflected into it.
    points = (1 - np.abs(1 - np.abs(tip + RADII[:, None, None] * offsets))).reshape(-1, len(tip))
    shares = size_at(points) / size_at(tip[None])
    if np.median(shares[:POINTS_A_RADIUS]) > FALL:
        return samples[:0]
    return np.vstack([tip, points[(shares > FLANK) & (np.abs(shares - 1) > FLANK)]])
