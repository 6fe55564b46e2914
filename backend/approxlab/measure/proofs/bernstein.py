"""Bounding the polynomial through values on a grid of Chebyshev points, in any number of variables.

A polynomial lies between its least and greatest Bernstein coefficients, and those at the corners are values of it.
Halving the box by de Casteljau's algorithm closes the gap between the two, and needs no new values.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from flint import fmpq_mat

from approxlab.arrays import EPS, Array
from approxlab.rigorous.rationals import exactly
from approxlab.targets.boxes import corner_signs

# Empirical: a box is halved at most this many times along each axis, which divides the bound's excess by 16,000.
MOST_HALVINGS = 7
# To bound memory, at most this many coefficients are held at once.
MOST_COEFFICIENTS = 4_000_000


@dataclass(frozen=True)
class Peaks:
    bound: Array  # On each polynomial's size.
    height: Array  # A size that it reaches,
    place: Array  # at this point of [−1, 1]^d.
    work: int  # The coefficients that were computed.


@cache
def chebyshev_roots(count: int) -> Array:
    return -np.cos(np.pi * (np.arange(count) + 0.5) / count)


def lebesgue_constant(count: int) -> float:
    """Rivlin's bound on how much interpolation at these roots can magnify an error in the values."""
    return 2 / math.pi * math.log(count) + 1


def peaks_of(values: Array, slack: Array, reached: float, aim: float) -> Peaks:
    """`values` has one row for each polynomial, and then an axis for each variable.

    Each polynomial is within its `slack` of a function. It is halved while that function may exceed `aim` times the
    largest size that is known to be reached, and while halving can help.
    """
    count, nodes, d = len(values), values.shape[1], values.ndim - 1
    pieces = values.reshape(count, -1)
    conversion, halving = _from_values(nodes), _halving(nodes)
    growth = float(np.abs(conversion).sum(axis=1).max()) ** d
    rounding = (MOST_HALVINGS + 1) * d * (nodes + 2) * EPS * growth * np.abs(pieces).max(axis=1)
    for _ in range(d):
        pieces = _along_first_axis(pieces, conversion).reshape(count, -1)
    owner, centre, half = np.arange(count), np.zeros((count, d)), np.ones(d)
    bound, height, place, work = np.zeros(count), np.zeros(count), np.zeros((count, d)), 0
    signs = corner_signs(d)
    corners = ((signs > 0) * (nodes - 1)) @ nodes ** np.arange(d)[::-1]
    for step in range(MOST_HALVINGS * d + 1):
        work += pieces.size
        largest, at_corners = np.maximum(pieces.max(axis=1), -pieces.min(axis=1)), np.abs(pieces[:, corners])
        shown = at_corners.max(axis=1)
        np.maximum.at(height, owner, shown)
        best = shown == height[owner]
        # Each halving moves the axis that it cut to the end.
        place[owner[best]] = centre[best] + half * np.roll(signs[at_corners[best].argmax(axis=1)], step, axis=1)
        reached = max(reached, float((height - slack).max()))
        goal = aim * reached - slack
        halve = (largest > goal[owner]) & (height < goal)[owner]
        halve &= step < MOST_HALVINGS * d and 2 * np.count_nonzero(halve) * pieces.shape[1] <= MOST_COEFFICIENTS
        np.maximum.at(bound, owner[~halve], largest[~halve])
        if not halve.any():
            break
        axis = step % d
        both = _along_first_axis(pieces[halve], halving)
        pieces = np.concatenate([both[..., :nodes], both[..., nodes:]]).reshape(2 * len(both), -1)
        half[axis] /= 2
        shift = half * (np.arange(d) == axis)
        owner, centre = np.tile(owner[halve], 2), np.vstack([centre[halve] - shift, centre[halve] + shift])
    return Peaks(np.fmin(bound + rounding, np.inf), height, place, work)


def _along_first_axis(pieces: Array, matrix: Array) -> Array:
    """Apply the matrix along each piece's first axis, which then becomes its last."""
    result: Array = pieces.reshape(len(pieces), matrix.shape[1], -1).transpose(0, 2, 1) @ matrix.T
    return result


@cache
def _from_values(count: int) -> Array:
    """From values at the roots, as floats hold them, to Bernstein coefficients. It is inverted in exact fractions."""
    points = [(exactly(root) + 1) / 2 for root in chebyshev_roots(count)]
    n = count - 1
    basis = fmpq_mat([[math.comb(n, k) * t**k * (1 - t) ** (n - k) for k in range(count)] for t in points])
    return np.array([[int(entry.p) / int(entry.q) for entry in row] for row in basis.inv().tolist()])


@cache
def _halving(count: int) -> Array:
    """From coefficients on an interval to those on its left half, and then on its right."""
    left = np.array([[math.comb(i, k) / 2**i for k in range(count)] for i in range(count)])
    return np.vstack([left, left[::-1, ::-1]])
