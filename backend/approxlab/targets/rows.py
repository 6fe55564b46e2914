"""Observations of several variables: one row of inputs for each value."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import Array, Indices, Mask
from approxlab.limits import LIMITS
from approxlab.refusal import Notice, Refusal
from approxlab.rigorous.formula import Formula
from approxlab.targets.data import Data
from approxlab.targets.observations import Observations, check_values, held_out_of
from approxlab.targets.target import FunctionTarget

# Derived: a column that varies by less than this share of its size has under four digits to tell its rows apart, and
# w·x + b would lose them. Below the second number, a weight that makes up for the column's scale could overflow.
LEAST_RELATIVE_SPREAD, LEAST_SPREAD = 1e-12, 1e-150
# Empirical: a constant that was computed in several ways, as 0.1 + 0.2 and 0.3, differs by this share of its size.
ROUNDING = 16 * float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Rows(Observations):
    x: Array  # Sorted, so that the order in which the rows came changes nothing. A row may repeat.
    y: Array
    held_out: Mask
    given_order: Indices  # `x[given_order]` has the rows as they came.
    box: Array  # The interval of a constant column has no length.
    notices: tuple[Notice, ...] = ()
    truth: FunctionTarget | None = None
    formula: Formula | None = None

    @property
    def domain(self) -> Array:
        return self.box

    @property
    def points(self) -> Array:
        return self.x

    @cached_property
    def seen_points(self) -> Array:
        return self.x[~self.held_out]

    @cached_property
    def seen_values(self) -> Array:
        return self.y[~self.held_out]

    @cached_property
    def varying(self) -> Mask:
        """The columns that tell the fitted rows apart."""
        return _varies(self.seen_points)

    @cached_property
    def only_input(self) -> Data:
        """The fitted rows as data of one variable, for when only one column varies."""
        x = self.seen_points[:, self.varying.argmax()]
        order = np.lexsort((self.seen_values, x))
        return Data(x[order], self.seen_values[order], np.zeros(len(x), dtype=bool))


def _varies(x: Array) -> Mask:
    varies: Mask = np.ptp(x, axis=0) > np.maximum(LEAST_RELATIVE_SPREAD * np.abs(x).max(axis=0), LEAST_SPREAD)
    return varies


def _refuse_unresolved(x: Array) -> None:
    """A column that is not constant is never ignored, so one that a network cannot use is refused."""
    spread, size = np.ptp(x, axis=0), np.abs(x).max(axis=0)
    # A difference of 1 or more is never taken for rounding: timestamps and serial numbers are whole.
    is_constant = (spread <= ROUNDING * size) & (spread < 1)
    if (unresolved := ~is_constant & ~_varies(x)).any():
        at = unresolved.argmax()
        advice = "Subtract its first value from all its values" if spread[at] > LEAST_SPREAD else "Scale it up"
        raise Refusal(
            f"Column {at + 1} of x varies by only {spread[at]:.3g} near {x[0, at]:.3g}, which is too little for a "
            f"network in float64 to resolve. {advice}, or leave it out."
        )


def rows_of(x: Array, y: Array, holdout: float) -> Rows:
    """Rows with about the share `holdout` held out. The same rows always are, in whatever order they come."""
    if (too_large := np.abs(x).max(axis=0) > LIMITS.magnitude).any():
        raise Refusal(
            f"Column {too_large.argmax() + 1} of x is too large: its values may reach {LIMITS.magnitude:g}. "
            "Scale it down."
        )
    _refuse_unresolved(x)
    if not (varies := _varies(x)).any():
        raise Refusal("The points need at least two different rows of x. Add some.")
    check_values(y)
    order = np.lexsort((y, *x[:, ~varies].T, *x[:, varies].T[::-1]))
    x, y = x[order], y[order]
    place = np.append(0, np.cumsum((x[1:] != x[:-1])[:, varies].any(axis=1)))
    # The first and the last row stay, so that some column varies in what is fitted.
    held_out = held_out_of(place, np.arange(1, place[-1]), holdout)
    notices = [] if varies.all() else [_constant_columns(np.flatnonzero(~varies))]
    if holdout and not held_out.any():
        notices.append(Notice("none_held_out", "No row is held out: two different rows are always fitted."))
    box = np.column_stack([x.min(axis=0), np.where(varies, x.max(axis=0), x.min(axis=0))])
    return Rows(x, y, held_out, np.argsort(order), box, tuple(notices))


def _constant_columns(columns: Indices) -> Notice:
    *others, last = (str(column + 1) for column in columns)
    subject = f"Columns {', '.join(others)} and {last} of x are" if others else f"Column {last} of x is"
    return Notice("constant_input", f"{subject} constant, so the network ignores {'them' if others else 'it'}.")
