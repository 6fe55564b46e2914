"""The minimum-link path and the minimax line, against linear programs."""

from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog

from approxlab.solvers.linear.minimax import minimax_line, minimax_line_with_flat_end
from approxlab.solvers.linear.minimum_link import minimum_link_path


def random_polyline(seed, count):
    random = np.random.default_rng(seed)
    u = np.append(0, np.cumsum(random.uniform(0.3, 1, count - 1)))
    y = np.cumsum(random.normal(size=count))
    return u / u[-1], (y - y.mean()) / np.ptp(y)


def least_error_at_knots(u, y, corners):
    """Of a broken line with these corners, from the polyline. The difference peaks at a knot of one of them."""
    at = np.union1d(u, corners)
    columns = np.column_stack([np.ones_like(at), at, *(np.maximum(at - corner, 0) for corner in corners)])
    wanted, ones = np.interp(at, u, y), np.ones((len(at), 1))
    costs = np.append(np.zeros(columns.shape[1]), 1)
    limits = np.block([[columns, -ones], [-columns, -ones]]), np.append(wanted, -wanted)
    return linprog(costs, *limits, bounds=(None, None)).fun


def distance(line, u, y):
    at = np.union1d(u, line.u)
    return np.abs(line(at) - np.interp(at, u, y)).max()


def best_line_error(u, y):
    """By Chebyshev's theorem it is the greatest, over all triples of points, of half the middle one's sag."""
    i, j, k = np.array(list(combinations(range(len(u)), 3))).T
    return np.abs(y[j] - y[i] - (y[k] - y[i]) * (u[j] - u[i]) / (u[k] - u[i])).max() / 2


@pytest.mark.parametrize("seed", range(20))
def test_each_separate_link_goes_as_far_as_any_line_can(seed):
    (u, y), tolerance = random_polyline(seed, 25), 0.04
    path = minimum_link_path(u.tolist(), (y - tolerance).tolist(), (y + tolerance).tolist(), False, 100)
    ends = [0.0, *(witness[2] for witness in path.witnesses), 1.0]
    assert len(path.links) > 1
    for (x0, y0, slope), start, end in zip(path.links, ends, ends[1:], strict=False):
        at = np.union1d(u[(u > start) & (u < end)], [start, end])
        assert np.abs(y0 + slope * (at - x0) - np.interp(at, u, y)).max() <= tolerance + 1e-12
        if end < 1:
            further = np.append(at, end + 1e-6)
            assert best_line_error(further, np.interp(further, u, y)) > tolerance


@pytest.mark.parametrize(("seed", "pieces"), [(0, 1), (1, 2), (2, 2), (3, 2), (4, 2), (5, 3), (6, 3), (7, 3), (8, 4)])
def test_no_choice_of_corners_beats_the_minimax_line(seed, pieces):
    u, y = random_polyline(seed, 8)
    line, error = minimax_line(u, lambda error: (y - error, y + error), pieces, 0.1, 1e-12)
    places = np.union1d(u, np.linspace(0, 1, {2: 30, 3: 6}.get(pieces, 2)))[1:-1]
    least = min(least_error_at_knots(u, y, corners) for corners in combinations(places, pieces - 1))
    assert len(line.u) <= pieces + 1
    assert distance(line, u, y) <= error + 1e-9
    assert error <= 1.002 * least


@pytest.mark.parametrize("pieces", [1, 2, 5, 16])
def test_a_parabola_gets_its_known_error(pieces):
    u = np.linspace(0, 1, 801)
    line, _ = minimax_line(u, lambda error: (u**2 - error, u**2 + error), pieces, 0.1, 1e-12)
    assert distance(line, u, u**2) == pytest.approx(1 / (8 * pieces**2), rel=0.003)


@pytest.mark.parametrize("end", [-1, 1])
def test_a_flat_end_is_flat_and_as_long_as_it_can_be(end):
    """For u², a flat piece of length a and a sloping one err by a²/2 and (1 − a)²/8, which agree at a = 1/3."""
    u = np.linspace(0, 1, 301)
    y = (u if end < 0 else 1 - u) ** 2
    line, _ = minimax_line_with_flat_end(end, u, lambda error: (y - error, y + error), 2, 0.1, 1e-12)
    assert line.slopes[0 if end < 0 else -1] == pytest.approx(0, abs=1e-12)
    assert distance(line, u, y) == pytest.approx(1 / 18, rel=0.003)
