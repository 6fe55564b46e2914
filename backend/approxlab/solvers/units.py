"""Hidden nodes on one variable, each σ(w(u − t)), and where a new one might go."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.model.activations import Activation

MARKS = np.array([-7, -4, -2.6, -1.7, -1, -0.45, 0, 0.45, 1, 1.7, 2.6, 4, 7])
GENTLEST = 1e-3


@dataclass(frozen=True, eq=False)
class Units:
    activation: Activation
    w: Array
    t: Array
    steepest: float

    def __len__(self) -> int:
        return len(self.w)

    def arguments(self, u: Array) -> Array:
        return self.w[:, None] * (u - self.t[:, None])

    def values(self, u: Array) -> Array:
        with np.errstate(all="ignore"):  # A node that overflows makes its fit infinitely bad.
            return self.activation(self.arguments(u))

    def tangents(self, u: Array, values: Array) -> Array:
        """A node can slide, and it can steepen, unless steepening only rescales it."""
        z = self.arguments(u)
        slopes = self.activation.slope(z, values)
        return slopes[None] if self.activation.straight else np.array([slopes, slopes * z])

    def moved(self, step: Array) -> Self:
        w = self.w * np.exp(step[1]) if len(step) > 1 else self.w
        return self.at(w, self.t - step[0] / self.w)

    def at(self, w: Array, t: Array) -> Self:
        w = np.copysign(np.minimum(np.maximum(np.abs(w), GENTLEST), self.steepest), w)
        if self.activation.name == "exp":
            t = (w > 0) * 1.0  # Sliding only rescales it, so keep its largest value at 1.
        return type(self)(self.activation, w, t, self.steepest)

    def joined(self, other: "Units", chosen: Indices | slice = slice(None)) -> Self:
        return replace(self, w=np.append(self.w, other.w[chosen]), t=np.append(self.t, other.t[chosen]))

    def marks(self) -> Array:
        """Points that show everything these nodes do."""
        if self.activation.character == "wave":
            return np.linspace(0, 1, int(min(3 * np.abs(self.w).max(initial=0.0), 6000)))
        points: Array = (self.t[:, None] + MARKS / self.w[:, None]).ravel()
        return points[(points > 0) & (points < 1)]

    def detail(self, u: Array) -> Array:
        """How fast the busiest node is changing at each point."""
        if self.activation.character == "wave" or not len(self):
            return np.full(len(u), np.abs(self.w).max(initial=1.0) / 4)
        rates: Array = (1 / (np.abs(1 / self.w[:, None]) + np.abs(u - self.t[:, None]))).max(axis=0)
        return rates


def lobes_of(u: Array, residuals: Array) -> tuple[Indices, Array, Array]:
    """For each stretch of one sign: the index of its peak, and its two ends."""
    starts = np.flatnonzero(np.diff(np.signbit(residuals), prepend=~np.signbit(residuals[:1])))
    sizes = np.abs(residuals)
    lobe = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(u)))
    tops = np.flatnonzero(sizes == np.maximum.reduceat(sizes, starts)[lobe])
    peaks = tops[np.unique(lobe[tops], return_index=True)[1]]
    edges = np.concatenate([u[:1], (u[starts[1:] - 1] + u[starts[1:]]) / 2, u[-1:]])
    return peaks, edges[:-1], edges[1:]


def candidates_for(units: Units, u: Array, residuals: Array, norm: str) -> Units:
    """New nodes that could take away the largest part of these residuals."""
    activation = units.activation
    if activation.character == "wave":
        return _waves(units, u, residuals)
    peaks, left, right = lobes_of(u, residuals)
    sizes = np.abs(residuals[peaks]) * (np.sqrt(right - left) if norm == "l2" else 1)
    w, t = [np.array([0.7, 2, 2, 2, 5])], [np.array([0.5, 0, 0.5, 1, 0.5])]
    for lobe in np.argsort(-sizes, kind="stable")[:2]:
        peak = peaks[lobe]
        low = np.flatnonzero(residuals * np.sign(residuals[peak]) < abs(residuals[peak]) / 2)
        before, after = u[low[low < peak].max(initial=0)], u[low[low > peak].min(initial=len(u) - 1)]
        scale = 1 / max(after - before, 1 / units.steepest)
        w.append(np.repeat(scale * np.array([0.25, 0.8, 2.5]), 3))
        t.append(np.tile([before, u[peak], after], 3))
        # One side of a lobe may be far steeper than the other.
        w.append(2 / np.maximum([u[peak] - before, after - u[peak]], 1 / units.steepest))
        t.append(np.array([before, after]))
    slopes, centres = np.concatenate(w) * activation.pace, np.concatenate(t)
    if not activation.symmetric:
        slopes, centres = np.append(slopes, -slopes), np.tile(centres, 2)
    if activation.character == "growth":
        centres = (slopes > 0) * 1.0
    return units.at(slopes, centres)


def _waves(units: Units, u: Array, residuals: Array) -> Units:
    """The strongest frequencies in the residuals, and some slow ones, each in four phases."""
    even = np.interp(np.linspace(0, 1, 1024), u, residuals)
    power = np.abs(np.fft.rfft(even, 4096))
    crests = 1 + np.flatnonzero((power[1:-1] >= power[:-2]) & (power[1:-1] >= power[2:]))
    strongest = crests[np.argsort(-power[crests], kind="stable")[:3]] * (2 * np.pi * 1023 / 4096)
    fastest = np.abs(units.w).max(initial=0.0)
    w = np.repeat(np.concatenate([strongest, [1, 3, fastest + 2, fastest + 5]]), 4)
    return units.at(w, 0.5 - np.resize(np.arange(4) * np.pi / 4, len(w)) / w)
