"""The best network of a given width that direct solvers can find. No training is involved.

There is no proof to follow here. Each kind of node makes its own kind of function, which has its own solver:

    steps               a staircase         steps.py
    ReLUs               a broken line       corners.py
    a polynomial σ      a polynomial        polynomial.py
    any other σ         a smooth curve      smooth.py
    several variables   a sum of ridges     several.py, or one_direction.py if one ridge is all there is
    rows of data        a sum of ridges     rows.py
"""

import numpy as np

from approxlab.measure.errors import survey
from approxlab.measure.errors.field import estimate
from approxlab.methods.best.corners import corner_fit
from approxlab.methods.best.one_direction import profile_of
from approxlab.methods.best.options import Effort
from approxlab.methods.best.polynomial import polynomial_fit
from approxlab.methods.best.rows import rows_fit
from approxlab.methods.best.several import several_fit
from approxlab.methods.best.smooth import smooth_fit
from approxlab.methods.best.steps import step_fit
from approxlab.methods.best.taming import tame_fit
from approxlab.methods.grid.construction import network_on_grid
from approxlab.methods.standardising import with_idle_inputs
from approxlab.model.activations import RELU, STEP, Activation
from approxlab.model.network import Network
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.field import Field
from approxlab.targets.kinds import ByKind, as_curve
from approxlab.targets.rows import Rows
from approxlab.targets.target import Target

# Empirical: a fit counts as worse than a constant only beyond this share, and this many times the rounding in g.
RELATIVE_SLACK, NOISE_SLACK = 1e-6, 4


def best_network(
    target: Target, activation: Activation, norm: str, width: int, free: bool = False, effort: Effort = "normal"
) -> Network:
    """At most `width` nodes, with a small error in `norm`: "sup" or "l2". `free` allows weights of any size."""
    return ByKind(field=_on_field, data=_on_data, rows=_on_rows, otherwise=_in_one_variable)(
        target, activation, norm, free, width, effort
    )


def _on_field(field: Field, activation: Activation, norm: str, free: bool, width: int, effort: Effort) -> Network:
    if not (profile := profile_of(field)):
        return several_fit(field, activation, norm, free, width, effort)
    along = profile.lifted(_in_one_variable(profile.curve, activation, norm, free, width, effort))
    if norm == "sup":
        return along
    # A mean over the box gives little weight to the profile's ends, so the curve's best may not be the field's.
    fits = along, several_fit(field, activation, norm, free, width, effort)
    return min(fits, key=lambda network: estimate(field, network).errors.l2)


def _on_data(data: Data, activation: Activation, norm: str, free: bool, width: int, effort: Effort) -> Network:
    def fit_at(width: int, norm: str) -> Network:
        return _in_one_variable(data, activation, norm, free, width, effort)

    # A polynomial activation promises the best polynomial, however that swings.
    is_polynomial = activation.polynomial is not None and activation.polynomial.degree() <= width
    return fit_at(width, norm) if free or is_polynomial else tame_fit(data, norm, width, fit_at)


def _on_rows(rows: Rows, activation: Activation, norm: str, free: bool, width: int, effort: Effort) -> Network:
    if rows.varying.sum() > 1:
        return rows_fit(rows, activation, norm, free, width, effort)
    return with_idle_inputs(_on_data(rows.only_input, activation, norm, free, width, effort), rows.varying)


def _in_one_variable(
    target: Target, activation: Activation, norm: str, free: bool, width: int, effort: Effort
) -> Network:
    if activation.polynomial is not None and activation.polynomial.degree() <= width:
        found = polynomial_fit(target, activation, activation.polynomial.degree(), norm)
    elif not activation.straight:
        found = smooth_fit(target, activation, norm, free, width, effort)
    elif activation is STEP:
        found = step_fit(target, norm, width)
    else:
        found = corner_fit(target, activation, norm, width)
    if (curve := as_curve(target)) and norm == "sup":
        return _no_worse_than_plain(curve, found, activation, width)
    return found


def _no_worse_than_plain(curve: Curve, found: Network, activation: Activation, width: int) -> Network:
    """A search that stops a little short, or that float64 defeats, must not fall behind a constant or a grid."""
    error = survey(curve, found).errors.sup
    if not error <= curve.span / 2 * (1 + RELATIVE_SLACK) + NOISE_SLACK * curve.noise:
        nothing, middle = np.empty(0), float(curve.y.min() + curve.y.max()) / 2
        found = Network.shallow(activation, nothing, nothing, nothing, middle)
        error = survey(curve, found).errors.sup
    if activation in (STEP, RELU):
        even = network_on_grid(curve, activation, width)
        if np.abs(even(curve.x) - curve.y).max() < error and survey(curve, even).errors.sup < error:
            return even
    return found
