"""The eight targets, beside scikit-learn, PyTorch and pwlf: one process, one thread, and nothing cached."""

import argparse
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pwlf
import torch
from matplotlib.figure import Figure
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

import approxlab
from approxlab.arrays import Array
from benchmarks import peers_several
from benchmarks.common import TARGETS, median, print_table, timed, unseen

Function = Callable[[Array], Array]
SAMPLES = np.linspace(0, 1, 512)
CLOSING = np.geomspace(1e-12, 1e-2, 500)
CHECKS = np.concatenate([np.linspace(0, 1, 100_001), CLOSING, 0.3 - CLOSING, 0.3 + CLOSING])
OURS, TUNED, ADAM = "approxlab", "scikit-learn, tuned", "PyTorch Adam"


def ours(name: str, activation: str, width: int) -> Function:
    """With its proof, its floor and its plot."""
    return approxlab.approximate(unseen(TARGETS[name][0]), activation=activation, width=width).network


def scikit(name: str, activation: str, width: int, gain: float, **settings: float) -> Function:
    model = MLPRegressor(hidden_layer_sizes=(width,), activation=activation, solver="lbfgs", random_state=0, **settings)
    with warnings.catch_warnings(action="ignore"):  # That it stopped at its limit.
        model.fit(6 * SAMPLES[:, None] - 3, gain * TARGETS[name][1](SAMPLES))
    return lambda x: model.predict(6 * x[:, None] - 3) / gain


def adam(name: str, activation: str, width: int) -> Function:
    torch.manual_seed(0)
    bend = torch.nn.ReLU() if activation == "relu" else torch.nn.Tanh()
    model = torch.nn.Sequential(torch.nn.Linear(1, width), bend, torch.nn.Linear(width, 1))
    inputs, wanted = (torch.tensor(each[:, None]).float() for each in (6 * SAMPLES - 3, TARGETS[name][1](SAMPLES)))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(2_000):
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(model(inputs), wanted).backward()
        optimizer.step()
    return lambda x: model(torch.tensor(6 * x[:, None] - 3).float()).detach().numpy()[:, 0]


def segments(name: str, activation: str, width: int) -> Function:
    model = pwlf.PiecewiseLinFit(SAMPLES, TARGETS[name][1](SAMPLES), seed=0)
    model.fitfast(width, pop=3)
    predict: Function = model.predict
    return predict


SOLVERS: dict[str, Callable[[str, str, int], Function]] = {
    OURS: ours,
    TUNED: partial(scikit, gain=300, alpha=0, tol=1e-10, max_iter=10_000),
    "scikit-learn, quick": partial(scikit, gain=30, max_iter=200),
    ADAM: adam,
    "pwlf": segments,
}


@dataclass(frozen=True)
class Run:
    errors: Array  # One for each target.
    times: Array


def run(solver: str, activation: str, width: int) -> Run:
    rows = []
    for name, (_, g) in TARGETS.items():
        milliseconds, f = timed(partial(SOLVERS[solver], name, activation, width))
        rows.append([max(np.abs(f(x) - g(x)).max() for x in np.array_split(CHECKS, 20)), milliseconds])
    return Run(*np.array(rows).T)


Runs = dict[tuple[str, int, str], Run]


def margins(runs: Runs, activation: str, width: int) -> list[object]:
    own, tuned, trained = (runs[activation, width, solver] for solver in (OURS, TUNED, ADAM))
    lower = median(np.minimum(tuned.errors, trained.errors)) / median(own.errors)
    return [activation, width, lower, median(tuned.times) / median(own.times)]


def wins(runs: Runs) -> list[list[object]]:
    """Where a peer has the lower error, or takes less time."""
    rows: list[list[object]] = []
    for (activation, width, solver), theirs in runs.items():
        own = runs[activation, width, OURS]
        closer, quicker = (
            [name for name, won in zip(TARGETS, each, strict=True) if won]
            for each in (theirs.errors < own.errors, theirs.times < own.times)
        )
        if closer or quicker:
            rows.append([activation, width, solver, ", ".join(closer) or "none", ", ".join(quicker) or "none"])
    return rows


def plot(runs: Runs, path: Path) -> None:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    for axes, activation in zip(figure.subplots(1, 2, sharey=True), ("relu", "tanh"), strict=True):
        for solver, colour, marker in zip(
            SOLVERS, ["#0b66b3", "#c44e00", "#a8478a", "#00805e", "#4a5365"], "osD^v", strict=True
        ):
            points = {
                key[1]: (median(each.times), median(each.errors))
                for key, each in runs.items()
                if key[::2] == (activation, solver)
            }
            if points:
                axes.loglog(*zip(*points.values(), strict=True), color=colour, marker=marker, label=solver)
            for width, point in points.items():
                axes.annotate(str(width), point, (5, 2), textcoords="offset points", fontsize=8, color=colour)
        axes.set(title={"relu": "ReLU", "tanh": "Tanh"}[activation], xlabel="Median time, ms")
    figure.axes[0].set(ylabel="Median worst error")
    figure.axes[0].legend(frameon=False, loc="lower right", fontsize=9)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("widths", type=int, nargs="*", default=[16, 64, 256])
    parser.add_argument("--plot", type=Path, help="a PNG file to write")
    parser.add_argument("--several", action="store_true", help="the targets in several variables instead")
    parser.add_argument("--against", type=Path, help="with --several: another checkout, whose fits are measured too")
    parser.add_argument("--patient", action="store_true", help="with --several: the patient effort too")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    if arguments.several:
        with threadpool_limits(1):
            peers_several.compare(arguments.against, arguments.patient)
        return
    runs: Runs = {}
    settings = list(product(("relu", "tanh"), arguments.widths))

    def row(activation: str, width: int, solver: str) -> list[object]:
        result = runs[activation, width, solver] = run(solver, activation, width)
        return [activation, width, solver, median(result.errors), median(result.times)]

    with threadpool_limits(1):
        ours("sine", "relu", 2)
        cases = [(activation, width, solver) for activation, width in settings for solver in SOLVERS]
        feasible = [case for case in cases if case[2] != "pwlf" or (case[0] == "relu" and case[1] <= 16)]
        print_table(
            ["Activation", "Width", "Solver", "Median worst error", "Median ms"], (row(*case) for case in feasible)
        )
    print_table(
        ["Activation", "Width", "Times lower error", "Times faster"], [margins(runs, *each) for each in settings]
    )
    print_table(["Activation", "Width", "Peer", "Lower error on", "Less time on"], wins(runs))
    if arguments.plot:
        plot(runs, arguments.plot)


if __name__ == "__main__":
    main()
