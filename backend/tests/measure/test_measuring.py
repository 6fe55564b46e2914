"""Reported errors against a dense evaluation of the returned weights, and floor ≤ error ≤ proof."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from approxlab import approximate
from approxlab.contract.requests import MeasureRequest
from approxlab.operations.experiment import measure
from truth import ACTIVATIONS, BENCHMARK, dense_errors, shallow, values

CASES = [
    *(("grid", activation) for activation in ("step", "relu", "sigmoid", "tanh")),
    ("sample", "step"),
    ("sample", "relu"),
    ("barron", "step"),
    *(("random", activation) for activation in ("step", "relu", "tanh")),
    *(("best", activation) for activation in ACTIVATIONS),
]


@pytest.mark.parametrize(("method", "activation"), CASES)
def test_reported_errors_and_the_plot_come_from_the_weights(method, activation):
    target = {"formula": "sin(x)/(1 + (x-43)^2)", "domain": [[40, 47]]}
    fit = approximate(target=target, method=method, activation=activation, width=7)
    truth = dense_errors(fit.network, lambda x: np.sin(x) / (1 + (x - 43) ** 2), 40, 47)
    assert vars(fit.errors) == pytest.approx(truth, rel=0.01)
    assert truth["sup"] <= fit.proven_sup <= 1.02 * truth["sup"]
    assert fit.plot.network == pytest.approx(values(fit.network, fit.plot.x), abs=1e-9)
    assert fit.network.width <= 7


@pytest.mark.parametrize("name", BENCHMARK)
@pytest.mark.parametrize("activation", ["step", "relu", "tanh"])
def test_the_proof_is_tight_on_the_benchmark_targets(name, activation):
    fit = approximate(target={"preset": name}, activation=activation, width=64)
    truth = dense_errors(fit.network, BENCHMARK[name], near=[0.3])
    rounding = 1e-13 * max(1, fit.details["weight_norm"])
    assert truth["sup"] <= fit.proven_sup <= 1.02 * fit.errors.sup + 10 * rounding
    assert fit.errors.l2 == pytest.approx(truth["l2"], rel=0.01, abs=rounding)
    assert fit.errors.sup >= 0.99 * truth["sup"] - rounding


sizes, places = st.floats(0.3, 9).map(lambda v: round(v, 2)), st.floats(0.05, 0.95).map(lambda v: round(v, 3))
terms = st.one_of(
    st.builds(lambda k, p: (f"sin({k}(x+{p})^2)", lambda x: np.sin(k * (x + p) ** 2), p), sizes, places),
    st.builds(lambda k, p: (f"exp(-{k}e3(x-{p})^2)", lambda x: np.exp(-k * 1e3 * (x - p) ** 2), p), sizes, places),
    st.builds(lambda k, p: (f"atan({k}e2(x-{p}))", lambda x: np.arctan(k * 1e2 * (x - p)), p), sizes, places),
    st.builds(lambda k, p: (f"{k}abs(x-{p})", lambda x: k * np.abs(x - p), p), sizes, places),
    st.builds(lambda k, p: (f"sqrt(abs(x-{p}))/{k}", lambda x: np.sqrt(np.abs(x - p)) / k, p), sizes, places),
    st.builds(lambda k, p: (f"(x>{p})/{k}", lambda x: (x > p) / k, p), sizes, places),
)
formulas = st.lists(terms, min_size=1, max_size=3).map(
    lambda parts: (
        "+".join(text for text, _, _ in parts),
        lambda x: sum(g(x) for _, g, _ in parts),
        [p for *_, p in parts],
    )
)
seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)


def check_order(reply, g, near):
    # A step network is excused the jump itself, which the even grid could hit.
    truth = dense_errors(reply.network, g, near=near)["sup"]
    floor = reply.floor.value if reply.floor else 0
    assert floor <= truth * (1 + 1e-4) + 1e-12
    assert floor <= reply.errors.sup <= reply.proven_sup
    assert truth <= reply.proven_sup + 1e-12
    assert reply.errors.sup >= 0.99 * truth - 1e-12


@seeded
@given(formulas, st.sampled_from(["step", "relu", "leaky-relu", "cube", "gelu"]), st.integers(1, 20))
def test_floor_error_and_proof_are_in_order_for_the_best_fit(formula, activation, width):
    text, g, near = formula
    check_order(approximate(text, activation=activation, width=width if activation != "gelu" else 2), g, near)


@seeded
@given(formulas, st.sampled_from(list(ACTIVATIONS)), st.integers(1, 12), st.integers(0, 2**32))
def test_floor_error_and_proof_are_in_order_for_any_network(formula, activation, width, seed):
    text, g, near = formula
    random = np.random.default_rng(seed)
    w = random.normal(size=width) * 10 ** random.uniform(0, 0.5 if activation == "exp" else 2.5, width)
    network = shallow(activation, w, -w * random.random(width), random.normal(size=width), random.normal())
    check_order(measure(MeasureRequest(target=text, network=network)), g, near)


@pytest.mark.parametrize("m", [1, 2, 7, 64, 300])
def test_floors_match_their_closed_forms(m):
    assert approximate("x^2", width=m).floor.value == pytest.approx(1 / (8 * (m + 1) ** 2), rel=1e-3)
    assert approximate("x^2", width=m).floor.value <= 1 / (8 * (m + 1) ** 2)
    assert approximate("exp(x)", activation="step", width=m).floor.value == pytest.approx(
        (math.e - 1) / (2 * m + 2), rel=1e-5
    )


def test_the_floor_of_sixteen_relus_on_a_sine_names_the_one_layer():
    floor = approximate("sin(2πx)", width=16).floor
    assert floor.value == pytest.approx(0.004698, rel=2e-3)
    assert floor.statement == "No single hidden layer of 16 ReLUs can get below 0.00469."


@pytest.mark.parametrize(
    ("formula", "activation", "least"),
    [
        ("|x|", "square", 0.125),
        ("|x|", {"formula": "x^4"}, 0.0676209),
        ("exp(x)", "identity", 0.2788016),
        ("x^11", {"formula": "x^10"}, 2.0**-10),  # Chebyshev's theorem.
        (
            "sqrt(|x|)",
            {"formula": "(x+1)(x-2)"},
            0.2362352,
        ),  # (3/8)·4^(−1/3), from the three-point alternation.
    ],
)
def test_a_polynomial_activation_flattens_onto_the_best_polynomial(formula, activation, least):
    fit = approximate(target={"formula": formula, "domain": [[-1, 1]]}, activation=activation, width=32)
    assert 0.999 * least <= fit.floor.value <= least * (1 + 1e-6)
    assert fit.errors.sup <= 1.01 * least


@pytest.mark.parametrize("formula", ["x ln x", "-x log2(x) - (1-x) log2(1-x)", "x^x"])
def test_an_entropy_is_proven_up_to_its_ends(formula):
    fit = approximate(formula)
    assert fit.errors.sup <= fit.proven_sup <= 1.02 * fit.errors.sup


def test_what_cannot_be_proven_is_null_with_a_warning():
    fit = approximate("exp(-1e40 (2x^2 - 1)^2)")  # The whole peak lies between two floats.
    assert fit.proven_sup is None
    assert "unproven" in [warning.code for warning in fit.warnings]
