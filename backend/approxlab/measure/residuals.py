"""|f − g| at given points in several variables, which both the search for the worst point and the proof need."""

import numpy as np

from approxlab.arrays import Array
from approxlab.model.network import Network
from approxlab.targets.field import Field

# A point at which the formula has a hole is moved inside the domain by this share of each side.
HOLE_CLEARANCE = 1e-9


def sizes_at(field: Field, network: Network, x: Array) -> Array:
    """|f − g| at points of the domain: infinite where f has no value, and 0 where g has none."""
    if not field.unsure:
        return np.fmin(np.abs(network(x) - field(x)), np.inf)
    target = field.formula.checked(*x.T, tolerance=field.value_error)
    # A whole face may be a hole, and finding so many limits would take far too long.
    if (holes := np.isnan(target)).any():
        clearance = HOLE_CLEARANCE * field.lengths
        inside = np.clip(x[holes], field.domain[:, 0] + clearance, field.domain[:, 1] - clearance)
        target[holes] = field.formula.checked(*inside.T, tolerance=field.value_error)
    return np.where(np.isnan(target), 0.0, np.fmin(np.abs(network(x) - target), np.inf))
