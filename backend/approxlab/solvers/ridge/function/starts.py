"""Networks from which the search at one width may start."""

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.guards import ROUNDING
from approxlab.solvers.ridge.function.box_problem import BoxProblem
from approxlab.solvers.ridge.function.candidates import hessian_nodes, random_nodes, star_nodes, written_nodes
from approxlab.solvers.ridge.function.projection_pursuit import Profiles, fans, profile_nodes
from approxlab.solvers.ridge.levenberg_marquardt import with_outer_weights
from approxlab.solvers.ridge.objective import Objective, Penalty
from approxlab.solvers.ridge.ridge_sum import RidgeSum
from approxlab.solvers.ridge.selection import grown, pruned
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: nodes are chosen at so many points for each node, but at no fewer and no more than the other two numbers.
CHOOSING_POINTS_PER_NODE, LEAST_CHOOSING_POINTS, MOST_CHOOSING_POINTS = 12, 384, 3_072
# Empirical: a pool has so many candidates for each node, but no fewer and no more than the other two numbers.
POOL_PER_NODE, LEAST_POOL, MOST_POOL = 8, 128, 1_024
# Empirical: this share of a pool of ReLUs lies across the directions in which the target bends.
HESSIAN_SHARE = 0.75
# Empirical: in more variables than this, Hessians and projection pursuit cost more than they give.
MOST_CURVED_DIMENSION = 20
# Empirical: up to this width, ReLUs are also tried without spending one on a plane, and also grow from a narrower fit.
NARROW_WIDTH = 8
# Empirical: a swap exchanges this share of the nodes.
SWAPPED_SHARE = 0.12
# Empirical: at most so many nodes are chosen beyond the width, to be pruned again.
MOST_SURPLUS = 64
# Empirical: this share of the nodes is spent on a spike, in the start that is made for it.
STAR_SHARE = 0.7
# Empirical: among the formula's own affine parts, a greedy choice may take so many wrong ones before the right ones.
SPARE_WRITTEN = 8
# Empirical: a fit by those parts alone is taken as exact below this error.
ALL_BUT_EXACT = 1e-9
# Empirical: nodes that are placed without a fit to go by get outer weights under this penalty on their terms.
START_RIDGE = 1e-7
# Empirical: new nodes get theirs under the penalty that suits an error this many times smaller than the last fit's.
EXPECTED_GAIN = 10


class Starts:
    def __init__(self, problem: BoxProblem, width: int, random: np.random.Generator) -> None:
        self.problem, self.width, self.random = problem, width, random
        self.empty = RidgeSum.zero(problem.activation, problem.dimension, problem.has_kinks and width > 1)

    def written(self) -> RidgeSum | None:
        """The fit by the target's own affine forms alone, if that is all but exact."""
        problem, pool = self.problem, written_nodes(self.problem)
        points = problem.sample(LEAST_CHOOSING_POINTS + len(pool), self.random)
        objective = Objective(points, penalty=Penalty(terms=ROUNDING))

        def is_exact(fit: RidgeSum) -> bool:
            return points.size_of(fit(points.u) - points.y, "sup") < ALL_BUT_EXACT

        for with_plane in [False, True][: 1 + problem.has_kinks]:
            empty = RidgeSum.zero(problem.activation, problem.dimension, with_plane)
            fit = grown(empty, pool, objective, min(self.width + SPARE_WRITTEN, len(pool) + 1))
            if is_exact(fit) and is_exact(fit := pruned(fit, objective, self.width)):
                return fit
        return None

    def greedy(self, seeds: list[RidgeSum], surplus: float) -> list[RidgeSum]:
        """Starts whose nodes are chosen one at a time. The seeds are fits to grow from, none of them wider."""
        problem, width, bases = self.problem, self.width, seeds
        activation, narrow = problem.activation, width <= NARROW_WIDTH
        if activation.straight:
            # Straight nodes that were placed for half the width are no better a start than new ones, unless few.
            bases = [self.empty, *(seed for seed in seeds if len(seed.outer) and (narrow or 2 * seed.width > width))]
            bases += [RidgeSum.zero(activation, problem.dimension)] * (narrow and self.empty.has_plane)
        if problem.spike and problem.norm == "sup" and activation.character == "local" and not narrow:
            star = star_nodes(problem, problem.spike, int(STAR_SHARE * width), self.random)
            bases = [*bases, self._with_nodes(star)]
        if activation.straight or width < NARROW_WIDTH or not surplus:
            return [self._grown(base, width) for base in bases]
        return [self._overgrown(base, surplus) for base in bases]

    def on_profiles(self, pursued: list[Profiles]) -> RidgeSum:
        """The start whose nodes follow a sum of profiles: one of those given, or else a fan."""
        problem, count = self.problem, self.width - self.empty.width
        options = pursued + (fans(problem, count) if problem.dimension == 2 and problem.has_kinks else [])
        return self._with_nodes(profile_nodes(problem, options, count))

    def swapped(self, fit: RidgeSum) -> RidgeSum:
        """The fit with its least useful nodes exchanged for new ones."""
        return self._overgrown(fit, SWAPPED_SHARE)

    def _overgrown(self, fit: RidgeSum, surplus: float) -> RidgeSum:
        """Grown past the width by this share, and pruned back, which lets old nodes make way for better ones."""
        wider = self._grown(fit, self.width + int(np.ceil(min(surplus * self.width, MOST_SURPLUS))))
        return pruned(wider, self._objective_after(wider, 1), self.width)

    def _with_nodes(self, inner: Array) -> RidgeSum:
        objective = Objective(self._sample(), penalty=Penalty(terms=START_RIDGE))
        return with_outer_weights(self.empty.joined(inner), objective)

    def _sample(self) -> WeightedPoints:
        count = np.clip(CHOOSING_POINTS_PER_NODE * self.width, LEAST_CHOOSING_POINTS, MOST_CHOOSING_POINTS)
        return self.problem.sample(int(count), self.random)

    def _objective_after(self, fit: RidgeSum, gain: float) -> Objective:
        points = self._sample()
        error = min(points.size_of(fit(points.u) - points.y, "l2"), 1.0)
        return Objective(points, penalty=Penalty(terms=max(self.problem.relative_ridge * error, ROUNDING) / gain))

    def _grown(self, fit: RidgeSum, width: int) -> RidgeSum:
        problem, objective = self.problem, self._objective_after(fit, EXPECTED_GAIN)
        count = int(np.clip(POOL_PER_NODE * self.width, LEAST_POOL, MOST_POOL))
        curved = int(HESSIAN_SHARE * count) if problem.has_kinks and problem.dimension <= MOST_CURVED_DIMENSION else 0
        pools = [written_nodes(problem), random_nodes(problem, fit, objective.points, count - curved, self.random)]
        if curved:
            pools.append(hessian_nodes(problem, curved, self.random))
        return grown(fit.normalised(), np.vstack(pools), objective, width)
