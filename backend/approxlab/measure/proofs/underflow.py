"""Allowing for products that underflow. Rounding is otherwise relative, and later weights can magnify what is lost."""

from functools import lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.model.network import Layer
from approxlab.rigorous.enclosures.interval import TINY

# Derived: the rounding error that is allowed for a product above this size is itself far from underflow.
SAFE_PRODUCT = 1e-280


def underflow_in(layer: Layer, sizes: Array) -> Array:
    """What underflow may add to any node's input, for each row of bounds on the sizes of the layer's inputs.

    It is 0 for ordinary numbers, so that an input which is exactly 0 is still known to be.
    """
    safe_size, has_tiny_bias = _limits_of(layer)
    return np.where(((sizes > 0) & (sizes < safe_size)).any(axis=1, keepdims=True) | has_tiny_bias, TINY, 0.0)


@lru_cache(maxsize=16)
def _limits_of(layer: Layer) -> tuple[float, bool]:
    weight, bias = (float(np.abs(each[each != 0]).min(initial=1.0)) for each in (layer.weights, layer.biases))
    return SAFE_PRODUCT / weight, bias < SAFE_PRODUCT
