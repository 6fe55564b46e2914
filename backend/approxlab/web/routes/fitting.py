"""Building networks and measuring them."""

from typing import Annotated

from fastapi import APIRouter

from approxlab import curves, experiment
from approxlab.contract.replies import Approximation, ErrorCurve, Measurement
from approxlab.contract.requests import ApproximateRequest, ErrorCurveRequest, MeasureRequest
from approxlab.web.examples import SINE, TENT, examples

router = APIRouter(tags=["Fitting"])


@router.post("/approximate")
def approximate(
    request: Annotated[
        ApproximateRequest,
        examples(
            best={"target": SINE, "method": "best", "activation": "relu", "width": 16},
            grid={"target": SINE, "method": "grid", "epsilon": 0.1},
            sample={"target": {"preset": "bump"}, "method": "sample", "options": {"scheme": "stratified"}},
        ),
    ],
) -> Approximation:
    """Build one network, and report its error beside what theory promises and forbids."""
    return experiment.run(request)


@router.post("/error-curve")
def error_curve(
    request: Annotated[
        ErrorCurveRequest,
        examples(
            best={"target": SINE, "widths": [2, 4, 8, 16, 32]},
            sample={"target": SINE, "method": "sample", "widths": [16, 64, 256], "trials": 20},
        ),
    ],
) -> ErrorCurve:
    """Measure the error at several widths, and fit the rate at which it falls."""
    return curves.trace(request)


@router.post("/measure")
def measure(
    request: Annotated[MeasureRequest, examples(tent={"target": {"formula": "sin(πx)"}, "network": TENT})],
) -> Measurement:
    """Measure your own network against a target."""
    return experiment.measure(request)
