"""Data drawn from a known function, so that a fit's true error can be measured."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from approxlab.limits import LIMITS
from approxlab.refusal import Refusal
from approxlab.targets.data import Data, data_of
from approxlab.targets.rows import Rows, rows_of
from approxlab.targets.target import FunctionTarget

# This joins the seed, to keep these draws apart from those of a random method. Any number would do.
STREAM = 1


@lru_cache(maxsize=6)
def samples_of(function: FunctionTarget, count: int, noise: float, holdout: float, seed: int) -> Data | Rows:
    """The function at `count` uniformly random points, plus Gaussian noise with the standard deviation `noise`.

    The points do not depend on the noise, and a larger count starts with the points of a smaller one.
    """
    if function.dimension > LIMITS.inputs:
        raise Refusal(
            f"Samples may have {LIMITS.inputs} variables, and this target has {function.dimension}. Use fewer.",
            "samples",
            kind="too_large",
        )
    for_places, for_noise = np.random.default_rng([STREAM, seed]).spawn(2)
    u = for_places.random((count, function.dimension))
    if function.dimension == 1:
        u[:2, 0] = 0, 1  # With both ends among the points, the true error holds no extrapolation.
    x = function.place(u)
    y = function.values_at(x) + noise * for_noise.normal(size=count)
    if function.dimension == 1:
        data = data_of(x[:, 0], y, holdout)
        return replace(data, truth=function, formula=function.formula, notices=(*function.notices, *data.notices))
    rows = rows_of(x, y, holdout)
    notices = (*function.notices, *rows.notices)
    return replace(rows, box=function.domain, truth=function, formula=function.formula, notices=notices)
