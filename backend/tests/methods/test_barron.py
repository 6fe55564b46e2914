"""Barron's draws are unbiased, and keep their rate in every dimension."""

import math

import numpy as np
import pytest

from approxlab import approximate
from truth import values
from unit_box import BOX, wave


@pytest.fixture(autouse=True)
def short_proofs(monkeypatch):
    """These tests draw many wide networks, and read none of their proofs."""
    monkeypatch.setattr("approxlab.measure.proofs.several.BUDGET", 1.0)
    monkeypatch.setattr("approxlab.measure.proofs.several.SMALL_BUDGET", 1.0)


@pytest.mark.parametrize(("d", "typical"), [(1, 0.06), (2, 0.06), (10, 0.10), (100, 0.18)])
def test_barron_keeps_its_rate_in_every_dimension(d, typical):
    fits = [
        approximate(target={"preset": "wave", "dimension": d}, method="barron", width=1024, seed=seed)
        for seed in range(12)
    ]
    x = BOX[:1000, :d]
    error = np.sqrt(np.mean([(values(fit.network, x) - wave(x)) ** 2 for fit in fits]))
    assert fits[0].details["barron_norm"] == pytest.approx(3 * math.sqrt(d))
    assert typical / 1.7 < error < min(1.7 * typical, fits[0].guarantee.value)


@pytest.mark.parametrize(
    ("formula", "g"),
    [
        (
            "1 - 2exp(-((x-0.2)^2 + (y-0.7)^2)/(2·0.3^2))",
            lambda x, y: 1 - 2 * np.exp(-((x - 0.2) ** 2 + (y - 0.7) ** 2) / 0.18),
        ),
        ("sin(3x+1)^2·cos(2y) - 4", lambda x, y: np.sin(3 * x + 1) ** 2 * np.cos(2 * y) - 4),
        ("x·sqrt(1+y)", lambda x, y: x * np.sqrt(1 + y)),
    ],
)
def test_barron_draws_are_unbiased_for_typed_formulas(formula, g):
    fits, x = (
        [approximate(formula, method="barron", width=8192, seed=seed) for seed in range(6)],
        BOX[:300, :2],
    )
    mean = np.mean([values(fit.network, x) for fit in fits], axis=0)
    assert np.sqrt(np.mean((mean - g(*x.T)) ** 2)) <= 1.5 * fits[0].guarantee.value / math.sqrt(6)


def test_a_gaussians_barron_norm_matches_its_closed_form():
    fit = approximate("exp(-((x1-.5)^2+(x2-.5)^2+(x3-.5)^2)/(2·0.2^2))", method="barron")
    assert fit.details["barron_norm"] == pytest.approx(math.sqrt(2 / math.pi) * 1.5 / 0.2)
