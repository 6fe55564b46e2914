"""What the catalog says of each norm is what requests in that norm meet."""

import pytest

from approxlab import Refusal, approximate, measure_network
from approxlab.operations.catalog import catalog
from truth import shallow

NORMS = catalog().norms
# Against 1 + x on [0, 1], the network 1 + 2x has the error x.
TRUE_ERRORS = {"sup": 1, "l2": 3**-0.5, "l1": 0.5, "relative": 0.5}
LINE, PLANE = shallow("relu", [2], [1], [1]), {"formula": "1 + x + y"}


@pytest.mark.parametrize("norm", NORMS, ids=lambda norm: norm.name)
def test_each_norm_is_measured_and_bounded_by_the_proof_that_the_catalog_names(norm):
    reply = measure_network(LINE, "1 + x", norm=norm.name if norm.can_be_asked else "sup")
    assert getattr(reply.errors, norm.name) == pytest.approx(TRUE_ERRORS[norm.name])
    bound = TRUE_ERRORS[norm.bounded_by]
    assert TRUE_ERRORS[norm.name] <= bound <= getattr(reply, f"proven_{norm.bounded_by}") <= 1.02 * bound


@pytest.mark.parametrize("norm", NORMS, ids=lambda norm: norm.name)
def test_a_norm_is_refused_exactly_where_the_catalog_says(norm):
    if norm.can_be_asked and not norm.one_variable_only:
        assert getattr(approximate(PLANE, width=1, norm=norm.name).errors, norm.name) < 1e-9
    else:
        with pytest.raises(Refusal, match="one variable" if norm.can_be_asked else "norm"):
            approximate(PLANE, width=1, norm=norm.name)
