"""A field that varies along one direction only, g(x) = h(w·x), is a curve in disguise.

Along the box's diagonal from the least w·x to the greatest, any network is a network of one variable that fits h. So
in sup norm no network does better than the best one for h.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.methods.best.field_problem import Frame
from approxlab.methods.best.settings import Settings
from approxlab.model.activations import RELU
from approxlab.model.network import Network
from approxlab.refusal import Refusal
from approxlab.rigorous.affine import on_line
from approxlab.solvers.ridge.function.box_problem import GRADIENT_POINTS, BoxProblem
from approxlab.targets.curve import Curve
from approxlab.targets.domain import check_interval
from approxlab.targets.field import Field
from approxlab.targets.resolve import resolve

# Empirical: so many of the formula's affine parts are tried as the one direction.
TRIED_FORMS = 8
# Empirical: values that differ by less than this share of the range are the same. A measured direction is no better.
ALIKE = 1e-9


@dataclass(frozen=True, eq=False)
class Profile:
    """g(x) = curve(b + w·x)."""

    curve: Curve
    b: float
    w: Array

    def lifted(self, network: Network) -> Network:
        """The network for the field, from one for the curve."""
        hidden, output = network.layers
        slopes = hidden.weights[:, 0]
        w, b = np.outer(slopes, self.w), hidden.biases + slopes * self.b
        return Network.shallow(hidden.activation, w, b, output.weights[0], output.biases[0])


@lru_cache(maxsize=12)
def profile_of(field: Field) -> Profile | None:
    """None if the field varies in more directions than one, or in none."""
    frame = Frame.of(field)
    if not frame.used.any() or (form := _only_form(frame)) is None:
        return None
    w = np.zeros(field.dimension)
    w[frame.used] = 2 * form[1:] / frame.scaling.lengths
    b, half = form[0] - w @ field.centre, np.sign(w) * field.lengths / 2
    direction, reach = half / (w @ half), np.abs(form[1:]).sum()
    with suppress(Refusal):  # Curves are held to more than fields, so the profile may be refused where g was not.
        check_interval(lo := form[0] - reach, hi := form[0] + reach)
        return Profile(resolve(on_line(field.formula, field.centre - form[0] * direction, direction), lo, hi), b, w)
    return None


def _only_form(frame: Frame) -> Array | None:
    """[b, w] in 2u − 1: one of the formula's affine parts, or else its gradient, as for exp(x)·exp(y)."""
    if len(frame.axes) == 1:
        first: Array = frame.forms[0]
        return first
    problem = frame.problem(Settings(RELU, "sup"), GRADIENT_POINTS)
    gradient = np.linalg.svd(problem.gradients, full_matrices=False)[2][0] @ problem.axes
    forms = [*frame.forms[:TRIED_FORMS], np.append(0.0, gradient)]
    return next((form for form in forms if _is_constant_across(problem, form[1:], ALIKE + frame.noise)), None)


def _is_constant_across(problem: BoxProblem, w: Array, tolerance: float) -> bool:
    """Whether each point has the value of the point on the diagonal with the same w·u."""
    u, y = np.vstack([problem.stock[0], problem.features]), np.append(problem.stock[1], problem.feature_values)
    on_diagonal = 0.5 + np.outer((u - 0.5) @ w / np.abs(w).sum(), np.sign(w))
    return bool(np.abs(problem.values(on_diagonal) - y).max() <= tolerance)
