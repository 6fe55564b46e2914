"""The error that `sample` makes on average, computed from the measure itself and not from draws."""

import math
from functools import lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.methods.sample.options import Scheme
from approxlab.methods.sample.variation import Variation

# Empirical: for stratified draws, the midpoint rule has about this many points over all the slices.
QUADRATURE_POINTS = 65_536
# Empirical: it has at least this many in each slice.
LEAST_IN_A_SLICE = 32


@lru_cache(maxsize=16)
def expected_l2(variation: Variation, scheme: Scheme, n: int) -> float:
    """√(E‖f − g‖²) for n drawn nodes. They are independent and unbiased, so their variances add."""
    if not (total := variation.total):
        return 0.0
    p = variation.probabilities(scheme == "uniform")
    if scheme == "stratified":
        each = max(LEAST_IN_A_SLICE, QUADRATURE_POINTS // n)
        b, weights = variation.at_quantiles((np.arange(n * each) + 0.5) / (n * each), p)
        variance = _variance(variation, b.reshape(n, each), weights.reshape(n, each) / total, 1 / each)
        return total * math.sqrt(variance) / n
    possible = p > 0
    b = (variation.edges[:-1] + variation.edges[1:])[possible] / 2
    weights = variation.masses[possible] / p[possible] / total
    return total * math.sqrt(_variance(variation, b[None], weights[None], p[possible]) / n)


def _variance(variation: Variation, b: Array, weights: Array, probabilities: Array | float) -> float:
    """Σ (E‖X‖² − ‖EX‖²) over random nodes X. Each row is one node: its possible places in order, and its weights.

    With r the share of the interval to the right of b, two nodes with r ≥ s have the inner product s if they are
    steps, and L²(r·s²/2 − s³/6) if they are ReLUs. Both split into products, so running sums do the double sum.
    """
    length = variation.edges[-1] - variation.edges[0]
    r, masses = (variation.edges[-1] - b) / length, weights * probabilities

    def before(terms: Array) -> Array:
        return 2 * np.cumsum(terms, axis=1) - terms

    if variation.relu:
        own, pairs = r**3 / 3, before(masses * r) * r**2 / 2 - before(masses) * r**3 / 6
    else:
        own, pairs = r, before(masses) * r
    return max(0.0, float((masses * (weights * own - pairs)).sum())) * (float(length) ** 2 if variation.relu else 1)
