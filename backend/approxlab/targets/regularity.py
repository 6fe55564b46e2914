"""How rough a curve is: the constants that the theorems ask for."""

import math
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class DerivativeNorms:
    """Upper bounds on three norms of one derivative h. Each is infinite if it is known to be, and NaN if unknown."""

    peak: float  # max |h|
    total: float  # ∫|h|, with a point mass wherever the function below it jumps
    energy: float  # ∫h²


# These are the norms of a derivative that is known to be unbounded in every sense.
UNBOUNDED = DerivativeNorms(math.inf, math.inf, math.inf)


class Regularity(Protocol):
    @property
    def slope(self) -> DerivativeNorms:
        """The Lipschitz constant ρ, the total variation Z, and ∫g′²."""

    @property
    def bend(self) -> DerivativeNorms:
        """The curvature, the variation Z₂ of the slope, and ∫g″²."""

    @property
    def curvature(self) -> float:
        """The same as `bend.peak`, which may be much cheaper to find alone."""


@dataclass(frozen=True)
class KnownRegularity:
    slope: DerivativeNorms
    bend: DerivativeNorms

    @property
    def curvature(self) -> float:
        return self.bend.peak
