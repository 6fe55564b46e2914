"""Finding a target's spectrum: in closed form where its formula has one, and else by fitting a Fourier series."""

from functools import lru_cache

import numpy as np
from scipy.linalg import solve

from approxlab.arrays import Array, Indices, sums_by
from approxlab.measure.errors import Errors
from approxlab.methods.barron import words
from approxlab.methods.barron.spectrum import Gaussian, Spectrum, Waves
from approxlab.methods.discretisation import cells_of, quadrature, scattered
from approxlab.methods.scaling import Scaling
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.structure import as_exponentials, as_gaussian
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.field import TESTING, Field, sobol
from approxlab.targets.kinds import ByKind
from approxlab.targets.target import FunctionTarget

# The constants below are empirical.
# A closed form with numbers above this is not used, as they come too near to overflow once errors are squared.
LARGEST_CLOSED_FORM = 1e120
# The fitted series has a period of this many lengths of the box. It exceeds 1, as the target need not be periodic.
PERIOD = 1.5
# The fit minimises half the squared error, plus this many times the Barron norm.
PENALTY = 3e-6
# That minimum is found by this many rounds of reweighted least squares.
REWEIGHTINGS = 6
# Reweighting divides by each amplitude, so it takes none as smaller than this.
LEAST_AMPLITUDE = 1e-9
# In one variable the series has the first number of harmonics, or the second if that is not close enough.
HARMONICS_ON_A_LINE = (48, 256)
# A series is close enough if it misses by less than this share of the target's range.
CLOSE_ENOUGH = 1e-3
# In one variable the series is fitted on about this many cells, and checked on about this many.
FITTED_CELLS, CHECKED_CELLS = 300, 1_200
# In two variables the series has this many harmonics in each.
HARMONICS_ON_A_PLANE = 10
# In two variables the series is fitted at this many points, and checked at this many.
FITTED_POINTS, CHECKED_POINTS = 2_048, 4_096
# More points than this are pooled in as many equal bins, which are far shorter than any wave.
MOST_POINTS_ON_A_LINE = 4_096
# To bound memory, at most this many pairs of a point and a wave are checked at a time.
BLOCK = 1_000_000


@lru_cache(maxsize=16)
def spectrum_of(target: FunctionTarget) -> Spectrum:
    """A target of more than two variables is refused, unless its spectrum has a closed form."""
    with np.errstate(all="ignore"):  # A closed form that overflows is passed over.
        exact = _closed_form(target.formula, target.domain) if target.formula else None
        if exact and abs(exact.norm) + abs(exact.at_centre) < LARGEST_CLOSED_FORM:
            return exact
    if target.dimension > 2:
        raise words.no_closed_form()
    return ByKind(curve=_fitted_on_a_line, field=_fitted_on_a_plane)(target)


def _closed_form(formula: Formula, domain: Array) -> Spectrum | None:
    centre, half_widths = domain.mean(axis=1), np.ptp(domain, axis=1) / 2
    if terms := as_exponentials(formula.tree, formula.variables):
        coefficients, w = terms
        # Each real wave is a pair of terms with opposite w. Keep the one whose first non-zero entry is positive.
        leading = w[np.arange(len(w)), (w != 0).argmax(axis=1)]
        kept, constant = leading > 0, float(coefficients[leading == 0].sum().real)
        theta = np.angle(coefficients[kept]) + w[kept] @ centre
        return Waves(2 * np.abs(coefficients[kept]), w[kept], theta, half_widths, constant)
    if gaussian := as_gaussian(formula.tree, formula.variables):
        constant, _, (_, linear, square) = gaussian
        peak = np.where(square < 0, -linear / (2 * square), centre)
        top, middle = formula(*np.column_stack([peak, centre]))
        return Gaussian(float(top - constant), np.sqrt(-2 * square), centre - peak, half_widths, float(middle))
    return None


def _fitted_on_a_line(curve: Curve) -> Waves:
    scaling = Scaling.of(curve)
    for count in HARMONICS_ON_A_LINE:
        edges = np.union1d(cells_of(curve, FITTED_CELLS), np.linspace(curve.lo, curve.hi, 2 * count))
        points = _binned(quadrature(curve, scaling, edges))
        checks = quadrature(curve, scaling, np.union1d(edges, cells_of(curve, CHECKED_CELLS)))
        waves = _penalised_series(scaling, np.arange(1, count + 1)[:, None], points, checks)
        if waves.residual < CLOSE_ENOUGH * scaling.span:
            break
    return waves


def _binned(points: WeightedPoints) -> WeightedPoints:
    if len(points.u) <= MOST_POINTS_ON_A_LINE:
        return points
    bins = (points.u * MOST_POINTS_ON_A_LINE).astype(np.intp)
    weights, u, y = (sums_by(bins, points.weights * values) for values in (1.0, points.u, points.y))
    used = weights > 0
    return WeightedPoints(u[used] / weights[used], y[used] / weights[used], weights[used])


def _fitted_on_a_plane(field: Field) -> Waves:
    scaling, n = Scaling.of(field), HARMONICS_ON_A_PLANE
    grid = np.stack(np.meshgrid(np.arange(n + 1), np.arange(-n, n + 1)), axis=-1).reshape(-1, 2)
    harmonics = grid[(grid[:, 0] > 0) | (grid[:, 1] > 0)]  # One of each pair ±w.
    u = sobol(2, CHECKED_POINTS, TESTING)
    checks = WeightedPoints.even(u, scaling.scaled(field.values_in_unit_box(u)))
    return _penalised_series(scaling, harmonics, scattered(field, scaling, FITTED_POINTS), checks)


def _penalised_series(scaling: Scaling, harmonics: Indices, points: WeightedPoints, checks: WeightedPoints) -> Waves:
    """Least squares on `points` plus a price on the Barron norm, by iteratively reweighted least squares.

    That is a group lasso, in which each wave's cosine and sine are one group. The residual is measured on `checks`.
    """
    w = harmonics * (2 * np.pi / PERIOD)

    def phases(u: Array) -> Array:
        return (u.reshape(len(u), -1) - 0.5) @ w.T

    fitted, r = phases(points.u), np.abs(w).sum(axis=1) / 2
    design = np.hstack([np.cos(fitted), np.sin(fitted), np.ones((len(fitted), 1))])
    gram, moments = design.T @ (design * points.weights[:, None]), design.T @ (points.weights * points.y)
    amplitudes = 1 / r**2
    for _ in range(REWEIGHTINGS):
        prices = np.append(np.tile(PENALTY * r / np.maximum(amplitudes, LEAST_AMPLITUDE), 2), 0.0)
        weights = solve(gram + np.diag(prices), moments, assume_a="pos")
        cosines, sines = weights[:-1].reshape(2, -1)
        amplitudes = np.hypot(cosines, sines)
    theta, blocks = -np.arctan2(sines, cosines), np.array_split(checks.u, len(checks.u) * len(w) // BLOCK + 1)
    series = np.concatenate([np.cos(phases(u) + theta) @ amplitudes for u in blocks]) + weights[-1]
    return Waves(
        amplitudes=amplitudes * scaling.span,
        w=w / scaling.lengths,
        theta=theta,
        half_widths=scaling.lengths / 2,
        constant=scaling.middle + scaling.span * float(weights[-1]),
        residual=Errors.of(series - checks.y, checks.weights).l2 * scaling.span,
    )
