"""The fewest straight pieces that stay inside a tube around a polyline (O'Rourke 1981; Imai and Iri 1986).

Each piece runs as far as any line can. Of all the lines that fit so far, only the steepest and the flattest
matter, and convex hulls of the tube's walls keep those two up to date in constant time a point.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

Point = tuple[float, float]


@dataclass(frozen=True)
class Passage:
    lines: list[tuple[float, float, float]]  # For each piece: a point on it, and its slope.
    # For each piece but the last: where it starts, where it leaves the tube, and the two contacts that force it out.
    exits: list[tuple[float, float, float]]
    pieces: float  # With the last one counted as the fraction that is used of it.


def thread(x: list[float], lower: list[float], upper: list[float], joined: bool, most: int) -> Passage:
    """Stops early once `most` pieces are spent, and then estimates how many it would take."""
    lines: list[tuple[float, float, float]] = []
    exits: list[tuple[float, float, float]] = []
    # The steepest line runs from floor[0] up to a point of the ceiling; the flattest from ceiling[0] to the floor.
    floor, ceiling = [(x[0], lower[0])], [(x[0], upper[0])]
    steepest, flattest = math.inf, -math.inf
    (fx, fy), (cx, cy) = floor[0], ceiling[0]
    ceiling_touch = floor_touch = 0
    start, previous_length = 0.0, math.inf
    for i in range(1, len(x)):
        at, low, high = x[i], lower[i], upper[i]
        top, bottom = fy + steepest * (at - fx), cy + flattest * (at - cx)
        if low > top or high < bottom:
            rising = low > top
            px, py, slope, wall = (fx, fy, steepest, lower) if rising else (cx, cy, flattest, upper)
            touch = ceiling_touch if rising else floor_touch
            inside = py + slope * (x[i - 1] - px) - wall[i - 1]
            outside = py + slope * (at - px) - wall[i]
            share = min(max(inside / (inside - outside), 0.0), 1 - 1e-9) if inside != outside else 0.0
            leaves = x[i - 1] + share * (at - x[i - 1])
            leaves = leaves if leaves < at else x[i - 1]
            lines.append((px, py, slope))
            exits.append((px, x[touch], leaves))
            start, previous_length = i - 1 + share, i - 1 + share - start
            if len(lines) > most:
                return Passage(lines, exits, len(lines) * (len(x) - 1) / max(start, 1.0))
            floor = [(leaves, lower[i - 1] + share * (low - lower[i - 1]))]
            ceiling = [(leaves, upper[i - 1] + share * (high - upper[i - 1]))]
            steepest, flattest = math.inf, -math.inf
            if joined:
                # The next piece must cross this one between its last contact and its exit.
                if rising:
                    ceiling, flattest = _hull(x, upper, touch, i, 1.0), slope
                else:
                    floor, steepest = _hull(x, lower, touch, i, -1.0), slope
                ceiling_touch, floor_touch = (touch, i - 1) if rising else (i - 1, touch)
            (fx, fy), (cx, cy) = floor[0], ceiling[0]
            top, bottom = fy + steepest * (at - fx), cy + flattest * (at - cx)

        if high < top:
            steepest = (high - fy) / (at - fx)
            while len(floor) > 1 and (tilt := (high - floor[1][1]) / (at - floor[1][0])) <= steepest:
                del floor[0]
                steepest, (fx, fy) = tilt, floor[0]
            ceiling_touch = i
        if low > bottom:
            flattest = (low - cy) / (at - cx)
            while len(ceiling) > 1 and (tilt := (low - ceiling[1][1]) / (at - ceiling[1][0])) >= flattest:
                del ceiling[0]
                flattest, (cx, cy) = tilt, ceiling[0]
            floor_touch = i
            _extend(floor, at, low, -1.0)
        if ceiling_touch == i:
            _extend(ceiling, at, high, 1.0)

    end = x[-1]
    lines.append((end, (fy + steepest * (end - fx) + cy + flattest * (end - cx)) / 2, (steepest + flattest) / 2))
    used = (len(x) - 1 - start) / previous_length if 0 < previous_length < math.inf else 1.0
    return Passage(lines, exits, len(lines) - 1 + min(max(used, 0.01), 0.99))


def _extend(hull: list[Point], x: float, y: float, side: float) -> None:
    while len(hull) > 1:
        (ax, ay), (bx, by) = hull[-2], hull[-1]
        if side * ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) > 0:
            break
        hull.pop()
    hull.append((x, y))


def _hull(x: list[float], wall: list[float], first: int, past: int, side: float) -> list[Point]:
    hull: list[Point] = []
    for i in range(first, past):
        _extend(hull, x[i], wall[i], side)
    return hull


def narrowest(
    attempt: Callable[[float], Passage], pieces: int, guess: float, least: float, precision: float
) -> tuple[Passage, Passage | None, float]:
    """Search for the narrowest tube that `pieces` can pass: a passage through it, one that fails just inside it,
    and its radius. The count falls like radius^(−1/2), which steers the search."""
    passed: Passage | None = None
    failed: Passage | None = None
    low, high, radius, stuck = 0.0, math.inf, max(guess, least), 0
    while True:
        passage = attempt(radius)
        fits = len(passage.lines) <= pieces
        if fits:
            passed, high, stuck = passage, radius, max(stuck, 0) + 1
        else:
            failed, low, stuck = passage, radius, min(stuck, 0) - 1
        if passed and (high <= least or high <= low * (1 + precision)):
            return passed, failed, high
        if passed and failed:
            share = (failed.pieces - pieces) / (failed.pieces - passed.pieces) if abs(stuck) < 3 else 0.5
            margin = min(0.5, 0.9 * math.log1p(precision) / math.log(high / low))
            radius = low * (high / low) ** min(max(share, margin), 1 - margin)
        else:
            push = (1 + precision / 2) ** (4 ** min(abs(stuck) - 1, 5))
            radius = max(least, radius * (passage.pieces / pieces) ** 2 * (1 / push if fits else push))
