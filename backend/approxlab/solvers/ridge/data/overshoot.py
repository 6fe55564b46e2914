"""Keeping a fit within the range of the data, where no row holds it.

The fit is looked at in many places. Wherever it has left the range that is allowed there, an anchor is added: a further
point to fit, whose value is the nearer end of that range.
"""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.ridge.ridge_sum import RidgeSum, homogeneous
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: a fit is looked at in so many places of each kind: beside the rows, between them, and in their box.
PROBES = 600
# Empirical: if so many rows share the greatest value, and so many the least, then those are limits, as for two classes.
ROWS_AT_A_LIMIT = 5
# Empirical: a place beside a row is about as far from it as its nearest neighbour but so many.
NEIGHBOURS = 2
# Empirical: other fits may leave the range by the first share of it between two rows, and by the second in their box.
MOST_BETWEEN, MOST_IN_BOX = 0.15, 0.3
# Empirical: beside the rows' weight of 1, anchors at all the places would weigh this many times the fit's mean squared
# error. So they fade as the fit nears clean data, which may truly leave their range.
WEIGHT_PER_ERROR = 15
# Empirical: with more inputs than this, even a tame function is far larger at the box's corners than at any row.
MOST_CORNER_INPUTS = 3
# Empirical: so that some places lie on the box's faces, they are stretched this far beyond it and then clipped.
FACE_OVERHANG = 0.1


@dataclass(frozen=True, eq=False)
class Probes:
    places: Array
    lowest: Array
    highest: Array
    are_limits: bool  # Whether the data show that the range cannot be left. Otherwise it is only unlikely.
    least_error: float = 0.0  # If y takes only a few values, no fit can place each jump better than to within a row.

    @staticmethod
    def among(rows: WeightedPoints) -> "Probes":
        random, v, y = np.random.default_rng(0), rows.u, rows.y
        lowest, highest, span = np.full(PROBES, y.min()), np.full(PROBES, y.max()), np.ptp(y)
        if min((y == y.min()).sum(), (y == y.max()).sum()) >= ROWS_AT_A_LIMIT:
            return Probes(
                _beside(v, random), lowest, highest, True, np.diff(np.unique(y)).min(initial=span) ** 2 / len(y)
            )
        starts, ends = v[random.integers(len(v), size=(2, PROBES))]
        between = starts + random.random((PROBES, 1)) * (ends - starts)
        overhang = FACE_OVERHANG if v.shape[1] <= MOST_CORNER_INPUTS else 0
        in_box = v.min(axis=0) + np.ptp(v, axis=0) * random.uniform(-overhang, 1 + overhang, between.shape).clip(0, 1)
        # Where the inputs move together, the trend itself may leave the range in the empty parts of the box.
        trend = np.linalg.lstsq(homogeneous(v).T, y)[0] @ homogeneous(in_box)
        return Probes(
            np.vstack([between, in_box]),
            np.append(lowest - MOST_BETWEEN * span, np.minimum(lowest, trend.min()) - MOST_IN_BOX * span),
            np.append(highest + MOST_BETWEEN * span, np.maximum(highest, trend.max()) + MOST_IN_BOX * span),
            are_limits=False,
        )

    def overshoot(self, fit: RidgeSum) -> Array:
        """How far the fit is outside the range at each place."""
        values = fit(self.places)
        overshoot: Array = values - values.clip(self.lowest, self.highest)
        return overshoot

    def known_error(self, fit: RidgeSum) -> float:
        """A mean squared error that must be expected beside the rows, however closely the fit follows them."""
        return self.least_error + float(np.mean(self.overshoot(fit) ** 2)) if self.are_limits else 0.0

    def anchored(self, rows: WeightedPoints, fit: RidgeSum, error: float) -> WeightedPoints:
        """The rows, and then the anchors. `error` is the mean square that is predicted for new rows."""
        overshoot = self.overshoot(fit)
        if not (outside := overshoot != 0).any():
            return rows
        y = np.where(overshoot < 0, self.lowest, self.highest)[outside]
        weights = np.append(rows.weights, np.full(len(y), WEIGHT_PER_ERROR * error / len(outside)))
        return WeightedPoints(np.vstack([rows.u, self.places[outside]]), np.append(rows.y, y), weights)


def _beside(v: Array, random: np.random.Generator) -> Array:
    from scipy.spatial import KDTree  # It is slow to import, and most fits never need it.

    centres = v[np.arange(PROBES) % len(v)]
    distances = KDTree(v).query(centres, [NEIGHBOURS + 2])[0]
    places: Array = centres + distances * random.normal(size=centres.shape) / np.sqrt(v.shape[1])
    return places
