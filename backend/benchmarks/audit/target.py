"""The truth about one formula on one interval: its values, its jumps and its constants."""

import math
from functools import cached_property

import numpy as np
from mpmath import mp  # type: ignore[import-untyped,unused-ignore]

from benchmarks.audit.exact import Exact, constant, from_float
from benchmarks.audit.panels import Floats, cover
from benchmarks.audit.places import Place, Side

LEAST_JUMP = 1e-14  # Of g's height. Derived: the limits are rounded to float64.
TABLE_POINTS = 6_000


class Target:
    """`singular` lists, as exact expressions, each place where the formula is not analytic."""

    def __init__(self, formula: str, lo: float, hi: float, singular: tuple[str, ...] = ()) -> None:
        self.g, self.lo, self.hi, self.length = Exact(formula), lo, hi, hi - lo
        listed = [place for place in map(constant, singular) if lo <= float(place) <= hi]
        # An end that is the float nearest to a place stands for it: sqrt(x-0.3) from 0.3 starts at 3/10 exactly.
        ends = [mp.mpf(end) for end in (lo, hi) if end not in map(float, listed)]
        spots = sorted(listed + ends)
        self.places = []
        for i, spot in enumerate(spots):
            sides = tuple(
                Side(self.g, spot, way, float(abs(spots[i + way] - spot)) / 2, spot in listed)
                for way in (-1, 1)
                if 0 <= i + way < len(spots)
            )
            value = self.g.at(spot) if sides[0].singular else sides[0].limit
            self.places.append(Place(sides, None if value is None else float(value)))
        self.sides = [side for place in self.places for side in place.sides]
        self.panels = cover(self.sides)
        self.doubt = 8 * max(panel.error for panel in self.panels)  # How far the panels may be from g.
        self.height = float(np.abs(self.table[1]).max())
        self.span = float(np.ptp(self.table[1]))
        self.jumps = [place for place in self.places if place.jump > LEAST_JUMP * self.height]
        self.largest_jump = max((place.jump for place in self.jumps), default=0.0)
        self.resolved = self.doubt <= 1e-9 * self.height

    def __call__(self, x: Floats) -> Floats:
        """g to within `doubt`, except exactly on a place."""
        x = np.asarray(x, np.longdouble)
        owners, values = np.searchsorted(self._borders, x), np.empty(len(x))
        for index in np.unique(owners):
            panel, own = self.panels[index], owners == index
            values[own] = panel(panel.side.distance(x[own]))
        return values

    def exactly(self, x: float | np.longdouble) -> list[float]:
        """g(x) from mpmath; or, on a place, its value and limits."""
        x = np.clip(np.longdouble(x), self.places[0].x, self.places[-1].x)  # An end may stand for a place.
        for place in self.places:
            if place.x == x:
                return place.values
        return [float(self.g.near(from_float(x)))]

    @cached_property
    def _borders(self) -> Floats:
        return np.array([p.side.point(p.end if p.side.direction > 0 else p.start) for p in self.panels[:-1]])

    def grid(self, per_panel: int) -> Floats:
        t = np.linspace(-1, 1, per_panel)
        return np.unique(np.concatenate([panel.side.point(panel.distances(t)) for panel in self.panels]))

    @cached_property
    def table(self) -> tuple[Floats, Floats]:
        """A dense graph, from left to right. At a place, x is repeated for the limits and the value."""
        marks = np.array([place.x for place in self.places for _ in place.values])
        x = np.setdiff1d(np.union1d(self.grid(65), np.linspace(self.lo, self.hi, TABLE_POINTS)[1:-1]), marks)
        y = np.append(self(x), [value for place in self.places for value in place.values])
        x = np.append(x, marks)
        order = np.argsort(x, kind="stable")
        return x[order], y[order]

    @cached_property
    def constants(self) -> dict[str, float]:
        """Those of the reply's constants that can be judged."""
        if not self.resolved:
            return {}
        found = {"total_variation": float(np.abs(np.diff(self.table[1])).sum())}
        steep, bent = (any(s.diverges(k, self.height / self.length**k) for s in self.sides) for k in (1, 2))
        if self.jumps or steep:
            return found | {"lipschitz": math.inf, "curvature": math.inf}
        found["lipschitz"] = slope = self._largest_derivative(1)
        if bent:
            found["curvature"] = math.inf
        else:
            kinked = any(place.kink > 1e-9 * slope for place in self.places)
            curvature = math.inf if kinked else self._largest_derivative(2)
            if kinked or curvature < 1e300:
                found["curvature"] = curvature
        return found

    def _largest_derivative(self, order: int) -> float:
        peaks = sorted(((*panel.steepest(order), panel.side) for panel in self.panels), key=lambda peak: -peak[0])
        largest = max(float(abs(side.ladder[-1][order])) for side in self.sides)
        for expected, distance, side in peaks:
            if expected > largest and distance:
                largest = max(largest, float(abs(side.derivatives(distance)[order])))
        return largest
