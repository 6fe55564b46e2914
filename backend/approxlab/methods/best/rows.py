"""The best fit to data with several inputs.

solvers/ridge/data fits them at the widths …, m/4, m/2 and m. The result is the closest of those fits, of the best
constant, and with ReLUs of the best plane. So at the fitted rows a network is never worse than one of half its width.
"""

from dataclasses import replace
from functools import cache, lru_cache

from approxlab.methods.best.options import Effort
from approxlab.methods.best.settings import Found, Settings
from approxlab.methods.standardising import standardised
from approxlab.model.activations import STEP
from approxlab.solvers.ridge.data.regression import EXACT, Regression
from approxlab.targets.rows import Rows

# Empirical: each effort multiplies the work by this.
EFFORTS: dict[Effort, float] = {"quick": 0.25, "normal": 1, "patient": 4}


def rows_fit(rows: Rows, settings: Settings, width: int) -> Found:
    return _fitter(rows, replace(settings, norm="l2")).best(settings.norm, width)


class _Fitter:
    """Every method here is a pure function of its arguments, so what is kept never changes a result."""

    def __init__(self, rows: Rows, settings: Settings) -> None:
        self.data = standardised(rows)
        self.regression = Regression(self.data.rows, settings.activation, settings.free, EFFORTS[settings.effort])
        self.levelled = cache(self.regression.levelled)

    def best(self, norm: str, width: int) -> Found:
        regression, found = self.regression, self.regression.doubling.up_to(width)
        planes = [regression.plane()] if regression.activation.straight and regression.activation is not STEP else []
        if norm == "l2":
            fits = [*planes, *(each.fit for each in found)]
        else:
            fits = [*map(regression.centred, planes), *map(self.levelled, found)]
        best = min(fits, key=lambda fit: (max(regression.error(fit, norm), EXACT), fit.width))
        return Found(self.data.network_of(best), "no gain" if regression.free else "decay")


@lru_cache(maxsize=6)
def _fitter(rows: Rows, settings: Settings) -> _Fitter:
    """It is kept, as the widths of an error curve are each other's halves, and both norms start from least squares."""
    return _Fitter(rows, settings)
