"""Pictures of what the theorem does not say: that networks are special, and that one width serves every target."""

from functools import lru_cache

import numpy as np
from numpy.polynomial import Chebyshev

from approxlab.arrays import subdivide
from approxlab.measure.errors import survey
from approxlab.methods.best.construction import best_fit
from approxlab.methods.best.details import BestDetails
from approxlab.methods.best.options import Options
from approxlab.methods.best.settings import Settings
from approxlab.methods.charts import Chart, trace
from approxlab.methods.method import Fit, Illustration, Task, known_curve
from approxlab.model.activations import STEP, Activation
from approxlab.number_text import about, counted
from approxlab.targets.build import from_formula
from approxlab.targets.curve import Curve

# All of these are empirical.
ROUNDING = 1e-12  # Of the target's size. Beneath it, a polynomial's error grows with its degree.
TEST_POINTS = 4_000
WIDEST_FOR_FREQUENCIES = 64  # That picture makes about ten fits, which take too long at a greater width.


def _on_a_curve(task: Task[Options]) -> bool:
    """These pictures are of one hidden layer, so they do not stand beside two."""
    return task.target.kind == "curve" and task.options.depth == 1


@lru_cache(maxsize=8)
def _rivals(curve: Curve, activation: Activation) -> Chart:
    from scipy.interpolate import make_interp_spline  # It is slow to import, and few requests need it.

    widths = np.array([4, 8, 16, 32])
    x = np.union1d(subdivide(curve.x, 2), np.linspace(curve.lo, curve.hi, TEST_POINTS))
    u, g, rows = (x - curve.lo) / curve.length, curve(x), []
    for width in widths:
        count = 3 * width + 1
        knots = np.linspace(0, 1, count)
        heights = curve(np.linspace(curve.lo, curve.hi, count))
        polynomial = Chebyshev.interpolate(lambda t: curve(curve.lo + curve.length * t), count - 1, [0, 1])
        fits = (
            polynomial(u),
            make_interp_spline(knots, heights)(u),
            heights[np.round(u * (count - 1)).astype(int)],
        )
        own = survey(curve, best_fit(curve, Settings(activation, "sup"), width).network).errors.sup
        rows.append([own, *(np.abs(fit - g).max() for fit in fits)])
    least = ROUNDING * (float(np.abs(g).max()) or 1.0)
    errors, counts = np.maximum(np.transpose(rows), least), 3 * widths + 1
    flat = f" Errors below {about(least, 1)} are rounding, and are drawn at that level." * bool((errors == least).any())
    scope = ", but only for continuous targets" * bool(len(curve.jumps))
    return Chart(
        "The same number of parameters, 3m + 1, for each. The polynomial passes through Chebyshev points; the spline "
        f"and the neighbours use evenly spaced ones. These three are universal too{scope}.{flat}",
        [
            trace("Network", "network", counts, errors[0], "marked"),
            trace("Polynomial", "error", counts, errors[1], "marked"),
            trace("Cubic spline", "theory", counts, errors[2], "marked"),
            trace("Nearest neighbour", "another", counts, errors[3], "marked"),
        ],
        "Parameters",
        "Worst error",
        log_x=True,
        log_y=True,
    )


def _frequency(task: Task[Options], fit: Fit[BestDetails, None], sweep: float) -> Chart:
    width = fit.network.width if task.epsilon else task.width
    # An error below 1 needs the sign of each of the 2k crests and troughs. A staircase needs a piece for each of
    # them, and a broken line a piece for each change of sign. There are m + 1 pieces.
    spare = 1 if task.activation is STEP else 2
    too_fast = (width + spare) // 2 + 1
    waves = sorted(
        {
            1,
            *(max(1, round(width * share)) for share in (1 / 8, 1 / 4, 3 / 8, 1 / 2, 5 / 8, 3 / 4, 1)),
            width + 1,
            too_fast - 1,
            too_fast,
        }
    )
    errors = []
    for k in waves:
        curve = known_curve(from_formula(f"sin(2π·{k}x)"))
        errors.append(survey(curve, best_fit(curve, Settings(task.activation, "sup"), width).network).errors.sup)
    return Chart(
        f"The best fit found with m = {counted(width, 'node')} on sin(2πkx). Once 2k > m + {spare}, here from "
        f"k = {too_fast}, no single hidden layer of them does better than the constant 0, whose error is 1.",
        [trace(f"Width {width}", "network", waves, errors, "marked")],
        "Waves k",
        "Worst error",
    )


ILLUSTRATIONS: tuple[Illustration[Options, BestDetails, None], ...] = (
    Illustration(
        "rivals", "Other families", lambda task, *_: _rivals(task.curve, task.activation), applies=_on_a_curve
    ),
    Illustration(
        "frequency",
        "Rising frequency",
        _frequency,
        applies=lambda task: _on_a_curve(task) and task.activation.straight and task.width <= WIDEST_FOR_FREQUENCIES,
    ),
)
