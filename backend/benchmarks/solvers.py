"""How near the best fits come to what is possible, and how their time divides and grows. Nothing is cached."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

import approxlab
from approxlab.measure.errors import survey
from approxlab.measure.floors.single_layer import floor_of
from approxlab.measure.proofs.branch_and_bound import prove
from approxlab.methods.best.construction import best_fit
from approxlab.methods.best.settings import Settings
from approxlab.model.activations import NAMED
from approxlab.runtime.threads import one_thread
from approxlab.targets.build import from_formula
from approxlab.targets.curve import Curve
from benchmarks.common import TARGETS, Result, median, print_table, unseen

FORMULAS = [formula for formula, _ in TARGETS.values()]
USUAL_WIDTHS = [8, 12, 16, 24, 32, 48]
EFFORTS = [("relu", "normal"), ("tanh", "quick"), ("tanh", "normal"), ("tanh", "patient")]
TEN_WIDTHS = [1, 2, 4, 8, 16, 24, 32, 64, 128, 256]


def quality(activation: str) -> list[object]:
    fits = [approxlab.approximate(formula, activation=activation, width=64) for formula in FORMULAS]
    cells = [
        f"{fit.errors.sup / fit.floor.value:.3f}×" if fit.floor and fit.floor.value else fit.errors.sup for fit in fits
    ]
    added = max(fit.details["float32_added"] / fit.details["range"] for fit in fits)
    inexact = [fit for fit in fits if fit.errors.sup > 1e3 * fit.details["rounding_level"]]
    slack = max((fit.proven_sup or np.inf) / fit.errors.sup - 1 for fit in inexact)
    return [activation, *cells, added, f"{slack:.1%}"]


def parts(formula: str, name: str, width: int) -> list[float]:
    reading, curve = cpu_timed(lambda: from_formula(unseen(formula)))
    assert isinstance(curve, Curve)
    # The floor goes first, as a fit would otherwise compute it on the way.
    bounding = cpu_timed(lambda: floor_of(curve, NAMED[name], width))[0]
    fitting, network = cpu_timed(lambda: best_fit(curve, Settings(NAMED[name], "sup"), width).network)
    proving = cpu_timed(lambda: prove(curve, network, survey(curve, network).errors.sup))[0]
    return [reading, fitting, proving, bounding]


def times(activation: str, width: int) -> list[object]:
    return [
        activation,
        width,
        *map(median, np.transpose([parts(formula, activation, width) for formula in FORMULAS])),
    ]


def first_fits(activation: str, effort: str) -> list[object]:
    """At each width: the median error, and the median time of a whole request on a new formula."""
    cells = []
    for width in USUAL_WIDTHS:
        fit = partial(approxlab.approximate, activation=activation, width=width, options={"effort": effort})
        spent, fits = zip(*(cpu_timed(partial(fit, unseen(formula))) for formula in FORMULAS), strict=True)
        cells.append(f"{median(each.errors.sup for each in fits):.1e}, {median(spent):,.0f}".replace("e-0", "e-"))
    return [f"{activation}, {effort}", *cells]


def cpu_timed(work: Callable[[], Result]) -> tuple[float, Result]:
    """Milliseconds of the processor's time, which other processes disturb less than the clock's; and the result."""
    start = time.process_time()
    result = work()
    return 1e3 * (time.process_time() - start), result


def curves(activation: str) -> list[object]:
    trace = partial(approxlab.error_curve, activation=activation)
    spent = [cpu_timed(partial(trace, unseen(formula), widths=TEN_WIDTHS))[0] for formula in FORMULAS]
    rises = []
    for formula in FORMULAS:
        errors = np.array([point.errors.sup for point in trace(formula, widths=list(range(1, 65))).points])
        counts = errors[1:] > 1e-6 * np.ptp(from_formula(formula).y)
        rises.append((errors[1:][counts] / errors[:-1][counts]).max(initial=1.0) - 1)
    return [activation, median(spent), max(spent), f"{max(rises):.1%}"]


def main() -> None:
    activations = [name for name, each in NAMED.items() if each.polynomial is None]
    with one_thread():
        print_table(["Activation", *TARGETS, "float32 adds", "Proof's slack"], map(quality, activations))
        print_table(["Error, and ms", *map(str, USUAL_WIDTHS)], (first_fits(*case) for case in EFFORTS))
        cases = [("step", 16), ("relu", 8), ("relu", 16), ("relu", 48), ("relu", 640), ("tanh", 8), ("tanh", 48)]
        print_table(
            ["Activation", "Width", "Resolve ms", "Fit ms", "Proof ms", "Floor ms"], (times(*case) for case in cases)
        )
        print_table(["Activation", "Median ms", "Slowest ms", "Largest rise"], map(curves, ["step", "relu", "tanh"]))


if __name__ == "__main__":
    main()
