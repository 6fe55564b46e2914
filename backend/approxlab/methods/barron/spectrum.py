"""The two kinds of spectrum μ: a function as a mixture of waves cos(w·(x − x₀) + θ) around the centre x₀ of its box.

Each has its Barron norm C = ∫ r dμ, where r(w) = Σ|w_i|h_i for the box's half-widths h, and can draw from r·μ/C.
"""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array


@dataclass(frozen=True, eq=False)
class Waves:
    """A constant plus finitely many waves."""

    amplitudes: Array
    w: Array  # One row for each wave.
    theta: Array
    half_widths: Array
    constant: float
    residual: float = 0.0  # The l2 distance from the target.

    @property
    def shares(self) -> Array:
        """What each wave adds to the Barron norm."""
        return self.amplitudes * (np.abs(self.w) @ self.half_widths)

    @property
    def norm(self) -> float:
        return float(self.shares.sum())

    @property
    def at_centre(self) -> float:
        return self.constant + float(self.amplitudes @ np.cos(self.theta))

    def draw(self, count: int, random: np.random.Generator) -> tuple[Array, Array]:
        """The frequencies w, as rows, and their phases θ."""
        chosen = random.choice(len(self.amplitudes), count, p=self.shares / self.norm)
        return self.w[chosen], self.theta[chosen]


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A constant plus a Gaussian of widths s_i. Its spectrum is a normal distribution."""

    height: float
    deviations: Array  # The standard deviation of each w_i, which is 1/s_i.
    offset: Array  # From its peak to the centre of the box.
    half_widths: Array
    at_centre: float
    residual: float = 0.0

    @property
    def norm(self) -> float:
        return abs(self.height) * math.sqrt(2 / math.pi) * float(self.deviations @ self.half_widths)

    def draw(self, count: int, random: np.random.Generator) -> tuple[Array, Array]:
        """The frequencies w, as rows, and their phases θ.

        r is a sum over the variables, so each draw picks one of them. Weighting that variable's normal distribution
        by |w_i| makes it a Rayleigh distribution with a random sign. The other variables stay normal.
        """
        shares = self.deviations * self.half_widths
        z = random.normal(size=(count, len(shares)))
        picked = random.choice(len(shares), count, p=shares / shares.sum())
        z[np.arange(count), picked] = random.rayleigh(size=count) * random.choice([-1, 1], count)
        w = z * self.deviations
        return w, w @ self.offset + math.pi * (self.height < 0)


Spectrum = Waves | Gaussian
