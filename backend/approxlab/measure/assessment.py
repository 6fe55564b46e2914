"""What is known about a network's error: measured, promised, proven and impossible."""

from dataclasses import dataclass, field
from typing import Any, Literal

from approxlab.measure.errors import Errors
from approxlab.measure.field_plot import FieldPlot
from approxlab.measure.plot import Plot
from approxlab.refusal import Notice


@dataclass(frozen=True)
class Guarantee:
    norm: Literal["sup", "l2", "l1"]
    value: float
    kind: Literal["worst-case", "expected"]
    statement: str


@dataclass(frozen=True)
class Floor:
    norm: Literal["sup"]
    value: float
    statement: str


@dataclass(frozen=True)
class Score:
    """The errors alone, which is all that an error curve needs."""

    errors: Errors
    rounding_level: float
    held_out: Errors | None = None


@dataclass(frozen=True)
class Assessment:
    score: Score
    plot: Plot | FieldPlot
    proven_sup: float | None = None
    details: dict[str, Any] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
