"""A relative error needs a target that keeps away from 0. Enclosures decide that, so no zero hides between samples."""

from functools import lru_cache

import numpy as np

from approxlab.arrays import EPS, split_cells
from approxlab.measure.proofs.relative import range_on
from approxlab.refusal import Refusal
from approxlab.rigorous.singularities.isolation import simplest
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.kinds import ByKind

# Derived: a smaller value counts as 0, as its square, which weighs a point in least squares, would underflow.
LEAST_SIZE = 1e-150

# The constants below are empirical.
# Empirical: the search for a zero has this many rounds, cuts each doubtful cell into this many parts, and gives up past
# this many cells.
ROUNDS, PARTS, MOST_CELLS = 200, 8, 20_000
# Empirical: a zero's place is shown to this share of its own size or of the interval's length, whichever is less.
SHOWN_PRECISION = 1e-7

# This advice ends each refusal of a function that has a zero.
WAY_OUT = "Choose an interval without it, or another norm."


@lru_cache(maxsize=16)
def _check_curve(curve: Curve) -> None:
    sign, lo, hi = np.sign(curve.y[0]), curve.x[:-1], curve.x[1:]
    if (curve.y == 0).any():
        zeros = curve.x[curve.y == 0]
        raise _zero_at(curve, zeros[0])
    for _ in range(ROUNDS):
        unsure = ~(range_on(curve, lo, hi)[0] >= LEAST_SIZE)
        if not unsure.any():
            return
        lo, hi = lo[unsure], hi[unsure]
        before, after = sign * curve(lo), sign * curve(hi)
        # Once a zero is certain, only the first is followed.
        if (past := np.flatnonzero(np.minimum(before, after) < LEAST_SIZE)).size:
            lo, hi, before = lo[past[:1]], hi[past[:1]], before[past[:1]]
        if (atomic := hi - lo <= PARTS * np.spacing(np.abs(lo))).any():
            raise _zero_at(curve, lo[atomic.argmax()])
        if len(lo) > MOST_CELLS:
            break
        lo, hi = split_cells(lo, hi, PARTS)
    raise _zero_at(curve, lo[np.abs(curve(lo)).argmin()])


def _zero_at(curve: Curve, x: float) -> Refusal:
    blur = SHOWN_PRECISION * min(abs(x), curve.length) + EPS**2 * curve.length
    place = f"x = {simplest(max(x - blur, curve.lo), min(x + blur, curve.hi), (0.0,)):.12g}"
    if (np.abs(curve.jumps.centre - x) <= blur).any():
        return Refusal(
            f"The target jumps to 0 or across it at {place}, so no relative error is taken. {WAY_OUT}", "norm"
        )
    return Refusal(
        f"The target is 0 at {place}, or too near 0 to tell, so it has no relative error there. {WAY_OUT}", "norm"
    )


def _check_data(data: Data) -> None:
    if (zero := np.abs(data.y) < LEAST_SIZE).any():
        raise Refusal(
            f"The data are 0 at x = {data.x[zero.argmax()]:.12g}, so they have no relative error there. "
            "Leave that point out, or choose another norm.",
            "norm",
        )
    if (change := np.diff(np.sign(data.y)) != 0).any():
        before, after = data.x[change.argmax() :][:2]
        raise Refusal(
            f"The data pass through 0 between x = {before:.12g} and x = {after:.12g}, where a relative error means "
            "nothing. Keep the points of one sign, or choose another norm.",
            "norm",
        )


require_no_zero: ByKind[[], None] = ByKind(curve=lambda curve: _check_curve(curve), data=_check_data)
