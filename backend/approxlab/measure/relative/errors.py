"""Measuring the relative error, and adding it to what is known of the absolute one."""

from dataclasses import replace
from functools import lru_cache
from typing import cast

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.assessment import Assessment, Score, overflow
from approxlab.measure.details import DataDetails
from approxlab.measure.errors import Errors, survey
from approxlab.measure.errors.curve import excused, peaks_of
from approxlab.measure.errors.sizes import Evaluations, RelativeErrors
from approxlab.measure.errors.thinning import thinned_curve
from approxlab.measure.on_data import as_details
from approxlab.measure.proofs.branch_and_bound import UNPROVEN_MARGIN
from approxlab.measure.proofs.obstacles import notices_of
from approxlab.measure.proofs.relative import prove_relative, relative_bounds
from approxlab.measure.rounding import SHARE_OF_RANGE
from approxlab.model.network import Network
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.kinds import ByKind, as_curve
from approxlab.targets.outlines import graded_grid
from approxlab.targets.target import Target

# Empirical: rounding leaves about this relative error in an exact fit.
LEAST_ROUNDING = 256 * EPS


@lru_cache(maxsize=2)
def _survey(curve: Curve, network: Network, suspects: tuple[float, ...] = ()) -> tuple[Array, Array]:
    """Sorted points, and (f − g)/|g| at each. A continuous network meets both limits of each jump."""

    def errors_at(x: Array) -> Array:
        y = curve(x)
        with np.errstate(all="ignore"):  # An error that overflows is refused later.
            return (network(x) - y) / np.abs(y) * ~excused(curve, network, x)

    x = np.unique(np.concatenate([survey(curve, network).x, graded_grid(curve, True)[0], suspects]))
    x = np.union1d(x, peaks_of(curve, network, x, np.abs(errors_at(x)), lambda near: np.abs(errors_at(near))))
    x = x[~excused(curve, network, x)]
    return x, errors_at(x)


def _on_curve(curve: Curve, network: Network, score: Score) -> Score:
    return _with_surveyed(curve, network, score, *_survey(curve, network))


def _with_surveyed(curve: Curve, network: Network, score: Score, x: Array, errors: Array) -> Score:
    worst = x[[np.abs(errors).argmax()]]
    with np.errstate(all="ignore"):
        rounding = min(float(relative_bounds(curve, network, worst, worst, 2)[2][0]), SHARE_OF_RANGE)
    return replace(score, errors=_joined(score.errors, errors), own_rounding={"relative": LEAST_ROUNDING + rounding})


def _on_data(data: Data, network: Network, score: Score) -> Score:
    errors = (network(data.x) - data.y) / np.abs(data.y)
    held_out = score.held_out and _joined(score.held_out, errors[data.held_out])
    fitted = _joined(score.errors, errors[~data.held_out])
    return replace(score, errors=fitted, held_out=held_out, own_rounding={"relative": LEAST_ROUNDING})


def _joined(errors: Errors, relative: Array) -> RelativeErrors:
    if not np.isfinite(relative).all():
        raise overflow()
    return RelativeErrors(**vars(errors), relative=float(np.abs(relative).max()))


with_relative: ByKind[[Network, Score], Score] = ByKind(curve=_on_curve, data=_on_data)


def settled_relative(target: Target, network: Network, measured: float) -> float:
    """The relative error that an ε must meet: the proven one for a function, and the measured one for data."""
    curve = as_curve(target)
    return (prove_relative(curve, network, measured).bound or UNPROVEN_MARGIN * measured) if curve else measured


def assess_relative(target: Target, network: Network, found: Assessment) -> Assessment:
    """The assessment with the relative error, its proof, and further points that follow it where the target is tiny."""
    if not (curve := as_curve(target)):
        score = with_relative(target, network, found.score)
        details = cast(DataDetails, found.details) | {"held_out_errors": as_details(score.held_out)}
        return replace(found, score=score, proven={**found.proven, "relative": None}, details=details)
    x, errors = _survey(curve, network)
    proof = prove_relative(curve, network, float(np.abs(errors).max()))
    if proof.witness is not None:
        x, errors = _survey(curve, network, (proof.witness,))
    score = _with_surveyed(curve, network, found.score, x, errors)
    logs = np.log(np.abs(curve(x)))
    kept = thinned_curve(Evaluations(x, logs, logs + errors), float(np.abs(errors).max()), LEAST_ROUNDING)
    x = np.union1d(found.evaluations.x, x[kept])
    return replace(
        found,
        score=score,
        evaluations=Evaluations(x, curve(x), network(x)),
        proven={**found.proven, "relative": proof.bound},
        notices=found.notices + notices_of(proof.bound, proof.obstacle, "relative"),
    )
