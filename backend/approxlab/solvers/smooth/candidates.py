"""Where one more node might go: on the largest lobes of the residual, or at its strongest frequencies.

A lobe is a stretch on which the residual keeps one sign.
"""

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.solvers.hidden_nodes import HiddenNodes

# Empirical: gentle nodes with these slopes and centres are always offered.
BROAD_SLOPES, BROAD_CENTRES = np.array([0.7, 2, 2, 2, 5]), np.array([0.5, 0, 0.5, 1, 0.5])
# Empirical: so many of the residual's lobes get candidates of their own.
LOBES_TRIED = 2
# Empirical: a node on a lobe has one of these slopes, divided by the lobe's width at half its height.
LOBE_SLOPES = np.array([0.25, 0.8, 2.5])
# Empirical: a node on one side of a lobe has this slope, divided by the width of that side.
FLANK_SLOPE = 2

# Empirical: the residual's spectrum is taken at so many points, padded with zeros to the second number, which locates a
# frequency more finely.
SPECTRUM_POINTS, PADDED_POINTS = 1_024, 4_096
# Empirical: so many of that spectrum's strongest frequencies are offered.
FREQUENCIES_TRIED = 3
# Empirical: these frequencies are always offered.
SLOW_FREQUENCIES = np.array([1, 3])
# Empirical: so is the highest frequency so far, raised by each of these.
FREQUENCY_INCREMENTS = np.array([2, 5])
# Empirical: each frequency has so many phases over half a period. The outer weight's sign gives the other half.
PHASES = 4


def lobes_of(u: Array, residuals: Array) -> tuple[Indices, Array, Array]:
    """For each lobe: the index of its peak, its left end and its right end."""
    negative, sizes = np.signbit(residuals), np.abs(residuals)
    opens = np.concatenate([[True], negative[1:] != negative[:-1]])
    starts, lobe = np.flatnonzero(opens), opens.cumsum() - 1
    tops = np.flatnonzero(sizes == np.maximum.reduceat(sizes, starts)[lobe])
    peaks = tops[np.searchsorted(tops, starts)]
    edges = np.concatenate([u[:1], (u[starts[1:] - 1] + u[starts[1:]]) / 2, u[-1:]])
    return peaks, edges[:-1], edges[1:]


def candidates_for(nodes: HiddenNodes, u: Array, residuals: Array, norm: str) -> HiddenNodes:
    """New nodes, any one of which might remove much of the residuals that `nodes` leave at the sorted points `u`."""
    activation = nodes.activation
    if activation.character == "wave":
        return _waves(nodes, u, residuals)
    peaks, left, right = lobes_of(u, residuals)
    sizes = np.abs(residuals[peaks]) * (np.sqrt(right - left) if norm == "l2" else 1)
    w, t = [BROAD_SLOPES], [BROAD_CENTRES]
    for lobe in np.argsort(-sizes, kind="stable")[:LOBES_TRIED]:
        peak = peaks[lobe]
        low = np.flatnonzero(residuals * np.sign(residuals[peak]) < abs(residuals[peak]) / 2)
        before, after = u[low[low < peak].max(initial=0)], u[low[low > peak].min(initial=len(u) - 1)]
        scale, places = 1 / max(after - before, 1 / nodes.steepest), [before, u[peak], after]
        w.append(np.repeat(scale * LOBE_SLOPES, len(places)))
        t.append(np.tile(places, len(LOBE_SLOPES)))
        # One side of a lobe may be far steeper than the other.
        w.append(FLANK_SLOPE / np.maximum([u[peak] - before, after - u[peak]], 1 / nodes.steepest))
        t.append(np.array([before, after]))
    slopes, centres = np.concatenate(w) * activation.pace, np.concatenate(t)
    if not activation.symmetric:
        slopes, centres = np.append(slopes, -slopes), np.tile(centres, 2)
    if activation.character == "growth":
        centres = (slopes > 0) * 1.0
    return nodes.at(slopes, centres)


def _waves(nodes: HiddenNodes, u: Array, residuals: Array) -> HiddenNodes:
    """The strongest frequencies in the residuals, and some standard ones, each in several phases."""
    even = np.interp(np.linspace(0, 1, SPECTRUM_POINTS), u, residuals)
    power = np.abs(np.fft.rfft(even, PADDED_POINTS))
    crests = 1 + np.flatnonzero((power[1:-1] >= power[:-2]) & (power[1:-1] >= power[2:]))
    bin_width = 2 * np.pi * (SPECTRUM_POINTS - 1) / PADDED_POINTS
    strongest = crests[np.argsort(-power[crests], kind="stable")[:FREQUENCIES_TRIED]] * bin_width
    fastest = np.abs(nodes.w).max(initial=0.0)
    w = np.repeat(np.concatenate([strongest, SLOW_FREQUENCIES, fastest + FREQUENCY_INCREMENTS]), PHASES)
    return nodes.at(w, 0.5 - np.resize(np.arange(PHASES) * np.pi / PHASES, len(w)) / w)
