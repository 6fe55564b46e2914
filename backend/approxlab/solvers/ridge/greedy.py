"""Hidden nodes on several variables, each σ(w·u + b), and a greedy fit with them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.model.activations import Activation
from approxlab.solvers.weighted_points import WeightedPoints


@dataclass(frozen=True, eq=False)
class Planes:
    activation: Activation
    w: Array  # One row for each node.
    b: Array
    # The directions in which a node may turn, one row each: all of them, unless there are very many.
    freedom: Array | None = None

    def __len__(self) -> int:
        return len(self.b)

    def __getitem__(self, chosen: Indices) -> Self:
        return replace(self, w=self.w[chosen], b=self.b[chosen])

    def joined(self, other: "Planes") -> Self:
        return replace(self, w=np.vstack([self.w, other.w]), b=np.append(self.b, other.b))

    def arguments(self, u: Array) -> Array:
        return self.w @ u.T + self.b[:, None]

    def values(self, u: Array) -> Array:
        with np.errstate(all="ignore"):  # A node that overflows makes its fit infinitely bad.
            return self.activation(self.arguments(u))

    def tangents(self, u: Array, values: Array) -> Array:
        slopes = self.activation.slope(self.arguments(u), values)
        along = (u - 0.5).T if self.freedom is None else self.freedom @ (u - 0.5).T
        return np.concatenate([slopes[None], slopes * along[:, None]])

    def moved(self, step: Array) -> Self:
        turn = step[1:].T if self.freedom is None else step[1:].T @ self.freedom
        return replace(self, w=self.w + turn, b=self.b + step[0] - turn.sum(axis=1) / 2)


def greedy_choice(kept: Planes, pool: Planes, samples: WeightedPoints, count: int) -> Planes:
    """The orthogonal greedy algorithm: add the candidate that removes the most squared error, and repeat."""
    root = np.sqrt(samples.weights)
    rows = np.nan_to_num(pool.values(samples.u) * root, posinf=0, neginf=0)
    rows /= np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-300)
    known = np.linalg.qr(np.vstack([root, kept.values(samples.u) * root]).T)[0].T
    basis = np.vstack([known, np.empty((count, len(root)))])
    residual = samples.y * root - known.T @ (known @ (samples.y * root))
    whole = (rows**2).sum(axis=1)
    left, pull = whole - ((rows @ known.T) ** 2).sum(axis=1), rows @ residual
    chosen: list[int] = []
    for size in range(len(known), len(basis)):
        usable = left > 1e-12 * whole
        if not usable.any():
            break
        chosen.append(int(np.where(usable, pull**2 / np.maximum(left, 1e-300), -1).argmax()))
        new = rows[chosen[-1]]
        for _ in range(2):
            new = new - basis[:size].T @ (basis[:size] @ new)
        basis[size] = new = new / (np.linalg.norm(new) or 1.0)
        overlap = rows @ new
        left, pull = left - overlap**2, pull - overlap * (new @ residual)
        left[chosen[-1]] = 0
    return kept.joined(pool[np.array(chosen, dtype=np.intp)])
