"""A function that cannot be traced is known only by its values. So it is fitted as data, and nothing is proven."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from scipy.stats import qmc

from approxlab.arrays import Array
from approxlab.contract.networks import NetworkSpec
from approxlab.library.functions import Calling, Function, random_points
from approxlab.measure.errors import Errors
from approxlab.measure.errors.norms import RelativeErrors
from approxlab.present.numbers import about
from approxlab.refusal import Notice, Refusal

# All of these are empirical.
EVEN_POINTS, SCATTERED_POINTS, FRESH_POINTS = 2_049, 4_096, 8_192
ROUNDS, ADDED_EACH_ROUND = 24, 16  # Enough to close in on a few cusps or jumps, and too few to bias a mean.
STRAIGHT = 1e-5  # Of the range: a sample this near to its neighbours' chord needs no more beside it.
MOST_CORNER_AXES = 8
MOST_HOLES = 3  # More points without a value than this are a region.


@dataclass(frozen=True)
class Sampled:
    function: Function
    calling: Calling
    box: Array
    reason: str  # Why it could not be traced.

    @cached_property
    def samples(self) -> tuple[Array, Array]:
        """The rows that a fit sees, and the values there."""
        if len(self.box) == 1:
            return self._refined(*self._at(np.linspace(self.box[:, 0], self.box[:, 1], EVEN_POINTS)))
        low, high = self.box.T
        inside = low + (high - low) * qmc.Sobol(len(low), rng=0).random(SCATTERED_POINTS)
        corners = list(product(*self.box)) if len(low) <= MOST_CORNER_AXES else self.box.T
        return self._at(np.vstack([inside, corners]))

    @property
    def notice(self) -> Notice:
        return Notice(
            "sampled",
            f"The function could not be traced into a formula, because {self.reason}. It was sampled at "
            f"{len(self.samples[1]):,} points, so there is no proof, floor or guarantee, and the true worst error "
            "may be larger.",
        )

    def measured(self, network: NetworkSpec, is_relative: bool) -> dict[str, Any]:
        """A reply's errors: the means at points that the fit never saw, and the worst at any that were tried."""
        fresh = self._at(random_points(self.box, FRESH_POINTS, seed=2))
        tried = [fresh, self.samples]
        if len(self.box) == 1:  # Random points would miss the narrow gaps beside a cusp or a jump.
            tried.append(self._at((self.samples[0][1:] + self.samples[0][:-1]) / 2))
        points, values = map(np.concatenate, zip(*tried, strict=True))
        residuals = network(points) - values
        errors = Errors.of(residuals, (np.arange(len(values)) < len(fresh[1])).astype(float))
        if is_relative:
            errors = RelativeErrors(errors.sup, errors.l2, errors.l1, float(np.abs(residuals / values).max()))
        return {"errors": errors, "worst_at": points[np.abs(residuals).argmax()].tolist()}

    def _at(self, points: Array) -> tuple[Array, Array]:
        """The points at which the function has a value, and those values."""
        values = self.calling.values(self.function, points)
        if (bad := np.isinf(values)).any() or (bad := np.isnan(values)).sum() > MOST_HOLES:
            place = ", ".join(map(about, points[bad.argmax()]))
            raise Refusal(f"The function has no finite real value at {place}. Choose a domain where it has.", "domain")
        return points[~bad], values[~bad]

    def _refined(self, points: Array, y: Array) -> tuple[Array, Array]:
        """Bisect beside the samples that stray farthest from the chord between their neighbours."""
        x = points[:, 0]
        for _ in range(ROUNDS):
            stray = np.abs(y[:-2] + (y[2:] - y[:-2]) * (x[1:-1] - x[:-2]) / (x[2:] - x[:-2]) - y[1:-1])
            worst = np.argsort(stray)[-ADDED_EACH_ROUND // 2 :]
            cells = (worst[stray[worst] > STRAIGHT * np.ptp(y)] + np.array([[0], [1]])).ravel()
            if not len(between := np.setdiff1d((x[cells] + x[cells + 1]) / 2, x)):
                break
            added, values = self._at(between[:, None])
            x, order = np.unique(np.append(x, added), return_index=True)
            y = np.append(y, values)[order]
        return x[:, None], y
