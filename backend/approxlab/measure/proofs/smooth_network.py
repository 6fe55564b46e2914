"""A network on boxes with its rough nodes replaced by their lines, so that it has Taylor coefficients throughout."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from approxlab.arrays import EPS, Array, Indices, Mask
from approxlab.formula.tree import Apply, Number, walk
from approxlab.measure.proofs.affine_forms import Plane, sizes_of, times
from approxlab.measure.proofs.layered_series import coefficients_of
from approxlab.measure.proofs.underflow import underflow_in
from approxlab.model.activations import Activation
from approxlab.model.network import BLOCK, Network
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import TINY, Interval

# A rounding error in long double is this share of one in float64. It is 1 on a machine that has no longer type.
LONG_ROUNDING = float(np.finfo(np.longdouble).eps) / EPS
# An activation is evaluated in long double only if it uses no other operations than these.
LONG_OPERATIONS = {"+", "*", "/", "neg", "^", "abs", "max", "min", "exp", "sin", "cos", "tanh", "sigmoid", "softplus"}


@dataclass(frozen=True)
class SmoothNetwork:
    network: Network
    plane: Plane
    rough: list[Mask]  # For each layer, by box and node.
    own: list[Balls | None]  # For each layer, the Taylor coefficients of its activation or its lines.
    distance: Array  # From the network itself.
    rounding: Array  # Of its values in float64,
    long_rounding: Array  # and in long double.

    def values(self, boxes: Indices, points: Array, is_long: bool) -> Array:
        """At the points of these boxes, in blocks that suit the processor's cache."""
        values, count = np.empty(points.shape[:2]), points.shape[1]
        block = max(1, BLOCK // 2 // max(len(layer.biases) for layer in self.network.layers))
        together = max(1, block // count)
        for some in (slice(first, first + together) for first in range(0, len(boxes), together)):
            for part in (slice(start, start + block) for start in range(0, count, block)):
                values[some, part] = self._values(boxes[some], points[some, part], is_long)
        return values

    def _values(self, boxes: Indices, h: Array, is_long: bool) -> Array:
        precision = np.longdouble if is_long else np.float64
        for layer, form, rough in zip(self.network.layers, self.plane.layers, self.rough, strict=True):
            z = times(h.astype(precision, copy=False), layer.matrix) + layer.biases
            h = layer.activation.formula.raw(z if _has_long_values(layer.activation) else z.astype(float, copy=False))
            if rough[boxes].any():
                line = form.line.value[boxes, None] + form.line.slope[boxes, None] * (z - form.centre[boxes, None])
                h = np.where(rough[boxes, None], line, h)
        return h[..., 0]


def smoothed(network: Network, plane: Plane, lo: Array, hi: Array, order: int) -> SmoothNetwork:
    largest, (distance, rounding, long_rounding) = np.maximum(-lo, hi), np.zeros((3, *lo.shape))
    roughs, owns = [], []
    for layer, form in zip(network.layers, plane.layers, strict=True):
        (sizes, summing), line, shape = sizes_of(layer), form.line, form.centre.shape
        of_sum = summing * ((largest + rounding) @ sizes + np.abs(layer.biases))
        lost = underflow_in(layer, largest + rounding)
        rounding = rounding @ sizes + of_sum + lost
        long_rounding = long_rounding @ sizes + LONG_ROUNDING * of_sum + lost
        distance, largest = distance @ sizes, np.abs(line.value) + np.abs(line.slope) * form.reach + line.radius
        reach = form.reach + rounding
        z = Interval.rounded((form.centre - reach).ravel(), (form.centre + reach).ravel())
        rough = np.zeros(form.centre.size, dtype=bool)
        if (own := coefficients_of(layer.activation, z, order)) is not None:
            added = layer.activation.formula.rounding_error(z)
            rough = ~np.isfinite(own.magnitude.max(axis=0) + added)
            own.mid[:, rough], own.rad[:, rough] = 0.0, 0.0
            own.mid[0, rough], added[rough] = line.slope.ravel()[rough], 4 * EPS * largest.ravel()[rough]
            gain, added = own[:1].magnitude.reshape(shape), added.reshape(shape) + TINY
            rounding = gain * rounding + added
            if _has_long_values(layer.activation):
                long_rounding = gain * long_rounding + LONG_ROUNDING * added
            else:
                long_rounding = gain * (long_rounding + EPS / 2 * z.magnitude.reshape(shape)) + added
            distance = gain * distance + np.where(rough.reshape(shape), line.radius, 0.0)
        roughs.append(rough.reshape(shape))
        owns.append(own)
    return SmoothNetwork(network, plane, roughs, owns, distance[:, 0], rounding[:, 0], long_rounding[:, 0])


@lru_cache(maxsize=32)
def _has_long_values(activation: Activation) -> bool:
    """Whether every step of it can be taken in long double, with no constant that float64 has already rounded."""
    return not any(
        (isinstance(node, Number) and node.rounded)
        or (isinstance(node, Apply) and node.operation not in LONG_OPERATIONS)
        for node, _ in walk(activation.formula.tree)
    )
