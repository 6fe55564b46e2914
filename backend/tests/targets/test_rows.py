"""Data with several inputs, and samples of a function, as a request gives them."""

import numpy as np
import pytest

from approxlab import Refusal, approximate, error_curve
from approxlab.contract.requests import MeasureRequest
from approxlab.operations.experiment import measure

RANDOM = np.random.default_rng(0)
X = RANDOM.random((80, 3))
Y = np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2]


def fit(x, y, holdout=0, **fields):
    return approximate(target={"points": {"x": x, "y": y}, "holdout": holdout}, **{"norm": "l2", "width": 4, **fields})


@pytest.mark.parametrize(
    ("x", "said", "place"),
    [
        ([[1, 2], [3], [5, 6]], "Row 2 of x has 1 value, but row 1 has 2", (1,)),
        ([[1], [3, 4], [5, 6]], "Row 1 of x has 1 value, but row 2 has 2", (0,)),
        ([[1, 2], 3, [5, 6]], "Row 2 of x is not a list", (1,)),
        ([[1, "a"], [3, None], [5, ""]], "Column 2 of x holds no numbers", (0, 1)),
        ([[1, 2], [3, 4], [float("nan"), 6]], "Row 3 of x has no finite number in column 1", (2, 0)),
        ([[1, 2], [3, True], [5, 6]], "not true or false", ()),
        ([[], [], []], "Row 1 of x is empty", (0,)),
        ([[index] * 21 for index in range(3)], "21 columns", ()),
    ],
)
def test_a_bad_row_or_column_is_named(x, said, place):
    with pytest.raises(Refusal, match=said) as caught:
        fit(x, [1, 2, 3])
    assert caught.value.field == ("target", "points", "x", *place)


@pytest.mark.parametrize(
    ("target", "said"),
    [
        ({"points": {"x": [[1, 2]] * 3, "y": [1, 2, 3]}}, "two different rows"),
        ({"points": {"x": [[1, 2], [3, 4]], "y": [1]}}, "2 rows of x but 1 of y"),
        ({"points": {"x": [[1, 2], [3, 4]], "y": [1, 2]}, "as": "curve"}, "A curve has one input"),
        ({"points": {"x": [1, 2], "y": [1, 2]}, "samples": 9}, "only with a formula or a preset"),
        ({"formula": "x", "noise": 0.1}, "only with samples"),
        ({"preset": "gaussian", "dimension": 21, "samples": 50}, "20 variables"),
    ],
)
def test_what_cannot_be_fitted_is_refused(target, said):
    with pytest.raises(Refusal, match=said):
        approximate(target=target)


@pytest.mark.parametrize("method", ["grid", "sample", "bumps", "barron", "two-stage", "deep"])
def test_a_construction_refuses_samples(method):
    with pytest.raises(Refusal) as caught:
        approximate(target={"preset": "parabola", "samples": 20}, method=method)
    assert caught.value.field == ("method",)


@pytest.mark.parametrize("method", ["best", "random", "train"])
def test_units_dates_and_a_constant_column_change_nothing(method):
    awkward = np.column_stack([X * [1e-9, 3e10, 40] + [0, 1.7e12, 1990], np.full(80, 1e18)])
    options = {"method": method, "activation": "tanh", "options": {"steps": 300} if method == "train" else {}}
    plain, scaled = fit(np.column_stack([X, np.zeros(80)]), Y, 0.2, **options), fit(awkward, 1e6 * Y, 0.2, **options)
    assert scaled.errors.l2 == pytest.approx(1e6 * plain.errors.l2, rel=0.02)
    assert [row[3] for row in scaled.network.layers[0].weights] == [0] * 4
    assert "constant_input" in [warning.code for warning in scaled.warnings]


@pytest.mark.parametrize(("first", "step"), [(1.7e15, 5), (-1.7e18, 40), (1.7e15, 1 / 79), (1, 1e-15)])
@pytest.mark.parametrize("others", [[], [X[:, 0]], [np.ones(80)]])
def test_a_column_that_is_lost_beside_its_size_is_refused_with_advice_that_works(first, step, others):
    column = first + step * np.arange(80)
    y = (column - first) / np.ptp(column)
    with pytest.raises(Refusal, match=r"(?i)subtract \w+ first value"):
        fit(np.column_stack([*others, column]), y)
    assert fit(np.column_stack([*others, column - first]), y).errors.sup < 1e-6


def test_only_rounding_counts_as_constant():
    assert "constant_input" in [note.code for note in fit(np.c_[X[:, 0], [0.1 + 0.2, 0.3] * 40], Y).warnings]
    with pytest.raises(Refusal, match=r"Column 2 .* Scale it up"):
        fit(X * [1, 1e-200, 1], Y)


@pytest.mark.parametrize("inputs", [1, 3])
def test_an_output_far_from_0_is_fitted_to_its_own_rounding(inputs):
    x, y = X[:, :inputs], 1.7e15 + 400 * X[:, 0]
    assert np.abs(fit(x, y).network(x) - y).max() <= 4 * np.spacing(1.7e15)


def test_one_input_is_fitted_alike_in_any_form():
    flat = fit(X[:, 0], Y, activation="step")
    assert fit(X[:, :1], Y, activation="step").network == flat.network
    assert fit(np.column_stack([np.ones(80), X[:, 0]]), Y, activation="step").errors == flat.errors


def test_held_out_rows_are_unseen_and_their_order_is_immaterial():
    x, y = np.vstack([X, X[:20]]), np.append(Y, Y[:20] + 0.1)
    reply, order = fit(x, y, 0.3), RANDOM.permutation(100)
    held, residuals = np.array(reply.plot.held_out), reply.network(x) - y
    assert reply.plot.x == x.tolist()
    assert 30 <= held.sum() <= 31
    assert held[:20].tolist() == held[80:].tolist()
    assert reply.details["held_out_errors"]["l2"] == pytest.approx(np.sqrt(np.mean(residuals[held] ** 2)))
    assert reply.worst_at == x[~held][np.abs(residuals[~held]).argmax()].tolist()
    assert fit(x, np.where(held, 99, y), 0.3).network == reply.network == fit(x[order], y[order], 0.3).network


def test_the_partial_dependence_of_a_plane_is_its_line():
    plot = fit(X, X @ [2, -3, 5], view={"axes": (2, 0)}).plot
    assert plot.cut.network == pytest.approx(5 * np.array(plot.cut.x) + np.mean(X[:, :2] @ [2, -3]))
    assert np.diff(plot.surface.network, axis=0)[:, 0] == pytest.approx(2 * np.diff(plot.surface.y))


@pytest.mark.parametrize(("formula", "dimension"), [("sin(3x)", 1), ("sin(3x1) + 0*x3", 3)])
def test_samples_have_the_noise_asked_for_and_true_errors(formula, dimension):
    target = {"formula": formula, "samples": 1_000, "noise": 0.3, "holdout": 0.2}
    fields = {"target": target, "method": "random", "activation": "tanh", "seed": 5}
    reply = approximate(**fields, width=6)
    x = np.reshape(reply.plot.x, (1_000, dimension))
    assert np.std(reply.plot.target - np.sin(3 * x[:, 0])) == pytest.approx(0.3, rel=0.07)
    x = RANDOM.random((20_000, dimension))
    true = reply.details["true_errors"]
    assert true["l2"] == pytest.approx(np.sqrt(np.mean((reply.network(x) - np.sin(3 * x[:, 0])) ** 2)), rel=0.03)
    assert vars(error_curve(**fields, widths=[6], trials=1).points[0].true_errors) == true
    again = measure(MeasureRequest(target={**target, "seed": 5}, network=reply.network))
    assert (again.errors, again.details["true_errors"]) == (reply.errors, true)
    assert measure(MeasureRequest(target=target, network=reply.network)).errors != reply.errors
