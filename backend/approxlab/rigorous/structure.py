"""Recognising sums of waves and Gaussians in any number of variables, however they are written."""

import numpy as np
from numpy.typing import NDArray

from approxlab.arrays import Array
from approxlab.formula.tree import Apply, Node, Number, Variable
from approxlab.rigorous.polynomials import UnmixedQuadratic, as_unmixed_quadratic

# A sum of more waves than this is not multiplied out.
MOST_TERMS = 512

# This is Σ amplitude · exp(i w·x): the amplitudes, and one row of w for each.
Exponentials = tuple[NDArray[np.complex128], Array]


def as_exponentials(node: Node, variables: tuple[str, ...]) -> Exponentials | None:
    """Sums, products and whole powers of sines and cosines of linear arguments."""
    match node:
        case Number(value):
            return np.array([complex(value)]), np.zeros((1, len(variables)))
        case Variable():
            return None
        case Apply("sin" | "cos" as name, (argument,)):
            if not (line := as_unmixed_quadratic(argument, variables)) or line[2].any():
                return None
            half = np.exp(1j * line[0]) * (0.5 if name == "cos" else -0.5j)
            return np.array([half, half.conjugate()]), np.array([line[1], -line[1]])
    parts = [part for each in node.arguments if (part := as_exponentials(each, variables))]
    match node if len(parts) == len(node.arguments) else None:
        case Apply("+"):
            return _merged(np.concatenate([a for a, _ in parts]), np.vstack([w for _, w in parts]))
        case Apply("neg"):
            return -parts[0][0], parts[0][1]
        case Apply("/", (_, Number(divisor))) if divisor:
            return parts[0][0] / divisor, parts[0][1]
        case Apply("*"):
            return _product(parts)
        case Apply("^", (_, Number(exponent))) if exponent in range(1, 33):
            return _product(parts[:1] * int(exponent))
    return None


def _product(factors: list[Exponentials]) -> Exponentials | None:
    result: Exponentials | None = factors[0]
    for amplitudes, w in factors[1:]:
        if not result or len(result[0]) * len(amplitudes) > 8 * MOST_TERMS:
            return None
        result = _merged(np.outer(result[0], amplitudes).ravel(), (result[1][:, None] + w).reshape(-1, w.shape[1]))
    return result


def _merged(amplitudes: NDArray[np.complex128], w: Array) -> Exponentials | None:
    distinct, index = np.unique(w + 0.0, axis=0, return_inverse=True)
    total = np.zeros(len(distinct), dtype=np.complex128)
    np.add.at(total, index.ravel(), amplitudes)
    return (total, distinct) if len(total) <= MOST_TERMS else None


def as_gaussian(node: Node, variables: tuple[str, ...]) -> tuple[float, float, UnmixedQuadratic] | None:
    """level + height · exp(quadratic), with every square's factor negative or its variable absent."""
    match node:
        case Apply("exp", (argument,)):
            q = as_unmixed_quadratic(argument, variables)
            return (0.0, 1.0, q) if q and ((q[2] < 0) | ((q[2] == 0) & (q[1] == 0))).all() else None
        case Apply("neg", (inner,)):
            scale, level = -1.0, 0.0
        case Apply("*", (Number(scale), inner)) | Apply("*", (inner, Number(scale))):
            level = 0.0
        case Apply("/", (inner, Number(divisor))) if divisor:
            scale, level = 1 / divisor, 0.0
        case Apply("+", (Number(level), inner)) | Apply("+", (inner, Number(level))):
            scale = 1.0
        case _:
            return None
    found = as_gaussian(inner, variables)
    return found and (level + scale * found[0], scale * found[1], found[2])
