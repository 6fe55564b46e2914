"""The segments of a field's box along which a floor is likely to be highest.

On a segment, one hidden layer is one hidden layer in one variable, with the same activation and no more nodes. So any
segment's floor is a floor on the box. The choice decides only how high it comes out.
"""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import Activation
from approxlab.refusal import Refusal
from approxlab.targets.boxes import corner_signs
from approxlab.targets.field import Field
from approxlab.targets.narrow_features import feature_points
from approxlab.targets.segments import Segment, segment_of

# The constants below are empirical.
# This many random segments are compared, by the target's values at this many points on each.
CHORDS, POINTS = 192, 97
# The segments between up to this many corners of the box are compared too.
MOST_CORNERS = 16
# The random segments end on a lattice with this many steps along each side of the box.
LATTICE = 16
# A formula with more operations than this gets no floor, as a segment would take too long to resolve.
MOST_OPERATIONS = 600
# Up to this many segments are tried in turn, because one that runs along a hole is refused.
TRIES = 3
# A jump is looked for only if a second difference exceeds this share of the target's range.
JUMP_SHARE = 0.01


@lru_cache(maxsize=16)
def hardest_segments(field: Field, activation: Activation) -> tuple[Segment, ...]:
    """One where g is hardest for these nodes, and one across its largest jump. Either may be missing."""
    has_floor = activation.straight or activation.polynomial is not None
    if field.formula.size > MOST_OPERATIONS or not (has_floor or field.unsure):
        return ()
    starts, ends = _chords(field)
    t = np.linspace(0, 1, POINTS)
    x = starts[:, None] + t[:, None] * (ends - starts)[:, None]
    y = field.formula.raw(*np.moveaxis(x.clip(*field.domain.T), -1, 0))
    y = np.where(np.isfinite(y), y, np.roll(y, -1, axis=1)) / (np.ptp(field.y) or 1.0)
    scores, bends = [], np.abs(np.nan_to_num(np.diff(y, 2)))
    if activation.polynomial is not None:
        basis = np.polynomial.chebyshev.chebvander(2 * t - 1, activation.polynomial.degree())
        scores.append(np.ptp(y - y @ (basis @ np.linalg.pinv(basis)), axis=1))
    elif activation.straight:  # The best error is about ∫|g′| / m with steps, and (∫|g″|^½ / m)² with corners.
        scores.append((np.sqrt(bends) if activation.continuous else np.abs(np.diff(y))).sum(axis=1))
    if activation.continuous and bends.max() > JUMP_SHARE and _may_jump(field):
        scores.append(bends.max(axis=1))
    found = [_first_resolved(field, starts, ends, np.nan_to_num(score)) for score in scores]
    return tuple(segment for segment in found if segment)


def _may_jump(field: Field) -> bool:
    lo, hi = field.domain.T[:, None]
    return not field.on_boxes.along_axes(lo, hi, 2).continuous[0]


def _chords(field: Field) -> tuple[Array, Array]:
    """Between corners, between points of the faces, and through the tallest narrow feature."""
    d, random = field.dimension, np.random.default_rng(0)
    corners = (corner_signs(d) > 0) if 2**d <= MOST_CORNERS else random.random((MOST_CORNERS, d)) > 0.5
    pairs = corners[np.array(np.triu_indices(len(corners), 1))]
    wide = np.clip(np.round(LATTICE * random.uniform(-0.5, 1.5, (2, CHORDS, d))) / LATTICE, 0, 1)
    diagonal = np.array([np.zeros((1, d)), np.ones((1, d))])
    starts, ends = field.place(np.concatenate([diagonal, pairs, wide], axis=1))
    if len(features := feature_points(field)):
        tallest = features[np.nan_to_num(np.abs(field.formula.raw(*features.T) - np.median(field.y))).argmax()]
        starts = np.vstack([starts, np.tile(tallest, (len(corners), 1))])
        ends = np.vstack([ends, field.place(corners * 1.0)])
    return starts, ends


def _first_resolved(field: Field, starts: Array, ends: Array, scores: Array) -> Segment | None:
    for row in np.argsort(-scores, kind="stable")[:TRIES]:
        with suppress(Refusal):
            return _segment(field, tuple(starts[row]), tuple(ends[row]))
    return None


@lru_cache(maxsize=8)
def _segment(field: Field, start: tuple[float, ...], end: tuple[float, ...]) -> Segment:
    return segment_of(field, np.array(start), np.array(end))
