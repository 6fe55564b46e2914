"""What a user asks for."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from approxlab.contract.formats import FORMATS
from approxlab.contract.networks import ActivationSpec, NetworkSpec
from approxlab.contract.points import Points
from approxlab.limits import LIMITS
from approxlab.measure.errors.sizes import NormName
from approxlab.present.view import PlotView
from approxlab.refusal import Refusal
from approxlab.runtime.validation import Input, Numbers
from approxlab.targets.variables import FixedVariables


class TargetSpec(Input):
    """A formula, a preset or points: exactly one of them. A bare string is a formula."""

    formula: str | None = Field(None, description="In x; or x and y; or x1, x2, …")
    domain: list[tuple[float, float]] | None = Field(
        None,
        max_length=LIMITS.dimension,
        description="[low, high] for each variable; [0, 1] by default. Equal ends fix its value.",
    )
    preset: str | None = None
    dimension: Annotated[int, Field(ge=1, le=LIMITS.dimension)] | None = None
    points: Points | None = None
    role: Literal["data", "curve"] = Field(
        "data", alias="as", description="Points are observations, or the polyline through them."
    )
    holdout: float = Field(0, ge=0, le=0.9, description="The share of data points that the fit does not see.")
    samples: Annotated[int, Field(ge=2, le=LIMITS.points)] | None = Field(
        None, description="Fit this many random samples of the formula or the preset, as data."
    )
    noise: float = Field(
        0, ge=0, le=LIMITS.magnitude, description="The standard deviation of the Gaussian noise on each sample."
    )
    seed: Annotated[int, Field(ge=0, le=2**63)] | None = Field(
        None, description="It draws the samples. By default it is the request's seed, or else 0."
    )

    @property
    def fixed(self) -> FixedVariables:
        return FixedVariables.of(self.domain)

    @model_validator(mode="before")
    @classmethod
    def _bare_formula(cls, value: Any) -> Any:
        return {"formula": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(kind is not None for kind in (self.formula, self.preset, self.points)) != 1:
            raise Refusal("Give the target exactly one of formula, preset and points.")
        is_sampled, is_data = self.samples is not None, self.points is not None and self.role == "data"
        for field, given, kind, present in (
            ("domain", self.domain is not None, "a formula", self.formula is not None),
            ("dimension", self.dimension is not None, "a preset", self.preset is not None),
            ("as", self.role != "data", "points", self.points is not None),
            ("holdout", self.holdout > 0, "data points or samples", is_data or is_sampled),
            ("samples", is_sampled, "a formula or a preset", self.points is None),
            ("noise", self.noise > 0, "samples", is_sampled),
            ("seed", self.seed is not None, "samples", is_sampled),
        ):
            if given and not present:
                raise Refusal(f"The field {field!r} goes only with {kind}. Remove it.", field)
        return self


class View(Input):
    """What else to put in the plot. It never changes the network."""

    nodes: bool = Field(False, description="Each node's own share of the fit.")
    layers: bool = Field(False, description="Each node's input and output along the first variable, by layers.")
    all_points: bool = Field(False, description="For data: every point, where a plot shows at most about 3,000.")
    window: tuple[float, float] | None = Field(None, description="Also plot this interval, past the domain.")
    illustration: str | None = Field(None, description="One of the reply's `illustrations`, to draw as well.")
    sweep: float = Field(0.6, ge=0, le=1, description="How far along that illustration's own slider is.")
    axes: tuple[int, int] = Field((0, 1), description="With many variables: the two that the slice spans.")
    through: list[float] | None = Field(
        None, max_length=LIMITS.dimension, description="A point on that slice; the centre by default."
    )
    through_worst: bool = Field(False, description="Pass the slice through `worst_at`, in place of `through`.")

    def for_plot(self) -> PlotView:
        through = None if self.through is None else tuple(self.through)
        return PlotView(self.nodes, self.all_points, self.window, self.axes, through, self.through_worst)


class Experiment(Input):
    target: TargetSpec
    method: str = "best"
    activation: ActivationSpec | None = Field(None, description="By default, the method's own.")
    norm: NormName = Field("sup", description="What `best` minimises. `relative` is sup |f − g|/|g|, in one variable.")
    seed: int = Field(0, ge=0, le=2**63)
    options: dict[str, Any] = Field({}, description="By method: see the catalog.")


Width = Annotated[int, Field(ge=1)]


class ApproximateRequest(Experiment):
    width: Width | None = Field(None, description="The most hidden nodes to use; 16 by default.")
    epsilon: float | None = Field(None, gt=0, description="The error to deliver, in place of a width.")
    view: View = View()

    @model_validator(mode="after")
    def _one_size(self) -> Self:
        if self.width is not None and self.epsilon is not None:
            raise Refusal("Give either width or epsilon, not both.", "epsilon")
        return self


class TrainRequest(ApproximateRequest):
    method: str = "train"


class ErrorCurveRequest(Experiment):
    widths: list[Width] = Field([1, 2, 4, 8, 16, 32, 64], min_length=1, max_length=LIMITS.curve_widths)
    trials: Annotated[int, Field(ge=1, le=LIMITS.trials)] | None = Field(
        None, description="Draws at each width, for a random method; 8 by default, or 1 for train."
    )


class FormulaRequest(Input):
    formula: str


class EvaluateRequest(Input):
    network: NetworkSpec
    points: list[Numbers] = Field(max_length=LIMITS.points, fail_fast=True, description="One row for each point.")


class CombineRequest(Input):
    operation: Literal["sum", "product"]
    left: NetworkSpec
    right: NetworkSpec
    coefficients: tuple[float, float] = Field((1, 1), description="Factors for the left and the right network.")
    merge: bool = Field(False, description="Join nodes that have the same weights.")


if TYPE_CHECKING:  # A type checker cannot follow a `Literal` that is computed.
    FormatName = str
else:
    FormatName = Literal[*FORMATS]


class ExportRequest(Input):
    network: NetworkSpec
    format: FormatName
    domain: list[tuple[float, float]] | None = Field(
        None,
        max_length=LIMITS.dimension,
        description="[low, high] for each input. By default it is the target's.",
    )
    target: TargetSpec | None = Field(None, description="With it, the header of `c` states the network's error.")
    norm: NormName = Field("sup", description="With `relative`, that header states the relative error too.")
    inputs: list[str] | None = Field(
        None, max_length=LIMITS.dimension, description="A name for each of the network's inputs, in their order."
    )

    @field_validator("domain", mode="before")
    @classmethod
    def _one_interval(cls, value: Any) -> Any:
        """[low, high] alone is the domain of one input."""
        return [value] if isinstance(value, list | tuple) and value and isinstance(value[0], int | float) else value

    @model_validator(mode="after")
    def _target_if_required(self) -> Self:
        if self.target is None and FORMATS[self.format].target == "required":
            raise Refusal(
                f"The format {self.format!r} compares the network with a formula. Give one as its target.", "target"
            )
        return self


class MeasureRequest(Input):
    """Any network, such as one built by hand, against a target."""

    target: TargetSpec
    network: NetworkSpec
    norm: NormName = Field("sup", description="`relative` adds the relative error, with its proof and floor.")
    view: View = View()
