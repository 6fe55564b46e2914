"""Reading a formula, evaluating a network, and what the server offers."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel

from approxlab.catalog import Catalog, catalog
from approxlab.contract.replies import Reading, Values
from approxlab.contract.requests import EvaluateRequest, FormulaRequest
from approxlab.evaluation import evaluate, read
from approxlab.web.examples import TENT, examples

router = APIRouter(tags=["Basics"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.post("/formula")
def formula(request: Annotated[FormulaRequest, examples(sine={"formula": "sin 2πx"})]) -> Reading:
    """Show how a formula is read."""
    return read(request)


@router.post("/evaluate")
def values(
    request: Annotated[EvaluateRequest, examples(tent={"network": TENT, "points": [[0.25], [0.5]]})],
) -> Values:
    """Evaluate a network at points."""
    return evaluate(request)


@router.get("/catalog")
def choices() -> Catalog:
    """The presets, the activations, what each method accepts, and the limits."""
    return catalog()


@router.get("/health")
async def health() -> Health:
    """Whether the server is alive."""
    return Health()
