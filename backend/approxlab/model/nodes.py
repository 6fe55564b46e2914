"""One hidden layer on one variable, evaluated in time linear in points plus nodes.

Most activations are lines away from their bend. At a given x only a few nodes are bending, or "live"; the
rest add up to one line, which running sums give.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from approxlab.arrays import EPS, Array, Indices, ragged_range
from approxlab.model.activations import TAIL_ERROR, Activation

# At most this many pairs of a point and a node that is live there are held in memory at once.
MOST_PAIRS = 1_000_000
# If more than one pair in this many is live, a plain matrix product was measured to be quicker.
DENSE_RATIO = 4
# Empirical: running sums may round by this share of the largest value. Past it, a value would depend on its batch.
MOST_ROUNDING = 1e-11
# For thousands of nodes the plain formula takes many seconds, and rounds about as much. So they get this share.
WIDE, MOST_WIDE_ROUNDING = 2_000, 1e-8
# The flat tails that a wide layer drops may add up to this share of the largest value.
MOST_TAIL_SHARE = 1e-14
# A layer with more nodes than this drops their flat tails, as following each until it underflows takes too long.
MOST_FOLLOWED = 256
# Every named activation underflows within this many times the argument at which its flat tail starts.
LONGEST_TAIL = 32


@cache
def _live_range(activation: Activation) -> Array:
    """The inputs outside which a node is a line, to within the rounding of that line.

    The line 0 has no rounding to hide a tail in, and a large outer weight can make any tail matter. So there the range
    goes on until the activation underflows.
    """
    tails = activation.tails
    assert tails
    ends = np.outer([tails.lo, tails.hi], np.arange(1.0, LONGEST_TAIL))
    is_line = np.array([[any(tails.left)], [any(tails.right)]]) | (activation(ends) == 0)
    return ends[[0, 1], is_line.argmax(axis=1)]


@dataclass(frozen=True, eq=False)
class Nodes:
    """f(x) = c + Σ a_j σ(w_j x + b_j)."""

    activation: Activation
    w: Array
    b: Array
    a: Array
    c: float

    def places(self, z: Array) -> Array:
        """Where each node's argument equals each z, one row for each node that depends on x."""
        moving = self.w != 0
        with np.errstate(over="ignore"):
            return (z - self.b[moving, None]) / self.w[moving, None]

    @property
    def dropped(self) -> float:
        """The most that the flat tails outside the windows add up to, besides what underflows."""
        is_exact = self.activation.straight or not self.activation.tails or len(self.w) <= MOST_FOLLOWED
        return 0.0 if is_exact else TAIL_ERROR * float(np.abs(self.a).sum())

    @cached_property
    def windows(self) -> Array:
        """Two rows: the interval of x outside which each node is certainly a line."""
        windows = np.tile([[-np.inf], [np.inf]], len(self.w))
        if tails := self.activation.tails:
            inputs = np.array([tails.lo, tails.hi]) if len(self.w) > MOST_FOLLOWED else _live_range(self.activation)
            ends = np.sort(self.places(inputs), axis=1).T
            margin = 4 * EPS * np.minimum(np.abs(ends).max(axis=0, initial=0.0), 1e300) + 1e-300
            windows[:, self.w != 0] = ends + np.array([-margin, margin])
        return windows

    def live(self, lo: Array, hi: Array) -> tuple[Indices, Indices]:
        """For sorted, disjoint boxes: each node's first live box, and the first box past it."""
        return np.searchsorted(hi, self.windows[0], "left"), np.searchsorted(lo, self.windows[1], "right")

    @cached_property
    def lines(self) -> Array:
        """Each node's slope and intercept, before its window and then after it."""
        tails = self.activation.tails
        if not tails:
            return np.zeros((2, 2, len(self.w)))
        sides = np.array([tails.left, tails.right])[:, :, None]
        slope, level = np.where(self.w > 0, sides, sides[::-1]).transpose(1, 0, 2)
        lines: Array = self.a * np.stack([slope * self.w, slope * self.b + level], axis=1)
        return lines

    def settled(self, first: Indices, past: Indices, boxes: int) -> Array:
        """Two rows: the slope and intercept that the nodes which are not live add to each box.

        `first` and `past` come from `live`.
        """
        before, after = self.lines
        to_come = np.array([np.bincount(first, terms, boxes + 1)[:0:-1] for terms in before])
        passed = np.array([np.bincount(past, terms, boxes + 1)[:-1] for terms in after])
        line: Array = to_come.cumsum(axis=1, dtype=float)[:, ::-1] + passed.cumsum(axis=1, dtype=float)
        return line

    def __call__(self, x: Array) -> Array:
        order = np.argsort(x, kind="stable")
        values = np.empty(len(x))
        with np.errstate(all="ignore"):  # Overflow shows in the values, and callers look for it.
            values[order] = self._at_sorted(x[order])
        return values

    def keeps_digits(self, x: Array, values: Array) -> bool:
        """Whether these values are those of the plain formula. Lines cancel in other places than nodes do."""
        with np.errstate(all="ignore"):  # A line that overflows fails the test.
            slopes, intercepts = np.abs(self.lines).sum(axis=(0, 2))
            rounding, largest = EPS * (slopes * np.abs(x).max() + intercepts), np.abs(values).max()
            share = MOST_WIDE_ROUNDING if len(self.w) > WIDE else MOST_ROUNDING
            return bool(rounding <= share * largest < np.inf and self.dropped <= MOST_TAIL_SHARE * largest)

    def _at_sorted(self, x: Array) -> Array:
        first, past = self.live(x, x)
        if (past - first).sum() > MOST_PAIRS:
            return np.concatenate([self._at_sorted(half) for half in np.array_split(x, 2)])
        if DENSE_RATIO * (past - first).sum() > len(x) * len(self.w):
            return self.activation(np.outer(x, self.w) + self.b) @ self.a + self.c
        slope, intercept = self.settled(first, past, len(x))
        node, rank = ragged_range(past - first)
        point = first[node] + rank
        bending = self.a[node] * self.activation(self.w[node] * x[point] + self.b[node])
        values: Array = slope * x + intercept + np.bincount(point, bending, len(x)) + self.c
        return values
