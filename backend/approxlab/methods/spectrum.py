"""A target as a mixture of waves cos(w·(x − x₀) + θ) around the centre x₀ of its box."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.linalg import solve

from approxlab.arrays import Array, Indices
from approxlab.formula import Formula
from approxlab.formula.structure import as_exponentials, as_gaussian
from approxlab.measure.errors import Errors
from approxlab.methods.discretisation import cells_of, quadrature, scattered
from approxlab.methods.scaling import Scaling
from approxlab.refusal import Refusal
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.field import TESTING, Field, sobol

PERIOD = 1.5  # Of the fitted waves, in lengths of the box: the target need not be periodic.
THRIFT = 3e-6  # Empirical: the price of the Barron norm, against half the squared error.


@dataclass(frozen=True, eq=False)
class Waves:
    sizes: Array
    w: Array  # One row for each wave.
    theta: Array
    half_widths: Array
    level: float
    residual: float = 0.0  # The l2 distance from the target.

    @property
    def shares(self) -> Array:
        return self.sizes * (np.abs(self.w) @ self.half_widths)

    @property
    def norm(self) -> float:
        return float(self.shares.sum())

    @property
    def at_centre(self) -> float:
        return self.level + float(self.sizes @ np.cos(self.theta))

    def draw(self, count: int, random: np.random.Generator) -> tuple[Array, Array]:
        chosen = random.choice(len(self.sizes), count, p=self.shares / self.norm)
        return self.w[chosen], self.theta[chosen]


@dataclass(frozen=True, eq=False)
class Bell:
    """A Gaussian, whose spectrum is a Gaussian too."""

    height: float
    spreads: Array  # Of each w_i: 1/s_i.
    offset: Array  # From its peak to the centre of the box.
    half_widths: Array
    at_centre: float
    residual: float = 0.0

    @property
    def norm(self) -> float:
        return abs(self.height) * math.sqrt(2 / math.pi) * float(self.spreads @ self.half_widths)

    def draw(self, count: int, random: np.random.Generator) -> tuple[Array, Array]:
        """r is a sum over the variables, so pick one; weighting its normal by |w_i| makes that one Rayleigh."""
        shares = self.spreads * self.half_widths
        z, picked = (
            random.normal(size=(count, len(shares))),
            random.choice(len(shares), count, p=shares / shares.sum()),
        )
        z[np.arange(count), picked] = random.rayleigh(size=count) * random.choice([-1, 1], count)
        return z * self.spreads, z * self.spreads @ self.offset + math.pi * (self.height < 0)


Spectrum = Waves | Bell


@lru_cache(maxsize=16)
def spectrum_of(target: Curve | Field) -> Spectrum:
    source = target.formula
    with np.errstate(all="ignore"):  # A closed form that overflows is passed over.
        exact = _closed_form(source, target.domain) if isinstance(source, Formula) else None
        if exact and abs(exact.norm) + abs(exact.at_centre) < 1e120:
            return exact
    if target.dimension > 2:
        raise Refusal(
            "In more than two variables, barron needs a spectrum in closed form: a sum or product of sines and "
            "cosines, or a Gaussian. Choose such a target, as the presets wave and gaussian are, or use best.",
            "target",
        )
    return _fitted(target)


def _closed_form(formula: Formula, domain: Array) -> Spectrum | None:
    centre, half_widths = domain.mean(axis=1), np.ptp(domain, axis=1) / 2
    if terms := as_exponentials(formula.tree, formula.variables):
        amplitudes, w = terms
        # Each real wave is a pair of terms with opposite w. Keep the one whose first non-zero entry is positive.
        leading = w[np.arange(len(w)), (w != 0).argmax(axis=1)]
        kept, level = leading > 0, float(amplitudes[leading == 0].sum().real)
        return Waves(
            2 * np.abs(amplitudes[kept]),
            w[kept],
            np.angle(amplitudes[kept]) + w[kept] @ centre,
            half_widths,
            level,
        )
    if bell := as_gaussian(formula.tree, formula.variables):
        level, _, (_, linear, square) = bell
        peak = np.where(square < 0, -linear / (2 * square), centre)
        top, middle = formula(*np.column_stack([peak, centre]))
        return Bell(float(top - level), np.sqrt(-2 * square), centre - peak, half_widths, float(middle))
    return None


def _fitted(target: Curve | Field) -> Waves:
    scaling = Scaling.of(target)
    if isinstance(target, Field):
        grid = np.stack(np.meshgrid(np.arange(11), np.arange(-10, 11)), axis=-1).reshape(-1, 2)
        u = sobol(2, 4_096, TESTING)
        checks = WeightedPoints.even(u, scaling.level(target(target.place(u))))
        return _thrifty_sum(
            scaling, grid[(grid[:, 0] > 0) | (grid[:, 1] > 0)], scattered(target, scaling, 2_048), checks
        )
    for count in (48, 256):
        edges = np.union1d(cells_of(target, 300), np.linspace(target.lo, target.hi, 2 * count))
        samples, checks = (
            quadrature(target, scaling, edges),
            quadrature(target, scaling, np.union1d(edges, cells_of(target, 1_200))),
        )
        waves = _thrifty_sum(scaling, np.arange(1, count + 1)[:, None], samples, checks)
        if waves.residual < 1e-3 * scaling.span:
            break
    return waves


def _thrifty_sum(scaling: Scaling, harmonics: Indices, samples: WeightedPoints, checks: WeightedPoints) -> Waves:
    """Least squares plus a price on the Barron norm, by iterated reweighting."""
    w = harmonics * (2 * np.pi / PERIOD)

    def columns(points: WeightedPoints) -> Array:
        phases = (points.u.reshape(len(points.y), -1) - 0.5) @ w.T
        return np.hstack([np.cos(phases), np.sin(phases), np.ones((len(phases), 1))])

    design, reach = columns(samples), np.abs(w).sum(axis=1) / 2
    gram, moments = design.T @ (design * samples.weights[:, None]), design.T @ (samples.weights * samples.y)
    sizes = 1 / reach**2
    for _ in range(6):
        prices = np.append(np.tile(THRIFT * reach / np.maximum(sizes, 1e-9), 2), 0.0)
        weights = solve(gram + np.diag(prices), moments, assume_a="pos")
        cosines, sines = weights[:-1].reshape(2, -1)
        sizes = np.hypot(cosines, sines)
    residual = Errors.of(columns(checks) @ weights - checks.y, checks.weights).l2
    level = scaling.middle + scaling.span * float(weights[-1])
    return Waves(
        sizes * scaling.span,
        w / scaling.lengths,
        -np.arctan2(sines, cosines),
        scaling.lengths / 2,
        level,
        residual * scaling.span,
    )
