"""A function that can only be evaluated, as a Python function that could not be traced.

It has no formula and so no enclosures: nothing can be proven of it, and none of its constants is known. A method is
given its samples. An error is measured at further points, and at the worst ones that a search finds.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from approxlab.arrays import Array, Mask
from approxlab.model.network import Network
from approxlab.number_text import about
from approxlab.refusal import Notice, Refusal
from approxlab.targets.data import Data, data_of
from approxlab.targets.rows import Rows, rows_of
from approxlab.targets.target import Target

Evaluate = Callable[[Array], Array]  # One value for each row, and NaN where there is none.

# The mean errors are taken at this many random points, which no fit sees.
FRESH_POINTS = 8_192
# More points without a value than this are a region, and not holes.
MOST_HOLES = 3
# As many more points have about this share of their coordinates at an end, the middle, 0 or another round number.
SNAPPED_SHARE = 0.4
# The search for the worst error climbs from the worst of those. At each step it tries CLIMB_TRIES points near each.
CLIMB_TRIES = 8
# Its steps shrink from the spacing of the points to these shares of that, and only so many of the best climbs go on.
CLIMB_RADII, CLIMBS = np.geomspace(1, 1e-4, 24), np.geomspace(192, 4, 24).astype(int)
# In one variable it also starts at these shares of the way from each node to the next.
BETWEEN_NODES = (0.001, 0.5, 0.999)
# Samples that are nearer together than this share of the box count as one, as a solver could not tell them apart.
LEAST_GAP = 1e-12


@dataclass(frozen=True, eq=False)
class Sampled(Target):
    function: Evaluate
    box: Array
    samples: Data | Rows
    notices: tuple[Notice, ...] = ()

    kind = "sampled"
    formula = None

    @property
    def domain(self) -> Array:
        return self.box

    @property
    def seen_points(self) -> Array:
        return self.samples.seen_points

    @property
    def seen_values(self) -> Array:
        return self.samples.seen_values

    @cached_property
    def fresh(self) -> tuple[Array, Array]:
        """Uniformly random points that no fit sees, and the values there."""
        u = np.random.default_rng(2).random((FRESH_POINTS, self.dimension))
        return with_values(self.function, self.place(u))

    @cached_property
    def _known(self) -> tuple[Array, Array]:
        points = self.samples.points
        known = [self.fresh, (points, self.samples.y), self._snapped()]
        if self.dimension == 1:  # Random points would miss the narrow gaps beside a cusp or a jump.
            known.append(with_values(self.function, (points[1:] + points[:-1]) / 2))
        x, y = map(np.concatenate, zip(*known, strict=True))
        return x, y

    def _snapped(self) -> tuple[Array, Array]:
        """Points on faces, edges and round numbers, where errors are often worst and random points never fall."""
        generator, shape = np.random.default_rng(4), (FRESH_POINTS, self.dimension)
        x = self.place(generator.random(shape))
        marks = np.broadcast_arrays(*self.box.T, self.centre, 0.0, x.round(1) + 0.0, x.round(2) + 0.0)
        snapped = np.clip(np.choose(generator.integers(len(marks), size=shape), marks), *self.box.T)
        x = np.unique(np.where(generator.random(shape) < SNAPPED_SHARE, snapped, x), axis=0)
        y = self.function(x)
        _require_finite(x, np.isinf(y))
        return x[~np.isnan(y)], y[~np.isnan(y)]  # A hole may be a whole axis, as for sin(x)/x·y.

    def worst_points(self, network: Network, is_relative: bool) -> tuple[Array, Array]:
        """The points that a search passes as it climbs to the network's greatest errors, and the values there."""

        def errors(x: Array, y: Array) -> Array:
            with np.errstate(all="ignore"):  # A point with no value is passed over.
                return np.nan_to_num(np.abs(network(x) - y) / (np.abs(y) if is_relative else 1), nan=-1)

        centres = self._at_nodes(network)
        x, y = np.vstack([self._known[0], centres]), np.append(self._known[1], self.function(centres))
        passed = []
        spacing = self.lengths * len(self._known[1]) ** (-1 / self.dimension)
        generator = np.random.default_rng(3)
        for radius, climbs in zip(CLIMB_RADII, CLIMBS, strict=True):
            kept = np.argsort(errors(x, y))[-climbs:]
            x, y = x[kept], y[kept]
            steps = 2 * radius * spacing * generator.uniform(-1, 1, (CLIMB_TRIES, *x.shape))
            near = np.clip(x + steps, *self.box.T).reshape(-1, self.dimension)
            near, values = np.vstack([x, near]), np.append(y, self.function(near))
            best = errors(near, values).reshape(-1, len(x)).argmax(axis=0) * len(x) + np.arange(len(x))
            x, y = near[best], values[best]
            passed.append(np.column_stack([x, y]))
        table = np.unique(np.vstack(passed), axis=0)
        _require_finite(table[:, :-1], np.isinf(table[:, -1]))
        return table[:, :-1], table[:, -1]

    def _at_nodes(self, network: Network) -> Array:
        """In one variable, where the first nodes turn, and between those: a ramp may fit between two samples."""
        if self.dimension > 1:
            return np.empty((0, self.dimension))
        first = network.layers[0]
        turns = first.weights[:, 0] != 0
        x = np.union1d(np.clip(-first.biases[turns] / first.weights[turns, 0], *self.box[0]), self.box[0])
        return np.append(x, x[:-1] + np.outer(BETWEEN_NODES, np.diff(x)))[:, None]

    def tried_for(self, network: Network, is_relative: bool) -> Data | Rows:
        """Every point at which this network is compared with the function, as data."""
        worst = [self.worst_points(network, relative) for relative in sorted({False, is_relative})]
        return _as_data(*map(np.concatenate, zip(self._known, *worst, strict=True)))

    def with_samples(self, x: Array, y: Array) -> "Sampled":
        """The same function, with these points added to those that a fit sees."""
        x, y = np.vstack([self.seen_points, x]), np.append(self.seen_values, y)
        cells = np.round((x - self.box[:, 0]) / np.where(self.lengths > 0, self.lengths, 1) / LEAST_GAP)
        distinct = np.unique(cells, axis=0, return_index=True)[1]
        return replace(self, samples=_as_data(x[distinct], y[distinct]))


def with_values(function: Evaluate, points: Array) -> tuple[Array, Array]:
    """The points at which the function has a value, and those values. It is refused if more than a few have none."""
    values = function(points)
    missing = np.isnan(values)
    _require_finite(points, np.isinf(values) | (missing & (missing.sum() > MOST_HOLES)))
    return points[~missing], values[~missing]


def _require_finite(points: Array, is_bad: Mask) -> None:
    if is_bad.any():
        place = ", ".join(map(about, points[is_bad.argmax()]))
        raise Refusal(f"The function has no finite real value at {place}. Choose a domain where it has.", "domain")


def _as_data(x: Array, y: Array) -> Data | Rows:
    return data_of(x[:, 0], y, 0) if x.shape[1] == 1 else rows_of(x, y, 0)
