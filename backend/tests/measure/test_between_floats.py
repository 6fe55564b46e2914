"""Where what happens between two neighbouring floats is large enough to show in the error."""

import mpmath as mp
import numpy as np
import pytest

from approxlab import approximate
from truth import values


def on(formula, lo, hi):
    return {"formula": formula, "domain": [[lo, hi]]}


def test_steps_keep_clear_of_a_cusps_tip():
    fit = approximate(target=on("sign(9x-7)*abs(9x-7)^0.1", 0.74, 0.82), activation="step", width=40)
    floats = 7 / 9 + np.spacing(7 / 9) * np.arange(-200, 201)
    with mp.workdps(40):
        truth = np.array([float(mp.sign(u) * abs(u) ** mp.mpf("0.1")) for u in (9 * mp.mpf(x) - 7 for x in floats)])
    # Each level lasts up to the next float.
    worst = max(np.abs(values(fit.network, floats[:-1]) - g).max() for g in (truth[:-1], truth[1:]))
    assert fit.errors.sup == pytest.approx(worst, rel=0.01)
    assert worst <= fit.proven_sup <= 1.02 * worst


def test_steep_relus_at_a_cusp_are_proven_tightly():
    fit = approximate(target=on("cbrt(x-pi/3)", 1.0468, 1.048), width=64)
    assert fit.errors.sup <= fit.proven_sup <= 1.02 * fit.errors.sup


def test_a_grids_guarantee_allows_for_the_rounding_of_its_steps_places():
    fit = approximate(target=on("1.5(x-2)", 2, 2.00085), method="grid", width=20)
    assert fit.errors.sup <= fit.guarantee.value == pytest.approx(1.5 * 0.00085 / 20, rel=1e-9)


def test_a_root_just_past_an_end_is_not_called_unresolved():
    fit = approximate(target=on("sqrt(sin(x))", 0, np.pi))
    assert "unresolved" not in [warning.code for warning in fit.warnings]


@pytest.mark.parametrize(
    ("target", "name", "truth"),
    [
        (on("sqrt((x-pi)^2)", np.pi, 4), "lipschitz", 1),
        (on("sqrt((x-pi)^2)", 0, 4), "lipschitz", 1),
        (on("max(ln(x)-1, 3-3ln(x))", np.e, 4), "lipschitz", 1 / np.e),
        (on("(x^2-x-1)*sign(x^2-x-1)", 1, 2), "lipschitz", 3),
        (on("abs(x^2-x-1)^3", 1.5, 2), "curvature", 60),
    ],
)
def test_constants_are_found_beside_an_irrational_kink(target, name, truth):
    assert truth <= approximate(target=target, method="grid").details[name] <= truth * (1 + 1e-6)


@pytest.mark.parametrize("relation", [">", ">=", "<", "<="])
@pytest.mark.parametrize("place", [0.844, 0.5, 0.1])
def test_a_step_agrees_with_a_comparison_at_every_float_around_it(relation, place):
    fit = approximate(f"(x {relation} {place})", activation="step", width=1)
    x = place + np.arange(-8, 9) * np.spacing(place) / 2
    truth = {">": x > place, ">=": x >= place, "<": x < place, "<=": x <= place}[relation]
    assert fit.network(x) == pytest.approx(truth.astype(float), abs=1e-12)
