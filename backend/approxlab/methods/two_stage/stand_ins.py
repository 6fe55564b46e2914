"""Stage two of `two-stage`: networks of one variable that stand in for exp(r), for r from −length to 0."""

import math

import numpy as np

from approxlab.measure.errors import survey
from approxlab.methods.best.construction import best_fit
from approxlab.methods.best.settings import Settings
from approxlab.methods.method import known_curve
from approxlab.methods.two_stage import words
from approxlab.methods.two_stage.exponentials import Exponentials
from approxlab.model.activations import STEP, Activation
from approxlab.model.network import Network
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.orientation import with_spare_node
from approxlab.targets.build import from_formula
from approxlab.targets.curve import Curve

# All of these are empirical.
SMOOTH_WIDTHS = (1, 2, 3, 4, 5, 6, 8, 12, 16, 48, 64, 128)  # Tried in turn, for a smooth activation.
FREE_WEIGHTS_BELOW = 1e-6  # A finer tolerance is out of the reach of small weights.
MARGIN = 0.99  # Of the tolerance, because a stand-in's error is measured and not proven.
CHORD_FACTOR = 0.6  # Many short chords would need ½. The rest allows for the long ones on the left.
LONG_RANGE = 20  # On a longer range the first chord would sag by nearly all of its rise, so it is split.
SPLIT_CHORD = 3  # The length of the right part of that chord.
MOST_PIECES = 1e18  # It keeps a hopeless count finite, for the refusal to quote.


def stage_two(h: Exponentials, activation: Activation, delta: float, most_nodes: int) -> list[Network]:
    """For each exponential of h, a network within delta of exp on its range; or a refusal."""
    terms = len(h.ranges)
    if activation.straight:
        counts = [_pieces_needed(activation, length, delta) for length in h.ranges]
        if sum(counts) > most_nodes:
            raise words.stage_two_too_wide(terms, delta, sum(counts), most_nodes, h.error)
        return [
            _staircase(length, count) if activation is STEP else _chords(activation, length, count)
            for length, count in zip(h.ranges, counts, strict=True)
        ]
    # One smooth network, fitted on the longest range, serves every exponential.
    curve, least = exp_on(float(h.ranges.max())), math.inf
    for width in (width for width in SMOOTH_WIDTHS if width * terms <= most_nodes):
        stand_in = best_fit(curve, Settings(activation, "sup", free=delta < FREE_WEIGHTS_BELOW), width).network
        if (least := min(least, survey(curve, stand_in).errors.sup)) <= MARGIN * delta:
            return [stand_in] * terms
    raise words.stage_two_fell_short(terms, delta, least, h.error)


def exp_on(length: float) -> Curve:
    """exp on [−length, 0], as a target."""
    return known_curve(from_formula("exp(x)", ((-length, 0.0),)))


def _pieces_needed(activation: Activation, length: float, delta: float) -> int:
    if activation is STEP:
        exact = -math.expm1(-length) / (2 * delta)  # Each step may rise by 2δ.
    else:
        exact = -math.expm1(-length / 2) * CHORD_FACTOR / math.sqrt(delta) + 1
    return math.ceil(min(exact, MOST_PIECES))


def _staircase(length: float, count: int) -> Network:
    """Steps of equal height, each level midway between the values of exp at its two ends."""
    heights = np.linspace(math.exp(-length), 1, count + 2)
    rise = heights[1] - heights[0]
    return Network.shallow(STEP, np.ones(count), -np.log(heights[1:-1]), np.full(count, rise), heights[0] + rise / 2)


def _chords(activation: Activation, length: float, count: int) -> Network:
    """Corners evenly spaced in exp(r/2), so that every chord sags about equally. All are lowered by half the sag."""
    r = np.append(-length, 2 * np.log(np.linspace(math.exp(-length / 2), 1, count + 1)[1:]))
    if length > LONG_RANGE and r[1] - SPLIT_CHORD > -length:
        r = np.insert(r, 1, r[1] - SPLIT_CHORD)
    slopes = np.diff(np.exp(r)) / np.diff(r)
    farthest = np.log(np.maximum(slopes, 1e-300))  # A chord is farthest from exp where their slopes agree.
    sag = float((np.exp(r[:-1]) + slopes * (farthest - r[:-1]) - slopes).max())
    solution = with_spare_node(BrokenLine((r + length) / length, np.exp(r) - sag / 2), activation)
    w = solution.basis.w / length
    return Network.shallow(activation, w, solution.basis.w * (1 - solution.basis.t), solution.a, solution.c)
