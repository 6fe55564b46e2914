"""Finding the places where a formula may not be analytic: kinks, cusps, jumps, holes and poles."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import EPS, Array, Indices, Mask, merged, split_cells
from approxlab.formula.tree import Apply, Node, Number
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.operations import OPERATIONS

# The search starts with this many cells. It is a prime, so that no round frequency hides between their edges.
FIRST_CELLS = 257
# One round of the search has at most this many cells, and for a long formula at most this many cells × operations.
MOST_CELLS, MOST_WORK = 8_192, 327_680
# One round cuts a suspect cell into at most this many parts.
MOST_PARTS = 64
# A cell is not cut once it is this share of the interval's length. That is a few floats, unless it lies near 0.
FINEST = 1e-15
# A singular interval counts as a point if it is within this share of the length, or this many floats. Both are
# empirical.
NARROW, NARROW_FLOATS = 1e-12, 256
# Past this many operations, a formula's terms were measured to be searched faster one by one than together.
LONG = 160


@dataclass(frozen=True)
class SingularIntervals:
    """Disjoint intervals, a few floats wide where the search could close in on a point."""

    left: Array
    centre: Array  # The simplest number inside: 0.3, if the kink is there.
    right: Array
    continuous: Mask
    bounded: Mask

    def __len__(self) -> int:
        return len(self.centre)

    def __getitem__(self, chosen: Mask | Indices) -> "SingularIntervals":
        return SingularIntervals(*(field[chosen] for field in vars(self).values()))

    def narrow(self, length: float) -> Mask:
        """Whether each is a point, as far as floats on an interval of this length can tell."""
        widest = np.maximum(NARROW * length, NARROW_FLOATS * np.spacing(np.abs(self.centre)))
        narrow: Mask = self.right - self.left <= widest
        return narrow

    @staticmethod
    def joined(*parts: "SingularIntervals") -> "SingularIntervals":
        singular = SingularIntervals(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))
        return singular[np.argsort(singular.left, kind="stable")]

    @property
    def points(self) -> Array:
        return np.concatenate([self.left, self.centre, self.right])


def isolate_singularities(formula: Formula, lo: float, hi: float) -> SingularIntervals:
    budget = max(2 * FIRST_CELLS, min(MOST_CELLS, MOST_WORK // formula.size))
    cells = _cells_by_term(formula, lo, hi, budget) if formula.size > LONG else None
    left, right = merged(*(_suspect_cells(formula, lo, hi, budget) if cells is None else cells))
    if not len(left):
        return SingularIntervals(left, left, left, left > 0, left > 0)
    series = formula.enclose(left, right, 0)
    centre = np.array([simplest(a, b, (lo, hi, 0.0)) for a, b in zip(left, right, strict=True)])
    return SingularIntervals(left, centre, right, series.continuous, np.isfinite(series.range.magnitude))


def _terms(node: Node) -> list[Node]:
    """Parts of a formula that, between them, have all its singular points."""
    match node:
        case Apply("/", (inner, Number())):
            return _terms(inner)
        case Apply("^", (inner, Number(power))) if power > 0 and power % 1 == 0:
            return _terms(inner)
        case Apply(operation, arguments) if OPERATIONS[operation].is_analytic:
            return [term for argument in arguments for term in _terms(argument)]
    return [node] if isinstance(node, Apply) else []


def _cells_by_term(formula: Formula, lo: float, hi: float, budget: int) -> Array | None:
    """Searched together, n kinks would cost n terms on n cells. None if the terms have too many singular points."""
    found: list[Array] = [np.empty((2, 0))]
    count = 0
    for term in dict.fromkeys(_terms(formula.tree)):
        found.append(_suspect_cells(Formula(term, term, formula.variables), lo, hi, budget))
        if (count := count + found[-1].shape[1]) > MOST_CELLS // 4:
            return None
    return np.concatenate(found, axis=1)


def _suspect_cells(formula: Formula, lo: float, hi: float, budget: int) -> Array:
    """Two rows of ends. A cell is dropped as soon as interval arithmetic shows the formula to be analytic on it."""
    left, right = split_cells(np.array([lo]), np.array([hi]), FIRST_CELLS)
    found: list[Array] = []
    while len(left):
        series = formula.enclose(left, right, 0)
        suspect = ~series.smooth
        left, right = left[suspect], right[suspect]
        finished = right - left <= np.maximum(FINEST * (hi - lo), 4 * EPS * np.abs(left))
        finished |= _crowded(left, right, budget // 2)
        found.append(np.array([left[finished], right[finished]]))
        left, right = left[~finished], right[~finished]
        left, right = split_cells(left, right, min(MOST_PARTS, budget // max(len(left), 1)))
    return np.concatenate(found, axis=1)


def _crowded(left: Array, right: Array, room: int) -> Mask:
    """The cells to give up on when there are too many: the longest runs, so that lone points go on."""
    if len(left) <= room:
        return np.zeros(len(left), dtype=bool)
    run = np.cumsum(np.append(False, left[1:] > right[:-1]))
    length = np.bincount(run)[run]
    crowded: Mask = length >= np.sort(length)[room // 4]
    return crowded


def simplest(left: float, right: float, favourites: tuple[float, ...]) -> float:
    """One of the favourites if it lies in [left, right], or else the number there with the fewest digits."""
    for favourite in favourites:
        if left <= favourite <= right:
            return favourite
    roundings = (float(f"{(left + right) / 2:.{digits}g}") for digits in range(1, 18))
    return next(number for number in roundings if left <= number <= right)
