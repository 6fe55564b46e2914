"""A network's true errors, over all real x. The work is in long doubles, which see between two floats."""

from dataclasses import dataclass

import numpy as np

from benchmarks.audit.networks import Json, network_values
from benchmarks.audit.panels import Floats
from benchmarks.audit.target import Target

JUMP_GAP, JUMP_GAP_FLOATS = 1e-12, 16  # Step networks are excused this share of the interval, or so many floats.
CORNERED = ("step", "relu", "leaky-relu")
BENDS = np.array([0.5, 1, 2, 3, 5, 8, 14, 24])  # Where a smooth node is sampled, either side of its centre.
GAUSS_NODES, GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(3)
MOST_PEAKS = 150
ZOOMS = 5


@dataclass(frozen=True)
class TrueErrors:
    sup: float  # Attained or approached at `worst_at`, as mpmath confirms.
    sup_at_most: float  # With the panels' doubt, and with a jump at an end, which a step network may count.
    l2: float
    l1: float
    worst_at: float


def true_errors(target: Target, network: Json, suspects: tuple[float, ...] = ()) -> TrueErrors:
    stepped = network["layers"][0]["activation"] == "step"
    excused = np.array([place.x for place in target.jumps if stepped], np.longdouble)
    gap = np.maximum(JUMP_GAP * target.length, JUMP_GAP_FLOATS * np.spacing(np.abs(excused).astype(float)))
    marks = np.array([place.x for place in target.places])

    def sizes_at(x: Floats) -> Floats:
        counts = (np.abs(x[:, None] - excused) >= gap).all(axis=1) & ~np.isin(x, marks)
        return np.asarray(np.abs(network_values(network, x) - target(x)) * counts)

    corners, edges = _cells(target, network)
    halves = np.diff(edges)[:, None] / 2
    nodes = (edges[:-1, None] + halves * (1 + GAUSS_NODES)).ravel()
    beside = [_nudged(points, way) for points in (corners, marks, excused - gap, excused + gap) for way in (-1, 1)]
    others = np.clip(np.concatenate([edges, *beside, np.array(suspects)]), marks[0], marks[-1])
    x, index = np.unique(np.append(nodes, others), return_inverse=True)
    sizes = sizes_at(x)
    weights, on_nodes = (halves * GAUSS_WEIGHTS).ravel() / target.length, sizes[index[: len(nodes)]]

    padded = np.pad(sizes, 1)
    tops = np.flatnonzero((sizes >= padded[:-2]) & (sizes >= padded[2:]) & (sizes >= 0.8 * sizes.max()))
    tops = tops[np.argsort(-sizes[tops])[:MOST_PEAKS]]
    left, best, right = (x[np.clip(tops + shift, 0, len(x) - 1)] for shift in (-1, 0, 1))
    rows = np.arange(len(tops))
    for _ in range(ZOOMS):
        near = np.hstack([np.linspace(left, best, 4, endpoint=False, axis=1), np.linspace(best, right, 5, axis=1)])
        zoomed = sizes_at(near.ravel()).reshape(near.shape)
        left, best, right = (near[rows, np.clip(zoomed.argmax(axis=1) + shift, 0, 8)] for shift in (-1, 0, 1))
    heights = zoomed.max(axis=1)

    # Each is a point at which to run the network, and a value of g that it must answer to there.
    trials = [(best[i], target.exactly(best[i])[0]) for i in np.argsort(-heights)[:3] if heights[i]]
    optional = []
    for place in target.places:
        own = [] if place.value is None else [(place.x, place.value)]
        if place.x not in excused:
            trials += own + [(_nudged(place.x, side.direction), side.limit) for side in place.sides]
        elif len(place.sides) == 1:
            optional += own
    points, wanted = map(np.array, zip(*trials, *optional, strict=True))
    found = np.abs(network_values(network, points) - wanted)
    worst = found[: len(trials)].argmax()
    return TrueErrors(
        float(found[worst]),
        float(found.max()) + target.doubt,
        float(np.sqrt(weights @ on_nodes**2)),
        float(weights @ on_nodes),
        float(points[worst]),
    )


def _nudged(x: Floats | np.longdouble, direction: int) -> Floats:
    """Just far enough to be on that side of a corner, whatever the rounding of wx + b."""
    return np.asarray(x + direction * (4 * np.finfo(np.longdouble).eps * np.abs(x) + np.longdouble("1e-400")))


def _cells(target: Target, network: Json) -> tuple[Floats, Floats]:
    """The first layer's corners, and the edges of cells on which f − g is smooth and simple."""
    first = network["layers"][0]
    w, b = np.array(first["weights"], np.longdouble)[:, 0], np.array(first["biases"], np.longdouble)
    z = np.zeros(1) if first["activation"] in CORNERED else np.concatenate([-BENDS, [0], BENDS])
    lo, hi = target.places[0].x, target.places[-1].x
    corners = ((z[:, None] - b[w != 0]) / w[w != 0]).ravel()
    corners = np.unique(np.append(corners[(lo < corners) & (corners < hi)], [lo, hi]))
    parts = 2 if len(corners) > 300 else 6
    between = np.linspace(corners[:-1], corners[1:], parts, endpoint=False).ravel()
    edges = np.concatenate([between, target.grid(17), np.linspace(lo, hi, 257)])
    return corners, np.unique(np.clip(edges, lo, hi))
