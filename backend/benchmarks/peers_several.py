"""Fits in several variables, beside scikit-learn, PyTorch and another checkout of approxlab: `peers --several`.

Every solver's weights become a `Network`, and the same search for the worst point measures them all.
"""

import json
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from sklearn.neural_network import MLPRegressor

import approxlab
from approxlab.arrays import Array
from approxlab.measure.measuring import score
from approxlab.methods.best import best_network
from approxlab.methods.best.options import Effort
from approxlab.model.activations import NAMED
from approxlab.model.network import Network
from approxlab.targets.build import from_formula
from approxlab.targets.target import Target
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
MANY = {
    "Damped sine, 4": "sin(x1+x2)*exp(-x3*x4)",
    "Gaussian, 4": f"exp(-2({_sum('(#-0.5)^2', 4)}))",
    "Friedman, 5": "10sin(pi*x1*x2)+20(x3-0.5)^2+10x4+5x5",
    "Product, 6": "x1*x2*x3*x4*x5*x6",
    "Pairs, 6": "cos(x1*x2+x3*x4+x5*x6)",
    "Logarithm, 8": f"log(1+{_sum('#^2', 8)})",
    "Ripple, 10": f"sin({_sum('#^2', 10)})",
}
SETS = ((TWO, 64), (MANY, 48))
SAMPLES, GAIN = 1_024, 300
OTHER_CHECKOUT = "The other checkout"
ELSEWHERE = """
import json, sys, approxlab
layers = approxlab.approximate(sys.argv[1], activation=sys.argv[2], width=int(sys.argv[3])).network.layers
print(json.dumps([layers[0].weights, layers[0].biases, layers[1].weights[0], layers[1].biases[0]], default=list))
"""

Solver = Callable[[str, str, int], Network]


def ours(formula: str, activation: str, width: int, effort: Effort) -> Network:
    """In two variables the time includes the proof. In more, it is that of the fit and its measurement."""
    if from_formula(formula).dimension > 2:
        return best_network(from_formula(unseen(formula)), NAMED[activation], "sup", width, effort=effort)
    reply = approxlab.approximate(unseen(formula), activation=activation, width=width, options={"effort": effort})
    hidden, output = reply.network.layers
    return _network(activation, hidden.weights, hidden.biases, output.weights[0], output.biases[0])


def elsewhere(formula: str, activation: str, width: int, checkout: Path) -> Network:
    command = [sys.executable, "-c", ELSEWHERE, formula, activation, str(width)]
    environment = {**os.environ, "PYTHONPATH": str(checkout / "backend")}
    return _network(activation, *json.loads(subprocess.check_output(command, env=environment, cwd=checkout)))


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
    return _network(activation, 6 * w.T, b - 3 * w.sum(axis=0), a[:, 0] / GAIN, c[0] / GAIN)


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
    return _network(activation, 6 * w, b - 3 * w.sum(axis=1), a[0], c[0])


def _samples(target: Target) -> tuple[Array, Array]:
    """Sobol points, scaled from the unit box to ±3, and their values."""
    return 6 * target.seen_points[:SAMPLES] - 3, target.seen_values[:SAMPLES]


def _network(activation: str, *weights: object) -> Network:
    w, b, a, c = (np.array(each, dtype=float) for each in weights)
    return Network.shallow(NAMED[activation], w, b, a, float(c))


def _cpu_timed(solver: Solver, formula: str, activation: str, width: int) -> tuple[float, Network]:
    """Milliseconds of this process, which leaves out the other checkout's."""
    start = time.process_time()
    network = solver(formula, activation, width)
    return 1e3 * (time.process_time() - start), network


def _rows(solvers: dict[str, Solver], targets: dict[str, str], activation: str, width: int) -> Iterator[list[object]]:
    errors: list[list[float]] = []
    times: list[list[float]] = []
    for name, formula in targets.items():
        runs = [_cpu_timed(solver, formula, activation, width) for solver in solvers.values()]
        errors.append([score(from_formula(formula), network).errors.sup for _, network in runs])
        times.append([milliseconds for milliseconds, _ in runs])
        yield [name, *errors[-1]]
    yield ["Median times that of normal", *map(median, (np.array(errors) / np.array(errors)[:, :1]).T)]
    medians = zip(solvers, map(median, np.array(times).T), strict=True)
    yield ["Median CPU ms", *("Not timed" if name == OTHER_CHECKOUT else each for name, each in medians)]


def compare(checkout: Path | None, patient: bool) -> None:
    solvers: dict[str, Solver] = {"Normal": partial(ours, effort="normal"), "Quick": partial(ours, effort="quick")}
    solvers |= {"Patient": partial(ours, effort="patient")} if patient else {}
    solvers |= {OTHER_CHECKOUT: partial(elsewhere, checkout=checkout.resolve())} if checkout else {}
    solvers |= {"scikit-learn, tuned": scikit, "PyTorch Adam": adam}
    ours("x*y", "relu", 2, "quick")
    for targets, width in SETS:
        for activation in ("relu", "tanh"):
            print_table([f"{activation}, width {width}", *solvers], _rows(solvers, targets, activation, width))
