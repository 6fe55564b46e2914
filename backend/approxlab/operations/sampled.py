"""Building and measuring a network for any target, with what a sampled function needs.

A method is given that function's samples, so its guarantee and its account are of those, and are not passed on. The
errors are measured against the function itself.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from approxlab.measure import measuring
from approxlab.measure.assessment import Assessment, Score
from approxlab.measure.errors import Errors
from approxlab.measure.norms import NORMS
from approxlab.methods.method import Fit, Method, Task
from approxlab.model.network import Network
from approxlab.number_text import about, counted
from approxlab.refusal import Refusal, unreachable
from approxlab.targets.data import Data
from approxlab.targets.kinds import as_sampled
from approxlab.targets.polyline import curve_through
from approxlab.targets.rows import Rows
from approxlab.targets.sampled import Sampled
from approxlab.targets.target import Target

# A fit that meets ε at its samples and misses it between them is made again, up to this many times in all.
MOST_ATTEMPTS = 5
# Each new attempt aims lower at the samples, by the factor that the last one missed by, within these limits.
LEAST_SHARE, MOST_SHARE = 0.7, 0.95
# In several variables a search can end a little short of the worst error, so it must find this factor less than ε.
SEARCH_MARGIN = 1.05
# This replaces a method's explanation, which would be about the samples and not the function.
EXPLANATION = "The function is known only by its values. The network is fitted to samples, and no theorem covers it."


def given_to(method: Method[Any], target: Target, norm: str) -> Target:
    """What the method is to fit. If it takes no data, or the norm is relative, that is the line through the samples."""
    if not (sampled := as_sampled(target)):
        return target
    if sampled.dimension == 1 and (NORMS[norm].is_relative or method.target_objection("data", 1, None)):
        return curve_through(sampled.seen_points[:, 0], sampled.seen_values)
    return sampled.samples


def build(method: Method[Any], task: Task[Any]) -> Fit:
    """The method's fit. For a sampled function it meets the task's ε at every point tried, or is refused."""
    if not (sampled := as_sampled(task.target)):
        return method.build(task)
    given = given_to(method, sampled, task.norm)
    fit = method.build(replace(task, target=given))
    if task.epsilon is not None and not method.is_random:
        fit = _meeting(task.epsilon, method, task, sampled, fit)
    details = fit.details if given.kind == "data" else {}
    return Fit(network=fit.network, explanation=EXPLANATION, details=details, workings=None, notices=fit.notices)


def _meeting(epsilon: float, method: Method[Any], task: Task[Any], sampled: Sampled, fit: Fit) -> Fit:
    """The worst points of a fit that misses ε join the samples of the next."""
    norm, aim, learnt = method.norm or task.norm, epsilon, sampled
    allowed = epsilon / (SEARCH_MARGIN if norm == "sup" and sampled.dimension > 1 else 1)
    for attempt in range(1, MOST_ATTEMPTS + 1):
        found = score(sampled, fit.network, task.norm)
        if (error := getattr(found.errors, norm)) <= allowed + found.rounding_in(norm):
            return fit
        if attempt == MOST_ATTEMPTS:
            break
        aim *= min(max(allowed / error, LEAST_SHARE), MOST_SHARE)
        learnt = learnt.with_samples(*sampled.worst_points(fit.network, NORMS[norm].is_relative))
        try:
            fit = method.build(replace(task, target=given_to(method, learnt, task.norm), epsilon=aim))
        except Refusal:
            break
    raise unreachable(
        f"An error of {epsilon:g} is out of reach: {counted(fit.network.width, 'node')} met it at the function's "
        f"samples, but gave {about(error, 2)} or more between them. Choose a larger epsilon, or give a formula."
    )


def score(target: Target, network: Network, norm: str) -> Score:
    if not (sampled := as_sampled(target)):
        return measuring.score(target, network, norm)
    return _with_fair_means(sampled, network, measuring.score(_tried(sampled, network, norm), network, norm))


def assess(target: Target, network: Network, is_draft: bool, norm: str) -> Assessment:
    if not (sampled := as_sampled(target)):
        return measuring.assess(target, network, is_draft, norm)
    found = measuring.assess(_tried(sampled, network, norm), network, norm=norm)
    result = _with_fair_means(sampled, network, found.score)
    counts = {"fitted_points": len(sampled.seen_values), "held_out_errors": result.held_out and vars(result.held_out)}
    return replace(found, score=result, details=found.details | counts)  # type: ignore[arg-type]


@lru_cache(maxsize=2)
def _tried(sampled: Sampled, network: Network, norm: str) -> Data | Rows:
    return sampled.tried_for(network, NORMS[norm].is_relative)


def _with_fair_means(sampled: Sampled, network: Network, found: Score) -> Score:
    """The points tried crowd where the error is large, so the means are taken at the fresh ones alone."""
    x, y = sampled.fresh
    means, samples = Errors.of(network(x) - y), sampled.samples
    held_out = measuring.score(samples, network).held_out if np.any(samples.held_out) else None
    return replace(found, errors=replace(found.errors, **vars(replace(means, sup=found.errors.sup))), held_out=held_out)
