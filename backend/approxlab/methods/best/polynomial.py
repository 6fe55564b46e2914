"""The best fit with a polynomial activation of degree k: k nodes reach every polynomial of that degree."""

import numpy as np
from numpy.polynomial import Chebyshev

from approxlab.activations import Activation
from approxlab.measure.optima import minimax_of
from approxlab.methods.frame import Frame
from approxlab.methods.sampling import cells_of, observed, quadrature
from approxlab.network import Network
from approxlab.solvers.minimax import best_polynomial
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data


def polynomial_fit(target: Curve | Data, activation: Activation, degree: int, norm: str) -> Network:
    frame = Frame.around(target.domain, target.y)
    polynomial = _best(target, frame, degree, norm)
    # Directions spread evenly round a half circle keep the powers of w·t + b as unlike as they can be.
    angles = np.pi * (np.arange(1, degree + 1) / (degree + 1) - 0.5)
    w, b = 2 * np.cos(angles), np.sin(angles) - np.cos(angles)
    u = np.sin(np.linspace(0, np.pi / 2, 4 * degree + 4)) ** 2
    columns = np.column_stack([np.ones_like(u), activation(np.outer(u, w) + b)])
    scales = np.maximum(np.abs(columns).max(axis=0), 1e-300)
    weights = np.linalg.lstsq(columns / scales, polynomial(u), rcond=1e-15)[0] / scales
    return frame.network(activation, w[:, None], b, weights[1:], weights[0])


def _best(target: Curve | Data, frame: Frame, degree: int, norm: str) -> Chebyshev:
    if isinstance(target, Curve) and norm == "sup":
        framed: Chebyshev = (minimax_of(target, degree).polynomial + (target.y[0] - frame.middle)) / frame.span
        return framed
    samples = (
        observed(target, frame) if isinstance(target, Data) else quadrature(target, frame, cells_of(target, 4_000))
    )
    if isinstance(target, Data) and norm == "sup" and len(samples.u) > degree + 2:
        x, y = target.fitted
        return best_polynomial(frame.u(x), frame.level(y), degree).polynomial
    return Chebyshev.fit(
        samples.u, samples.y, min(degree, len(samples.u) - 1), [0, 1], w=np.sqrt(samples.weights), full=True
    )[0]
