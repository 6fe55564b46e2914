"""Barron's theorem (1993): write g as a mixture of waves, each wave as a mixture of steps, and sample.

Let x₀ be the centre of the box and h_i its half-widths, and write g(x) = ∫ cos(w·(x − x₀) + θ(w)) μ(dw).
With r(w) = Σ|w_i|h_i, the Barron norm is C = ∫ r dμ. For each node draw w from r·μ/C, t uniformly from [0, r(w)],
and s = ±1. Then

    f(x) = g(x₀) − (2C/m) Σ_j s_j sin(θ_j + s_j t_j) · 1[s_j w_j·(x − x₀) ≥ t_j]

is unbiased, and E‖f − g‖² ≤ 4C²/m in every dimension.
"""

import math

import numpy as np

from approxlab.arrays import Array
from approxlab.methods.barron.spectrum import Spectrum
from approxlab.model.activations import STEP
from approxlab.model.network import Network


def draw(spectrum: Spectrum, domain: Array, m: int, random: np.random.Generator) -> Network:
    x0, h = domain.mean(axis=1), np.ptp(domain, axis=1) / 2
    if not spectrum.norm:  # g is constant, and needs no node.
        return Network.shallow(STEP, np.empty((0, len(domain))), np.empty(0), np.empty(0), spectrum.at_centre)
    w, theta = spectrum.draw(m, random)
    t = random.random(m) * (np.abs(w) @ h)
    s = random.choice([-1.0, 1.0], m)
    a = -2 * spectrum.norm / m * s * np.sin(theta + s * t)
    return Network.shallow(STEP, s[:, None] * w, -s * (w @ x0) - t, a, spectrum.at_centre)


def error_bound(spectrum: Spectrum, m: int) -> float:
    """√(E‖f − g‖²) ≤ 2C/√m. If the spectrum only approximates g, its own error adds to that."""
    return 2 * spectrum.norm / math.sqrt(m) + spectrum.residual
