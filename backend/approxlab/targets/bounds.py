"""Rigorous bounds on the sizes of g′ and g″: from enclosures on the cells, and from germs at the singular points."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import EPS, Array, Indices, Mask, meets_any
from approxlab.formula.singularities.growth import Approaches
from approxlab.formula.singularities.isolation import SingularIntervals
from approxlab.formula.singularities.repaired import Repaired
from approxlab.formula.singularities.singularity import Singularity
from approxlab.targets.cells import Cells
from approxlab.targets.regularity import ENDLESS, Sizes

# These are all empirical.
# Cells are split until a bound is this close to a value that is attained. The fine aim is only for a few cells.
FINE_AIM, FEW_CELLS, COARSE_AIM = 1e-8, 64, 1e-3
LOOSEST = 0.02  # A bound that stays looser than this is reported as unknown.
NEGLIGIBLE = 1e-7  # Of the range, over the interval: a derivative this small needs no tight bound.
ROUNDS = 8
PARTS = 4
MOST_WORK = 400_000  # Cells × operations that splitting may add.
EQUAL_SLOPE_ULPS = 8


@dataclass(frozen=True, eq=False)
class DerivativeBounds:
    function: Repaired
    x: Array  # It holds the ends of every spot, and nearly every extremum of g, g′ and g″.
    y: Array
    value_error: float
    spots: SingularIntervals
    point_in: Callable[[float, float], Singularity | None]

    @cached_property
    def typical_rounding(self) -> float:
        """The radius of the enclosure at most points."""
        radii = np.sort(np.nan_to_num(self._grid.at_points.rad[0], posinf=0))
        return min(float(radii[len(radii) * 9 // 10]), self.value_error)

    @cached_property
    def slope(self) -> Sizes:
        # Float64 bounds the slope at a plain kink, so only the other spots need their germs.
        with np.errstate(all="ignore"):
            bounded = np.isfinite(self._grid.on_cells.magnitude[1])
        steep = meets_any(self.spots.left, self.spots.right, self.x[:-1][~bounded], self.x[1:][~bounded])
        return self._sizes(1, self.spots[steep])

    @cached_property
    def bend(self) -> Sizes:
        return ENDLESS if math.isinf(self.slope.peak) else self._sizes(2, self.spots)

    @cached_property
    def curvature(self) -> float:
        if math.isinf(self.slope.peak) or any(point and _breaks(point, 2) for point in self._points(self.spots)):
            return math.inf
        return self.bend.peak

    @cached_property
    def _grid(self) -> Cells:
        with np.errstate(all="ignore"):
            return Cells.of(self.function, self.x)

    def _points(self, spots: SingularIntervals) -> Iterator[Singularity | None]:
        return map(self.point_in, spots.left.tolist(), spots.right.tolist())

    def _sizes(self, order: int, spots: SingularIntervals) -> Sizes:
        """Of the derivative of that order, with germs for these spots and enclosures everywhere else."""
        points, least_jump = list(self._points(spots)), self.function.zones.negligible if order == 1 else None
        if not all(points):
            broken = any(point and _breaks(point, order, least_jump) for point in points)
            endless = self._oscillates_without_bound(order, spots) | [broken, False, False]
            return Sizes(*np.where(endless, math.inf, math.nan).tolist())
        zones = np.array([_in_zone(point, order, least_jump) for point in points if point]).reshape(-1, 5)
        with np.errstate(all="ignore"):  # A bound that is infinite or NaN is no bound, and is reported as unknown.
            highest, attained, total, least_total, energy = self._on_cells(order, spots, zones)
        highest, attained = np.append(zones[:, 0], highest).max(), np.append(zones[:, 1], attained).max()
        total, least_total = total + zones[:, 2].sum(), least_total + np.nansum(zones[:, 3])
        negligible = self._negligible(order)
        sizes = Sizes(
            float(highest) if highest <= (1 + LOOSEST) * attained + negligible else math.nan,
            float(total) if total <= (1 + LOOSEST) * least_total + negligible * np.ptp(self.x) else math.nan,
            float(energy + zones[:, 4].sum()),
        )
        infinite = np.isinf(zones[:, [0, 2, 4]]).any(axis=0)
        if math.isnan(sizes.peak):
            infinite |= self._oscillates_without_bound(order, spots)
        return Sizes(
            *(math.inf if endless else size for endless, size in zip(infinite, vars(sizes).values(), strict=True))
        )

    def _negligible(self, order: int) -> float:
        return (NEGLIGIBLE * float(np.ptp(self.y)) + 8 * self.value_error + 1e-200) / float(np.ptp(self.x)) ** order

    def _on_cells(
        self, order: int, zones: SingularIntervals, in_zones: Array
    ) -> tuple[float, float, float, float, float]:
        """Outside the zones: a bound on |h| and a size that it attains, bounds on ∫|h| from above and below, and
        one on ∫h². A bound that could not be had is NaN."""
        cells, work = self._grid, MOST_WORK
        while True:
            widths = np.diff(cells.x)
            counts = np.searchsorted(zones.left, cells.x[:-1], "right") <= np.searchsorted(zones.right, cells.x[1:])
            lo, hi = (np.where(counts, bound, 0.0) for bound in cells.derivative_range(order))
            level, level_error = self._levels(cells, order)
            rises, sizes = np.where(counts, np.diff(level), 0.0), np.maximum(hi, -lo)
            # ∫|h| = s·(rise) + 2∫(the part of h whose sign is not s), for either sign s.
            signs, excess = np.where(hi >= -lo, 1.0, -1.0) * counts, 2 * widths * np.maximum(np.minimum(hi, -lo), 0)
            attained, rise = float(np.append(in_zones[:, 1], cells.attained(order)).max()), np.nansum(np.abs(rises))
            negligible = self._negligible(order)
            too_high = (sizes - attained) / (attained + negligible) * np.isfinite(in_zones[:, 0]).all()
            looseness = np.maximum(too_high, 10 * excess / (rise + negligible * np.ptp(self.x)))
            if not len(loose := _worth_splitting(cells, looseness, work // (self.function.size * PARTS))):
                break
            work -= len(loose) * PARTS * self.function.size + MOST_WORK // ROUNDS
            cells = cells.split(self.function, loose, PARTS)
        # The signed rises telescope, so a level's error counts only where the sign changes.
        turns = -np.diff(signs, prepend=0.0, append=0.0)
        used = turns != 0
        rounding = np.abs(turns[used]) @ (level_error[used] + 2 * EPS * np.abs(level[used]))
        total = math.fsum(np.nan_to_num(turns[used] * level[used], posinf=0, neginf=0)) + excess.sum() + rounding
        # On a cell, the mean of h² is the square of h's mean, plus a variance that its range bounds.
        means = np.fmin((np.abs(rises) + level_error[:-1] + level_error[1:]) / widths, sizes)
        energy = widths @ np.minimum(means**2 + (hi - lo) ** 2 / 4, sizes**2) * (1 + 1e-12)
        bounds = np.array([sizes.max() * (1 + 2 * EPS), min(total, widths @ sizes * (1 + 1e-12)), energy])
        peak, total, energy = np.where(np.isfinite(bounds), bounds, np.nan).tolist()
        return peak, attained, total, float(rise), energy

    def _levels(self, cells: Cells, order: int) -> tuple[Array, Array]:
        """The function whose derivative h is, at the points, and its error."""
        mid, rad = cells.at_points.mid[order - 1], cells.at_points.rad[order - 1]
        if order == 2 or (rad <= self.value_error).all():
            return mid, rad
        sharp = rad <= self.value_error
        values = self.y if cells is self._grid else self.function.values(cells.x)
        return np.where(sharp, mid, values), np.where(sharp, rad, self.value_error)

    def _oscillates_without_bound(self, order: int, spots: SingularIntervals) -> Mask:
        """Whether max|h|, ∫|h| and ∫h² are infinite, where h swings too wildly for its germ to show it.

        This alone is judged from samples. It chooses between "infinite" and "unknown", and neither gives a guarantee.
        """
        if not len(spots):
            return np.zeros(3, dtype=bool)
        shells = Approaches(self.spots, self.x[0], self.x[-1], np.isin(self.spots.centre, spots.centre))
        with np.errstate(all="ignore"):
            h = self.function.derivatives(shells.x.ravel(), order)[order]
            wild = shells.peak_diverges(h) & shells.changes_sign(h)
            kinds = wild, wild & shells.integral_diverges(h), wild & shells.integral_diverges(h**2)
        return np.array([kind.any() for kind in kinds])


def _worth_splitting(cells: Cells, looseness: Array, affordable: int) -> Indices:
    """The cells that keep the bounds from the finest aim that can be afforded."""
    splittable = cells.smooth & (np.diff(cells.x) > 2 * PARTS * np.spacing(np.abs(cells.x[1:])))
    for aim, most in ((FINE_AIM, FEW_CELLS), (COARSE_AIM, affordable)):
        loose = np.flatnonzero(~(looseness <= aim) & splittable)
        if len(loose) <= min(most, affordable):
            return loose
    return loose[:0]


def _step_at(point: Singularity, order: int, least_jump: float | None = None) -> float:
    """How far the derivative of that order moves at the point itself. NaN if it has no limits there."""
    limits = point.limits(order)
    path = np.array(limits if order else [*limits[:1], point.value, *limits[1:]])
    step = float(np.abs(np.diff(path)).sum()) if not np.isnan(path).any() else math.nan
    least = EQUAL_SLOPE_ULPS * EPS * float(np.abs(path).max()) if least_jump is None else least_jump
    return 0.0 if np.ptp(path) <= least else step * (1 + 4 * EPS)


def _breaks(point: Singularity, order: int, least_jump: float | None = None) -> bool:
    """Whether the derivative of that order is shown to have no bound at the point."""
    return _step_at(point, order - 1, least_jump) > 0 or any(side and side.diverges for side in point.sides(order))


def _in_zone(point: Singularity, order: int, least_jump: float | None) -> list[float]:
    """The same five numbers as on the cells. Each is infinite if it is shown to be, and NaN if it is not known."""
    step = _step_at(point, order - 1, least_jump)
    rows = np.array([_on_side(point, order, index) for index in range(len(point.edges))])
    peak, energy = (
        (math.inf, math.inf) if step > 0 else (_worst(rows[:, 0], np.max) + step, _worst(rows[:, 3], np.sum) + step)
    )
    if np.isinf(rows[:, 0]).any():
        peak = math.inf
    total = _worst(np.append(rows[:, 2], step), np.sum)
    return [peak, float(rows[:, 1].max()), total, total, energy]


def _worst(bounds: Array, combine: Callable[[Array], np.floating]) -> float:
    return math.inf if np.isinf(bounds).any() else float(combine(bounds))


def _on_side(point: Singularity, order: int, index: int) -> list[float]:
    """A bound on |h|, a size that it comes to, and bounds on ∫|h| and ∫h², on one side of the point."""
    h, level = point.sides(order)[index], point.sides(order - 1)[index]
    if not (h and level):
        return [math.nan, 0.0, math.nan, math.nan]
    peak = math.inf if h.diverges else max(map(abs, h.values)) if h.bounded else math.nan
    moves = h.integral(1)
    if h.sign and level.bounded and not h.bounded:
        # Where h keeps its sign, ∫|h| is just how far the function below it moves.
        moves = float(np.ptp(point.range_towards(order - 1, point.edges[index], 0.0)))
    return [peak, 0.0 if math.isnan(h.limit) else abs(h.limit), moves, h.integral(2)]
