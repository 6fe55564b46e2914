"""Observations of one variable. Errors are taken at the points, and nothing is known between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import Array, Mask
from approxlab.limits import LIMITS
from approxlab.refusal import Notice, Refusal
from approxlab.targets.domain import check_interval
from approxlab.targets.target import Target


@dataclass(frozen=True, eq=False)
class Data(Target):
    x: Array  # Sorted. It may repeat.
    y: Array
    held_out: Mask
    notices: tuple[Notice, ...] = ()

    kind = "data"
    formula = None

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
    check_interval(float(x.min()), float(x.max()))
    if np.abs(y).max() > LIMITS.magnitude:
        raise Refusal(f"A value of y is too large: they may reach {LIMITS.magnitude:g}. Scale them down.")


def data_of(x: Array, y: Array, holdout: float) -> Data:
    """Data with about the share `holdout` held out. The same points always are, in whatever order they come."""
    check_points(x, y)
    order = np.lexsort((y, x))
    wanted = int(np.ceil(holdout * len(x) - 1e-9))
    held_out = _held_out(x[order], wanted)
    none = Notice("none_held_out", "No point is held out: the least and the greatest x are always fitted.")
    return Data(x[order], y[order], held_out, (none,) if wanted and not held_out.any() else ())


def _held_out(x: Array, wanted: int) -> Mask:
    """About `wanted` of the sorted points. Those at one x go together, or their y would decide which is held out."""
    _, place, counts = np.unique(x, return_inverse=True, return_counts=True)
    # The two ends stay, so that a held-out point tests interpolation.
    inner = 1 + np.random.default_rng(0).permutation(len(counts) - 2)
    before = np.cumsum(counts[inner]) - counts[inner]
    return np.isin(place, inner[before < wanted])
