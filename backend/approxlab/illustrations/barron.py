"""The spectrum, the rate in three dimensions, and the cost beside a grid's."""

import math
from functools import cache
from typing import Any

import numpy as np

from approxlab.illustrations.illustration import Illustration
from approxlab.methods.barron import draw
from approxlab.methods.bumps import node_count
from approxlab.methods.method import Fit, Task
from approxlab.methods.modulus import cells_needed, values_at
from approxlab.methods.spectrum import Waves, spectrum_of
from approxlab.present.charts import Chart, Role, trace
from approxlab.present.numbers import about
from approxlab.targets.build import from_formula
from approxlab.targets.curve import Curve
from approxlab.targets.field import TESTING, Field, sobol
from approxlab.targets.presets import PRESETS

EPSILON = 0.1


def _wave(dimension: int) -> Curve | Field:
    return from_formula(*PRESETS["wave"].written_out(dimension))


def _spectrum(task: Task[Any], fit: Fit, sweep: float) -> Chart:
    spectrum = fit.workings
    if isinstance(spectrum, Waves):
        reach, shares = np.abs(spectrum.w) @ spectrum.half_widths, spectrum.shares
    else:
        reach = (
            np.abs(spectrum.draw(20_000, np.random.default_rng(0))[0]) @ spectrum.half_widths
            if spectrum.norm
            else np.zeros(1)
        )
        shares = np.full(len(reach), spectrum.norm / len(reach))
    heights, edges = np.histogram(
        reach,
        61,
        (0, 1.25 * reach[shares >= 1e-4 * shares.max(initial=0.0)].max(initial=1.0)),
        weights=shares,
    )
    return Chart(
        "Each wave counts by its size times its frequency. "
        f"Over all frequencies, that adds up to the Barron norm, {about(spectrum.norm)}.",
        [trace("Share of C", "theory", (edges[:-1] + edges[1:]) / 2, heights, "bars")],
        "Frequency on the box, r(w)",
        "Share of C",
    )


@cache
def _rates() -> Chart:
    widths, random, traces = 4 ** np.arange(1, 6), np.random.default_rng(0), []
    roles: tuple[Role, ...] = ("network", "error", "another")
    for d, role in zip((1, 10, 100), roles, strict=True):
        target, u = _wave(d), sobol(d, 256, TESTING)
        g, spectrum = values_at(target, u), spectrum_of(target)
        errors = [
            math.sqrt(np.mean([(draw(spectrum, target.domain, m, random)(u) - g) ** 2 for _ in range(12)]))
            for m in widths.tolist()
        ]
        traces += [
            trace(f"d = {d}", role, widths, errors, "marked"),
            trace(f"Bound, d = {d}", role, widths, 2 * spectrum.norm / np.sqrt(widths), "faint"),
        ]
    return Chart(
        "The preset wave in 1, 10 and 100 variables, over 12 draws. The thin lines are the bounds 2C/√m. "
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
    sampled = [math.ceil((2 * spectrum_of(wave).norm / EPSILON) ** 2) for wave in waves]
    return Chart(
        f"Nodes that each theorem asks for, to bring the preset wave's mean error to {EPSILON}. "
        "For Barron's, which holds on average over draws, they grow in proportion to d; for bumps, at least "
        "exponentially.",
        [
            trace("Bumps", "error", dimensions, grid, "marked"),
            trace("Barron", "network", dimensions, sampled, "marked"),
        ],
        "Variables d",
        "Nodes",
        log_y=True,
    )


ILLUSTRATIONS = {
    "spectrum": Illustration("Spectrum", _spectrum),
    "rates": Illustration("Rate by dimension", lambda *_: _rates()),
    "cost": Illustration("Beside bumps", lambda *_: _costs()),
}
