"""Two hidden layers against the floor of one, by nodes and by weights, and beside Adam on the same shape."""

import argparse
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from threadpoolctl import threadpool_limits

import approxlab
from approxlab.measure.size import shallow_floor
from approxlab.model.activations import RELU
from approxlab.solvers.gradient import Trainee, layer_widths, optimizer
from approxlab.targets.build import from_formula
from benchmarks.common import TARGETS, median, print_table, timed, unseen

CURVED = [name for name in TARGETS if name != "kink"]  # One layer fits the kink exactly.
SAMPLES = np.linspace(0, 1, 512)
CHECKS = np.union1d(np.linspace(0, 1, 20_001), np.geomspace(1e-12, 1e-2, 500))
STEPS, TIMED_STEPS, RATE = 2_000, 200, 0.01
SHAPES = ((64, 2), (64, 4), (128, 2), (256, 2))


def adam(name: str, widths: list[int], steps: int) -> torch.nn.Module:
    """PyTorch's defaults, in float32, on inputs scaled to ±3."""
    torch.manual_seed(0)
    hidden = [each for sizes in pairwise([1, *widths]) for each in (torch.nn.Linear(*sizes), torch.nn.ReLU())]
    model = torch.nn.Sequential(*hidden, torch.nn.Linear(widths[-1], 1))
    inputs, wanted = (torch.tensor(each[:, None]).float() for each in (6 * SAMPLES - 3, TARGETS[name][1](SAMPLES)))
    descent = torch.optim.Adam(model.parameters(), lr=RATE)
    for _ in range(steps):
        descent.zero_grad()
        torch.nn.functional.mse_loss(model(inputs), wanted).backward()
        descent.step()
    return model


def adams_error(name: str, widths: list[int]) -> float:
    values = adam(name, widths, STEPS)(torch.tensor(6 * CHECKS[:, None] - 3).float()).detach().numpy()[:, 0]
    return float(np.abs(values - TARGETS[name][1](CHECKS)).max())


def figures(name: str, width: int, with_adam: bool) -> list[float]:
    formula = TARGETS[name][0]
    time, fit = timed(lambda: approxlab.approximate(unseen(formula), width=width, options={"depth": 2}))
    error, weights = fit.errors.sup, fit.details["weights"]
    same_weights = shallow_floor(from_formula(formula), (weights - 1) // 3) or 0.0
    widths = [len(layer.biases) for layer in fit.network.layers[:-1]]
    trained = adams_error(name, widths) if with_adam else np.nan
    proof = 100 * ((fit.proven_sup or np.inf) / error - 1)
    floor = fit.details["shallow_floor"]
    return [error, proof, fit.details["pieces"], weights, floor / error, same_weights / error, trained, time]


def fits(width: int, with_adam: bool) -> Iterator[list[object]]:
    rows = []
    for name in CURVED:
        rows.append(figures(name, width, with_adam))
        yield [width, name, *rows[-1]]
    yield [width, "median", *map(median, zip(*rows, strict=True))]


def step_times(width: int, depth: int) -> list[object]:
    inputs, y = np.array([6 * SAMPLES - 3, np.ones(len(SAMPLES))]), TARGETS["sine"][1](SAMPLES)

    def ours() -> None:
        trainee, step = Trainee.drawn(RELU, 1, width, 1.0, np.random.default_rng(0), depth), optimizer("adam", RATE)
        for _ in range(TIMED_STEPS):
            trainee.parameters = trainee.parameters - step(trainee.loss_and_gradient(inputs, y)[1])

    theirs = timed(lambda: adam("sine", layer_widths(width, depth), TIMED_STEPS))[0]
    return [width, depth, timed(ours)[0] / TIMED_STEPS, theirs / TIMED_STEPS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("widths", type=int, nargs="*", default=[64, 128])
    parser.add_argument("--no-adam", action="store_true", help="leave out the slow training of the same shapes")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    head = ["Nodes", "Target", "Worst error", "Proof, % above", "Pieces", "Weights"]
    head += ["Times below the floor, by nodes", "By weights", "Adam's worst error", "ms"]
    with threadpool_limits(1):
        approxlab.approximate("x^3", width=8, options={"depth": 2})
        adam("sine", [2], 1)
        print_table(head, (row for width in arguments.widths for row in fits(width, not arguments.no_adam)))
        print_table(["Nodes", "Layers", "ms a step", "PyTorch"], (step_times(*shape) for shape in SHAPES))


if __name__ == "__main__":
    main()
