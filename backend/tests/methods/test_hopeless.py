"""Scouting refuses an epsilon that smooth nodes cannot reach, and never one that they can."""

import pytest

import approxlab
from approxlab.methods.best import smooth
from approxlab.refusal import Refusal


def test_a_hopeless_epsilon_is_refused_without_the_wide_greedy_search(monkeypatch):
    widths, fit = [], smooth.SEARCHES["normal"]
    monkeypatch.setitem(smooth.SEARCHES, "normal", lambda search, width: widths.append(width) or fit(search, width))
    with pytest.raises(Refusal, match="out of reach"):
        approxlab.approximate("exp(x)", activation="tanh", epsilon=1e-14)
    assert max(widths) <= 16


def test_an_epsilon_that_outlasts_the_scouting_is_met():
    fit = approxlab.approximate("abs(x - 0.3)", activation="tanh", epsilon=2e-5)
    assert fit.proven_sup <= 2e-5
