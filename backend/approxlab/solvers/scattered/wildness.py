"""Whether a fit strays far from the range of the data, where no row holds it. All the numbers here are empirical."""

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.scattered.model import Model, Sample

PROBES = 2_000
# How far a fit may leave the range of y, as a share of that range: between two rows, and anywhere in their box.
MOST_BETWEEN, MOST_IN_BOX = 0.2, 0.4
MOST_CORNER_INPUTS = 3  # With more inputs, even a tame function is far larger at the corners than at any row.
FACE_OVERHANG = 0.1  # The probes are stretched this far beyond each face, and clipped onto it.
# A fit has found the function, whatever that does elsewhere, if it has so many rows for each weight; or if it has the
# smaller number, and the noise is below this share of y's standard deviation.
AMPLE_ROWS, ENOUGH_ROWS, PRECISE = 10, 1.5, 0.01


def is_wild(model: Model, sample: Sample, variance: float) -> bool:
    """`variance` is the estimate of the noise's."""
    rows_per_weight = len(sample) / (model.hidden.size + len(model) + 1)
    random, inputs = np.random.default_rng(0), sample.inputs
    if rows_per_weight >= ENOUGH_ROWS and variance <= PRECISE**2:
        return False
    starts, ends = inputs[random.integers(len(sample), size=(2, PROBES))]
    known, span = np.append(sample.y, model(inputs)), float(np.ptp(sample.y))
    if _leaves(model(starts + random.random((PROBES, 1)) * (ends - starts)), known, MOST_BETWEEN * span):
        return True
    if rows_per_weight >= AMPLE_ROWS:
        return False
    overhang = FACE_OVERHANG if inputs.shape[1] - 1 <= MOST_CORNER_INPUTS else 0
    shares = random.uniform(-overhang, 1 + overhang, (PROBES, inputs.shape[1])).clip(0, 1)
    box = inputs.min(axis=0) + shares * np.ptp(inputs, axis=0)
    # Where the inputs move together, the trend itself may leave the range in the empty parts of the box.
    trend = box @ np.linalg.lstsq(inputs, sample.y)[0]
    return _leaves(model(box), np.append(known, trend), MOST_IN_BOX * span)


def _leaves(values: Array, known: Array, margin: float) -> bool:
    return not known.min() - margin <= values.min() <= values.max() <= known.max() + margin
