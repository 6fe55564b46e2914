"""Independent truth for the tests: it uses a reply's JSON and plain NumPy, and none of approxlab."""

import numpy as np

from benchmarks.audit.networks import ACTIVATIONS, network_values

__all__ = ["ACTIVATIONS", "BENCHMARK", "SMOOTH", "as_json", "dense_errors", "shallow", "values"]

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
    return network_values(as_json(network), x, precision)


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
