"""From exp to any activation σ that is not a polynomial.

1. Find h(x) = c + Σ_i a_i exp(v_i·x + b_i) with sup|h − g| ≤ ε/2. By Stone–Weierstrass there is one.
2. Find a σ-network in one variable, exp(r) ≈ c′ + Σ_j u_j σ(w_j r + t_j), to within δ = ε/(2‖a‖₁) on the range
   that the exponents take.
3. Substitute it for each exp. The result has one hidden layer again, and sup|f − g| ≤ ε/2 + ‖a‖₁δ = ε.
"""

from dataclasses import dataclass

import numpy as np

from approxlab.methods.two_stage.exponentials import Exponentials, stage_one
from approxlab.methods.two_stage.stand_ins import stage_two
from approxlab.model.activations import Activation
from approxlab.model.network import Network
from approxlab.targets.target import FunctionTarget

# Empirical: stage two's tolerance is at most this. Each exponential lies between 0 and 1, so a tolerance of ½ or more
# would be met by a constant.
LOOSEST_DELTA = 0.4


@dataclass(frozen=True, eq=False)
class Stages:
    h: Exponentials
    delta: float
    stand_ins: list[Network]  # For each exponential, the σ-network that replaces it.


def construct(
    target: FunctionTarget, activation: Activation, epsilon: float, most_nodes: int
) -> tuple[Network, Stages]:
    """f, and the two stages that it was made from. A stage that cannot meet its share raises a refusal."""
    h = stage_one(target, activation, epsilon / 2)
    delta = min(epsilon / (2 * h.weight_norm), LOOSEST_DELTA) if h.weight_norm else LOOSEST_DELTA
    stand_ins = stage_two(h, activation, delta, most_nodes)
    return substitute(h.network, stand_ins), Stages(h, delta, stand_ins)


def substitute(h: Network, stand_ins: list[Network]) -> Network:
    """f(x) = c + Σ_i a_i c′ + Σ_i Σ_j a_i u_j σ(w_j v_i·x + w_j b_i + t_j)."""
    exponents, output = h.layers
    weights, biases, outer_weights, c = [], [], [], float(output.biases[0])
    for v_i, b_i, a_i, stand_in in zip(exponents.weights, exponents.biases, output.weights[0], stand_ins, strict=True):
        hidden, last = stand_in.layers
        w, t, u = hidden.weights[:, 0], hidden.biases, last.weights[0]
        weights.append(np.outer(w, v_i))
        biases.append(w * b_i + t)
        outer_weights.append(a_i * u)
        c += a_i * last.biases[0]
    sigma = stand_ins[0].layers[0].activation
    return Network.shallow(sigma, np.vstack(weights), np.concatenate(biases), np.concatenate(outer_weights), c)
