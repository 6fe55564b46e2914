"""Sums and products of networks."""

import numpy as np
import pytest

from approxlab import Refusal
from approxlab.contract.requests import CombineRequest
from approxlab.operations.combine import combine
from truth import shallow, values
from unit_box import BOX


@pytest.mark.parametrize(
    ("activation", "biases", "width"),
    [("exp", (0, 0), 6), ("exp", (0.5, -2), 11), ("cos", (0, 0), 12), ("cos", (1, 0), 15)],
)
def test_sums_and_products_are_exact(activation, biases, width):
    random, x = np.random.default_rng(0), BOX[:50, :2]
    left, right = (
        shallow(activation, random.normal(size=(m, 2)), random.normal(size=m), random.normal(size=m), c)
        for m, c in zip((2, 3), biases, strict=True)
    )
    product = combine(CombineRequest(operation="product", left=left, right=right)).network
    total = combine(CombineRequest(operation="sum", left=left, right=right, coefficients=(2, -3))).network
    assert (product.width, total.width) == (width, 5)
    assert values(product, x) == pytest.approx(values(left, x) * values(right, x))
    assert values(total, x) == pytest.approx(2 * values(left, x) - 3 * values(right, x))


def test_other_products_are_refused_with_the_reason():
    ramp = shallow("relu", [1], [0], [1])
    with pytest.raises(Refusal, match="only exp and cos"):
        combine(CombineRequest(operation="product", left=ramp, right=ramp))
