"""What the network of a quadratic is promised in float64, and the least depth that promises a given error."""

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.methods.deep import words
from approxlab.methods.deep.construction import error_bound, quadratic
from approxlab.methods.deep.options import MOST_LAYERS
from approxlab.methods.deep.squares import SumOfSquares

# Derived, and generous: the weights and a pass through them make this many roundings, each relative to the terms' size,
# besides those of each layer.
ROUNDINGS = 16
# Each layer adds this many. A rounding in a tooth is doubled by each later layer, but that layer counts a quarter as
# much.
ROUNDINGS_PER_LAYER = 4


def promised_error(form: SumOfSquares, box: Array, depth: int) -> float:
    """The theorem's bound. Unless all the weights are short binary fractions, their rounding is added to it."""
    layers = quadratic(form, box, depth).layers
    numbers = np.concatenate([np.append(layer.weights, layer.biases) for layer in layers])
    with np.errstate(over="ignore"):  # A number that overflows float32 is not short.
        if (numbers.astype(np.float32) == numbers).all():
            return error_bound(form, depth)
    terms = float(np.abs(form.weights).sum() + np.abs(form.line).sum())
    # A box far from 0 loses digits when it is mapped to the unit box.
    distance = float((np.abs(box).max(axis=1) / np.ptp(box, axis=1)).max())
    rounding = ROUNDINGS * (terms * distance + abs(form.constant)) + ROUNDINGS_PER_LAYER * depth * terms
    return error_bound(form, depth) + EPS * rounding


def depth_for(form: SumOfSquares, box: Array, epsilon: float) -> int:
    """It is refused if no depth up to the limit promises epsilon."""
    for depth in range(1, MOST_LAYERS + 1):
        if (error := promised_error(form, box, depth)) <= epsilon:
            return depth
    raise words.out_of_reach(epsilon, error)
