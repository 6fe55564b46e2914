"""The best fit to a curve with two hidden layers of ReLUs. solvers/layered/ explains how they make a broken line."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.errors import rounding_level, survey
from approxlab.measure.floors.single_layer import floor_of
from approxlab.measure.proofs.network_enclosure import enclose_network
from approxlab.measure.rounding import PROBES, largest_rounding
from approxlab.methods.best.construction import best_fit
from approxlab.methods.best.line_search import line_search
from approxlab.methods.best.minimax_line import NOISE_MARGIN, corridor_around, exact_line
from approxlab.methods.best.options import Effort
from approxlab.methods.best.settings import Settings
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import RELU
from approxlab.model.network import Network
from approxlab.solvers.guards import ROUNDING
from approxlab.solvers.layered.layout import FIRST_LAYER, Layout
from approxlab.solvers.layered.packing import packed
from approxlab.solvers.layered.search import best_layouts
from approxlab.solvers.layered.weights import network_of
from approxlab.targets.curve import Curve

LEAST_HELPFUL_WIDTH = 5  # Derived from `_most_pieces`: below this width, one layer makes as many.

# The rest is empirical.
MOST_WIDTH = 256  # It makes up to 15,000 pieces, and each is measured and proven.
SQUARED_WIDTH_PER_PIECE = 12  # Packing makes about width² over this many pieces.
FINENESS = 24  # A polyline stands in for the curve, and follows it within the fit's error over this.
LEAST_POINTS, SPARE_POINTS, POINTS_PER_SQUARED_WIDTH = 160, 4_000, 2  # The limits on its size.
THOROUGH_UP_TO = 24  # So few nodes are quick to search thoroughly.
NO_GAIN = 1e-6  # A second layer that lowers the error by less than this share does not help.
LEAST_SQUARES_TRIES = 3
ROUNDING_SHARE = 0.004  # Of the error. A proof carries about three times the rounding, and must stay within 2%.
# Each further search raises the tolerance by this factor, and by this power of the rounding's excess over that share.
LEAST_RETREAT, RETREAT_POWER, MOST_SEARCHES = 1.3, 0.3, 5


def two_layer_network(curve: Curve, norm: str, width: int, effort: Effort = "normal") -> Network:
    """At most `width` ReLUs in all. It has one hidden layer if a second does not lower the error in `norm`.

    Greedy solvers are not bound to gain from more nodes. So the results for half the width, and half of that, compete
    too, unless a floor shows that they cannot win.
    """
    error_of = partial(_error_of, curve, norm)

    def can_beat(error: float, corners: int) -> bool:
        floor = floor_of(curve, RELU, corners) if norm == "sup" else None
        return not (floor and error * (1 + NO_GAIN) < floor.value)

    widths = [width >> halvings for halvings in range(width.bit_length())]
    best, least = None, math.inf
    for each in widths:
        if each < LEAST_HELPFUL_WIDTH or (best and not can_beat(least, _most_pieces(each))):
            break
        network, error = _best_of_width(curve, norm, each, effort == "patient")
        if error < least:
            best, least = network, error
    if best and not can_beat(least, width):
        return best
    shallow = min((best_fit(curve, Settings(RELU, norm, effort=effort), each).network for each in widths), key=error_of)
    return best if best and least * (1 + NO_GAIN) + rounding_level(curve, shallow) < error_of(shallow) else shallow


def _most_pieces(width: int) -> int:
    """N + K nodes, one of the K being the carrier, make N cells of at most K pieces."""
    return width**2 // 4


@lru_cache(maxsize=32)
def _best_of_width(curve: Curve, norm: str, width: int, patient: bool) -> tuple[Network | None, float]:
    """The best network that the solvers find for exactly this width, and its error.

    Beside a cusp, a closer fit takes steeper pieces, whose large weights cancel. Once their rounding is a visible share
    of the error, no proof can be tight. The search is then repeated, and stops at a larger tolerance.
    """
    scaling = Scaling.of(curve)
    least = max(ROUNDING, NOISE_MARGIN * curve.noise / scaling.span)
    for _ in range(MOST_SEARCHES):
        best, error = None, math.inf
        for layout in _layouts(curve, scaling, norm, width, patient, least):
            if (layout.makers == FIRST_LAYER).all():
                continue
            network = network_of(layout, curve.lo, curve.length, scaling.middle, scaling.span)
            # The error on the curve's own grid rules most losers out, without a survey.
            hopeless = norm == "sup" and np.abs(network(curve.x) - curve.y).max() > error
            if not hopeless and (own := _error_of(curve, norm, network)) < error:
                best, error = network, own
        if best is None or norm != "sup" or error <= largest_rounding(curve.y):
            break
        probes = np.linspace(curve.lo, curve.hi, PROBES)
        rounding = float(enclose_network(best, probes, probes, 1).rad[0].max()) - NOISE_MARGIN * curve.noise
        if (excess := rounding / (ROUNDING_SHARE * error)) <= 1:
            break
        least = LEAST_RETREAT * excess**RETREAT_POWER * error / scaling.span
    return best, error


def _error_of(curve: Curve, norm: str, network: Network) -> float:
    return float(getattr(survey(curve, network).errors, norm))


def _layouts(curve: Curve, scaling: Scaling, norm: str, width: int, patient: bool, least: float) -> Iterator[Layout]:
    if (line := exact_line(curve, scaling, _most_pieces(width))) and (exact := packed(line)).needed <= width**2:
        yield exact
        return
    finest = curve.tolerance_for(SPARE_POINTS + POINTS_PER_SQUARED_WIDTH * width**2)
    coarsest = curve.tolerance_for(LEAST_POINTS)

    def corridors(error: float) -> tuple[Array, Array, Array]:
        return corridor_around(curve, scaling, max(min(error * scaling.span / FINENESS, coarsest), finest), error)

    guess = curve.line_error(width**2 // SQUARED_WIDTH_PER_PIECE) / scaling.span
    sharing, packing = best_layouts(corridors, width, guess, least, patient or width <= THOROUGH_UP_TO)
    yield from (sharing, packing)
    # On a smooth curve, sharing's further pieces outweigh what least squares gains.
    if norm == "l2" and (len(curve.singular) or width <= THOROUGH_UP_TO):
        yield from _least_squares(curve, scaling, width, len(packing.line.u) - 1)


def _least_squares(curve: Curve, scaling: Scaling, width: int, pieces: int) -> Iterator[Layout]:
    """The least-squares line of so many pieces, or of fewer if that takes too many nodes; nothing if none fits."""
    search = line_search(curve, scaling, "l2", pieces)
    for _ in range(LEAST_SQUARES_TRIES):
        layout = packed(search.best_line(pieces)[0])
        if layout.needed <= width**2:
            yield layout
            return
        pieces = max(int(pieces * (width - 1) ** 2 / layout.needed), 1)
