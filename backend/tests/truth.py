"""Independent truth for the tests: it uses a reply's JSON and plain NumPy, and none of approxlab."""

import numpy as np
from scipy.special import erf, expit

ACTIVATIONS = {
    "step": lambda z: (z >= 0) * 1.0,
    "relu": lambda z: np.maximum(z, 0),
    "leaky-relu": lambda z: np.maximum(z, 0.01 * z),
    "sigmoid": expit,
    "tanh": np.tanh,
    "softplus": lambda z: np.logaddexp(0, z),
    "gelu": lambda z: z * (1 + erf(z / np.sqrt(2))) / 2,
    "gaussian": lambda z: np.exp(-z * z),
    "exp": np.exp,
    "cos": np.cos,
    "square": lambda z: z**2,
    "cube": lambda z: z**3,
    "identity": lambda z: z,
}
TYPED = {"x^10": lambda z: z**10, "x^4": lambda z: z**4, "atan(x)": np.arctan}

BENCHMARK = {
    "sine": lambda x: np.sin(2 * np.pi * x),
    "chirp": lambda x: np.sin(16 * np.pi * x**2),
    "parabola": lambda x: x**2,
    "runge": lambda x: 1 / (1 + 25 * (2 * x - 1) ** 2),
    "bump": lambda x: np.exp(-(((x - 0.5) / 0.02) ** 2)),
    "front": lambda x: np.tanh(100 * (x - 0.6)),
    "sqrt": np.sqrt,
    "kink": lambda x: np.abs(x - 0.3),
}
SMOOTH = list(BENCHMARK)[:6]


def shallow(activation, w, b, a, c=0.0):
    hidden = {"weights": np.reshape(w, (len(b), -1)).tolist(), "biases": list(b), "activation": activation}
    return {"layers": [hidden, {"weights": [list(a)], "biases": [c], "activation": "identity"}]}


def as_json(network):
    return network if isinstance(network, dict) else network.model_dump()


def values(network, x, precision=np.float64):
    layers = as_json(network)["layers"]
    parts = []
    for h in np.array_split(np.reshape(x, (len(x), -1)).astype(precision), len(x) // 2000 + 1):
        for layer in layers:
            name = layer["activation"]
            activation = ACTIVATIONS[name] if isinstance(name, str) else TYPED[name["formula"]]
            h = activation(h @ np.array(layer["weights"], precision).T + np.array(layer["biases"], precision))
        parts.append(h[:, 0])
    return np.concatenate(parts)


def dense_errors(network, g, lo=0.0, hi=1.0, near=()):
    """On an even grid, on both sides of every first-layer corner, and ever closer to the ends and to `near`."""
    first = as_json(network)["layers"][0]
    w, b = np.array(first["weights"])[:, 0], np.array(first["biases"])
    corners, hair = -b[w != 0] / w[w != 0], 1e-11 * (hi - lo) + 8 * np.spacing(max(-lo, hi))
    closing = np.add.outer([lo, hi, *near], np.outer([-1, 1], (hi - lo) * np.geomspace(2e-12, 0.02, 1500)))
    x = np.concatenate([np.linspace(lo, hi, 40_001), corners - hair, corners + hair, closing.ravel()])
    x = np.unique(np.clip(x, lo, hi))
    sizes = np.abs(values(network, x) - g(x))
    return {
        "sup": sizes.max(),
        "l2": np.sqrt(np.trapezoid(sizes**2, x) / (hi - lo)),
        "l1": np.trapezoid(sizes, x) / (hi - lo),
    }
