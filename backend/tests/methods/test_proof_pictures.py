"""The pictures of `bumps` and `two-stage` show what their captions say."""

import numpy as np
import pytest

from approxlab import approximate


def bumps(target, width, illustration):
    return approximate({"target": target}, method="bumps", width=width, view={"illustration": illustration})


def two_stage(activation, illustration, **view):
    request = {"method": "two-stage", "epsilon": 0.1, "activation": activation}
    return approximate("sin(2πx)", **request, view={"illustration": illustration, **view}).illustration


@pytest.mark.parametrize(("preset", "width"), [("saddle", 72), ("hills", 128), ("bump", 400)])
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
