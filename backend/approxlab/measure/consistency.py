"""The last check before a reply leaves: floor ≤ error ≤ proof, and every worst-case promise is kept.

These numbers come from independent code, so a fault in one shows here. A number that fails is withheld, never adjusted.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from approxlab.measure.assessment import Floor, Guarantee, Score
from approxlab.measure.norms import NORMS
from approxlab.number_text import about
from approxlab.refusal import Notice


@dataclass(frozen=True)
class Claims:
    floor: Floor | None
    proven: Mapping[str, float | None]  # By norm, as in an `Assessment`.
    guarantee: Guarantee | None = None
    notices: tuple[Notice, ...] = ()  # About those that were withheld.


@dataclass(frozen=True)
class Tolerance:
    """An error that the method undertook to reach in the worst case. A guarantee's own norm overrides this one."""

    epsilon: float
    norm: str


def vetted(claims: Claims, score: Score, asked: Tolerance | None = None) -> Claims:
    """The claims that agree with the measured errors. Any other is replaced by None, and a notice says why."""
    errors, faults = vars(score.errors), []
    promise = claims.guarantee if claims.guarantee and claims.guarantee.kind == "worst-case" else None
    if claims.floor and not claims.floor.value <= errors[claims.floor.norm] + score.rounding_in(claims.floor.norm):
        claims = replace(claims, floor=None)
        faults.append("The floor came out above this network's measured error, so it is withheld.")
    for norm, bound in claims.proven.items():
        if bound is not None and not errors[norm] <= bound + score.rounding_in(norm):
            claims = replace(claims, proven={**claims.proven, norm: None})
            kind = "" if norm == "sup" else f" {norm}"
            faults.append(f"The proven{kind} bound came out below the measured error, so it is withheld.")
    if promise and not errors[promise.norm] <= promise.value + score.rounding_level:
        claims = replace(claims, guarantee=None)
        faults.append(
            f"The measured {NORMS[promise.norm].full_title} is above the theorem's guarantee, so that is withheld."
        )
    if asked and not errors[norm := promise.norm if promise else asked.norm] <= asked.epsilon + score.rounding_in(norm):
        claims = replace(claims, guarantee=None)
        title = NORMS[norm].full_title
        faults.append(f"The {title} is {about(errors[norm], 3)}, which misses ε = {asked.epsilon:g}.")
    return replace(claims, notices=(Notice("inconsistent", " ".join(faults)),)) if faults else claims
