"""A network's values, from its JSON and plain NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import erf, expit

Json = dict[str, Any]
Activation = Callable[[NDArray[Any]], NDArray[Any]]

ACTIVATIONS: dict[str, Activation] = {
    "step": lambda z: (z >= 0) * 1.0,
    "relu": lambda z: np.maximum(z, 0),
    "leaky-relu": lambda z: np.maximum(z, 0.01 * z),
    "sigmoid": expit,
    "tanh": np.tanh,
    "softplus": lambda z: np.logaddexp(0, z),
    "gelu": lambda z: z * (1 + erf(z.astype(float) / np.sqrt(2))) / 2,
    "gaussian": lambda z: np.exp(-z * z),
    "exp": np.exp,
    "cos": np.cos,
    "square": lambda z: z**2,
    "cube": lambda z: z**3,
    "identity": lambda z: z,
}
TYPED: dict[str, Activation] = {"x^10": lambda z: z**10, "x^4": lambda z: z**4, "atan(x)": np.arctan}


def network_values(network: Json, x: ArrayLike, precision: type = np.longdouble) -> NDArray[Any]:
    points: NDArray[Any] = np.asarray(x, precision)
    layers: list[tuple[NDArray[Any], NDArray[Any], Any]] = [
        (np.array(layer["weights"], precision).T, np.array(layer["biases"], precision), layer["activation"])
        for layer in network["layers"]
    ]
    parts = []
    for h in np.array_split(points.reshape(len(points), -1), len(points) // 2000 + 1):
        for weights, biases, name in layers:
            activation = ACTIVATIONS[name] if isinstance(name, str) else TYPED[name["formula"]]
            h = activation(h @ weights + biases)
        parts.append(h[:, 0])
    return np.concatenate(parts)
