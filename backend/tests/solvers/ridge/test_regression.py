"""The choice of the penalty, on standardised arrays whose noise and true function are known."""

import numpy as np
import pytest

from approxlab.model.activations import NAMED
from approxlab.solvers.ridge.data.regression import Regression
from approxlab.solvers.weighted_points import WeightedPoints


def wave(v):
    return 1.4 * np.sin(1.5 * v[:, 0] + v[:, 1] ** 2 / 2)


def regressed(function, name, width, rows, inputs, noise, free=False):
    random = np.random.default_rng(0)
    v, elsewhere = random.uniform(-1.7, 1.7, (rows, inputs)), random.uniform(-1.7, 1.7, (3_000, inputs))
    points = WeightedPoints.even(v, function(v) + noise * random.normal(size=rows))
    found = Regression(points, NAMED[name], free, 1).doubling.up_to(width)[-1]
    return found, found.fit(elsewhere), function(elsewhere)


@pytest.mark.parametrize("noise", [0.05, 0.5])
def test_the_noise_is_estimated(noise):
    assert regressed(wave, "tanh", 16, 600, 2, noise)[0].prior.error ** 0.5 == pytest.approx(noise, rel=0.15)


@pytest.mark.parametrize("name", ["relu", "tanh"])
def test_more_weights_than_rows_follow_the_function_unless_they_are_free(name):
    errors = [np.std(np.subtract(*regressed(wave, name, 32, 120, 2, 0.4, free)[1:])) for free in (False, True)]
    assert errors[0] < 0.7 * 0.4 < 0.4 < errors[1]


def test_inputs_that_do_not_matter_are_held_more_firmly():
    factors = regressed(wave, "tanh", 8, 300, 4, 0.2)[0].prior.by_input[1:]
    assert factors[2:].min() > 2 * factors[:2].max()


@pytest.mark.parametrize("name", ["relu", "tanh"])
def test_a_fit_to_two_classes_overshoots_less_than_a_free_one(name):
    def disc(v):
        return np.sign(1.5 - (v**2).sum(axis=1))

    (_, values, labels), (_, free, _) = (regressed(disc, name, 24, 400, 2, 0, free) for free in (False, True))
    assert np.mean(np.sign(values) != labels) < 0.07
    assert np.std(values - values.clip(-1, 1)) < 0.9 * np.std(free - free.clip(-1, 1))
