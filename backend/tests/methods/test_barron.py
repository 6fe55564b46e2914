"""Barron's draws are unbiased, and keep their rate in every dimension."""

import math

import numpy as np
import pytest

from approxlab import approximate
from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import ApproximateRequest
from approxlab.operations.tasks import task_for
from truth import values
from unit_box import BOX, wave


def draws(target, width, count):
    """The constructions alone: measuring and proving so many wide networks would take minutes."""
    tasks = [
        task_for(ApproximateRequest(target=target, method="barron", seed=seed), width, None) for seed in range(count)
    ]
    return [method.build(task) for method, task in tasks]


@pytest.mark.parametrize(("d", "typical"), [(1, 0.06), (2, 0.06), (10, 0.10), (100, 0.18)])
def test_barron_keeps_its_rate_in_every_dimension(d, typical):
    fits = draws({"preset": "wave", "dimension": d}, 1024, 12)
    x = BOX[:1000, :d]
    error = np.sqrt(np.mean([(values(NetworkSpec.of(fit.network), x) - wave(x)) ** 2 for fit in fits]))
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
    fits, x = draws(formula, 8192, 6), BOX[:300, :2]
    mean = np.mean([values(NetworkSpec.of(fit.network), x) for fit in fits], axis=0)
    assert np.sqrt(np.mean((mean - g(*x.T)) ** 2)) <= 1.5 * fits[0].guarantee.value / math.sqrt(6)


def test_a_gaussians_barron_norm_matches_its_closed_form():
    fit = approximate("exp(-((x1-.5)^2+(x2-.5)^2+(x3-.5)^2)/(2·0.2^2))", method="barron")
    assert fit.details["barron_norm"] == pytest.approx(math.sqrt(2 / math.pi) * 1.5 / 0.2)
