"""What data have in common, whether they have one input (data.py) or several (rows.py)."""

from abc import abstractmethod

import numpy as np

from approxlab.arrays import Array, Indices, Mask
from approxlab.limits import LIMITS
from approxlab.refusal import Refusal
from approxlab.targets.target import Target


class Observations(Target):
    """Values at points. Errors are taken at the points, and a fit knows nothing between them."""

    y: Array
    held_out: Mask

    kind = "data"

    @property
    @abstractmethod
    def points(self) -> Array:
        """One row for each value of y, held out or not."""


def check_values(y: Array) -> None:
    if np.abs(y).max() > LIMITS.magnitude:
        raise Refusal(f"A value of y is too large: they may reach {LIMITS.magnitude:g}. Scale them down.")


def held_out_of(place: Indices, candidates: Indices, holdout: float) -> Mask:
    """About the share `holdout` of the points, all from the places in `candidates`.

    `place` numbers each point's x. The points at one x go together, or their y would decide which is held out.
    """
    counts, wanted = np.bincount(place), np.ceil(holdout * len(place) - 1e-9)
    order = candidates[np.random.default_rng(0).permutation(len(candidates))]
    return np.isin(place, order[np.cumsum(counts[order]) - counts[order] < wanted])
