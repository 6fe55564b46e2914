"""The final, independent pass over a network in one variable."""

import math

import numpy as np

from approxlab.measure.assessment import Assessment, Score, require_finite
from approxlab.measure.details import CurveDetails, PrecisionDetails
from approxlab.measure.errors import Survey, rounding_level, survey
from approxlab.measure.errors.float32 import precision_of
from approxlab.measure.errors.sizes import Evaluations
from approxlab.measure.errors.thinning import thinned_curve
from approxlab.measure.proofs.branch_and_bound import UNPROVEN_MARGIN, prove
from approxlab.measure.proofs.obstacles import notices_of
from approxlab.model.network import Network
from approxlab.refusal import Notice
from approxlab.targets.curve import JUMP_GAP, JUMP_GAP_FLOATS, Curve

EXCUSED = Notice(
    "jump_gap",
    f"A float cannot put a step exactly on a jump, so points nearer to one than {JUMP_GAP:g} of the "
    f"interval's length, or than {JUMP_GAP_FLOATS} floats, are left out of the worst error. The values on both "
    "sides count.",
)


def score(curve: Curve, network: Network) -> Score:
    found = survey(curve, network)
    return Score(found.errors, rounding_level(curve, network), (found.worst,))


def settled_sup(curve: Curve, network: Network, measured: float) -> float:
    return prove(curve, network, measured).bound or UNPROVEN_MARGIN * measured


def assess(curve: Curve, network: Network) -> Assessment:
    found, level = survey(curve, network), rounding_level(curve, network)
    require_finite(found.errors)
    proof = prove(curve, network, found.errors.sup)
    if proof.witness is not None:
        found = survey(curve, network, (proof.witness,))
        require_finite(found.errors)

    kept = thinned_curve(found, found.errors.sup, level)
    tried = np.append(kept, np.searchsorted(found.x, found.worst))
    precision, notices = precision_of(network, found.x[tried], found.target[tried], found.network[tried], curve.span)
    notices += notices_of(proof.bound, proof.obstacle)
    notices += (EXCUSED,) * (network.has_steps and len(curve.jumps) > 0)
    details = _details(curve, found, precision, level)
    evaluations = Evaluations(found.x[kept], found.target[kept], found.network[kept])
    return Assessment(
        curve, evaluations, Score(found.errors, level, (found.worst,)), {"sup": proof.bound}, details, notices
    )


def _details(curve: Curve, found: Survey, precision: PrecisionDetails, level: float) -> CurveDetails:
    slope, curvature = curve.regularity.slope, curve.regularity.curvature
    constants = {"lipschitz": slope.peak, "total_variation": slope.total, "curvature": curvature}
    return {
        "lipschitz": _if_finite(slope.peak),
        "total_variation": _if_finite(slope.total),
        "curvature": _if_finite(curvature),
        "infinite": [name for name, value in constants.items() if math.isinf(value)],
        "largest_jump": curve.largest_jump,
        "range": curve.span,
        **precision,
        "rounding_level": level,
    }


def _if_finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
