"""The best fit to data with several inputs: posing the problem for solvers/scattered.

All the numbers here are empirical.
"""

from functools import lru_cache

import numpy as np

from approxlab.methods.best.options import Effort
from approxlab.methods.standardising import standardised
from approxlab.model.activations import NAMED, STEP, Activation
from approxlab.model.network import Network
from approxlab.solvers.scattered.ladder import Problem, Rung, centred, constant, levelled, next_rung, plane
from approxlab.solvers.scattered.model import Model, Sample, power_mean
from approxlab.solvers.scattered.steps import levelled_steps, next_step_rung
from approxlab.solvers.scattered.wildness import is_wild
from approxlab.targets.rows import Rows

SMALL_WEIGHTS_PRECISION, FREE_WEIGHTS_PRECISION = 0.1, 1e-5  # Of the prior on a standardised weight.
EFFORTS: dict[Effort, float] = {"quick": 0.25, "normal": 1, "patient": 4}
EXACT = 1e-12  # Of y's standard deviation. A wider network is not tried after an error this small.
GUIDE, GUIDE_WIDTH = NAMED["tanh"], 8  # The smooth fit whose nodes suggest directions for steps.
STIFFENING, MOST_STIFFENINGS = 6, 4  # A wild fit is made again with a prior that is so many times as precise.


def rows_fit(rows: Rows, activation: Activation, norm: str, free: bool, width: int, effort: Effort) -> Network:
    """At most `width` nodes. `free` all but drops the weight decay, and allows a wild fit."""
    data = standardised(rows)
    precision = FREE_WEIGHTS_PRECISION if free else SMALL_WEIGHTS_PRECISION
    return data.network_of(_best_within(_problem(data.sample, activation, precision, EFFORTS[effort]), norm, width))


@lru_cache(maxsize=16)
def _problem(sample: Sample, activation: Activation, precision: float, effort: float) -> Problem:
    """Cached, because the fits that are kept for a problem are found by its identity."""
    return Problem(sample, activation, precision, effort)


@lru_cache(maxsize=64)
def _best_within(problem: Problem, norm: str, width: int) -> Model:
    """The fit at this width, or the best within half of it if that is better. A wild fit gives way to a stiffer one."""
    sample = problem.sample

    def error(model: Model) -> float:
        return power_mean(model.residuals(sample), 2 if norm == "l2" else np.inf)

    if not width:
        plain = [constant(problem).model]
        plain += [plane(problem)] if problem.activation.straight and problem.activation is not STEP else []
        return min((model if norm == "l2" else centred(model, sample) for model in plain), key=error)
    narrower = _best_within(problem, norm, width // 2)
    if error(narrower) <= EXACT:
        return narrower
    for _ in range(MOST_STIFFENINGS + 1):
        rung, level = _rung(problem, width), levelled_steps if problem.activation is STEP else levelled
        model = rung.model if norm == "l2" else level(problem, rung)
        if problem.precision < SMALL_WEIGHTS_PRECISION or not is_wild(model, sample, rung.variance):
            return min(narrower, model, key=error)
        problem = _problem(sample, problem.activation, STIFFENING * problem.precision, problem.effort)
    return narrower


@lru_cache(maxsize=64)
def _rung(problem: Problem, width: int) -> Rung:
    """The least-squares fit at this width. It is kept, as the fit of twice the width starts from it."""
    if not width:
        return constant(problem)
    last = _rung(problem, width // 2)
    if last.variance <= EXACT**2:
        return last
    if problem.activation is STEP:
        guide = _rung(_problem(problem.sample, GUIDE, SMALL_WEIGHTS_PRECISION, EFFORTS["quick"]), GUIDE_WIDTH).model
        return next_step_rung(problem, last, width, guide)
    return next_rung(problem, last, width)
