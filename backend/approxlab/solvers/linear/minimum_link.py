"""The fewest straight pieces that stay inside a tube around a polyline (O'Rourke 1981; Imai and Iri 1986).

Each piece runs as far as any line can. Of all the lines that fit so far, only the steepest and the flattest
matter, and convex hulls of the tube's walls keep those two up to date in constant time a point.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from approxlab.runtime.pacing import pause

Vertex = tuple[float, float, float]  # A point of a hull, and the slope of the edge that leads to it.
FIRST = math.nan  # The first vertex has no such edge. Every comparison with this is false, so it is never dropped.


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
    floor, ceiling = [(x[0], lower[0], FIRST)], [(x[0], upper[0], FIRST)]
    steepest, flattest = math.inf, -math.inf
    (fx, fy, _), (cx, cy, _) = floor[0], ceiling[0]
    ceiling_touch = floor_touch = 0
    start, previous_length = 0.0, math.inf
    for i, at, low, high in zip(count(1), x[1:], lower[1:], upper[1:]):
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
            floor = [(leaves, lower[i - 1] + share * (low - lower[i - 1]), FIRST)]
            ceiling = [(leaves, upper[i - 1] + share * (high - upper[i - 1]), FIRST)]
            steepest, flattest = math.inf, -math.inf
            if joined:
                # The next piece must cross this one between its last contact and its exit.
                if rising:
                    ceiling, flattest = _hull(x, upper, touch, i, 1.0), slope
                else:
                    floor, steepest = _hull(x, lower, touch, i, -1.0), slope
                ceiling_touch, floor_touch = (touch, i - 1) if rising else (i - 1, touch)
            (fx, fy, _), (cx, cy, _) = floor[0], ceiling[0]
            top, bottom = fy + steepest * (at - fx), cy + flattest * (at - cx)

        # This is the hottest loop of a ReLU fit, so the two mirrored halves are written out.
        if high < top:
            steepest, ceiling_touch = (high - fy) / (at - fx), i
            while len(floor) > 1 and floor[1][2] >= steepest:
                fx, fy, _ = floor[1]
                floor[:2], steepest = [(fx, fy, FIRST)], (high - fy) / (at - fx)
        if low > bottom:
            flattest, floor_touch = (low - cy) / (at - cx), i
            while len(ceiling) > 1 and ceiling[1][2] <= flattest:
                cx, cy, _ = ceiling[1]
                ceiling[:2], flattest = [(cx, cy, FIRST)], (low - cy) / (at - cx)
            px, py, edge = floor[-1]
            while (slope := (low - py) / (at - px)) >= edge:
                del floor[-1]
                px, py, edge = floor[-1]
            floor.append((at, low, slope))
        if ceiling_touch == i:
            px, py, edge = ceiling[-1]
            while (slope := (high - py) / (at - px)) <= edge:
                del ceiling[-1]
                px, py, edge = ceiling[-1]
            ceiling.append((at, high, slope))

    end = x[-1]
    lines.append((end, (fy + steepest * (end - fx) + cy + flattest * (end - cx)) / 2, (steepest + flattest) / 2))
    used = (len(x) - 1 - start) / previous_length if 0 < previous_length < math.inf else 1.0
    return Passage(lines, exits, len(lines) - 1 + min(max(used, 0.01), 0.99))


def _hull(x: list[float], wall: list[float], first: int, past: int, side: float) -> list[Vertex]:
    hull = [(x[first], wall[first], FIRST)]
    for i in range(first + 1, past):
        px, py, edge = hull[-1]
        while side * (slope := (wall[i] - py) / (x[i] - px)) <= side * edge:
            del hull[-1]
            px, py, edge = hull[-1]
        hull.append((x[i], wall[i], slope))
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
        pause()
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
