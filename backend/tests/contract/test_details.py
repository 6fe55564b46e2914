"""The types of `details` say what measuring really returns."""

import pytest
from pydantic import TypeAdapter

from approxlab import approximate
from approxlab.contract.requests import MeasureRequest
from approxlab.measure.details import CurveDetails, DataDetails, FieldDetails
from approxlab.measure.size import SizeDetails
from approxlab.operations.experiment import measure

POINTS = {"x": [0, 1, 2, 3], "y": [1, 0, 2, 2]}


@pytest.mark.parametrize(
    ("target", "record"),
    [("sqrt(x)", CurveDetails), ("x*y", FieldDetails), ({"points": POINTS, "holdout": 0.25}, DataDetails)],
)
def test_measured_details_have_exactly_the_declared_fields(target, record):
    network = approximate(target=target, method="random", width=3).network
    details = measure(MeasureRequest(target=target, network=network)).model_dump()["details"]
    measured, size = (TypeAdapter(each).validate_python(details, strict=True) for each in (record, SizeDetails))
    assert measured | size == details
