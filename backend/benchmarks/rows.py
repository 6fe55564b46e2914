"""Data with several inputs: the held-out error and the time of `best`, beside scikit-learn's MLPRegressor."""

import time
import warnings
from collections.abc import Callable

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import approxlab
from approxlab.arrays import Array
from approxlab.runtime.threads import one_thread

HELD_OUT = 4_000


def friedman(u: Array) -> Array:
    values: Array = 10 * np.sin(np.pi * u[:, 0] * u[:, 1]) + 20 * (u[:, 2] - 0.5) ** 2 + 10 * u[:, 3] + 5 * u[:, 4]
    return values


# The name, the function on the unit box, the rows, the inputs, the noise and the width.
SETS: tuple[tuple[str, Callable[[Array], Array], int, int, float, int], ...] = (
    ("Friedman 1", friedman, 10_000, 8, 0.5, 64),
    ("Friedman 1", friedman, 500, 8, 1.0, 8),
    ("Waves", lambda u: np.sin(2 * np.pi * u[:, 0]) * np.cos(3 * u[:, 1]), 300, 2, 0.1, 16),
    ("Bump", lambda u: np.exp(-3 * ((u - 0.5) ** 2).sum(axis=1)), 2_000, 4, 0.0, 32),
)


def ours(x: Array, y: Array, activation: str, width: int) -> Callable[[Array], Array]:
    target = {"points": {"x": x, "y": y}}
    return approxlab.approximate(target=target, activation=activation, width=width, norm="l2").network


def theirs(x: Array, y: Array, activation: str, width: int, solver: str) -> Callable[[Array], Array]:
    """With both the inputs and the values standardised."""
    network = MLPRegressor(
        hidden_layer_sizes=(width,), activation=activation, solver=solver, max_iter=500, random_state=0
    )
    model = TransformedTargetRegressor(make_pipeline(StandardScaler(), network), transformer=StandardScaler())
    predict: Callable[[Array], Array] = model.fit(x, y).predict
    return predict


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| Set | Rows × inputs | Noise | Width | Activation | approxlab | L-BFGS | Adam |\n" + "|---" * 8 + "|")
    for name, function, rows, inputs, noise, width in SETS:
        random = np.random.default_rng(0)
        u = random.random((rows + HELD_OUT, inputs))
        x, truth = u * 10.0 ** np.arange(-3, inputs - 3), function(u)
        y = truth[:rows] + noise * random.normal(size=rows)
        for activation in ("relu", "tanh"):
            cells = [name, f"{rows:,} × {inputs}", f"{noise:g}", str(width), activation]
            for solver in (None, "lbfgs", "adam"):
                start, given = time.process_time(), (x[:rows], y, activation, width)
                predict = theirs(*given, solver) if solver else ours(*given)
                seconds = time.process_time() - start
                cells.append(f"{np.sqrt(np.mean((predict(x[rows:]) - truth[rows:]) ** 2)):.3g} in {seconds:.1f} s")
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with one_thread():
        main()
