"""A network's values, from its JSON and mpmath. Every weight is taken exactly."""

from collections.abc import Callable, Sequence

from mpmath import mp  # type: ignore[import-untyped,unused-ignore]

from benchmarks.audit.exact import PLAIN, Real
from benchmarks.audit.networks import Json

SUM_BITS = 4_400  # Derived: this holds the exact sum of any two products of two floats.
SATURATED = 1e5  # Derived: beyond this input, a tail is too small for any chain of a few weights to magnify.


def _bounded(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda z: function(max(-SATURATED, min(z, SATURATED)))


ACTIVATIONS: dict[str, Callable[[Real], Real]] = {
    "step": PLAIN["step"],
    "relu": PLAIN["relu"],
    "leaky-relu": lambda z: z if z > 0 else z / 100,
    "sigmoid": _bounded(PLAIN["sigmoid"]),
    "tanh": _bounded(mp.tanh),
    "softplus": lambda z: max(z, 0) + _bounded(PLAIN["softplus"])(-abs(z)),
    "gelu": lambda z: z * _bounded(mp.ncdf)(z),
    "gaussian": _bounded(lambda z: mp.exp(-z * z)),
    "cos": mp.cos,
    "square": lambda z: z**2,
    "identity": lambda z: z,
}


def exact_value(network: Json, point: Sequence[Real], bits: int = 256) -> Real:
    """The sums are exact, and each curved activation is good to so many bits."""
    h = [mp.mpf(each) for each in point]
    for layer in network["layers"]:
        with mp.workprec(SUM_BITS):
            z = [mp.fdot(row, h) + bias for row, bias in zip(layer["weights"], layer["biases"], strict=True)]
        with mp.workprec(bits):
            h = [mp.mpf(ACTIVATIONS[layer["activation"]](each)) for each in z]
    return h[0]
