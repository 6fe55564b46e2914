"""Fits in several variables, beside scikit-learn, PyTorch and another checkout of approxlab: `peers --several`.

Every solver's weights become a `Network`, and the same search for the worst point measures them all.
"""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import torch
from sklearn.neural_network import MLPRegressor

from approxlab.arrays import Array
from approxlab.measure.measuring import score
from approxlab.model.network import Network
from approxlab.targets.build import from_formula
from approxlab.targets.target import Target
from benchmarks.checkout import Approximate, Run, checkouts, shallow_network
from benchmarks.common import median, print_table, unseen


def _sum(term: str, dimension: int) -> str:
    return "+".join(term.replace("#", f"x{index + 1}") for index in range(dimension))


TWO = {
    "Franke": "0.75exp(-((9x-2)^2+(9y-2)^2)/4)+0.75exp(-(9x+1)^2/49-(9y+1)/10)"
    "+0.5exp(-((9x-7)^2+(9y-3)^2)/4)-0.2exp(-(9x-4)^2-(9y-7)^2)",
    "Waves": "sin(3x)cos(4y)",
    "Product": "x*y",
    "Nested": "exp(sin(pi*(2x-1))+(2y-1)^2)",
    "Runge": "1/(1+25((x-0.5)^2+(y-0.5)^2))",
    "Cone": "sqrt((x-0.5)^2+(y-0.5)^2)",
}
FURTHER_TWO = {
    "Twist": "sin(4x*y)",
    "Logarithm": "ln(0.2+x+y^2)",
    "Hill": "exp(-3(x-0.3)^2-8(y-0.6)^2)",
    "Bowl": "sqrt(1+4x^2+9y^4)",
    "Bend": "atan(3x-4y^2)",
    "Rings": "cos(5sqrt(0.1+x^2+y^2))",
}
MANY = {
    "Damped sine, 4": "sin(x1+x2)*exp(-x3*x4)",
    "Gaussian, 4": f"exp(-2({_sum('(#-0.5)^2', 4)}))",
    "Friedman, 5": "10sin(pi*x1*x2)+20(x3-0.5)^2+10x4+5x5",
    "Product, 6": "x1*x2*x3*x4*x5*x6",
    "Pairs, 6": "cos(x1*x2+x3*x4+x5*x6)",
    "Logarithm, 8": f"log(1+{_sum('#^2', 8)})",
    "Ripple, 10": f"sin({_sum('#^2', 10)})",
}
SETS = ((TWO, 64), (FURTHER_TWO, 64), (MANY, 48))
# The peers are given this many Sobol points.
SAMPLES = 1_024
# L-BFGS stops early on small values, so scikit-learn's are multiplied by this.
GAIN = 300

Solver = Callable[[str, str, int], Run]


def best(approximate: Approximate, formula: str, activation: str, width: int, effort: str = "normal") -> Run:
    """The time includes the measurement and the proof."""
    target = {"formula": unseen(formula)}
    return approximate({"target": target, "activation": activation, "width": width, "options": {"effort": effort}})


def scikit(formula: str, activation: str, width: int) -> Network:
    model = MLPRegressor(
        hidden_layer_sizes=(width,),
        activation=activation,
        solver="lbfgs",
        alpha=0,
        tol=1e-10,
        max_iter=10_000,
        random_state=0,
    )
    x, y = _samples(from_formula(formula))
    with warnings.catch_warnings(action="ignore"):  # That it stopped at its limit.
        model.fit(x, GAIN * y)
    (w, a), (b, c) = model.coefs_, model.intercepts_
    return shallow_network(activation, 6 * w.T, b - 3 * w.sum(axis=0), a[:, 0] / GAIN, c[0] / GAIN)


def adam(formula: str, activation: str, width: int) -> Network:
    torch.manual_seed(0)
    x, y = (torch.tensor(each).float() for each in _samples(from_formula(formula)))
    bend = torch.nn.ReLU() if activation == "relu" else torch.nn.Tanh()
    model = torch.nn.Sequential(torch.nn.Linear(x.shape[1], width), bend, torch.nn.Linear(width, 1))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(2_000):
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(model(x)[:, 0], y).backward()
        optimizer.step()
    w, b, a, c = (each.detach().double().numpy() for each in model.parameters())
    return shallow_network(activation, 6 * w, b - 3 * w.sum(axis=1), a[0], c[0])


def _samples(target: Target) -> tuple[Array, Array]:
    """Sobol points, scaled from the unit box to ±3, and their values."""
    return 6 * target.seen_points[:SAMPLES] - 3, target.seen_values[:SAMPLES]


def _timed(peer: Callable[[str, str, int], Network], formula: str, activation: str, width: int) -> Run:
    start = time.process_time()
    return Run(peer(formula, activation, width), time.process_time() - start)


def _rows(solvers: dict[str, Callable[[str], Run]], targets: dict[str, str]) -> Iterator[list[object]]:
    errors: list[list[float]] = []
    times: list[list[float]] = []
    for name, formula in targets.items():
        runs = [solver(formula) for solver in solvers.values()]
        errors.append([score(from_formula(formula), run.network).errors.sup for run in runs])
        times.append([run.seconds for run in runs])
        yield [name, *errors[-1]]
    yield ["Median times the first column", *map(median, (np.array(errors) / np.array(errors)[:, :1]).T)]
    yield ["Median CPU seconds", *map(median, np.array(times).T)]
    yield ["Most CPU seconds", *np.max(times, axis=0)]


def compare(checkout: Path | None, patient: bool) -> None:
    with checkouts(checkout) as (this, other):
        efforts = ["normal", "quick", "patient"][: 2 + patient]
        owners = {"": this} | ({"The other checkout, ": other} if other else {})
        solvers: dict[str, Solver] = {
            owner + effort: partial(best, approximate, effort=effort)
            for (owner, approximate), effort in product(owners.items(), efforts)
        }
        solvers |= {"scikit-learn, tuned": partial(_timed, scikit), "PyTorch Adam": partial(_timed, adam)}
        for (targets, width), activation in product(SETS, ("relu", "tanh")):
            columns = {name: partial(_at, solver, activation, width) for name, solver in solvers.items()}
            print_table([f"{activation}, width {width}", *columns], _rows(dict(columns), targets))
        wide = {
            f"{owner}{width}": partial(_at, partial(best, approximate), "relu", width)
            for (owner, approximate), width in product(owners.items(), (512, 128))
        }
        smooth = {name: formula for name, formula in (TWO | FURTHER_TWO).items() if name != "Cone"}
        print_table(["relu, by width", *wide], _rows(dict(wide), smooth))


def _at(solver: Solver, activation: str, width: int, formula: str) -> Run:
    return solver(formula, activation, width)
