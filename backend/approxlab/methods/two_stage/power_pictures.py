"""Pictures of why stage two is possible for every continuous activation σ that is not a polynomial.

The k-th difference quotient of σ(wr + b) in w is a network, and tends to r^k·σ⁽ᵏ⁾(b) as its step δ shrinks. Powers of r
make exp by Taylor's series. A σ without derivatives is first averaged with shifted copies of itself.
"""

import math

import numpy as np

from approxlab.arrays import Array
from approxlab.methods.charts import Chart, Trace, trace
from approxlab.model.activations import Activation
from approxlab.number_text import about

# These powers are drawn, with these labels.
POWERS = {1: "r", 2: "r²", 3: "r³"}

# The constants below are empirical.
# The slider takes the step δ of the difference quotients from the first value to the second.
LARGEST_DELTA, SMALLEST_DELTA = 2.0, 0.02
# Derivatives are taken with this step, at which a third difference still has about six digits.
FINE_DELTA = 1e-3
# These biases are tried. The offset keeps them off the round numbers, where corners usually lie.
BIASES = np.linspace(-3, 3, 61) + 0.013
# No corner is near a bias if the quotients at the smallest step are within this share of the derivative.
AGREEMENT = 0.05
# A derivative below this share of σ's own size may be rounding, and is not used.
LEAST_DERIVATIVE = 1e-3
# The curves are cut off at this height.
TALLEST_SHOWN = 1.5
# The slider takes the number of the activation's copies from the first value to the second.
FEWEST_COPIES, MOST_COPIES = 2, 24


def _quotient(activation: Activation, k: int, delta: float, r: Array | float, b: Array | float) -> Array:
    """The k-th forward difference quotient of σ(wr + b) in w, at w = 0. It has k + 1 nodes."""
    terms = [(-1) ** (k - i) * math.comb(k, i) * activation(np.asarray(i * delta * r + b)) for i in range(k + 1)]
    quotient: Array = np.sum(terms, axis=0) / delta**k
    return quotient


def _steepest(activation: Activation, k: int) -> tuple[float, float] | None:
    """A bias at which σ's k-th derivative is large, and that derivative; None if none was found."""
    derivative = _quotient(activation, k, FINE_DELTA, 1.0, BIASES - k * FINE_DELTA / 2)
    nearby = np.array([_quotient(activation, k, side * SMALLEST_DELTA, 1.0, BIASES) for side in (-1, 1)])
    exists = (np.abs(nearby - derivative) < AGREEMENT * np.abs(derivative)).all(axis=0)
    usable = exists & (np.abs(derivative) > LEAST_DERIVATIVE * np.abs(activation(BIASES)))
    best = np.where(usable, np.abs(derivative), 0).argmax()
    return (float(BIASES[best]), float(derivative[best])) if usable.any() else None


def powers(activation: Activation, sweep: float) -> Chart:
    r, delta = np.linspace(-1, 1, 201), LARGEST_DELTA * (SMALLEST_DELTA / LARGEST_DELTA) ** sweep
    exact = [trace("r, r² and r³" * (k == 1), "target", r, r**k) for k in POWERS]
    made: list[Trace] = []
    missing: list[str] = []
    with np.errstate(all="ignore"):  # A typed activation may overflow. Such points are left out.
        for k, power in POWERS.items():
            if found := _steepest(activation, k):
                y = _quotient(activation, k, delta, r, found[0]) / found[1]
                shown = np.abs(y) <= TALLEST_SHOWN
                made.append(trace("Networks" * (not made), "network", r[shown], y[shown]))
            else:
                missing.append(power)
    lack = f" No derivative was found to make {' or '.join(missing)}: this σ must be smoothed first." * bool(missing)
    return Chart(
        f"Difference quotients of σ(wr + b) in w, with the step δ = {about(delta, 2)}, each divided by a derivative of "
        f"σ at b. They are networks of 2, 3 and 4 nodes, and tend to r, r² and r³ as δ shrinks.{lack}",
        [*exact, *made],
        "r",
    )


def smoothing(activation: Activation, sweep: float) -> Chart:
    count = round(FEWEST_COPIES * (MOST_COPIES / FEWEST_COPIES) ** sweep)
    z, shifts = np.linspace(-1.5, 1.5, 601), (2 * np.arange(count) + 1) / count - 1
    weights = np.exp(-1 / (1 - shifts**2))
    copies = activation(z - shifts[:, None])
    shown = np.abs(copies) <= TALLEST_SHOWN
    return Chart(
        f"A weighted average of {count} shifted copies of σ is a network of {count} nodes. "
        "With more and more copies, it tends to a smooth function.",
        [
            trace("Activation σ", "target", z, activation(z)),
            *(
                trace("Shifted copies" * (j == 0), "other", z[shown[j]], copy[shown[j]], "faint")
                for j, copy in enumerate(copies)
            ),
            trace("Their average", "network", z, weights @ copies / weights.sum()),
        ],
        "z",
    )
