"""The Taylor coefficients of a network of any depth and any activation, along each axis of a box."""

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.proofs.affine_forms import sizes_of, times
from approxlab.model.activations import IDENTITY, Activation
from approxlab.model.network import Layer, Network
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import TINY, Interval


def coefficients_of(activation: Activation, z: Interval, order: int) -> Balls | None:
    """σ's own, from order 1, with one column for each input. The identity needs none."""
    if activation == IDENTITY:
        return None
    tail = activation.enclose(z.lo.ravel(), z.hi.ravel(), order).tail.padded(order)
    return Balls(tail.mid, tail.rad + TINY)  # One that underflowed may yet be multiplied by something huge.


def series_along(network: Network, own: list[Balls | None], steps: Array, order: int) -> Balls:
    """The network's coefficients from order 1, with a column for each box, along that box's row of `steps`.

    `own` has each layer's `coefficients_of`, over the inputs that its nodes see in each box.
    """
    series = Balls(steps[None], np.zeros((1, *steps.shape)))  # Indexed by order, box and node.
    for layer, outer in zip(network.layers, own, strict=True):
        series = _weighted(series, layer)
        if outer is not None:
            rows, shape = len(series), series.mid.shape[1:]
            flat = outer.compose(Balls(series.mid.reshape(rows, -1), series.rad.reshape(rows, -1)), order)
            series = Balls(flat.mid.reshape(-1, *shape), flat.rad.reshape(-1, *shape))
    return Balls(series.mid[..., 0], series.rad[..., 0]).padded(order)


def _weighted(series: Balls, layer: Layer) -> Balls:
    sizes, summing = sizes_of(layer)
    worst = float(summing.max())
    # A coefficient may have underflowed on its way here, and each product with a weight may too.
    rad = times(series.rad + worst * np.abs(series.mid) + TINY, sizes) * (1 + 2 * worst) + TINY
    return Balls(times(series.mid, layer.matrix), rad)
