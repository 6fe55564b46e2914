"""Where to sample a function that cannot be traced."""

import numpy as np

from approxlab.arrays import Array
from approxlab.library.functions import corners_of
from approxlab.targets.field import FITTING, sobol
from approxlab.targets.sampled import Evaluate, with_values

# A function of one variable is first sampled at EVEN_POINTS, and one of several at SCATTERED_POINTS and the corners.
EVEN_POINTS, SCATTERED_POINTS = 2_049, 4_096
# In one variable, samples are then added in rounds: enough to close in on a few cusps or jumps.
ROUNDS, ADDED_EACH_ROUND = 24, 16
# A sample that is within this share of the range of its neighbours' chord needs no more beside it.
STRAIGHT = 1e-5


def sample(function: Evaluate, box: Array) -> tuple[Array, Array]:
    """The rows that a fit sees, and the values there."""
    low, high = box.T
    if len(box) == 1:
        return _refined(function, *with_values(function, np.linspace(low, high, EVEN_POINTS)))
    inside = low + (high - low) * sobol(len(box), SCATTERED_POINTS, FITTING)
    return with_values(function, np.vstack([inside, corners_of(box)]))


def _refined(function: Evaluate, points: Array, y: Array) -> tuple[Array, Array]:
    """Bisect beside the samples that stray farthest from the chord between their neighbours."""
    x = points[:, 0]
    for _ in range(ROUNDS):
        stray = np.abs(y[:-2] + (y[2:] - y[:-2]) * (x[1:-1] - x[:-2]) / (x[2:] - x[:-2]) - y[1:-1])
        worst = np.argsort(stray)[-ADDED_EACH_ROUND // 2 :]
        cells = (worst[stray[worst] > STRAIGHT * np.ptp(y)] + np.array([[0], [1]])).ravel()
        if not len(between := np.setdiff1d((x[cells] + x[cells + 1]) / 2, x)):
            break
        added, values = with_values(function, between[:, None])
        x, order = np.unique(np.append(x, added), return_index=True)
        y = np.append(y, values)[order]
    return x[:, None], y
