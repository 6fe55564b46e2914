"""Which points of a survey are needed to draw the target, the network and the error faithfully."""

import numpy as np

from approxlab.arrays import Indices
from approxlab.measure.errors.curve import Survey
from approxlab.targets.prominence import prominence

# All of these are empirical.
EVEN_POINTS = 400  # Always kept, so that a pointer finds a value anywhere.
MOST_POINTS = 30_000
TOLERANCE = 4e-4  # Of the plot's height: under a pixel on any screen.
ERROR_HEIGHT = 8  # The error is drawn as finely as if its plot were this many times the worst error high.
# The least heights of the two plots, in rounding levels, so that no points are spent on drawing noise.
LEAST_HEIGHT, LEAST_ERROR_HEIGHT = 1e3, 1e4


def points_to_plot(survey: Survey, rounding_level: float) -> Indices:
    """Sorted indices into the survey. They include its ends, the worst error and the target's extremes."""
    x, error = survey.x, survey.network - survey.target
    height = max(float(np.ptp(survey.target)), LEAST_HEIGHT * rounding_level, 1e-300)
    error_height = max(ERROR_HEIGHT * survey.errors.sup, LEAST_ERROR_HEIGHT * rounding_level, 1e-300)
    curves = np.array([survey.target / height, survey.network / height, error / error_height])
    even = np.minimum(np.searchsorted(x, np.linspace(x[0], x[-1], EVEN_POINTS)), len(x) - 1)
    extremes = np.array([0, len(x) - 1, np.abs(error).argmax(), survey.target.argmin(), survey.target.argmax()])
    scores = prominence(x, curves, np.union1d(even, extremes))
    cutoff = np.sort(scores)[-MOST_POINTS] if len(x) > MOST_POINTS else 0.0
    return np.flatnonzero(scores > max(TOLERANCE, cutoff))
