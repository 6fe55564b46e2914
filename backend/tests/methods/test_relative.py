"""The relative norm, against NumPy's own values and closed forms."""

import numpy as np
import pytest

from approxlab import Refusal, approximate, error_curve
from approxlab.measure.assessment import Floor, Score
from approxlab.measure.consistency import Claims, vetted
from approxlab.measure.errors.sizes import RelativeErrors
from approxlab.measure.proofs.relative import prove_relative
from approxlab.model.activations import RELU
from approxlab.model.network import Network
from approxlab.targets.build import from_formula

TARGETS = {
    "exp(x)": (np.exp, np.linspace(-8, 0, 200_001)),
    "-1/x": (lambda x: -1 / x, np.geomspace(1e-6, 1, 200_001)),
    "sqrt(x)": (np.sqrt, np.geomspace(1e-4, 1e4, 200_001)),
    "exp(-x)": (lambda x: np.exp(-x), np.linspace(0, 60, 200_001)),
}


def fitted(formula, **fields):
    g, x = TARGETS[formula]
    fit = approximate(target={"formula": formula, "domain": [[x[0], x[-1]]]}, norm="relative", **fields)
    corners = np.clip(-fit.network.built.nodes.b / fit.network.built.nodes.w, x[0], x[-1])
    x = np.append(x, corners)
    true = np.abs(fit.network(x) / g(x) - 1).max()
    assert true <= fit.proven_relative <= 1.02 * true
    assert fit.errors.relative == pytest.approx(true, rel=2e-3)
    return fit


@pytest.mark.parametrize("formula", TARGETS)
@pytest.mark.parametrize("width", [5, 40])
def test_relus_come_near_the_floor(formula, width):
    fit = fitted(formula, width=width)
    assert fit.floor.norm == "relative"
    assert 1 <= fit.errors.relative / fit.floor.value <= 1.03 * ((width + 1) / width) ** 2


def test_the_floors_for_exp_are_the_closed_forms():
    assert fitted("exp(x)", width=17).floor.value == pytest.approx((8 / 18) ** 2 / 16, rel=0.01)
    steps = fitted("exp(x)", width=15, activation="step")
    assert [steps.floor.value, steps.errors.relative] == pytest.approx([np.tanh(8 / 16 / 2)] * 2, rel=1e-4)


def test_smooth_nodes_beat_their_fit_in_absolute_error():
    g, x = TARGETS["-1/x"]
    absolute = approximate(target={"formula": "-1/x", "domain": [[x[0], 1]]}, width=6, activation="tanh")
    assert fitted("-1/x", width=6, activation="tanh").errors.relative < np.abs(absolute.network(x) / g(x) - 1).max() / 2


def test_the_proof_finds_a_dip_that_it_was_not_told_of():
    curve = from_formula("1 - 0.9exp(-1e14(x - 0.3137)^2)", ((0, 1),))
    one = Network.shallow(RELU, np.empty(0), np.empty(0), np.empty(0), 1.0)
    assert 9 <= prove_relative(curve, one, 1e-3).bound <= 9.18


def test_epsilon_and_the_error_curve_are_relative():
    fit = fitted("exp(x)", epsilon=0.02)
    assert fit.proven_relative <= 0.02
    assert fit.network.width == 15  # (8/m)²/16 ≤ 0.02
    curve = error_curve("1/(x + 0.01)", norm="relative", widths=[8, 16, 32])
    assert (curve.norm, curve.rate) == ("relative", pytest.approx(-2, abs=0.05))


@pytest.mark.parametrize(
    ("formula", "place"),
    [("x - 1/4", "0.25"), ("(x - 0.3)^2", "0.3,"), ("1 + cos(5x)", "0.62831"), ("1 - 2exp(-1e14(x - 0.71)^2)", "0.7")],
)
def test_a_zero_is_refused_with_its_place(formula, place):
    with pytest.raises(Refusal, match=f"is 0 at x = {place}"):
        approximate(formula, norm="relative")


@pytest.mark.parametrize("activation", ["relu", "step", "sigmoid"])
def test_data(activation):
    x = np.linspace(0, 6, 80)
    fit = approximate(target={"points": {"x": x, "y": -np.exp(x)}}, norm="relative", width=8, activation=activation)
    assert fit.errors.relative == pytest.approx(np.abs(fit.network(x) / np.exp(x) + 1).max())
    assert fit.errors.relative < (np.tanh(6 / 9 / 2) if activation == "step" else 1.02 * (6 / 8) ** 2 / 16)
    with pytest.raises(Refusal, match="are 0 at x = 0,"):
        approximate(target={"points": {"x": x, "y": x}}, norm="relative")


def test_other_norms_keep_their_shape():
    reply = approximate("exp(x)", width=2).model_dump()
    assert "proven_relative" not in reply
    assert list(reply["errors"]) == ["sup", "l2", "l1"]


@pytest.mark.usefixtures("inconsistency_expected")
def test_relative_claims_that_contradict_the_error_are_withheld():
    score = Score(RelativeErrors(5.0, 1.0, 1.0, 0.1), 1.0, (0.0,), own_rounding={"relative": 0.0})
    claims = vetted(Claims(Floor("relative", 0.11, ""), {"relative": 0.09}), score)
    assert (claims.floor, claims.proven["relative"]) == (None, None)
