"""The hidden nodes' inputs, values and slopes at a set of points, which may be too many to hold at once."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import RELU, STEP, Activation

# Empirical: a layer holds at most so many nodes × points at once. A larger one is computed anew for each use.
MOST_HELD = 2**21
# Empirical: that is done in blocks of so many nodes × points, which suit the cache, but of no fewer points than this.
BLOCK_VALUES, LEAST_BLOCK_POINTS = 2**17, 1_024
# Empirical: a step has no slope, so it borrows that of a ramp which rises over this distance on each side.
STEP_BLUR = 0.1
# Empirical: a node that is lower than this counts as this high, so that a penalty on its term bounds its weight.
LEAST_HEIGHT = 1e-3


def node_values(activation: Activation, inputs: Array, rounding: float = 0.0) -> Array:
    """σ of each input, in the inputs' precision. `rounding` turns a kink's |z| into √(z² + rounding²)."""
    values: Array
    if rounding:
        values = inputs * inputs
        values += rounding**2
        np.sqrt(values, out=values)
        mean, half_bend = _kink(activation)
        values += inputs if activation is RELU else mean / half_bend * inputs
        values *= half_bend
    elif activation is RELU:  # Most of a wide fit's time goes here, and NumPy is quickest against a row of zeros.
        values = np.maximum(inputs, np.zeros(inputs.shape[-1], inputs.dtype))
    else:
        values = activation.for_solvers(inputs).astype(inputs.dtype, copy=False)
    return values


def _kink(activation: Activation) -> tuple[float, float]:
    """The p and q for which it is p·z + q·|z|."""
    assert activation.tails
    left, right = activation.tails.left[0], activation.tails.right[0]
    return (right + left) / 2, (right - left) / 2


class Block:
    """The layer at a run of the points. Each array has one column for each point."""

    def __init__(self, layer: "HiddenLayer", run: slice) -> None:
        self.activation, self.rounding, self.run, self.x = layer.activation, layer.rounding, run, layer.x[:, run]
        self.inputs = layer.inner @ self.x
        self.values = node_values(self.activation, self.inputs, self.rounding)

    @cached_property
    def slopes(self) -> Array:
        if self.rounding:
            mean, half_bend = _kink(self.activation)
            slopes: Array = mean + half_bend * self.inputs / np.sqrt(self.inputs * self.inputs + self.rounding**2)
        elif self.activation is RELU:
            slopes = (self.inputs > 0).astype(self.inputs.dtype)
        elif self.activation is STEP:
            slopes = np.maximum(1 - np.abs(self.inputs) / STEP_BLUR, 0) / STEP_BLUR
        else:
            slopes = self.activation.for_solvers.slope(self.inputs, self.values)
        return slopes.astype(self.inputs.dtype, copy=False)


class HiddenLayer:
    """Nodes with rows [b, w] at homogeneous points x. It computes in the precision of x."""

    def __init__(self, activation: Activation, inner: Array, x: Array, rounding: float) -> None:
        self.activation, self.inner, self.x, self.rounding = activation, inner.astype(x.dtype), x, rounding
        self.length = max(BLOCK_VALUES // max(len(inner), 1), LEAST_BLOCK_POINTS)
        self.held = [Block(self, slice(None))] if len(inner) * x.shape[1] <= MOST_HELD else []

    @property
    def blocks(self) -> Iterable[Block]:
        starts = range(0, self.x.shape[1], self.length)
        return self.held or (Block(self, slice(start, start + self.length)) for start in starts)

    @property
    def heights(self) -> Array:
        """Each node's largest size."""
        heights: Array = np.max([np.abs(block.values).max(axis=1) for block in self.blocks], axis=0)
        return np.maximum(heights, LEAST_HEIGHT, dtype=float)

    def outputs(self, outer: Array, affine: Array) -> Array:
        outer = outer.astype(self.x.dtype, copy=False)
        return np.concatenate([outer @ block.values for block in self.blocks]) + affine @ self.x[: len(affine)]

    def backward(self, by_point: Array) -> tuple[Array, Array]:
        """Sums over the points, weighted by `by_point`: of x times each node's slope, and of each node's value."""
        by_point = by_point.astype(self.x.dtype, copy=False)
        by_inner, by_outer = np.zeros(self.inner.shape), np.zeros(len(self.inner))
        for block in self.blocks:
            by_inner += block.slopes @ (block.x * by_point[block.run]).T
            by_outer += block.values @ by_point[block.run]
        return by_inner, by_outer
