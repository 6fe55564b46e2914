"""The two stages deliver epsilon, or say which of them failed."""

import numpy as np
import pytest

from approxlab import Refusal, approximate
from truth import BENCHMARK, dense_errors, values
from unit_box import BOX


@pytest.mark.parametrize(
    "activation",
    [
        "step",
        "relu",
        "leaky-relu",
        "sigmoid",
        "tanh",
        "softplus",
        "gelu",
        "gaussian",
        "exp",
        "cos",
        {"formula": "atan(x)"},
    ],
)
def test_two_stages_deliver_epsilon_with_any_activation(activation):
    fit = approximate("|x - 0.3|", method="two-stage", activation=activation, epsilon=0.1)
    assert dense_errors(fit.network, BENCHMARK["kink"])["sup"] <= fit.guarantee.value == 0.1
    assert fit.details["stage_one"]["error"] <= 0.05
    assert fit.details["stage_two"]["error"] * fit.details["exp_weight_norm"] <= 0.05
    assert [layer.model_dump()["activation"] for layer in fit.network.layers] == [activation, "identity"]
    plane = approximate(
        target={"formula": "xy", "domain": [[-1, 1], [2, 3]]}, method="two-stage", activation=activation
    )
    x = BOX[:, :2] * [2, 1] + [-1, 2]
    assert np.abs(values(plane.network, x) - x.prod(axis=1)).max() <= 0.1


def test_two_stages_say_which_failed_and_what_it_reached():
    with pytest.raises(Refusal, match=r"Stage one failed.*reached [01]"):
        approximate(target={"preset": "chirp"}, method="two-stage")
    with pytest.raises(Refusal, match=r"Stage two failed.*would need [\d,]+ nodes"):
        approximate(target={"preset": "runge"}, method="two-stage", activation="step")
    with pytest.raises(Refusal, match="polynomial"):
        approximate("x", method="two-stage", activation="cube")
