"""Points that resolve a field's narrow features, such as a spike that falls between all the samples.

Interval arithmetic says how far g may stray, within a box, from what the box's corners show. Boxes where that is a
visible share of g's range are halved, the worst first. Those that end up finer than the samples mark a feature.
"""

from functools import lru_cache

import numpy as np

from approxlab.arrays import Array
from approxlab.rigorous.on_boxes import OnBoxes
from approxlab.targets.boxes import bisected, corners_of, even_edges, grid_of
from approxlab.targets.field import FITTING, SEEN_POINTS, Field, sobol
from approxlab.targets.hidden_peaks import spike_points

# The constants below are empirical.
# In more variables than this a few thousand boxes resolve nothing, and only hidden_peaks.py looks.
MOST_DIMENSION = 6
# The search starts with up to this many boxes, makes up to this many in a round, and has at most this many rounds.
FIRST_BOXES, BOXES_A_ROUND, MOST_ROUNDS = 256, 256, 24
# It may spend this many boxes × variables × operations of the formula.
MOST_WORK = 400_000
# It makes at most this many boxes, however short the formula.
MOST_BOXES = 4_000
# A box is halved only if it may hide more than this share of the target's range.
VISIBLE = 0.03
# Samples see a feature whose boxes are all wider than this share of the domain's sides.
NARROW = 1 / 64
# A wider box is halved only if g may bend there by this many times its range on the box, as it does at a spike.
SHARP = 1.5
# No side is halved below this share of the domain's, which ends the descent into a cusp or a hole.
FINEST = 1e-9
# Interval arithmetic may overstate a box's range this many times without hiding anything.
HIDDEN_MARGIN = 4


@lru_cache(maxsize=8)
def feature_points(field: Field) -> Array:
    """Rows of the domain that resolve features too narrow for the samples. Most fields have none."""
    by_boxes = _centres_of_narrow_boxes(field.on_boxes, field.domain, float(np.ptp(field.y)))
    by_parts = spike_points(field.formula, field.domain, sobol(field.dimension, SEEN_POINTS, FITTING))
    return np.vstack([by_boxes, by_parts])


def _centres_of_narrow_boxes(target: OnBoxes, domain: Array, span: float) -> Array:
    """`span` is the range that samples show."""
    d, lengths = len(domain), np.ptp(domain, axis=1)
    if d > MOST_DIMENSION:
        return np.empty((0, d))
    lo, hi = grid_of(even_edges(domain, FIRST_BOXES))
    budget, found = min(MOST_BOXES, MOST_WORK // (d * target.formula.size)), [np.empty((0, d))]
    with np.errstate(all="ignore"):  # A box with no finite bound is simply one to halve.
        for _ in range(MOST_ROUNDS):
            series = target.along_axes(lo, hi, 2)
            shown = target.formula.raw(*corners_of(lo, hi).reshape(-1, d).T).reshape(len(lo), -1)
            least, most = np.fmin.reduce(shown, axis=1), np.fmax.reduce(shown, axis=1)
            height, sides = series.range.hi - series.range.lo, (hi - lo) / lengths
            sag = np.maximum(*series.sag)
            # Once the corners show a jump, finer boxes would tell nothing more.
            unseen = np.where(series.continuous, height, height - HIDDEN_MARGIN * (most - least))
            doubt = np.fmin(sag.sum(axis=1), unseen)
            span = max(span, float(np.max(most - least, where=np.isfinite(height + most), initial=0.0)))
            needs = np.where(series.continuous[:, None] & np.isfinite(sag), sag, sides * (sag > 0)) * (sides > FINEST)
            is_narrow = (sides < NARROW).any(axis=1)
            is_sharp = is_narrow | ~series.continuous | (sag.sum(axis=1) > SHARP * height)
            open_ = np.flatnonzero((doubt > VISIBLE * span) & is_sharp & needs.any(axis=1))
            # A box whose corners show little of its range comes first: it may hide a spike.
            hidden = (height / (most - least + VISIBLE * span))[open_]
            open_ = open_[np.argsort(-hidden, kind="stable")[: min(BOXES_A_ROUND, max(budget, 0)) // 4]]
            found.append(((lo + hi) / 2)[is_narrow & (height > VISIBLE**2 * span) & np.isfinite(height)])
            if not len(open_):
                break
            lo, hi, _parents = bisected(lo[open_], hi[open_], needs[open_], 2)
            budget -= len(lo)
    return np.vstack(found)
