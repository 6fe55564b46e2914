"""A field as a problem for solvers/ridge/function, and a fit to that problem as a network."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from approxlab.arrays import EPS, Array, Mask
from approxlab.measure.residuals import HOLE_CLEARANCE
from approxlab.methods.best.settings import Settings
from approxlab.methods.best.smooth import FREE_WEIGHTS_RIDGE, NOISE_MARGIN, SMALL_WEIGHTS_RIDGE
from approxlab.methods.scaling import Scaling
from approxlab.model.network import Network
from approxlab.rigorous.affine import affine_forms
from approxlab.solvers.guards import ROUNDING
from approxlab.solvers.ridge.function.box_problem import BoxProblem
from approxlab.solvers.ridge.ridge_sum import RidgeSum, unit
from approxlab.targets.field import FITTING, Field, sobol
from approxlab.targets.narrow_features import feature_points

# Empirical: with small weights, smooth nodes stop at this share of the range, which is far below float32's reach.
ENOUGH_FOR_SMALL_WEIGHTS = 1e-9
# Empirical: a singular value below this share of the greatest is what rounding leaves of parallel forms.
LEAST_SINGULAR_VALUE = 1e-12
# Empirical: at most so many of the formula's affine parts are tried as nodes.
MOST_FORMS = 256


@dataclass(frozen=True, eq=False)
class Frame:
    """The field in the unit box of the variables that matter. The others are fixed, or absent from the formula."""

    field: Field
    used: Mask
    scaling: Scaling
    forms: Array  # The formula's affine parts, as rows [b, w] in 2u − 1.

    @staticmethod
    @lru_cache(maxsize=6)
    def of(field: Field) -> "Frame":
        forms = affine_forms(field.formula)
        b, w = forms[:, 0] + forms[:, 1:] @ field.centre, forms[:, 1:] * field.lengths / 2
        used, y = np.count_nonzero(w, axis=0) > 0, np.append(field.y, values_in(field, feature_points(field)))
        return Frame(
            field, used, Scaling.around(field.domain[used], y), np.column_stack([b, w[:, used]])[w.any(axis=1)]
        )

    def place(self, u: Array) -> Array:
        whole = np.zeros((len(u), len(self.used)))
        whole[:, self.used] = u
        return self.field.place(whole)

    def u(self, x: Array) -> Array:
        return np.clip(self.scaling.u(x[:, self.used]), 0, 1)

    def values(self, u: Array) -> Array:
        return self.scaling.scaled(values_in(self.field, self.place(u)))

    @property
    def axes(self) -> Array:
        """Orthonormal rows that span the forms. Across them the field is constant."""
        _, strengths, axes = np.linalg.svd(unit(self.forms[:, 1:]), full_matrices=False)
        spanning: Array = axes[strengths > LEAST_SINGULAR_VALUE * strengths[0]]
        return np.eye(len(spanning)) if len(spanning) == self.used.sum() else spanning

    @property
    def noise(self) -> float:
        """An error, as a share of the range, that rounding in the field's values may explain."""
        return NOISE_MARGIN * max(EPS * abs(self.scaling.middle), self.field.value_error) / self.scaling.span

    def problem(self, settings: Settings, stock: int) -> BoxProblem:
        """`stock` is the number of even points from which the solver may choose."""
        axes, forms = self.axes, self.forms[:MOST_FORMS]
        activation, free = settings.activation, settings.free
        return BoxProblem(
            values=self.values,
            even=sobol(int(self.used.sum()), stock, FITTING),
            features=self.u(feature_points(self.field)),
            axes=axes,
            forms=np.column_stack([forms[:, 0], forms[:, 1:] @ axes.T]),
            activation=activation,
            norm=settings.norm,
            relative_ridge=FREE_WEIGHTS_RIDGE if free else SMALL_WEIGHTS_RIDGE,
            goal=max(ROUNDING if free or activation.straight else ENOUGH_FOR_SMALL_WEIGHTS, self.noise),
        )

    def network(self, problem: BoxProblem, fit: RidgeSum) -> Network:
        fit = fit.without_plane(problem.reach)
        centred = fit.inner[:, 1:] @ problem.axes
        w = np.zeros((len(centred), len(self.used)))
        w[:, self.used] = 2 * centred / self.scaling.lengths
        c = self.scaling.middle + self.scaling.span * fit.affine[0]
        return Network.shallow(
            fit.activation, w, fit.inner[:, 0] - w @ self.field.centre, self.scaling.span * fit.outer, c
        )


def values_in(field: Field, x: Array) -> Array:
    """The field's values. A whole face may be a hole, and a point just inside is far cheaper than its limit."""
    if not field.unsure or not len(x):
        return field(x)
    y = field.formula.checked(*x.T, tolerance=field.value_error)
    if (holes := ~np.isfinite(y)).any():
        clearance = HOLE_CLEARANCE * field.lengths
        y[holes] = field(np.clip(x[holes], field.domain[:, 0] + clearance, field.domain[:, 1] - clearance))
    return y
