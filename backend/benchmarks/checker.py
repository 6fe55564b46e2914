"""The processor time that the checker takes to prove the certificates of `best`."""

import time
from collections.abc import Iterable
from typing import Any

import approxlab
from approxlab import checker
from benchmarks.common import TARGETS, median, print_table

CURVES = [formula for formula, _ in TARGETS.values()]
SURFACES = ["sin(4x*y)", "ln(0.2+x+y^2)", "exp(-4((x-0.5)^2+(y-0.5)^2))", "sin(πx)sin(πy)", "1/(1+x^2+2y^2)"]
ACTIVATIONS = ["step", "relu", "leaky-relu", "sigmoid", "tanh", "softplus", "gelu", "gaussian", "exp", "cos"]


def row(title: str, formulas: Iterable[str], **settings: Any) -> list[object]:
    fits = [approxlab.approximate(formula, **settings) for formula in formulas]
    seconds, proven = [], 0
    for certificate in [fit.export("certificate") for fit in fits if fit.proven_sup is not None]:
        start = time.process_time()
        proven += checker.check(certificate).result == "proven"
        seconds.append(time.process_time() - start)
    return [title, f"{proven} of {len(seconds)}", median(seconds), max(seconds)]


def rows() -> Iterable[list[object]]:
    for name in ACTIVATIONS:
        yield row(f"One variable, 64 {name} nodes", CURVES, activation=name, width=64)
    yield row("Two hidden layers, 64 ReLUs", CURVES, width=64, options={"depth": 2})
    yield row("Two variables, 64 ReLUs", SURFACES, width=64)
    yield row("Two variables, 32 tanh nodes", SURFACES, activation="tanh", width=32)
    yield row("Three variables, 16 ReLUs", ["x1*x2*x3", "sin(x1+x2*x3)", "exp(-x1^2-x2^2-x3^2)"], width=16)


if __name__ == "__main__":
    print_table(["Fit", "Proven", "Median, s", "Slowest, s"], rows())
