"""A bound on |f − g| for a quadratic g and a network that is made of sawtooth squares, from its weights alone.

Such an error peaks along 2^depth lines, which boxes cannot follow for long. But if the later layers have exactly the
weights of Yarotsky's construction, then f = ℓ + Σ λ_i·s(t_i), with ℓ and t_i linear and 0 ≤ s(t) − t² ≤ 4^(−depth−1)
on [0, 1]. What is left, ℓ + Σ λ_i·t_i² − g, is a quadratic with tiny coefficients. All of it is rational arithmetic.
"""

import math
from dataclasses import astuple
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from approxlab.arrays import EPS, Array
from approxlab.formula.tree import Number, walk
from approxlab.model.activations import IDENTITY, RELU
from approxlab.model.network import Network
from approxlab.rigorous.quadratics import MOST_VARIABLES, as_quadratic
from approxlab.targets.field import Field

Rationals = NDArray[Any]  # Of Fractions. A linear function on the unit box is three: its constant, and two slopes.
# One tooth of the sawtooth is Δ(t) = TOOTH · σ(t + BIASES).
TOOTH, BIASES = np.array([2.0, -4.0, 2.0]), np.array([0.0, -0.5, -1.0])
# Empirical: a pass through the network in float64 rounds once in each layer, and this many times besides.
OTHER_ROUNDINGS = 4
_exact = np.vectorize(Fraction, otypes=[object])


def bound_by_squares(field: Field, network: Network) -> float | None:
    """None if the target is no quadratic, or the network is not of this form."""
    count, depth = len(network.layers[0].biases) // 3, len(network.layers) - 1
    is_rounded = any(isinstance(node, Number) and node.rounded for node, _ in walk(field.formula.tree))
    if (is_rounded and field.unsure) or not _has_the_teeth(network, count):
        return None
    if not (g := as_quadratic(field.formula, field.domain)):
        return None
    first, second, output = network.layers[0], network.layers[1], network.layers[-1]
    # The running sum is the last node of each later layer. Layer j takes λ/4^j of each tooth from it.
    sums = [_exact(layer.weights[-1]) for layer in network.layers[1:]]
    unit, weights = sums[-1][-1], sums[0][1 : 3 * count : 3]
    for j, row in enumerate(sums[1:], 2):
        scale = unit if j == depth else 1
        if row[-1] != scale:
            return None
        # Only the output's products may be rounded. The nodes that they multiply stay below 2.
        slack = 2 * np.abs(row[:-1] + scale * np.outer(weights, _exact(TOOTH)).ravel() / 4**j).sum()
        if slack and j < depth:
            return None
    inputs = _on_unit_box(first.weights, first.biases, field.domain)
    t, extra = inputs[: 3 * count : 3], inputs[3 * count :]
    passed = sums[0][: 3 * count : 3] + weights / 2  # What the sum takes of σ(t), besides the tooth.
    if (sums[0][2 : 3 * count : 3] != -weights / 2).any():
        return None
    line = passed @ t + sums[0][3 * count :] @ extra + _exact([second.biases[-1], 0, 0])

    # Rounding may move the first tooth's corners, by which it errs at most `moved`; each later tooth doubles that,
    # and counts a quarter as much. It may also take t outside [0, 1] by δ, where s(t) is σ(t), within δ + δ² of t².
    shifts = np.abs(inputs[: 3 * count].reshape(count, 3, 3) - t[:, None] - np.outer(_exact(BIASES), [1, 0, 0]))
    moved = shifts.sum(axis=2) @ np.abs(_exact(TOOTH))
    if moved.max() >= 1:
        return None
    outside = np.array([max(-_least(each), -_least(-each) - 1, 0) for each in t])
    stray = np.abs(weights) @ (moved + outside * (3 + outside)) + np.abs(passed) @ outside
    stray += sum(abs(share) * max(-_least(each), 0) for share, each in zip(sums[0][3 * count :], extra, strict=True))
    # A ReLU cuts off the running sum wherever that is below 0. Every partial s(t) lies in [0, 1].
    line -= weights @ t
    cut = max(stray - _least(line) - np.minimum(weights, 0).sum(), 0)

    rest = unit * (
        _terms(line, [1, 0, 0]) + sum(weight * _terms(each, each) for weight, each in zip(weights, t, strict=True))
    )
    rest += _exact([output.biases[0], 0, 0, 0, 0, 0]) - np.array(astuple(g))
    one_sided = max(np.maximum(weights, 0).sum(), -np.minimum(weights, 0).sum()) / 4 ** (depth + 1)
    bound = abs(unit) * (one_sided + stray + depth * cut) + slack + np.abs(rest).sum()
    # The measured error includes the rounding of a pass in float64, so the bound leaves room for that too.
    reach = np.abs(first.weights) @ np.abs(field.domain).max(axis=1) + np.abs(first.biases)
    terms = abs(unit) * (np.abs(sums[0]) @ _exact(reach) + abs(Fraction(second.biases[-1])))
    bound += Fraction(EPS) * (depth + OTHER_ROUNDINGS) * (terms + abs(Fraction(output.biases[0])))
    # If a constant was rounded, the tree's expansion and the true g are each within value_error of float64's g.
    return math.nextafter(float(bound + 2 * is_rounded * Fraction(field.value_error)), math.inf)


def _has_the_teeth(network: Network, count: int) -> bool:
    """Whether each later layer makes a tooth of each tooth before it, and has one more node, for the running sum."""
    *hidden, output = network.layers
    if len(hidden) < 2 or not 1 <= count <= MOST_VARIABLES or output.activation != IDENTITY:
        return False
    teeth = np.kron(np.eye(count), np.tile(TOOTH, (3, 1)))
    return all(layer.activation == RELU for layer in hidden) and all(
        np.array_equal(layer.weights[:-1], np.pad(teeth, ((0, 0), (0, max(layer.weights.shape[1] - 3 * count, 0)))))
        and np.array_equal(layer.biases[:-1], np.tile(BIASES, count))
        and (index == 0 or not layer.biases[-1])
        for index, layer in enumerate(hidden[1:])
    )


def _on_unit_box(weights: Array, biases: Array, box: Array) -> Rationals:
    """Each node's input, with one row for each node."""
    w, (lo, hi) = _exact(weights), _exact(box).T
    return np.column_stack([_exact(biases) + w @ lo, w * (hi - lo)])


def _least(line: Rationals) -> Fraction:
    least: Fraction = line[0] + np.minimum(line[1:], 0).sum()
    return least


def _terms(left: Any, right: Any) -> Rationals:
    """The product of two linear functions, in the order of `Quadratic`."""
    (a, b, c), (d, e, f) = left, right
    return np.array([a * d, a * e + b * d, a * f + c * d, b * e, b * f + c * e, c * f])
