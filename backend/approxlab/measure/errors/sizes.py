"""The sizes of an error, and the values that they are taken from."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from approxlab.arrays import Array

# Every reply has its errors in these norms.
PlainNorm = Literal["sup", "l2", "l1"]
# A request may name these norms.
NormName = Literal["sup", "l2", "relative"]


@dataclass(frozen=True)
class Errors:
    sup: float  # The worst.
    l2: float  # The root mean square.
    l1: float  # The mean.

    @staticmethod
    def of(residuals: Array, weights: Array | None = None) -> "Errors":
        """From f − g at some points. The weights apply to the two means, and need not add up to 1."""
        sizes = np.abs(residuals)
        sup = float(sizes.max())
        relative = sizes / (sup or 1.0)  # Squares of the sizes themselves could overflow or vanish.
        l2, l1 = np.sqrt(np.average(relative**2, weights=weights)), np.average(relative, weights=weights)
        return Errors(sup, sup * float(l2), sup * float(l1))


@dataclass(frozen=True)
class RelativeErrors(Errors):
    """Where the norm `relative` is asked for."""

    relative: float  # The worst |f − g|/|g|.


@dataclass(frozen=True, eq=False)
class Evaluations:
    """The values of the target and of the network at the points x."""

    x: Array
    target: Array
    network: Array
