"""The rows that a solver fits, and a network on them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import Activation

BLOCK = 65_536  # Empirical: the nodes × rows that are computed at once. It bounds memory and suits the cache.


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows in a random order, so that any run of them is a fair subsample."""

    inputs: Array  # One row for each point, ending in a 1 for the bias.
    y: Array

    def __len__(self) -> int:
        return len(self.y)

    def first(self, count: int) -> "Sample":
        return Sample(self.inputs[:count], self.y[:count])


@dataclass(frozen=True, eq=False)
class Model:
    """The function c + Σ a·σ(hidden·input)."""

    activation: Activation
    hidden: Array  # One row for each node: its weights, then its bias.
    a: Array
    c: float

    def __len__(self) -> int:
        return len(self.hidden)

    def blocks(self, rows: int) -> Iterator[slice]:
        size = BLOCK // max(len(self), 1) + 1
        return (slice(start, start + size) for start in range(0, rows, size))

    def nodes_at(self, inputs: Array) -> Array:
        """One row for each point, and one column for each node."""
        return self.activation(inputs @ self.hidden.T)

    def __call__(self, inputs: Array) -> Array:
        with np.errstate(all="ignore"):  # A model that overflows has an infinite loss.
            return self.c + np.concatenate([self.nodes_at(inputs[rows]) @ self.a for rows in self.blocks(len(inputs))])

    def residuals(self, sample: Sample) -> Array:
        return self(sample.inputs) - sample.y

    @property
    def size(self) -> float:
        """The sum of the squared weights, which weight decay penalises. The constant is free."""
        return float((self.hidden**2).sum() + self.a @ self.a)


def power_mean(residuals: Array, power: float) -> float:
    """The root mean square for the power 2, and the greatest size for infinity. NaN counts as infinite."""
    sizes = np.abs(residuals)
    if not 0 < (greatest := float(np.fmin(sizes.max(), np.inf))) < np.inf or power == np.inf:
        return greatest
    return greatest * float(np.mean((sizes / greatest) ** power) ** (1 / power))
