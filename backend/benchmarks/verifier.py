"""Proofs for trained networks: their error against the target, and their largest |f| beside Marabou's answer.

Marabou decides whether f can pass a given level. So it gets the best of many samples for nothing, and is asked only
to confirm that |f| is nowhere 2% above that. If it finds such a point, the level is raised and it is asked again.
"""

import tempfile
import time
import warnings
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
from maraboupy import Marabou
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

import approxlab
from approxlab.contract.networks import NetworkSpec
from approxlab.reading import read_formula
from benchmarks.common import print_table, timed, unseen

MARGIN, SAMPLES, TIMEOUT_SECONDS = 1.02, 100_000, 15
TRAINING_POINTS, EPOCHS = 4_000, 150
# The inputs, the hidden layers and the activation.
CASES = [
    (2, (32,), "relu"),
    (2, (16, 16), "relu"),
    (2, (64, 64, 64), "relu"),
    (2, (64, 64, 64), "tanh"),
    (4, (16, 16), "relu"),
    (6, (16, 16), "relu"),
    (10, (16,), "relu"),
    (20, (8, 8), "relu"),
]


def formula_for(inputs: int) -> str:
    return "+".join(f"sin(3*x{index})*cos(2*x{index + 1})" for index in range(1, inputs, 2))


@cache
def trained(inputs: int, hidden: tuple[int, ...], activation: str) -> NetworkSpec:
    x = np.random.default_rng(0).uniform(-1, 1, (TRAINING_POINTS, inputs))
    # Weight decay would leave weights near 1e-10, with which Marabou calls reachable levels unreachable.
    model = MLPRegressor(hidden_layer_sizes=hidden, activation=activation, alpha=0, random_state=0)
    model.set_params(learning_rate_init=0.004, max_iter=EPOCHS, tol=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return approxlab.load_network(model.fit(x, read_formula(formula_for(inputs)).raw(*x.T)))


def can_pass(path: Path, level: float, seconds: int) -> tuple[str, list[float]]:
    """Whether f gets as far from 0 as `level`, on that side: "sat", with such a point, or "unsat", or neither."""
    query = Marabou.read_onnx(str(path))
    inputs = query.inputVars[0].ravel().tolist()
    for variable in inputs:
        query.setLowerBound(variable, -1)
        query.setUpperBound(variable, 1)
    (query.setLowerBound if level > 0 else query.setUpperBound)(query.outputVars[0].item(), level)
    answer, point, _ = query.solve(verbose=False, options=Marabou.createOptions(verbosity=0, timeoutInSeconds=seconds))
    return answer.lower(), [point[each] for each in inputs if point]


def marabou_bound(path: Path, network: NetworkSpec, largest: float) -> str:
    end = time.monotonic() + TIMEOUT_SECONDS
    for sign in (1, -1):
        while True:
            if (seconds := round(end - time.monotonic())) <= 0:
                return "timeout"
            answer, point = can_pass(path, sign * MARGIN * largest, seconds)
            if answer == "unsat":
                break
            if answer != "sat":
                return answer
            largest = max(MARGIN * largest, abs(float(network(point)[0])))
    return f"{MARGIN * largest:.4g}"


def largest_values(folder: Path) -> Iterator[list[object]]:
    for inputs, hidden, activation in CASES:
        network = trained(inputs, hidden, activation)
        ours, report = timed(partial(approxlab.measure_network, network, unseen("0"), domain=(-1, 1)))
        sampled = float(np.abs(network(np.random.default_rng(1).uniform(-1, 1, (SAMPLES, inputs)))).max())
        path = report.export("onnx", folder / "network.onnx")
        theirs, answer = timed(partial(marabou_bound, path, network, sampled))
        # A control: f certainly reaches a level just under a value that it takes.
        if can_pass(path, float(network(report.worst_at)[0]) / MARGIN, seconds=1)[0] == "unsat":
            answer = "wrong"
        proof = f"{report.proven_sup:.4g}" if report.proven_sup else "none"
        yield [inputs, network.summary, f"{report.errors.sup:.4g}", proof, ours, answer, theirs]


def errors() -> Iterator[list[object]]:
    for activation in ("relu", "tanh"):
        network = trained(2, (64, 64, 64), activation)
        milliseconds, report = timed(partial(approxlab.measure_network, network, formula_for(2), domain=(-1, 1)))
        ratio = (report.proven_sup or np.inf) / report.errors.sup
        yield [network.summary, report.errors.sup, f"{ratio:.3f}", milliseconds]


if __name__ == "__main__":
    print_table(["Network", "Worst error", "Proof ÷ error", "ms"], errors())
    with tempfile.TemporaryDirectory() as temporary:
        head = ["Inputs", "Network", "Largest found", "Our bound", "ms", "Marabou's bound", "ms"]
        print_table(head, largest_values(Path(temporary)))
