"""An export fills only so many of an activation's holes. It is refused if its nodes could meet the others."""

import math

import numpy as np

from approxlab.arrays import Array
from approxlab.export.context import Context
from approxlab.export.patches import patches_of
from approxlab.model.network import Layer, Network
from approxlab.number_text import about, at_least
from approxlab.refusal import Refusal
from approxlab.rigorous.enclosures.interval import Interval

# Empirical: a node's input is cut into this many cells to find the range of its output.
CELLS = 64


def require_holes_filled(network: Network, context: Context) -> None:
    """Outside the domain, a node that goes beyond the filled holes gives NaN."""
    reaches = [patches_of(layer.activation).reach for layer in network.layers]
    if min(reaches) == math.inf:
        return
    cause = f"The activation has holes without end, and an export fills only those within ±{at_least(min(reaches))}."
    if context.domain is None:
        raise Refusal(f"{cause} Give a domain on which its nodes stay there, or use json.", "domain")
    h = Interval(*context.domain.T)
    with np.errstate(all="ignore"):  # A range that is not finite is refused.
        for layer, reach in zip(network.layers, reaches, strict=True):
            centre = (h.lo + h.hi) / 2 @ layer.weights.T + layer.biases
            radius = (h.hi - h.lo) / 2 @ np.abs(layer.weights.T)
            if reach < math.inf and not (largest := (np.abs(centre) + radius).max()) <= reach:
                raise Refusal(f"{cause} On this domain a node may reach ±{about(largest, 3)}. Use json.", "domain")
            h = _outputs(layer, centre - radius, centre + radius)


def _outputs(layer: Layer, lo: Array, hi: Array) -> Interval:
    edges = np.linspace(lo, hi, CELLS + 1)
    values = layer.activation.enclose(edges[:-1].ravel(), edges[1:].ravel(), 0).range
    return Interval(values.lo.reshape(CELLS, -1).min(axis=0), values.hi.reshape(CELLS, -1).max(axis=0))
