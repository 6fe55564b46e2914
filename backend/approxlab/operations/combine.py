"""The sum or the product of two networks that a user sends."""

import numpy as np

from approxlab.contract.networks import NetworkSpec
from approxlab.contract.replies import Combination
from approxlab.contract.requests import CombineRequest
from approxlab.model.algebra import merged, product_of, scaled, sum_of
from approxlab.model.network import Network
from approxlab.refusal import Refusal, blamed_on


def combine(request: CombineRequest) -> Combination:
    left, right = _shallow(request.left, "left"), _shallow(request.right, "right")
    with np.errstate(all="ignore"):  # Overflow is refused below.
        left, right = scaled(left, request.coefficients[0]), scaled(right, request.coefficients[1])
        result = sum_of(left, right) if request.operation == "sum" else product_of(left, right)
        result = merged(result) if request.merge else result
    if not result.is_finite:
        raise Refusal("The result's weights overflow float64. Scale the networks down.", kind="overflow")
    return Combination(network=NetworkSpec.of(result))


def _shallow(spec: NetworkSpec, side: str) -> Network:
    with blamed_on(side):
        if not spec.built.is_shallow:
            raise Refusal("Give a network with one hidden layer, and a last layer whose activation is identity.")
        return spec.built
