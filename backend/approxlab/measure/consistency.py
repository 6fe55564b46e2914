"""The last check before a reply leaves: floor ≤ error ≤ proof, and every worst-case promise is kept.

These numbers come from independent code, so a fault in one shows here. A number that fails is withheld, never adjusted.
"""

from dataclasses import dataclass, replace

from approxlab.measure.assessment import Floor, Guarantee, Score
from approxlab.number_text import about
from approxlab.refusal import Notice

NORMS = {"sup": "worst", "l2": "root mean square", "l1": "mean", "relative": "worst relative"}


@dataclass(frozen=True)
class Claims:
    floor: Floor | None
    proven_sup: float | None
    guarantee: Guarantee | None = None
    notices: tuple[Notice, ...] = ()  # About those that were withheld.
    proven_relative: float | None = None


@dataclass(frozen=True)
class Asked:
    """An error that the method undertook to reach in the worst case. A guarantee's own norm overrides this one."""

    epsilon: float
    norm: str


def vetted(claims: Claims, score: Score, asked: Asked | None = None) -> Claims:
    """The claims that agree with the measured errors. Any other is replaced by None, and a notice says why."""
    errors, allowance, faults = vars(score.errors), score.rounding_level, []
    promise = claims.guarantee if claims.guarantee and claims.guarantee.kind == "worst-case" else None
    if claims.floor and not claims.floor.value <= errors[claims.floor.norm] + score.rounding_in(claims.floor.norm):
        claims = replace(claims, floor=None)
        faults.append("The floor came out above this network's measured error, so it is withheld.")
    if claims.proven_sup is not None and not errors["sup"] <= claims.proven_sup + allowance:
        claims = replace(claims, proven_sup=None)
        faults.append("The proven bound came out below the measured error, so it is withheld.")
    if (
        claims.proven_relative is not None
        and not errors["relative"] <= claims.proven_relative + score.relative_rounding
    ):
        claims = replace(claims, proven_relative=None)
        faults.append("The proven relative bound came out below the measured error, so it is withheld.")
    if promise and not errors[promise.norm] <= promise.value + allowance:
        claims = replace(claims, guarantee=None)
        faults.append(
            f"The measured {NORMS[promise.norm]} error is above the theorem's guarantee, so that is withheld."
        )
    if asked and not errors[norm := promise.norm if promise else asked.norm] <= asked.epsilon + score.rounding_in(norm):
        claims = replace(claims, guarantee=None)
        faults.append(f"The {NORMS[norm]} error is {about(errors[norm], 3)}, which misses ε = {asked.epsilon:g}.")
    return replace(claims, notices=(Notice("inconsistent", " ".join(faults)),)) if faults else claims
