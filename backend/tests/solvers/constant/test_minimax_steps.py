"""Against every way of placing the cuts."""

from itertools import combinations

import numpy as np
import pytest

from approxlab.solvers.constant.minimax_steps import best_cuts, best_cuts_between


def error_of(lowest, highest, cuts):
    """Cut k follows point cuts[k]."""
    starts = np.append(0, np.asarray(cuts, dtype=int) + 1)
    return (np.maximum.reduceat(highest, starts) - np.minimum.reduceat(lowest, starts)).max() / 2


def least_error(lowest, highest, most):
    return min(error_of(lowest, highest, cuts) for cuts in combinations(range(len(lowest) - 1), most))


@pytest.mark.parametrize("seed", range(20))
def test_cuts_between_data_are_the_best_of_all(seed):
    random, most = np.random.default_rng(seed), seed % 5
    lowest = random.normal(size=11)
    highest = lowest + random.exponential(0.2, 11) * (seed % 2)
    cuts = best_cuts_between(lowest, highest, most)
    assert len(cuts) <= most
    assert error_of(lowest, highest, cuts) == pytest.approx(least_error(lowest, highest, most), abs=1e-6)


def test_pieces_longer_than_the_lookahead_are_found():
    y = np.arange(3_000.0)
    assert best_cuts_between(y, y, 2).tolist() == [999, 1_999]


@pytest.mark.parametrize("seed", range(20))
def test_cuts_of_a_function_that_only_jumps_are_the_best_of_all(seed):
    y, most = np.random.default_rng(seed).normal(size=10), seed % 5
    cuts, least = best_cuts(y, np.ones(9, dtype=bool), most), least_error(y, y, most)
    assert len(cuts.cell) <= most
    assert error_of(y, y, cuts.cell) == pytest.approx(least, rel=2e-6)
    assert least * (1 - 2e-6) <= cuts.impossible <= least


@pytest.mark.parametrize("seed", range(8))
def test_cuts_of_a_continuous_function_are_the_best_of_all_on_a_fine_grid(seed):
    y = np.random.default_rng(seed).normal(size=5)
    fine = np.interp(np.linspace(0, 4, 81), np.arange(5), y)
    # A piece includes both of its ends, so a cut on the grid is a true cut, at most one grid step from the best.
    on_grid = min(
        max(np.ptp(fine[: i + 1]), np.ptp(fine[i : j + 1]), np.ptp(fine[j:])) / 2
        for i in range(0, 81, 2)
        for j in range(i, 81, 2)
    )
    cuts = best_cuts(y, np.zeros(4, dtype=bool), 2)
    pieces = np.split(y, cuts.cell + 1)
    ends = [y[0], *cuts.level, y[-1]]
    error = max(np.ptp([*piece, ends[k], ends[k + 1]]) for k, piece in enumerate(pieces)) / 2
    assert len(cuts.cell) <= 2
    assert cuts.impossible <= on_grid
    assert cuts.impossible <= error <= cuts.impossible * (1 + 2e-6)
    assert on_grid <= error + 2 * np.abs(np.diff(fine)).max()
