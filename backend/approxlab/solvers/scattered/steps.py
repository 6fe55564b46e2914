"""Step nodes have no gradient. So they are chosen greedily, and then improved one at a time by backfitting."""

from dataclasses import replace

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.scattered.growth import CHOOSING_ROWS, LEAST_POOL, POOL_PER_NODE, candidates, greedy_choice
from approxlab.solvers.scattered.ladder import LEAST_FREEDOM, WORK_WIDTH, Problem, Rung, centred
from approxlab.solvers.scattered.model import Model, Sample, power_mean
from approxlab.solvers.scattered.outer_weights import with_outer_weights
from approxlab.solvers.weighted_points import WeightedPoints

# All of these are empirical.
TURNS = np.array([0, 0.01, 0.03, 0.1, 0.2, 0.5])  # Each node tries one direction that is about this far from its own.
SORTED_ROWS, MOST_SWEEPS = 5e6, 20  # The first bounds rows × directions over all the sweeps, at `WORK_WIDTH`.
MOST_ROWS = 10_000  # That place the steps.
LEAST_GAP = 1e-9  # A step lies between rows that are at least this far apart, or rounding could choose their side.
LAWSON_ROUNDS, LAWSON_WORK = 30, 5e9  # The second bounds rounds × rows × nodes².


def next_step_rung(problem: Problem, last: Rung, width: int, guide: Model) -> Rung:
    """A least-squares fit with up to `width` steps. The nodes of `guide`, a smooth fit, suggest their directions."""
    sample, model, decay = problem.sample, last.model, problem.decay_for(last.variance, width)
    random, count, some = np.random.default_rng(width), width - len(model), sample.first(CHOOSING_ROWS)
    known = np.vstack([guide.hidden, model.hidden])
    pool = candidates(problem.activation, known, some, 2 * max(LEAST_POOL, POOL_PER_NODE * count), random)
    new = pool[greedy_choice(model, pool, some, count, decay)]
    model = with_outer_weights(replace(model, hidden=np.vstack([model.hidden, new])), sample, decay)
    some = sample.first(MOST_ROWS)
    for _ in range(
        int(np.clip(problem.effort * SORTED_ROWS / (len(some) * max(width, WORK_WIDTH) * len(TURNS)), 1, MOST_SWEEPS))
    ):
        model = with_outer_weights(_backfitted(model, some, random), sample, decay)
    freedom = max(len(sample) - len(model) - 1, LEAST_FREEDOM)
    variance = power_mean(model.residuals(sample), 2) ** 2 * len(sample) / freedom
    return Rung(model, min(variance, last.variance))


def levelled_steps(problem: Problem, rung: Rung) -> Model:
    """The same steps, with the heights that Lawson's algorithm finds for the least worst error."""
    sample, found = problem.sample, [rung.model]
    points = WeightedPoints.even(sample.inputs, sample.y)
    for _ in range(int(np.clip(LAWSON_WORK / (len(sample) * (len(rung.model) + 64) ** 2), 2, LAWSON_ROUNDS))):
        points = points.reweighted(found[-1].residuals(sample))
        found.append(
            with_outer_weights(rung.model, sample, problem.decay_for(rung.variance, len(rung.model)), points.weights)
        )
    return min((centred(model, sample) for model in found), key=lambda model: np.abs(model.residuals(sample)).max())


def _backfitted(model: Model, sample: Sample, random: np.random.Generator) -> Model:
    """Each step in turn takes the direction and the place that best fit what the others leave."""
    hidden, rest, z = model.hidden.copy(), -model.residuals(sample), sample.inputs[:, :-1]
    for node, height in zip(hidden, model.a, strict=True):
        rest += height * model.activation(sample.inputs @ node)
        directions = node[:-1] + TURNS[:, None] * random.normal(size=(len(TURNS), z.shape[1])) / np.sqrt(z.shape[1])
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        rest -= rest.mean()
        best, place, rise = _best_cut(directions @ z.T, rest)
        node[:] = np.append(directions[best], -place)
        rest -= rise * model.activation(sample.inputs @ node)
    return replace(model, hidden=hidden)


def _best_cut(positions: Array, y: Array) -> tuple[int, float, float]:
    """The row of `positions`, the place along it and the rise of the step that fits y best. y has the mean 0."""
    order, n = np.argsort(positions, axis=1), len(y)
    along, below = np.take_along_axis(positions, order, axis=1), np.arange(1, n)
    sums = np.cumsum(y[order], axis=1)[:, :-1]
    rises = -sums * (n / (below * (n - below)))
    gains = np.where(np.diff(along, axis=1) > LEAST_GAP, -sums * rises, -1)
    row, cut = np.unravel_index(gains.argmax(), gains.shape)
    return int(row), float(along[row, cut : cut + 2].mean()), float(rises[row, cut])
