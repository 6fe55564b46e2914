"""Infinite width, and sampling from it.

By the fundamental theorem of calculus, g is a network with one step for every b:

    g(x) = g(lo) + ∫ 1[x ≥ b] g′(b) db

Draw b from a density p, and give its step the weight g′(b)/p(b). That one node is an unbiased estimate of
g(x) − g(lo), and the mean of n has 1/n of its variance (Maurey's lemma). With p = |g′|/Z, where Z = ∫|g′|:

    f(x) = g(lo) + (1/n) Σ_j Z sgn(g′(b_j)) · 1[x ≥ b_j]        E‖f − g‖² ≤ Z²/n

Integrating by parts once more gives the same with ReLUs: g(x) = g(lo) + g′(lo)(x − lo) + ∫ σ(x − b) g″(b) db.
"""

import math

import numpy as np

from approxlab.methods.sample.options import Scheme
from approxlab.methods.sample.variation import Variation
from approxlab.model.activations import RELU, STEP
from approxlab.model.network import Network
from approxlab.targets.curve import Curve


def draw(curve: Curve, variation: Variation, scheme: Scheme, n: int, random: np.random.Generator) -> Network:
    """The mean of n random nodes. `variation` is g′(b) db for steps, or g″(b) db for ReLUs."""
    p = variation.probabilities(uniform=scheme == "uniform")
    quantiles = random.random(n)
    if scheme == "stratified":
        quantiles = (np.arange(n) + quantiles) / n  # One from each of n equally likely slices.
    b, weights = variation.at_quantiles(quantiles, p)  # Each weight is g′(b)/p(b), or g″(b)/p(b).
    a = weights / max(n, 1)
    if variation.relu:
        b, a = np.append(curve.lo, b), np.append(variation.start, a)  # One more ReLU makes g′(lo)(x − lo).
    return Network.shallow(RELU if variation.relu else STEP, np.ones(len(b)), -b, a, curve.y[0])


def bound_constant(curve: Curve, relu: bool, scheme: Scheme) -> float:
    """The C in √(E‖f − g‖²) ≤ C/√n: a node's root mean square weight, times the most that its l2 norm can be."""
    derivative = curve.regularity.bend if relu else curve.regularity.slope
    # For steps, that weight is √(L∫g′²) with uniform draws, and Z = ∫|g′| with the others.
    weight = math.sqrt(curve.length * derivative.energy) if scheme == "uniform" else derivative.total
    return weight * (curve.length / math.sqrt(3) if relu else 1)
