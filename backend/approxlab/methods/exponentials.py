"""Stage one of `two-stage`: a sum of exponentials within a tolerance of the target, with a small ‖a‖₁.

Each exponential is scaled to a maximum of 1 on the box. Stage two must then match exp to ε/(2‖a‖₁), so a small
‖a‖₁ is what keeps the final width practical; a linear program finds it.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.errors import survey
from approxlab.methods.discretisation import cells_of
from approxlab.methods.modulus import values_at
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import NAMED
from approxlab.model.network import Network
from approxlab.targets.curve import Curve
from approxlab.targets.field import Field

MARGIN = 0.88  # The sum overshoots a little between the program's points.


@dataclass(frozen=True, eq=False)
class Exponentials:
    network: Network  # Of exp nodes.
    reaches: Array  # Each exponent runs from minus this to 0 on the box.
    error: float

    @property
    def a(self) -> Array:
        return self.network.layers[1].weights.ravel()


@lru_cache(maxsize=16)
def exponentials_for(target: Curve | Field, tolerance: float, gentle: bool) -> Exponentials:
    """If the tolerance cannot be met, the nearest sum that was found. `gentle` favours slow exponents strongly."""
    scaling = Scaling.of(target)
    v, u, checks = _dictionary(target, scaling)
    b, reaches = -np.maximum(v, 0).sum(axis=1), np.abs(v).sum(axis=1)
    wanted, prices = scaling.level(values_at(target, checks)), 1 + reaches / (5 if gentle else 300)

    def finished(a: Array, c: float) -> tuple[Exponentials, Array]:
        used = np.flatnonzero(a)
        misses = np.abs(np.exp(checks @ v[used].T + b[used]) @ a[used] + c - wanted) * scaling.span
        network = scaling.network(NAMED["exp"], v[used], b[used], a[used], c)
        error = survey(target, network).errors.sup if isinstance(target, Curve) else float(misses.max())
        return Exponentials(network, reaches[used] if len(used) else np.ones(1), error), misses

    constant = finished(np.zeros(len(v)), 0.0)[0]
    if constant.error <= tolerance:
        return constant
    tries = [constant]
    for _ in range(5):
        columns, y = np.exp(u @ v.T + b), scaling.level(values_at(target, u))
        if not (found := _least_weights(columns, y, MARGIN * tolerance / scaling.span, prices)):
            break
        result, misses = finished(*found)
        if result.error <= 0.98 * tolerance:
            return result
        tries.append(result)
        over = np.flatnonzero(misses > 0.93 * tolerance)
        u = np.vstack([u, checks[over[:: len(over) // 40 + 1]], checks[misses.argmax()]])
    some = slice(None, None, len(checks) // 2_500 + 1)
    columns = np.column_stack([np.exp(checks[some] @ v.T + b), np.ones(len(checks[some]))])
    weights = np.linalg.lstsq(columns, wanted[some], rcond=1e-13)[0]
    tries.append(finished(weights[:-1], weights[-1])[0])
    return min(tries, key=lambda result: result.error)


def _dictionary(target: Curve | Field, scaling: Scaling) -> tuple[Array, Array, Array]:
    """In the unit box: the exponents to choose from, points to fit, and many more to check."""
    if isinstance(target, Curve):
        rates = np.concatenate([[0.5, 1], np.linspace(1.4, 14, 28) ** 2, np.geomspace(280, 1e5, 10)])
        # The steepest exponentials live within a hair of the ends.
        hairs = np.geomspace(2e-6, 2e-3, 12)
        ends = np.concatenate([np.sin(np.linspace(0, np.pi / 2, 40)) ** 2, hairs, 1 - hairs])
        u, checks = (np.union1d(scaling.u(cells_of(target, count)), ends) for count in (60, 3_000))
        return np.append(-rates, rates)[:, None], u[:: len(u) // 400 + 1, None], checks[:, None]

    def square(axis: Array) -> Array:
        return np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)

    v = square(np.array([-11, -6, -3.5, -2, -1, 0, 1, 2, 3.5, 6, 11]))
    u, checks = (square(np.sin(np.linspace(0, np.pi / 2, count)) ** 2) for count in (11, 201))
    return v[v.any(axis=1)], u, checks


def _least_weights(columns: Array, y: Array, tolerance: float, prices: Array) -> tuple[Array, float] | None:
    """Minimise Σ price·|a| subject to columns·a + c − miss = y and |miss| ≤ tolerance."""
    from scipy.optimize import linprog  # It is slow to import, and few requests need it.

    n, m = columns.shape
    result = linprog(
        np.concatenate([prices, prices, np.zeros(n + 1)]),
        A_eq=np.hstack([columns, -columns, np.ones((n, 1)), -np.eye(n)]),
        b_eq=y,
        bounds=[(0, 1e9)] * (2 * m) + [(None, None)] + [(-tolerance, tolerance)] * n,
        method="highs-ds",
        options={"maxiter": 3_000, "presolve": False},
    )
    if result.status != 0 or result.x is None:
        return None
    return result.x[:m] - result.x[m : 2 * m], float(result.x[2 * m])
