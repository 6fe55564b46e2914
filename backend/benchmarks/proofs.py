"""The time and the tightness of the proofs, by dimension. Only the proof is timed, and not the fit or the search."""

from collections.abc import Iterator

import numpy as np

import approxlab
from approxlab.measure.on_field import score
from approxlab.measure.proofs.box_search import prove_on_field
from approxlab.targets.build import from_formula
from approxlab.targets.field import Field
from benchmarks.common import median, print_table, timed

WIDTH = 64
FRANKE = (
    "0.75exp(-((9x-2)^2+(9y-2)^2)/4) + 0.75exp(-(9x+1)^2/49-(9y+1)/10)"
    " + 0.5exp(-((9x-7)^2+(9y-3)^2)/4) - 0.2exp(-(9x-4)^2-(9y-7)^2)"
)
SQUARED_RADIUS = "((x-0.5)^2+(y-0.5)^2)"
TARGETS = {
    2: [
        FRANKE,
        "sin(3x)cos(4y)",
        "x*y",
        "exp(sin(π(2x-1))+(2y-1)^2)",
        f"1/(1+25{SQUARED_RADIUS})",
        f"sqrt{SQUARED_RADIUS}",
    ],
    3: ["sin(2x1)*cos(3x2)*exp(x3)", "x1*x2*x3", "1/(1+x1^2+x2^2+x3^2)"],
    4: ["sin(x1+x2)*exp(-x3*x4)", "x1*x2+x3*x4", "exp(-(x1^2+x2^2+x3^2+x4^2))"],
    5: ["10sin(πx1*x2)+20(x3-0.5)^2+10x4+5x5"],
}


def row(name: str, formulas: list[str], activation: str, width: int) -> list[object]:
    times, ratios = [], []
    for formula in formulas:
        field = from_formula(formula)
        assert isinstance(field, Field)
        reply = approxlab.approximate({"target": formula, "activation": activation, "width": width})
        network = reply.network.built
        found = score(field, network)
        milliseconds, proof = timed(lambda: prove_on_field(field, network, found.errors.sup, found.rounding_level))  # noqa: B023
        times.append(milliseconds)
        ratios.append((proof.bound or np.inf) / reply.errors.sup)
    return [name, activation, len(formulas), median(times), max(times), f"{max(ratios):.3f}"]


def rows() -> Iterator[list[object]]:
    for dimension, formulas in TARGETS.items():
        for activation in ("relu", "tanh", "step")[: 3 if dimension == 2 else 2]:
            yield row(f"{dimension} variables", formulas, activation, WIDTH)


if __name__ == "__main__":
    print_table(["Network", "Activation", "Targets", "Median ms", "Slowest ms", "Largest proof ÷ error"], rows())
