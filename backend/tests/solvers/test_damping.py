"""The damping loop, on Rosenbrock's valley and on scripted losses."""

from types import SimpleNamespace

import numpy as np
import pytest

from approxlab.solvers.damping import Schedule, descend


def at(x, y):
    residuals = np.array([10 * (y - x * x), 1 - x])
    return SimpleNamespace(place=np.array([x, y]), residuals=residuals, loss=residuals @ residuals)


def gauss_newton(state, damping, _):
    jacobian = np.array([[-20 * state.place[0], 10], [-1, 0]])
    return at(*state.place - np.linalg.solve(jacobian.T @ jacobian + damping * np.eye(2), jacobian.T @ state.residuals))


@pytest.mark.parametrize("tries", [1, 5])
def test_it_finds_the_bottom_of_rosenbrocks_valley(tries):
    end, _ = descend(at(-1.2, 1), gauss_newton, Schedule(first=0.1, fall=3, rise=4, tries=tries), 100)
    assert end.place == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("changes", "losses", "last", "dampings"),
    [
        ({}, [9, np.nan, 11, 8], 8, [1, 0.5, 5, 50]),
        ({"hopeless": 20}, [11, 11, 1], 10, [1, 10]),
        ({"slow_gain": 0.2, "most_slow_steps": 2}, [9, 5, 4.5, 4.4, 1], 4.4, [1, 0.5, 0.25, 0.125]),
        ({"tries": 2}, [11, 9, 11, 11, 1], 9, [1, 10, 5, 50]),
        ({"tries": 2}, [None, 1], 10, [1]),
        ({}, [0, 0], 0, [1]),
    ],
    ids=["only gains are taken", "hopeless", "slow", "every trial fails", "nothing to try", "exact"],
)
def test_it_follows_its_schedule(changes, losses, last, dampings):
    asked = []

    def trial(_state, damping, _left):
        asked.append(damping)
        return None if (loss := losses[len(asked) - 1]) is None else SimpleNamespace(loss=loss)

    end, _ = descend(SimpleNamespace(loss=10), trial, Schedule(first=1, fall=2, rise=10, **changes), len(losses))
    assert (end.loss, asked) == (last, dampings)
