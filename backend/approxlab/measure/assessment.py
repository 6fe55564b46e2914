"""What is known about a network's error: measured, promised, proven and impossible."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from approxlab.measure.details import MeasuredDetails
from approxlab.measure.errors import Errors
from approxlab.measure.errors.sizes import Evaluations, PlainNorm
from approxlab.refusal import Notice, Refusal
from approxlab.targets.target import Target


@dataclass(frozen=True)
class Guarantee:
    norm: PlainNorm
    value: float
    kind: Literal["worst-case", "expected"]
    statement: str


@dataclass(frozen=True)
class Floor:
    norm: Literal["sup", "relative"]
    value: float
    statement: str


@dataclass(frozen=True)
class Score:
    """The errors alone, which is all that an error curve needs."""

    errors: Errors
    rounding_level: float
    worst_at: tuple[float, ...]  # The point at which `errors.sup` was found.
    held_out: Errors | None = None
    own_rounding: Mapping[str, float] = field(default_factory=dict)  # For a norm whose rounding level differs.

    def rounding_in(self, norm: str) -> float:
        return self.own_rounding.get(norm, self.rounding_level)


@dataclass(frozen=True)
class Assessment:
    """All that measuring gives a reply: the errors, the proof and the facts about both functions."""

    target: Target  # What the network was measured against.
    evaluations: Evaluations  # At a curve's thinned points, a field's test points, or all the data.
    score: Score
    proven: Mapping[str, float | None]  # For each worst error that was measured, a rigorous upper bound or None.
    details: MeasuredDetails
    notices: tuple[Notice, ...]


def overflow() -> Refusal:
    return Refusal(
        "The network overflows float64, or has no value somewhere on the domain. "
        "Rescale the target, or choose another activation.",
        kind="overflow",
    )


def require_finite(errors: Errors) -> None:
    if not math.isfinite(errors.sup):
        raise overflow()
