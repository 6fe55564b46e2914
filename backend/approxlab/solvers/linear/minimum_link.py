"""The fewest straight links that stay between a lower and an upper polyline (Imai and Iri 1986).

The region between the polylines is the corridor. Each link runs as far along it as any line can. Of all the lines
that fit so far, only the steepest and the flattest matter. Convex hulls of the two polylines keep those up to date,
in constant time a point on average (O'Rourke 1981).
"""

import math
from dataclasses import dataclass
from itertools import count

Vertex = tuple[float, float, float]  # A point of a hull, and the slope of the edge that leads to it.
# A hull's first vertex has this in place of a slope. Comparisons with NaN are false, so it is never dropped.
NO_EDGE = math.nan
# Empirical: a link leaves within this share of a cell, so the next has room to start.
LATEST_EXIT = 1 - 1e-9
# Empirical: the last link counts as a fraction within these limits, so that the count is never a whole number.
LEAST_FRACTION, MOST_FRACTION = 0.01, 0.99


@dataclass(frozen=True)
class LinkPath:
    links: list[tuple[float, float, float]]  # For each link: the x and y of a point on it, and its slope.
    # For each link but the last, three x that show that no line goes further: where it touches one side of the
    # corridor, where it then touches the other, and where it leaves through the first.
    witnesses: list[tuple[float, float, float]]
    needed: float  # The number of links, with the last as a fraction, so that a search can interpolate.


def minimum_link_path(x: list[float], lower: list[float], upper: list[float], joined: bool, most: int) -> LinkPath:
    """A path through the corridor from `lower` to `upper` over the strictly increasing `x`.

    If `joined`, each link meets the next; otherwise the path may jump between links. A path that needs more than
    `most` links is cut short after most + 1, and `needed` is then an estimate.
    """
    links: list[tuple[float, float, float]] = []
    witnesses: list[tuple[float, float, float]] = []
    # The steepest line runs from (lx, ly), the first vertex of the lower hull, to upper[upper_touch].
    # The flattest runs from (ux, uy), the first vertex of the upper hull, to lower[lower_touch].
    lower_hull, upper_hull = [(x[0], lower[0], NO_EDGE)], [(x[0], upper[0], NO_EDGE)]
    steepest, flattest = math.inf, -math.inf
    (lx, ly, _), (ux, uy, _) = lower_hull[0], upper_hull[0]
    upper_touch = lower_touch = 0
    start, previous_length = 0.0, math.inf
    for i, at, low, high in zip(count(1), x[1:], lower[1:], upper[1:]):
        top, bottom = ly + steepest * (at - lx), uy + flattest * (at - ux)
        if low > top or high < bottom:
            # No line reaches this point, so the link ends where it leaves the corridor, and the next one starts.
            rising = low > top
            px, py, slope, boundary = (lx, ly, steepest, lower) if rising else (ux, uy, flattest, upper)
            touch = upper_touch if rising else lower_touch
            inside = py + slope * (x[i - 1] - px) - boundary[i - 1]
            outside = py + slope * (at - px) - boundary[i]
            share = min(max(inside / (inside - outside), 0.0), LATEST_EXIT) if inside != outside else 0.0
            leaves = x[i - 1] + share * (at - x[i - 1])
            leaves = leaves if leaves < at else x[i - 1]
            links.append((px, py, slope))
            witnesses.append((px, x[touch], leaves))
            start, previous_length = i - 1 + share, i - 1 + share - start
            if len(links) > most:
                return LinkPath(links, witnesses, len(links) * (len(x) - 1) / max(start, 1.0))
            lower_hull = [(leaves, lower[i - 1] + share * (low - lower[i - 1]), NO_EDGE)]
            upper_hull = [(leaves, upper[i - 1] + share * (high - upper[i - 1]), NO_EDGE)]
            steepest, flattest = math.inf, -math.inf
            if joined:
                # The next link must cross this one between its last contact and its exit.
                if rising:
                    upper_hull, flattest = convex_hull(x, upper, touch, i, 1.0), slope
                else:
                    lower_hull, steepest = convex_hull(x, lower, touch, i, -1.0), slope
                upper_touch, lower_touch = (touch, i - 1) if rising else (i - 1, touch)
            (lx, ly, _), (ux, uy, _) = lower_hull[0], upper_hull[0]
            top, bottom = ly + steepest * (at - lx), uy + flattest * (at - ux)

        # This is the hottest loop of a ReLU fit, so the two mirrored halves are written out.
        if high < top:
            steepest, upper_touch = (high - ly) / (at - lx), i
            while len(lower_hull) > 1 and lower_hull[1][2] >= steepest:
                lx, ly, _ = lower_hull[1]
                lower_hull[:2], steepest = [(lx, ly, NO_EDGE)], (high - ly) / (at - lx)
        if low > bottom:
            flattest, lower_touch = (low - uy) / (at - ux), i
            while len(upper_hull) > 1 and upper_hull[1][2] <= flattest:
                ux, uy, _ = upper_hull[1]
                upper_hull[:2], flattest = [(ux, uy, NO_EDGE)], (low - uy) / (at - ux)
            px, py, edge = lower_hull[-1]
            while (slope := (low - py) / (at - px)) >= edge:
                del lower_hull[-1]
                px, py, edge = lower_hull[-1]
            lower_hull.append((at, low, slope))
        if upper_touch == i:
            px, py, edge = upper_hull[-1]
            while (slope := (high - py) / (at - px)) <= edge:
                del upper_hull[-1]
                px, py, edge = upper_hull[-1]
            upper_hull.append((at, high, slope))

    end = x[-1]
    links.append((end, (ly + steepest * (end - lx) + uy + flattest * (end - ux)) / 2, (steepest + flattest) / 2))
    used = (len(x) - 1 - start) / previous_length if 0 < previous_length < math.inf else 1.0
    return LinkPath(links, witnesses, len(links) - 1 + min(max(used, LEAST_FRACTION), MOST_FRACTION))


def convex_hull(x: list[float], boundary: list[float], first: int, past: int, side: float) -> list[Vertex]:
    """The convex hull of boundary[first:past], from below if `side` is 1 and from above if it is −1."""
    hull = [(x[first], boundary[first], NO_EDGE)]
    for i in range(first + 1, past):
        px, py, edge = hull[-1]
        while side * (slope := (boundary[i] - py) / (x[i] - px)) <= side * edge:
            del hull[-1]
            px, py, edge = hull[-1]
        hull.append((x[i], boundary[i], slope))
    return hull
