"""The methods' pictures show what their captions say."""

import numpy as np
import pytest

from approxlab import approximate
from approxlab.methods.barron.fourier import PERIOD


def bumps(target, width, illustration):
    return approximate({"target": target}, method="bumps", width=width, view={"illustration": illustration})


def two_stage(activation, illustration, **view):
    request = {"method": "two-stage", "epsilon": 0.1, "activation": activation}
    return approximate("sin(2πx)", **request, view={"illustration": illustration, **view}).illustration


@pytest.mark.parametrize(
    ("preset", "width"), [("saddle", 72), ("hills", 128), ("ripple", 128), ("cone", 33), ("bump", 400)]
)
def test_the_cut_across_the_bumps_shows_the_worst_error(preset, width):
    fit = bumps({"preset": preset}, width, "edges")
    g, f, gap = fit.illustration.traces
    assert np.abs(np.subtract(f.y, g.y)).max() == np.ptp(gap.y) == pytest.approx(fit.errors.sup, rel=0.01)


@pytest.mark.parametrize("width", [9, 20, 33])
def test_the_cut_across_few_bumps_avoids_the_line_where_the_saddle_is_zero(width):
    assert np.ptp(bumps({"preset": "saddle"}, width, "edges").illustration.traces[0].y) >= 1


def test_both_layers_open_on_the_finished_bump():
    plateau = bumps({"preset": "sine"}, 40, "layer-one").illustration.traces[4]
    assert np.interp([0.1, 0.4, 0.6, 0.9], plateau.x, plateau.y) == pytest.approx([0, 1, 1, 0], abs=1e-9)
    heights = bumps({"preset": "sine"}, 40, "layer-two").illustration.traces[0].z
    assert (heights[30][30], heights[30][2]) == (1, 0)


@pytest.mark.parametrize("activation", ["tanh", "softplus", "exp"])
def test_difference_quotients_settle_on_the_powers(activation):
    def misses(sweep):
        made = two_stage(activation, "powers", sweep=sweep).traces[3:]
        return np.array([np.abs(each.y - np.power(each.x, k)).max() for k, each in zip((1, 2, 3), made, strict=True)])

    assert (misses(1) < np.minimum(0.05, misses(0.1) / 5)).all()


def test_the_average_of_many_relus_rounds_the_corner_alone():
    average = two_stage("relu", "smoothing", sweep=1).traces[-1]
    z, y = np.array(average.x), np.array(average.y)
    assert y[np.abs(z) > 1] == pytest.approx(np.maximum(z, 0)[np.abs(z) > 1])
    assert np.diff(np.diff(y) / np.diff(z)).max() < 0.1


def test_a_stand_in_shows_its_corners_or_its_sigmoid():
    _, _, corners, error = two_stage("relu", "stage-two").traces
    assert len(corners.x) > 10
    assert 0.03 < np.abs(error.y).max() < 0.3
    sigmoid = np.array(two_stage("sigmoid", "zoomed-out").traces[2].y)
    assert sigmoid[-1] - sigmoid[-10] < 0.01 * np.ptp(sigmoid)


def picture(target, method, illustration, **request):
    return approximate({"target": target}, method=method, view={"illustration": illustration}, **request).illustration


def test_rounding_is_drawn_level_among_the_other_families():
    exact, inexact = (picture(target, "best", "rivals", width=4) for target in ("x^2", "sqrt(x)"))
    assert exact.traces[1].y == exact.traces[2].y == [1e-12] * 4
    assert ("rounding" in exact.caption, "rounding" in inexact.caption) == (True, False)


def test_a_fitted_spectrum_says_so_and_its_bars_hold_equally_many_waves():
    fitted, exact = (picture(target, "barron", "spectrum", width=4) for target in ({"preset": "jump"}, "sin(2πx)"))
    assert ("a fit to g" in fitted.caption, "a fit to g" in exact.caption) == (True, False)
    waves_in_a_bar = np.diff(fitted.traces[0].x) / (np.pi / PERIOD)
    assert waves_in_a_bar == pytest.approx(np.round(waves_in_a_bar))


@pytest.mark.parametrize(
    ("target", "illustration", "remark"),
    [
        ("step(x - 0.5)", "density", "spike"),
        ("step(x - 0.5)", "schemes", "left out"),
        ("step(x - 0.5)", "one-node", "exact"),
        ("step(x - 0.5)", "band", "rounding"),
        ("abs(x - 0.3)", "schemes", "hides it"),
        ("sqrt(x)", "schemes", "where that is known"),
    ],
)
def test_sampling_explains_what_is_odd_or_missing(target, illustration, remark):
    assert remark in picture(target, "sample", illustration, width=8).caption
    assert remark not in picture("sin(2πx)", "sample", illustration, width=8).caption


@pytest.mark.parametrize(("method", "illustration"), [("sample", "band"), ("bumps", "edges"), ("deep", "shallow")])
def test_the_axis_has_the_targets_own_variable(method, illustration):
    assert picture("t^2", method, illustration, epsilon=0.3).x_title == "t"


@pytest.mark.parametrize("sweep", [0, 0.6, 1])
def test_the_integral_of_relus_follows_the_target_past_many_corners(sweep):
    view = {"illustration": "integral", "sweep": sweep}
    fit = approximate({"target": {"preset": "sawtooth"}}, method="sample", activation="relu", view=view)
    g, _, end = fit.illustration.traces
    assert end.y == pytest.approx(np.interp(end.x, g.x, g.y), abs=1e-6)


def test_stage_one_avoids_a_diagonal_on_which_the_target_is_level():
    assert np.ptp(picture("x^2 - y^2", "two-stage", "stage-one", epsilon=0.2).traces[1].y) == pytest.approx(1, rel=1e-3)


def test_the_end_of_the_integral_keeps_its_digits_far_from_zero():
    assert "b = 103.6 " in picture({"formula": "sin(x)", "domain": [[100, 106]]}, "sample", "integral").caption
