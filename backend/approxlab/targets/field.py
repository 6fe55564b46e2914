"""A function of several variables on a box: its values at points, and its enclosures on smaller boxes."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.limits import LIMITS
from approxlab.refusal import Notice, Refusal
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.on_boxes import OnBoxes
from approxlab.targets.boxes import even_edges, grid_of
from approxlab.targets.target import FunctionTarget

# Empirical: a field's values may be this many times less exact than a curve's, as its fits are far less exact too.
LOOSER_THAN_CURVES = 30
# Empirical: rounding error is bounded on a grid of at most this many boxes.
MOST_BOXES = 256
# Empirical: this many Sobol points stand for the field when it is scaled or trained on.
SEEN_POINTS = 4_096
# Empirical: the values at this many points set the tolerance for all others.
SCALE_POINTS = 128
# Empirical: this many points are moved to corners, edges and faces, to see whether the formula is undefined there.
BOUNDARY_POINTS = 512
# Derived: a central difference is most accurate with about this step, the cube root of float64's epsilon.
GRADIENT_STEP = 1e-5
# Empirical: the search for a pole closes in on the most extreme value with steps of these lengths.
POLE_RADII = np.geomspace(0.1, 1e-11, 32)
# Empirical: that search tries this many points at each length, and runs in up to this many variables.
POLE_TRIES, POLE_DIMENSION = 63, 10
# Empirical: it reports a pole if the value grew by this factor over each of the last two runs of this many lengths.
POLE_GROWTH, POLE_RUN = 1.2, 8
# These number three independent scramblings of the Sobol sequence, so that a fit never sees its test points.
FITTING, TESTING, SELECTING = range(3)


@lru_cache(maxsize=6)
def _sobol(dimension: int, power: int, stream: int) -> Array:
    from scipy.stats import qmc  # It takes a second and 40 MB, and one variable never needs it.

    return qmc.Sobol(dimension, rng=np.random.default_rng(stream)).random_base2(power)


def sobol(dimension: int, count: int, stream: int) -> Array:
    """`count` rows spread evenly in the unit box. `stream` is FITTING, TESTING or SELECTING."""
    return _sobol(dimension, max(12, math.ceil(math.log2(count))), stream)[:count]


@dataclass(frozen=True, eq=False)
class Field(FunctionTarget):
    formula: Formula
    box: Array  # [low, high] for each variable.
    value_error: float  # A bound on the error of any value.
    unsure: bool  # Whether float64 may miss that bound somewhere, so that each value must be checked.
    notices: tuple[Notice, ...] = ()

    kind = "field"

    @property
    def domain(self) -> Array:
        return self.box

    @property
    def seen_points(self) -> Array:
        return self.place(sobol(self.dimension, SEEN_POINTS, FITTING))

    @property
    def seen_values(self) -> Array:
        return self.y

    def values_at(self, points: Array) -> Array:
        return self(points)

    def __call__(self, x: Array) -> Array:
        """Values at points, one row each."""
        values = self.anywhere(x) if self.unsure else self.formula.raw(*np.ascontiguousarray(x.T))
        if (bad := ~(np.abs(values) <= LIMITS.magnitude)).any():
            problem = "undefined" if np.isnan(values[bad.argmax()]) else "unbounded or too large"
            raise self.refusal(problem, x[bad.argmax()])
        return values

    def anywhere(self, x: Array) -> Array:
        """Values that are each checked, with NaN where there is none."""
        return self.formula(*np.ascontiguousarray(x.T), tolerance=self.value_error if self.unsure else None)

    def with_holes(self, x: Array) -> Array:
        """Values at points, where a hole that has no limit gives NaN and is not refused."""
        return self.anywhere(x) if self.unsure else self(x)

    def refusal(self, problem: str, point: Array) -> Refusal:
        where = ", ".join([f"{value:.4g}" for value in point[:4]] + ["…"] * (len(point) > 4))
        kind = problem.split()[0]
        return Refusal(f"The formula is {problem} at ({where}). Choose a domain that leaves that out.", kind=kind)

    @cached_property
    def y(self) -> Array:
        """The values at `seen_points`."""
        return self(self.seen_points)

    @cached_property
    def on_boxes(self) -> OnBoxes:
        return OnBoxes(self.formula, *grid_of(even_edges(self.domain, MOST_BOXES)))

    def gradients(self, u: Array) -> Array:
        """The gradient at each point u of the unit box, with respect to u, by central differences."""
        steps = GRADIENT_STEP * np.eye(self.dimension)
        ahead, behind = (self(self.place((u[:, None] + sign * steps).reshape(-1, self.dimension))) for sign in (1, -1))
        return (ahead - behind).reshape(u.shape) / (2 * GRADIENT_STEP)


def field_of(formula: Formula, domain: Array) -> Field:
    """The formula on a box. It is refused if sampling finds it undefined or unbounded there."""
    u = sobol(len(domain), SEEN_POINTS, FITTING)
    some = formula.checked(*(domain[:, :1] + u[:SCALE_POINTS].T * np.ptp(domain, axis=1, keepdims=True)))
    tolerance = LOOSER_THAN_CURVES * formula.tolerance_for(some[np.isfinite(some)])
    error = _rounding_error(formula, domain)
    field = Field(formula, domain, error, False) if error <= tolerance else Field(formula, domain, tolerance, True)
    # This refuses a formula with no value at a corner, the centre, or the middle of an edge or a face.
    field(field.place(np.round(2 * u[:BOUNDARY_POINTS]) / 2))
    _refuse_poles(field, u[np.abs(field.y - np.median(field.y)).argmax()])
    return field


def _rounding_error(formula: Formula, domain: Array) -> float:
    """A bound on float64's error over the whole domain, from a grid of boxes."""
    lo, hi = grid_of(even_edges(domain, MOST_BOXES))
    return float(formula.rounding_error(*map(Interval, lo.T, hi.T)).max())


def _refuse_poles(field: Field, u: Array) -> None:
    """Climb from the most extreme sample in ever smaller steps. At a pole the values never level off."""
    if field.dimension > POLE_DIMENSION:
        return
    middle, heights = np.median(field.y), []
    offsets = np.vstack([np.zeros(field.dimension), 2 * sobol(field.dimension, POLE_TRIES, SELECTING) - 1])
    for radius in POLE_RADII:
        near = np.clip(u + radius * offsets, 0, 1)
        sizes = np.abs(field(field.place(near)) - middle)
        u = near[sizes.argmax()]
        heights.append(sizes.max())
    last, earlier, earliest = heights[::-POLE_RUN][:3]
    if last > POLE_GROWTH * earlier > POLE_GROWTH**2 * earliest:
        raise field.refusal("unbounded", field.place(u))
