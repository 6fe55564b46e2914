"""Barron's theorem (1993): write g as a mixture of waves, each wave as a mixture of steps, and sample.

With g(x) = ∫ cos(w·(x − x₀) + θ(w)) μ(dw), r(w) = Σ|w_i|h_i and C = ∫ r dμ: draw w from r·μ/C, t uniformly from
[0, r(w)] and s = ±1. Then f(x) = g(x₀) − (2C/m) Σ s sin(θ + st) · 1[s w·(x − x₀) ≥ t] is unbiased, and
E‖f − g‖² ≤ 4C²/m in every dimension.
"""

import math

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.assessment import Guarantee
from approxlab.methods.method import (
    Fit,
    Method,
    NoOptions,
    Task,
    only_activations,
    only_functions,
    widths_for_slow_rates,
)
from approxlab.methods.spectrum import Spectrum, spectrum_of
from approxlab.methods.widths import width_needed
from approxlab.model.activations import STEP
from approxlab.model.network import Network
from approxlab.present.numbers import about, at_most, counted
from approxlab.refusal import unreachable


def draw(spectrum: Spectrum, domain: Array, m: int, random: np.random.Generator) -> Network:
    centre, half_widths = domain.mean(axis=1), np.ptp(domain, axis=1) / 2
    if not spectrum.norm:
        return Network.shallow(STEP, np.empty((0, len(domain))), np.empty(0), np.empty(0), spectrum.at_centre)
    w, theta = spectrum.draw(m, random)
    t, s = random.random(m) * (np.abs(w) @ half_widths), random.choice([-1.0, 1.0], m)
    a = -2 * spectrum.norm / m * s * np.sin(theta + s * t)
    return Network.shallow(STEP, s[:, None] * w, -s * (w @ centre) - t, a, spectrum.at_centre)


def build(task: Task[NoOptions]) -> Fit:
    spectrum, m = spectrum_of(task.function), task.width
    norm, residual = spectrum.norm, spectrum.residual
    if task.epsilon is not None:
        if residual >= task.epsilon:
            raise unreachable(
                f"The sum of waves that stands in for the target is itself off by {about(residual, 2)}, so no width "
                "would do. Choose a larger epsilon."
            )
        m = width_needed(min(2 * norm / (task.epsilon - residual), 1e150) ** 2, task.epsilon, task.width)
    bound = 2 * norm / math.sqrt(m) + residual
    statement = (
        f"Over many draws of {counted(m, 'node')}, the root mean square l2 error is at most {at_most(bound)}. "
        "One draw may exceed it."
    )
    return Fit(
        draw(spectrum, task.target.domain, m, task.random()),
        _explanation(spectrum, m, task.target.dimension, bound),
        Guarantee("l2", bound, "expected", statement),
        {"barron_norm": norm, "spectrum_error": residual},
        workings=spectrum,
    )


def _explanation(spectrum: Spectrum, m: int, d: int, bound: float) -> str:
    fitted = spectrum.residual > 0
    source = (
        rf"A sum of waves matches $g$ to $\delta = {about(spectrum.residual, 2)}$"
        if fitted
        else "$g$ is a mixture of waves"
    )
    return (
        f"{source}, and each wave is a mixture of steps. Weighting each wave's size by its frequency gives the "
        f"Barron norm $C = {about(spectrum.norm)}$. Draw $m = {m}$ steps:\n\n"
        rf"$$\sqrt{{\mathbb{{E}}\|f-g\|_2^2}} \le \frac{{2C}}{{\sqrt{{m}}}} {'+ δ' * fitted} \le {at_most(bound)}$$"
        f"\n\nThe dimension, here $d = {d}$, enters this bound only through $C$."
    )


METHOD = Method(
    name="barron",
    title="Barron",
    summary="Draw steps from the target's spectrum, for a rate that holds in every dimension.",
    build=build,
    options=NoOptions,
    most_width=lambda *_: 8_192,
    default_activation="step",
    activation_objection=only_activations("barron", "step"),
    target_objection=only_functions("barron", 100),
    is_random=True,
    cost=lambda task: 200 + task.width if task.target.dimension == 1 else 600 + 4 * task.width,
    norm="l2",
    widths=widths_for_slow_rates,
)
