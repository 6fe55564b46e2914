"""Data with several inputs: the error of `best` at unseen rows, beside `train`, scikit-learn and another checkout."""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from approxlab.arrays import Array
from approxlab.runtime.threads import one_thread
from benchmarks.checkout import Approximate, checkouts
from benchmarks.common import median, print_table

# Each fit is judged at this many rows that it never saw, against the function without its noise.
UNSEEN = 4_000

# From a number of rows, a number of inputs and a generator, to the rows and their values without noise.
Draw = Callable[[int, int, np.random.Generator], tuple[Array, Array]]
Predict = Callable[[Array], Array]


def in_box(function: Predict) -> Draw:
    def draw(rows: int, inputs: int, random: np.random.Generator) -> tuple[Array, Array]:
        u = random.random((rows, inputs))
        return u, function(u)

    return draw


def spirals(rows: int, _: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Two arms of one and three quarter turns, labelled ±1."""
    along, labels = random.uniform(0.05, 1, rows), random.choice([-1.0, 1.0], rows)
    angles = 3.5 * np.pi * along
    return (labels * along)[:, None] * np.column_stack([np.sin(angles), np.cos(angles)]), labels


def correlated(rows: int, inputs: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Normal inputs that move together, as the columns of a real table do."""
    x = random.normal(size=(rows, inputs)) + 1.5 * random.normal(size=(rows, 1))
    return x, np.tanh(x[:, 0] - x[:, 1]) + 0.3 * x[:, 2] + 0.1 * x[:, 3] ** 2


def friedman(u: Array) -> Array:
    values: Array = 10 * np.sin(np.pi * u[:, 0] * u[:, 1]) + 20 * (u[:, 2] - 0.5) ** 2 + 10 * u[:, 3] + 5 * u[:, 4]
    return values


def squared_radius(u: Array) -> Array:
    squares: Array = ((u - 0.5) ** 2).sum(axis=1)
    return squares


@dataclass(frozen=True)
class DataSet:
    name: str
    draw: Draw
    rows: int
    inputs: int
    noise: float
    width: int

    def drawn(self, seed: int) -> tuple[Array, Array, Array, Array]:
        """The rows and their noisy values; and the unseen rows and their true values."""
        random = np.random.default_rng(seed)
        u, truth = self.draw(self.rows + UNSEEN, self.inputs, random)
        x = u * 10.0 ** np.arange(-3, self.inputs - 3)
        y = truth[: self.rows] + self.noise * random.normal(size=self.rows)
        return x[: self.rows], y, x[self.rows :], truth[self.rows :]


SETS = (
    DataSet("Friedman 1", in_box(friedman), 10_000, 8, 0.5, 64),
    DataSet("Friedman 1", in_box(friedman), 500, 8, 1, 8),
    DataSet("Waves", in_box(lambda u: np.sin(2 * np.pi * u[:, 0]) * np.cos(3 * u[:, 1])), 300, 2, 0.1, 16),
    DataSet("Bump", in_box(lambda u: np.exp(-3 * squared_radius(u))), 2_000, 4, 0, 32),
    DataSet("Friedman 1", in_box(friedman), 200, 5, 1, 64),
    DataSet("Ripple", in_box(lambda u: np.sin(2 * (u**2).sum(axis=1))), 1_000, 6, 0, 64),
    DataSet("Correlated", correlated, 300, 10, 0.5, 32),
    DataSet("Largest input", in_box(lambda u: u.max(axis=1)), 300, 3, 0, 24),
    DataSet("Spirals", spirals, 500, 2, 0, 48),
    DataSet("Spirals", spirals, 2_000, 2, 0.5, 32),
    DataSet("Checkerboard", in_box(lambda u: (-1.0) ** np.floor(3 * u).sum(axis=1)), 1_000, 2, 0, 32),
    DataSet("Disc", in_box(lambda u: np.sign(0.12 - squared_radius(u))), 200, 2, 0, 16),
    DataSet("Quadrants", in_box(lambda u: np.sign((u - 0.5).prod(axis=1))), 400, 2, 0.3, 24),
    DataSet("Terraces", in_box(lambda u: np.floor(3 * u[:, 0] + 2 * u[:, 1] ** 2) + u[:, 2]), 2_000, 3, 0, 32),
    DataSet("Ball", in_box(lambda u: 1.0 * (squared_radius(u) < 0.4)), 5_000, 5, 0.1, 48),
)

# From the rows, their values, the activation and the width, to a fit and its processor seconds.
Solver = Callable[[Array, Array, str, int], tuple[Predict, float]]


def by_method(approximate: Approximate, method: str) -> Solver:
    def solve(x: Array, y: Array, activation: str, width: int) -> tuple[Predict, float]:
        target = {"points": {"x": x, "y": y}}
        run = approximate({"target": target, "method": method, "activation": activation, "width": width, "norm": "l2"})
        return run.network, run.seconds

    return solve


def by_scikit_learn(optimizer: str) -> Solver:
    """With both the inputs and the values standardised."""

    def solve(x: Array, y: Array, activation: str, width: int) -> tuple[Predict, float]:
        network = MLPRegressor(
            hidden_layer_sizes=(width,), activation=activation, solver=optimizer, max_iter=500, random_state=0
        )
        model = TransformedTargetRegressor(make_pipeline(StandardScaler(), network), transformer=StandardScaler())
        start = time.process_time()
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return model.fit(x, y).predict, time.process_time() - start

    return solve


def table_rows(solvers: dict[str, Solver], seed: int) -> Iterator[list[object]]:
    results = []
    for data, activation in product(SETS, ("relu", "tanh")):
        x, y, unseen, truth = data.drawn(seed)
        fits = [solve(x, y, activation, data.width) for solve in solvers.values()]
        results.append([(np.sqrt(np.mean((predict(unseen) - truth) ** 2)), seconds) for predict, seconds in fits])
        cells = [f"{error:.3g} in {seconds:.1f} s" for error, seconds in results[-1]]
        yield [data.name, f"{data.rows:,} × {data.inputs}", f"{data.noise:g}", data.width, activation, *cells]
    errors, times = (np.array(results)[:, :1] / np.array(results)).T
    yield ["Error of best over this, median", *[""] * 4, *map(median, errors)]
    yield ["Error of best over this, largest", *[""] * 4, *errors.max(axis=1)]
    yield ["Time of best over this, median", *[""] * 4, *map(median, times)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="another checkout, whose fits are measured too")
    parser.add_argument("--seed", type=int, default=0, help="draws other rows from the same sets")
    arguments = parser.parse_args()
    with one_thread(), checkouts(arguments.against) as (this, other):
        solvers = {"best": by_method(this, "best"), "train": by_method(this, "train")}
        solvers |= {"The other checkout": by_method(other, "best")} if other else {}
        solvers |= {"L-BFGS": by_scikit_learn("lbfgs"), "Adam": by_scikit_learn("adam")}
        head = ["Set", "Rows × inputs", "Noise", "Width", "Activation", *solvers]
        print_table(head, table_rows(solvers, arguments.seed))


if __name__ == "__main__":
    main()
