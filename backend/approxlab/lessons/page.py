"""What a lesson may ask of the page. A test holds these names to the page's own."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

CONTROLS = (
    *("target", "formula", "domain", "dimension", "holdout", "samples", "noise"),
    *("activation", "method", "width", "epsilon", "norm", "seed", "play", "band", "nodes", "beyond", "tabs", "sweep"),
    *("surface", "map", "cut", "summed", "slice", "pin", "against"),
)
PARTS = ("target", "network", "error", "band", "nodes", "worst", "floor", "guarantee", "curve", "held-out", "true")
# The tabs that the page draws from a plain reply. Any other is one of the server's illustrations.
OWN_VIEWS = ("", "fit", "build", "training", "algebra", "draw", "follow")

Share = Annotated[float, Field(ge=0, le=1)]
Two = Field(min_length=2, max_length=2)


class Pin(BaseModel):
    model_config = ConfigDict(extra="forbid")

    method: str
    activation: str
    typed: str
    norm: str
    options: dict[str, JsonValue]


class PageSettings(BaseModel):
    """The page's state, as in `frontend/js/state/settings.js`, without the lesson and the step."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    preset: str = "sine"
    formula: str | None = None
    domain: list[Annotated[list[float], Two]] | None = None
    dimension: int = 2
    points: dict[str, JsonValue] | None = None
    role: Literal["data", "curve"] = Field("data", alias="as")
    holdout: Share = 0
    names: list[str] = ["x", "y"]
    samples: int | None = None
    noise: float = 0

    method: str = "best"
    activation: str = "relu"
    typed: str = "x^10"
    width: int = 8
    epsilon: float | None = None
    norm: str = "sup"
    seed: int = 0
    options: dict[str, JsonValue] = {}
    hand: dict[str, JsonValue] | None = None
    imported: dict[str, JsonValue] | None = None
    challenge: bool = False

    view: str = ""
    sweep: Share = 0.6
    band: bool = False
    nodes: bool = False
    beyond: bool = False
    surface: bool = False
    largeMap: bool = False
    heights: Literal["both", "network", "target", "error"] = "both"
    map: Literal["lines", "error", "regions", "network", "target"] = "lines"
    summed: Annotated[int, Field(ge=1)] | None = None
    cut: Annotated[list[Annotated[list[Share], Two]], Two] | None = None
    axes: Annotated[list[int], Two] = [0, 1]
    slice: Share | list[Share] | None = None
    dependence: Literal["", "cut", "surface"] = ""
    pins: list[Pin] = Field([], max_length=3)
    against: Literal["width", "weights", "depth"] = "width"
    followed: Annotated[list[Annotated[int, Field(ge=1)]], Two] | None = None

    pair: Annotated[list[Annotated[float, Field(ge=-1, le=1)]], Two] = [0.25, 0.7]
    family: str = "exp"
    operations: list[Literal["sum", "product"]] = Field([], max_length=12)


DEFAULTS: dict[str, Any] = PageSettings().model_dump(by_alias=True)
