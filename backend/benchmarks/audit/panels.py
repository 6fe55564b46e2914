"""Chebyshev interpolants of mpmath's values. They say where to look; mpmath then says what is there."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from benchmarks.audit.places import Side

Floats = NDArray[Any]

NODES = chebyshev.chebpts1(24)
TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(NODES, len(NODES) - 1))
TOLERANCE = 2e-13  # Of g's height. Empirical: just above the noise of the coefficients.
MOST_PANELS = 260  # Only endless oscillation, as in x·sin(1/x), needs more.


@dataclass(frozen=True, eq=False)
class Panel:
    """g on a range of distances d from a place: a polynomial in d, or in ln d, which suits a cusp."""

    side: Side
    start: float
    end: float
    logarithmic: bool
    coefficients: Floats
    error: float

    @staticmethod
    def fitted(side: Side, start: float, end: float, logarithmic: bool = False) -> "Panel":
        values = np.array([side.value(d) for d in _distances(start, end, logarithmic, NODES).tolist()])
        coefficients = TO_COEFFICIENTS @ values
        error = float(np.abs(coefficients[-3:]).max())
        if not start:  # A layer at the place may be too thin to reach the first node.
            error = max(error, abs(float(chebyshev.chebval(-1, coefficients)) - side.limit) / 8)
        return Panel(side, start, end, logarithmic, coefficients, error)

    def parts(self) -> list["Panel"]:
        if not self.start and self.end < 0.3 * self.side.reach:
            nearest = 1e-21 * abs(float(self.side.place)) or 1e-307
            cuts = [nearest, *(d for d in self.end * np.array([1e-40, 1e-12, 1e-3]) if d > 10 * nearest), self.end]
        else:
            cuts = [self.start, float(self.distances(np.zeros(1))[0]), self.end]
        logarithmic = self.logarithmic or cuts[0] > self.start
        return [Panel.fitted(self.side, cuts[i], cuts[i + 1], logarithmic) for i in range(len(cuts) - 1)]

    def distances(self, t: Floats) -> Floats:
        return _distances(self.start, self.end, self.logarithmic, t)

    def __call__(self, distances: Floats) -> Floats:
        d = np.clip(distances, self.start, self.end)
        share = np.log(d / self.start) / self._width if self.logarithmic else (d - self.start) / self._width
        return np.asarray(chebyshev.chebval(2 * share - 1, self.coefficients))

    @property
    def _width(self) -> float:
        return math.log(self.end / self.start) if self.logarithmic else self.end - self.start

    def steepest(self, order: int) -> tuple[float, float]:
        """The most that |g′| or |g″| surely reaches here, and at what distance."""
        t, scale = np.linspace(-1, 1, 401), 2 / self._width
        d = self.distances(t)
        with np.errstate(all="ignore"):
            first, chosen = (chebyshev.chebval(t, chebyshev.chebder(self.coefficients, k, scale)) for k in (1, order))
            doubt = 4 * self.error + 1e-14 * np.abs(self.coefficients).max()
            noise = doubt * np.float64(scale * len(NODES) ** 2 + self.logarithmic) ** order
            sizes = np.abs(chosen - first if self.logarithmic and order == 2 else chosen) - noise
            sizes = np.nan_to_num(sizes / d**order if self.logarithmic else sizes)
        return float(sizes.max()), float(d[sizes.argmax()])


def _distances(start: float, end: float, logarithmic: bool, t: Floats) -> Floats:
    share = (t + 1) / 2
    return np.asarray(start * (end / start) ** share if logarithmic else start + (end - start) * share)


def cover(sides: list[Side]) -> list[Panel]:
    """Panels from left to right. The worst is split until all are good, or there are too many."""
    panels = [Panel.fitted(side, 0.0, side.reach) for side in sides]
    while len(panels) < MOST_PANELS:
        worst = max(panels, key=lambda panel: panel.error)
        if worst.error <= TOLERANCE * max(np.abs(panel.coefficients).max() for panel in panels):
            break
        panels.remove(worst)
        panels += worst.parts()
    return sorted(panels, key=lambda panel: (sides.index(panel.side), panel.side.direction * panel.start))
