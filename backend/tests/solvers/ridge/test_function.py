"""The choice of points and starts, on functions that are plain NumPy."""

import numpy as np
from scipy.stats import qmc

from approxlab.model.activations import RELU
from approxlab.solvers.ridge.function.box_problem import BoxProblem
from approxlab.solvers.ridge.function.exchange import Round, polished
from approxlab.solvers.ridge.function.starts import Starts

GRID = np.stack(np.meshgrid(*[np.linspace(0, 1, 151)] * 2), axis=-1).reshape(-1, 2)


def runge(u):
    return 1 / (1 + 9 * ((u - 0.4) ** 2).sum(axis=1))


PROBLEM = BoxProblem(
    values=runge,
    even=qmc.Sobol(2, rng=0).random(8_192),
    features=np.empty((0, 2)),
    axes=np.eye(2),
    forms=np.empty((0, 3)),
    activation=RELU,
    norm="sup",
    relative_ridge=1e-4,
    goal=1e-14,
)


def errors(fit):
    return np.abs(fit(2 * GRID - 1) - runge(GRID))


def on_a_fan(width):
    return Starts(PROBLEM, width, np.random.default_rng(0)).on_profiles([])


def test_relus_on_a_fan_converge_at_the_rate_for_smooth_functions():
    # In d variables the best rate is m^−(d + 3)/(2d), so four times the width divides the error by 4^1.25.
    narrow, wide = (np.sqrt(np.mean(errors(on_a_fan(width)) ** 2)) for width in (64, 256))
    assert narrow / wide > 4**1.25


def test_polishing_lowers_the_worst_error_and_knows_it():
    start = on_a_fan(32)
    rounds = [Round(power, 2, 800, 32) for power in np.geomspace(2, 64, 12)]
    found = polished(PROBLEM, start, rounds, np.random.default_rng(0))
    assert errors(found.fit).max() < min(errors(start).max() / 2, 1.03 * found.error)
