"""The final, independent pass over a network in several variables."""

import math
from functools import lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.assessment import Assessment, Score, require_finite
from approxlab.measure.details import FieldDetails
from approxlab.measure.errors import Errors, survey
from approxlab.measure.errors.field import Estimate, estimate, searched_widely, with_suspects
from approxlab.measure.errors.float32 import precision_of
from approxlab.measure.floors.segments import hardest_segments
from approxlab.measure.proofs.box_search import LOOSEST, TIGHT_AXES, prove_on_field
from approxlab.measure.proofs.branch_and_bound import UNPROVEN_MARGIN, Proof
from approxlab.measure.proofs.obstacles import notices_of
from approxlab.model.network import Network
from approxlab.refusal import Notice
from approxlab.targets.field import TESTING, Field, sobol
from approxlab.targets.segments import restricted

# Empirical: in more variables than this, a second search for the worst point costs much and settles nothing.
WIDELY_SEARCHED = 16
# Empirical: the network is run in float32 at this many of the test points.
FLOAT32_POINTS = 1_024
# Empirical: rounding may put a point on the wrong side of a jump, so these steps along a segment are tried too.
BESIDE = np.array([0, -1e-15, 1e-15, -1e-12, 1e-12, -1e-9, 1e-9, -1e-6, 1e-6])


def score(field: Field, network: Network) -> Score:
    return _score(_measured(field, network))


@lru_cache(maxsize=2)
def _measured(field: Field, network: Network) -> Estimate:
    found = estimate(field, network)
    if network.is_shallow and math.isfinite(found.errors.sup):
        # A floor can be all but attained, so the error is also measured where the floor comes from.
        for segment in hardest_segments(field, network.layers[0].activation):
            t = survey(segment.curve, restricted(network, segment.start, segment.end)).worst
            found = with_suspects(found, field, network, segment.points(t + BESIDE))
    return found


def settled_sup(field: Field, network: Network, _measured_sup: float) -> float:
    """A bound that is far too high is passed over, as it would refuse an ε that the network meets with ease."""
    found, proof = proven(field, network)
    if proof.bound is None or (proof.obstacle and proof.bound > LOOSEST * found.errors.sup):
        return UNPROVEN_MARGIN * found.errors.sup
    return proof.bound


def _score(found: Estimate) -> Score:
    return Score(found.errors, found.rounding_level, tuple(found.worst_at.tolist()))


def assess(field: Field, network: Network) -> Assessment:
    found, proof = proven(field, network)
    is_hopeless = proof.bound is None and field.dimension > TIGHT_AXES
    notices = () if is_hopeless else notices_of(proof.bound, proof.obstacle)
    return _assessment(field, network, found, proof.bound, notices)


def assess_draft(field: Field, network: Network) -> Assessment:
    found = estimate(field, network)
    require_finite(found.errors)
    return _assessment(field, network, found, None, ())


@lru_cache(maxsize=4)
def proven(field: Field, network: Network) -> tuple[Estimate, Proof[Array]]:
    """The measured errors, with any worse point that the proof came upon; and the proof."""
    found = _measured(field, network)
    require_finite(found.errors)
    proof = prove_on_field(field, network, found.errors.sup, found.rounding_level)
    if proof.witness is not None:
        found = with_suspects(found, field, network, proof.witness[None])
    if (proof.bound is None or proof.obstacle) and field.dimension <= WIDELY_SEARCHED:
        found = searched_widely(found, field, network)
    require_finite(found.errors)
    return found, proof


def _assessment(
    field: Field, network: Network, found: Estimate, bound: float | None, of_proof: tuple[Notice, ...]
) -> Assessment:
    x, target = found.x, found.target
    deviation, span = Errors.of(target - target.mean()).l2, float(np.ptp(target))
    # A network's terms are largest at the corners of the box, and so is their rounding.
    outermost = field.place(np.unique(np.round(sobol(field.dimension, FLOAT32_POINTS // 4, TESTING)), axis=0))
    tried = np.vstack([found.worst_at, outermost, x[:FLOAT32_POINTS]])
    known = np.isfinite(wanted := np.append(field.with_holes(tried[:-FLOAT32_POINTS]), target[:FLOAT32_POINTS]))
    precision, notices = precision_of(network, tried[known], wanted[known], network(tried[known]), span)
    details: FieldDetails = {
        **precision,
        "standard_deviation": deviation,
        "test_points": len(x),
        "range": span,
        "rounding_level": found.rounding_level,
    }
    searched = "The worst error is the largest that a search found, so the true one is at least that. "
    estimated = Notice(
        "estimated",
        f"The mean errors are estimates, from {len(x):,} points that the fit never saw. {searched * (bound is None)}"
        f"The target's standard deviation is {deviation:.3g}.",
    )
    return Assessment(field, found, _score(found), {"sup": bound}, details, (estimated, *of_proof, *notices))
