"""Special functions in plain arithmetic, for PyTorch and ONNX, which lack them in float64.

`xp` is the array library. The PyTorch export copies a recipe's source, so each uses only `xp`, `math`
and the recipes above it. The ONNX export runs it to record a graph, so no loop depends on the input.
That is also why the numbers here have no names: a copied function cannot use this module's constants. The counts of
terms and orders, and the place where Jₙ changes method, are empirical.
"""

import math
from typing import Any

Tensor = Any
Library = Any

# These functions of a formula have a recipe of the same name.
FUNCTIONS = ("gamma", "besselj", "besseli")


def gamma(xp: Library, x: Tensor) -> Tensor:
    """Γ is negative on (−1, 0), (−3, −2) and so on."""
    odd = xp.floor(x) - 2 * xp.floor(x / 2)
    return xp.where(x < 0, 1 - 2 * odd, 1.0) * xp.exp(xp.lgamma(x))


def bessel_ratios(xp: Library, n: int, x: Tensor, sign: int, start: int) -> Tensor:
    """Miller's backward recurrence, for Jₙ(x) if sign is −1 and Iₙ(x)·exp(−x) if it is 1.

    It is scaled by 1 = J₀ + 2J₂ + 2J₄ + …, or by exp(x) = I₀ + 2I₁ + 2I₂ + …
    """
    ratio, total, product = 0 * x, 0 * x, 1 + 0 * x
    for k in range(start, 0, -1):
        below = 2 * k + sign * x * ratio
        ratio = x / xp.where(xp.abs(below) > 0, below, 1e-30)  # The order k over the order k − 1.
        total = ratio * (total + 2 if sign > 0 or k % 2 == 0 else total)
        if k <= n:
            product = product * ratio
    return product / (1 + total)


def besseli(xp: Library, n: int, x: Tensor) -> Tensor:
    """For a whole n ≥ 0. Every order overflows before 750, and 300 more orders are enough until there."""
    size = xp.where(x < 0, -x, x)
    size = xp.where(size > 750, 750.0, size)
    half = xp.exp(size / 2)
    value = bessel_ratios(xp, n, size, 1, n + 300) * half * half
    return xp.where(x < 0, (-1) ** n * value, value)


def besselj(xp: Library, n: int, x: Tensor) -> Tensor:
    """For a whole n ≥ 0. Far from 0: Hankel's expansions of J₀ and J₁, then the recurrence upwards."""
    size, switch = xp.where(x < 0, -x, x), max(n, 25)
    near, far = xp.where(size > switch, 0.0, size), xp.where(size > switch, size, float(switch))
    plus, minus = xp.cos(far) + xp.sin(far), xp.sin(far) - xp.cos(far)
    orders = []
    for order, cosine, sine in ((0, plus, minus), (1, minus, -plus)):
        term, total = 1 / xp.sqrt(math.pi * far), 0.0
        for k in range(20):
            total = total + term * (cosine, -sine, -cosine, sine)[k % 4]
            term = term * ((4 * order**2 - (2 * k + 1) ** 2) / (8 * k + 8)) / far
        orders.append(total)
    for k in range(1, n):
        orders.append(2 * k / far * orders[k] - orders[k - 1])
    value = xp.where(size > switch, orders[n], bessel_ratios(xp, n, near, -1, switch + 60))
    return xp.where(x < 0, (-1) ** n * value, value)


def patched(xp: Library, formula: Any, z: Tensor, ordinary: float, patches: Any) -> Tensor:
    """The formula, but a polynomial in z − centre on each (lo, hi, centre, coefficients). The first one wins.

    Those are where the formula has a hole, or loses its digits in float64. It is given an ordinary
    number there instead, so that no NaN reaches a gradient.
    """
    safe = z
    for lo, hi, _, _ in patches:
        safe = xp.where((z >= lo) & (z <= hi), ordinary, safe)
    value = formula(safe)
    for lo, hi, centre, coefficients in reversed(patches):
        inside = (z >= lo) & (z <= hi)
        offset, polynomial = xp.where(inside, z - centre, 0.0), 0.0
        for coefficient in coefficients:
            polynomial = polynomial * offset + coefficient
        value = xp.where(inside, polynomial, value)
    return value
