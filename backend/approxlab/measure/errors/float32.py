"""Whether a network survives being run in float32, as most frameworks would run it."""

import math

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.details import PrecisionDetails
from approxlab.model.network import Network
from approxlab.number_text import about
from approxlab.refusal import Notice

# Empirical: if float32 moves the values by less than this share of the target's range, a plot does not show it.
TOLERATED = 0.005
# Empirical: the network is run in float32 for at most about this many points × nodes.
MOST_WORK = 4_000_000


def precision_of(
    network: Network, x: Array, target: Array, values: Array, span: float
) -> tuple[PrecisionDetails, tuple[Notice, ...]]:
    """How the network fares in float32 at the points x, and a warning if that is much worse than in float64.

    `target` and `values` hold the target's and the network's values at x. `span` is the height of the target's range.
    """
    with np.errstate(all="ignore"):
        rows = np.arange(0, len(x), len(x) * network.width // MOST_WORK + 1)
        # A matrix product rounds in another order for one row than for many, so the worst point is also run alone.
        batches = [rows, np.array([np.abs(values - target).argmax()])]
        x, rows = x.reshape(-1, network.dimension), np.concatenate(batches)
        single = np.concatenate([network.as_run.layer_by_layer(x[batch], np.float32) for batch in batches])
        error, double = float(np.abs(single - target[rows]).max()), values[rows]
        # A step that moves by one float32 changes the value between its two places, and nowhere else.
        shifts = np.abs(single - double)
        added = float(np.median(shifts) if network.has_steps else shifts.max())
    finite = math.isfinite(error + added)
    details: PrecisionDetails = {
        "weight_norm": float(np.abs(network.layers[-1].weights).sum()),
        "float32_error": error if finite else None,
        "float32_added": added if finite else None,
    }
    if added <= TOLERATED * (span or float(np.abs(target).max())):
        return details, ()
    effect = f"its values move by up to {about(added, 2)}" if finite else "it overflows"
    return details, (Notice("float32", f"Run this network in float64. In float32, {effect}."),)
