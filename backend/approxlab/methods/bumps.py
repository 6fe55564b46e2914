"""Bumps: cut the box into k^d cells, and give each a bump that is 1 on the cell and 0 a little way off.

    t(z)    = [σ(z−u+γ) − σ(z−u) − σ(z−v) + σ(z−v−γ)] / γ      1 on [u, v], from four ReLUs
    bump(x) = σ(Σ_i t_i(x_i) − (d−1))                           a product of indicators, without multiplying
    f(x)    = Σ_cells g(centre) · bump(x)

The l1 error is at most ω, the most that g moves within a cell, plus the volume of the bumps' skirts.
"""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.assessment import Guarantee
from approxlab.methods.method import (
    LONG_SLIDER_ENDS,
    Fit,
    Method,
    NoOptions,
    Task,
    Widths,
    only_activations,
    only_functions,
)
from approxlab.methods.modulus import cell_centres, cells_needed, modulus, values_at
from approxlab.model.activations import IDENTITY, RELU
from approxlab.model.network import Layer, Network
from approxlab.present.numbers import at_most, counted
from approxlab.refusal import Notice, Refusal, unreachable
from approxlab.targets.curve import Curve
from approxlab.targets.field import Field
from approxlab.targets.target import Kind

# In one variable the second layer only passes each t on. Past this many cells, its k × 4k weights are left out.
MOST_CELLS_IN_DEPTH = 128


@dataclass(frozen=True, eq=False)
class Bumps:
    k: int
    gamma: float  # The skirt's width, as a share of the box's side.
    heights: Array


def node_count(k: int, d: int) -> int:
    return int(4 * d * k + k**d)


def network_of(domain: Array, bumps: Bumps) -> Network:
    d, k, gamma = len(domain), bumps.k, bumps.gamma
    u, v = np.arange(k) / k, np.arange(1, k + 1) / k
    corners = np.column_stack([u - gamma, u, v, v + gamma]).ravel()
    lengths = np.ptp(domain, axis=1)
    first = Layer(
        np.repeat(np.diag(1 / lengths), 4 * k, axis=0),
        (-corners - (domain[:, 0] / lengths)[:, None]).ravel(),
        RELU,
    )
    signs = np.array([1, -1, -1, 1]) / gamma
    if d == 1 and k > MOST_CELLS_IN_DEPTH:
        return Network((first, Layer(np.outer(bumps.heights, signs).reshape(1, -1), np.zeros(1), IDENTITY)))
    cells = np.arange(k**d)
    weights = np.zeros((k**d, d, k, 4))
    for axis in range(d):
        weights[cells, axis, cells // k**axis % k] = signs
    second = Layer(weights.reshape(k**d, -1), np.full(k**d, 1.0 - d), RELU)
    return Network((first, second, Layer(bumps.heights[None], np.zeros(1), IDENTITY)))


def build(task: Task[NoOptions]) -> Fit:
    target, d, epsilon = task.function, task.target.dimension, task.epsilon
    if task.width < node_count(1, d):
        raise Refusal(f"One bump in {counted(d, 'variable')} takes {node_count(1, d)} nodes. Allow that many.", "width")
    k = max(k for k in range(1, int(task.width ** (1 / d)) + 1) if node_count(k, d) <= task.width)
    if epsilon is not None:
        k = _fewest_cells(target, epsilon, k, task.width)
    omega, heights = modulus(target, k), values_at(target, cell_centres(k, d))
    mean = float(np.abs(heights).mean())
    # The skirts get the other half of ε; or, with a width, as much as the cells themselves cost.
    share = epsilon / 2 * (1 - 1e-9) if epsilon else max(omega if math.isfinite(omega) else 0.0, 1e-3 * mean)
    gamma = min(math.expm1(math.log1p(share / mean) / d) / 2 if mean else 1.0, 0.25) / k
    if gamma < 1e-7 * float((np.abs(target.domain).max(axis=1) / np.ptp(target.domain, axis=1)).max()) ** 0.5 / k:
        raise Refusal(
            "The bumps' sides would be too steep for float64, as the target is so large beside the error. "
            "Subtract its mean, or allow a larger error.",
            "epsilon" if epsilon else "target",
            kind="unreachable",
        )
    skirts = mean * math.expm1(d * math.log1p(2 * gamma * k))
    bumps, bound = Bumps(k, gamma, heights), omega + skirts
    known = math.isfinite(bound)
    statement = (
        f"With {counted(k**d, 'bump')}, the mean error is at most {at_most(bound)}. "
        "This construction's proof does not bound the worst error."
    )
    return Fit(
        network_of(target.domain, bumps),
        _explanation(d, k, omega, skirts),
        Guarantee("l1", bound, "worst-case", statement) if known else None,
        {"cells_a_side": k, "gamma": gamma, "omega": omega if known else None, "skirts": skirts},
        () if known else (Notice("no_guarantee", "The target's change within a cell could not be bounded."),),
        bumps,
    )


def _fewest_cells(target: Curve | Field, epsilon: float, most: int, limit: int) -> int:
    if modulus(target, most) > epsilon / 2:
        if isinstance(target, Curve) and np.ptp(target.jump_values, axis=0).max(initial=0.0) > epsilon / 2:
            raise unreachable(
                "The target jumps by more than ε/2, so no grid is fine enough for this bound. Give a width."
            )
        k, d = max(cells_needed(target, epsilon / 2), most + 1), target.dimension
        count = node_count(k, d)
        raise unreachable(
            f"An error of {epsilon:g} would need about {counted(k, 'cell')} a side, so "
            f"{f'{count:,}' if count < 1e12 else f'{Decimal(count):.1e}'} nodes in {counted(d, 'variable')}, "
            f"and the limit is {limit:,}. Choose a larger epsilon, or fewer variables."
        )
    coarse, fine = 0, most
    while fine - coarse > 1:
        middle = (coarse + fine) // 2
        coarse, fine = (coarse, middle) if modulus(target, middle) <= epsilon / 2 else (middle, fine)
    return fine


def _explanation(d: int, k: int, omega: float, skirts: float) -> str:
    count = rf"$4dk + k^d = {node_count(k, d)}$ nodes"
    if d == 1 and k > MOST_CELLS_IN_DEPTH:
        count = f"$4k = {4 * k}$ nodes, as one variable needs no second layer"
    opening = f"Cut the box into $k^d = {k}^{{{d}}}$ cells, and build a bump on each from ReLUs: {count}."
    if not math.isfinite(omega):
        return opening
    return (
        rf"{opening} Within a cell $g$ moves by at most $\omega$, and the bumps' skirts add $s$:"
        "\n\n"
        rf"$$\|f-g\|_1 \le \omega + s \le {at_most(omega)} + {at_most(skirts)}$$"
        "\n\nWhere two cells meet, their bumps add up to about $2g$. So finer grids do not bring the **worst** error "
        "to 0, unless $g$ is 0."
    )


WIDEST_ON_A_CURVE = 2499  # Empirical: wider grids keep an error curve waiting.


def _widths(kind: Kind, dimension: int) -> Widths:
    """Only the widths that fill a grid of k cells a side are worth measuring."""
    sides = (1, 2, 4, 8, 16, 32, 64, 128) if dimension == 1 else (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
    filled = [4 * dimension * k + k**dimension for k in sides]
    return Widths(
        curve=tuple((width,) for width in filled if width <= WIDEST_ON_A_CURVE),
        least=filled[0],
        opening=8 * filled[0],
        slider_ends=LONG_SLIDER_ENDS,
    )


METHOD = Method(
    name="bumps",
    title="Bumps",
    summary="One bump for each cell of a grid, in two hidden layers. It bounds the mean error.",
    build=build,
    options=NoOptions,
    most_width=lambda *_: 10_000,
    activation_objection=only_activations("bumps", "relu"),
    target_objection=only_functions("bumps", 100),
    cost=lambda task: 3_000 + 60 * task.width,
    norm="l1",
    widths=_widths,
)
