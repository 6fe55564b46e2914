"""What a user gets back."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from approxlab.contract.networks import NetworkSpec
from approxlab.measure.assessment import Floor, Guarantee
from approxlab.measure.errors import Errors
from approxlab.present.charts import Chart, Offer
from approxlab.present.field_plot import FieldPlot
from approxlab.present.plot import Between, Plot
from approxlab.refusal import Notice


class TargetSummary(BaseModel):
    kind: Literal["curve", "field", "data"]
    domain: list[list[float]]
    variables: list[str]
    formula: str | None = Field(description="As it was read; null for points.")


class Measurement(BaseModel):
    network: NetworkSpec
    errors: Errors
    proven_sup: float | None = Field(description="A rigorous upper bound on |f − g|.")
    floor: Floor | None = Field(description="What no hidden layer of this width and activation can beat.")
    target: TargetSummary
    plot: Plot | FieldPlot
    details: dict[str, Any]
    warnings: list[Notice]


class Approximation(Measurement):
    guarantee: Guarantee | None = Field(description="The theorem's promise.")
    explanation: str = Field(description="The theorem with this experiment's numbers, as HTML with MathML.")

    illustrations: list[Offer] = Field(description="Pictures of the proof's steps, which `view` can ask for.")
    illustration: Chart | None


class Combination(BaseModel):
    network: NetworkSpec


class CurvePoint(BaseModel):
    width: int
    errors: Errors = Field(description="For a random method, the root mean square over the trials.")
    spread: Errors | None = Field(description="Their standard deviation.")
    guarantee: Guarantee | None
    floor: Floor | None
    held_out: Errors | None = Field(description="On the data points that the fit did not see.")
    expected_l2: float | None = Field(description="The exact root mean square l2 error, where it is known.")
    rounding_level: float = Field(description="An error below this is exact, to within rounding.")
    plateau: bool = Field(description="The error is down to rounding, or to where the solver stops. `rate` omits it.")


class ErrorCurve(BaseModel):
    points: list[CurvePoint]
    rate: float | None = Field(
        description="The slope of log error against log width, without the plateau, and from width 8 up "
        "if that leaves three widths."
    )
    norm: Literal["sup", "l2", "l1"] = Field(description="The norm that the rate is in.")
    warnings: list[Notice]


class Snapshot(BaseModel):
    step: int
    network: NetworkSpec
    errors: Errors
    held_out: Errors | None
    loss: float = Field(description="The mean squared error on the points that this step saw.")
    dead_nodes: int
    plot: Between | None = Field(description="In one variable, the network's curve.")
    stopped: Literal["finished", "diverged", "dead"] | None = Field(description="On the last snapshot, why.")
    warnings: list[Notice]


class Alternative(BaseModel):
    text: str = Field(description="Send this as the formula to take this reading. It has no other.")
    mathml: str
    manner: str = Field(description="What sets this reading apart, in words.")
    names: dict[str, str]


class Reading(BaseModel):
    text: str
    mathml: str
    variables: list[str]
    names: dict[str, str] = Field(description="For each renamed variable, what the formula calls it, such as a cell.")
    readings: list[Alternative] = Field(description="If it is ambiguous, each natural reading; the first was taken.")
    warnings: list[Notice]


class Values(BaseModel):
    values: list[float]
