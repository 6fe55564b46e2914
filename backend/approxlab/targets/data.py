"""Observations of one variable. Errors are taken at the points, and nothing is known between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import Array, Mask
from approxlab.refusal import Notice, Refusal
from approxlab.rigorous.formula import Formula
from approxlab.targets.domain import check_interval
from approxlab.targets.observations import Observations, check_values, held_out_of
from approxlab.targets.target import FunctionTarget


@dataclass(frozen=True, eq=False)
class Data(Observations):
    x: Array  # Sorted. It may repeat.
    y: Array
    held_out: Mask
    notices: tuple[Notice, ...] = ()
    truth: FunctionTarget | None = None
    formula: Formula | None = None

    @property
    def points(self) -> Array:
        return self.x[:, None]

    @property
    def domain(self) -> Array:
        return np.array([[self.x[0], self.x[-1]]])

    @property
    def seen_points(self) -> Array:
        return self.fitted[0][:, None]

    @property
    def seen_values(self) -> Array:
        return self.fitted[1]

    @cached_property
    def fitted(self) -> tuple[Array, Array]:
        """The x and the y of the points that a fit may see."""
        return self.x[~self.held_out], self.y[~self.held_out]

    @cached_property
    def envelope(self) -> tuple[Array, Array, Array]:
        """Each distinct x that a fit may see, with its least and its greatest y."""
        x, y = self.fitted
        distinct, starts = np.unique(x, return_index=True)
        return distinct, np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)


def check_points(x: Array, y: Array) -> None:
    """Refuse points that span no usable interval, or whose values are too large."""
    if len(x) < 2 or x.min() == x.max():
        raise Refusal("The points need at least two different values of x. Add some.")
    try:
        check_interval(float(x.min()), float(x.max()))
    except Refusal as refusal:
        if np.ptp(x) >= np.abs(x).min():
            raise
        # Such an x, a timestamp perhaps, lies far from 0 beside its spread.
        raise Refusal(f"{refusal.message} Or subtract the first value of x from all its values.") from None
    check_values(y)


def data_of(x: Array, y: Array, holdout: float) -> Data:
    """Data with about the share `holdout` held out. The same points always are, in whatever order they come."""
    check_points(x, y)
    order = np.lexsort((y, x))
    place = np.unique(x[order], return_inverse=True)[1]
    # The two ends stay, so that a held-out point tests interpolation.
    held_out = held_out_of(place, np.arange(1, place[-1]), holdout)
    none = Notice("none_held_out", "No point is held out: the least and the greatest x are always fitted.")
    return Data(x[order], y[order], held_out, (none,) if holdout and not held_out.any() else ())
