"""Pictures for `barron`: the spectrum, the rate in three dimensions, and the cost beside a grid's."""

import math
from functools import cache

import numpy as np

from approxlab.methods.barron.construction import draw
from approxlab.methods.barron.details import BarronDetails
from approxlab.methods.barron.fourier import spectrum_of
from approxlab.methods.barron.spectrum import Spectrum, Waves
from approxlab.methods.bumps.construction import node_count
from approxlab.methods.bumps.modulus import cells_needed
from approxlab.methods.charts import Chart, Role, trace
from approxlab.methods.method import Fit, Illustration, NoOptions, Task
from approxlab.number_text import about
from approxlab.targets.build import from_formula
from approxlab.targets.field import TESTING, sobol
from approxlab.targets.presets import PRESETS
from approxlab.targets.target import FunctionTarget

# The constants below are empirical.
# The widths that the two theorems ask for are compared at this error.
EPSILON = 0.1
# A continuous spectrum is shown as a histogram of this many draws.
SPECTRUM_DRAWS = 20_000
# A spectrum's histogram has at most about this many bins.
BINS = 61
# The axis ends a quarter beyond the last wave that has this share of the largest wave's weight.
LEAST_SHOWN = 1e-4
# The picture of the rates averages this many draws, each measured at this many points.
TRIALS, TEST_POINTS = 12, 256


def _wave(dimension: int) -> FunctionTarget:
    return from_formula(*PRESETS["wave"].written_out(dimension))


def _spectrum(task: Task[NoOptions], fit: Fit[BarronDetails, Spectrum], sweep: float) -> Chart:
    spectrum = fit.workings
    if isinstance(spectrum, Waves):
        r, shares = np.abs(spectrum.w) @ spectrum.half_widths, spectrum.shares
    else:
        r = (
            np.abs(spectrum.draw(SPECTRUM_DRAWS, np.random.default_rng(0))[0]) @ spectrum.half_widths
            if spectrum.norm
            else np.zeros(1)
        )
        shares = np.full(len(r), spectrum.norm / len(r))
    highest = 1.25 * r[shares >= LEAST_SHOWN * shares.max(initial=0.0)].max(initial=1.0)
    edges = np.linspace(0, highest, BINS + 1)
    if spectrum.residual:
        # A fitted series has the multiples of one frequency. Bins that hold unequal numbers of them look like a comb.
        edges = np.arange(r.min() / 2, highest + r.min(), r.min() * math.ceil(highest / BINS / r.min()))
    heights = np.histogram(r, edges, weights=shares)[0]
    whose = f"These waves are a fit to g, with an RMS error of {about(spectrum.residual, 2)}. " * bool(
        spectrum.residual
    )
    return Chart(
        f"{whose}Each wave counts by its size times its frequency. Over all frequencies, that adds up to "
        f"{'their' if spectrum.residual else 'the'} Barron norm, C = {about(spectrum.norm)}.",
        [trace("Share of C", "theory", (edges[:-1] + edges[1:]) / 2, heights, "bars")],
        "Frequency on the box, r(w)",
        "Share of C",
    )


@cache
def _rates() -> Chart:
    widths, random, traces = 4 ** np.arange(1, 6), np.random.default_rng(0), []
    roles: tuple[Role, ...] = ("network", "error", "another")
    for d, role in zip((1, 10, 100), roles, strict=True):
        target, u = _wave(d), sobol(d, TEST_POINTS, TESTING)
        g, spectrum = target.values_in_unit_box(u), spectrum_of(target)
        errors = [
            math.sqrt(np.mean([(draw(spectrum, target.domain, m, random)(u) - g) ** 2 for _ in range(TRIALS)]))
            for m in widths.tolist()
        ]
        traces += [
            trace(f"d = {d}", role, widths, errors, "marked"),
            trace(f"Bound, d = {d}", role, widths, 2 * spectrum.norm / np.sqrt(widths), "faint"),
        ]
    return Chart(
        f"The preset wave in 1, 10 and 100 variables, over {TRIALS} draws. The thin lines are the bounds 2C/√m. "
        "Their slope is −½ in every dimension.",
        traces,
        "Width m",
        "Root mean square error",
        log_x=True,
        log_y=True,
    )


@cache
def _costs() -> Chart:
    dimensions = [1, 2, 3, 5, 7, 10, 15, 20]
    waves = [_wave(d) for d in dimensions]
    grid = [float(node_count(cells_needed(wave, EPSILON / 2), wave.dimension)) for wave in waves]
    barron = [math.ceil((2 * spectrum_of(wave).norm / EPSILON) ** 2) for wave in waves]
    return Chart(
        f"Nodes that each theorem asks for, to bring the preset wave's mean error to {EPSILON}. "
        "For Barron's, which holds on average over draws, they grow in proportion to d; for bumps, at least "
        "exponentially.",
        [
            trace("Bumps", "error", dimensions, grid, "marked"),
            trace("Barron", "network", dimensions, barron, "marked"),
        ],
        "Variables d",
        "Nodes",
        log_y=True,
    )


ILLUSTRATIONS: tuple[Illustration[NoOptions, BarronDetails, Spectrum], ...] = (
    Illustration("spectrum", "Spectrum", _spectrum),
    Illustration("rates", "Rate by dimension", lambda *_: _rates()),
    Illustration("cost", "Beside bumps", lambda *_: _costs()),
)
