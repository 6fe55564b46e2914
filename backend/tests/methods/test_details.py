"""A reply's `details` are exactly what the typed records declare, and the API's schema shows those records."""

import pytest
from pydantic import TypeAdapter

from approxlab import approximate
from approxlab.contract.replies import Approximation
from approxlab.measure.details import CurveDetails
from approxlab.measure.size import SizeDetails
from approxlab.methods import METHODS

VARIANTS = [{"method": "best", "epsilon": 0.1}, {"method": "sample", "activation": "relu"}]


@pytest.mark.parametrize("how", [*({"method": name} for name in METHODS), *VARIANTS], ids=str)
def test_details_are_the_targets_record_and_the_methods(how):
    details = approximate(target={"preset": "parabola"}, **how).model_dump()["details"]
    # Validation drops the keys that a record does not declare, and refuses a missing key or a wrong type.
    measured, size, own = (
        TypeAdapter(record).validate_python(details, strict=True)
        for record in (CurveDetails, SizeDetails, METHODS[how["method"]].details)
    )
    assert measured | size | own == details
    assert len(measured) + len(size) + len(own) == len(details)


def test_the_schema_lists_a_record_for_each_kind_of_target_and_each_method():
    schema = Approximation.model_json_schema(mode="serialization")
    by_kind, by_method = (
        [choice["$ref"].rpartition("/")[2] for choice in group["anyOf"]]
        for group in schema["properties"]["details"]["allOf"][:2]
    )
    assert by_kind == ["CurveDetails", "FieldDetails", "DataDetails"]
    assert by_method == [method.details.__name__ for method in METHODS.values()]
    assert schema["$defs"]["SampleDetails"]["required"] == ["density", "expected_l2"]
