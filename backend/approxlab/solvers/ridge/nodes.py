"""Hidden nodes in several variables, each σ(w·u + b), as a basis that variable projection can move."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.model.activations import Activation


@dataclass(frozen=True, eq=False)
class RidgeNodes:
    activation: Activation
    w: Array  # One row for each node.
    b: Array
    # The directions in which w may change, one row each. None allows all; fewer make a step cheaper.
    turning_axes: Array | None = None

    def __len__(self) -> int:
        return len(self.b)

    def __getitem__(self, chosen: Indices) -> Self:
        return replace(self, w=self.w[chosen], b=self.b[chosen])

    def joined(self, other: "RidgeNodes") -> Self:
        return replace(self, w=np.vstack([self.w, other.w]), b=np.append(self.b, other.b))

    def arguments(self, u: Array) -> Array:
        return self.w @ u.T + self.b[:, None]

    def values(self, u: Array) -> Array:
        """One row for each node, and one column for each row of `u`."""
        with np.errstate(all="ignore"):  # A node that overflows makes its fit infinitely bad.
            return self.activation(self.arguments(u))

    def tangents(self, u: Array, values: Array) -> Array:
        """The derivatives of `values` by b, and then by w along each axis, turning about the cube's centre."""
        slopes = self.activation.slope(self.arguments(u), values)
        along = (u - 0.5).T if self.turning_axes is None else self.turning_axes @ (u - 0.5).T
        return np.concatenate([slopes[None], slopes * along[:, None]])

    def moved(self, step: Array) -> Self:
        """`step` has one row for each of those derivatives."""
        turn = step[1:].T if self.turning_axes is None else step[1:].T @ self.turning_axes
        return replace(self, w=self.w + turn, b=self.b + step[0] - turn.sum(axis=1) / 2)
