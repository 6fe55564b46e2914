"""The fuzzers' checks, on a fixed set of damaged inputs."""

import random

import pytest

from benchmarks import nonsense


@pytest.mark.parametrize(
    ("check", "samples"),
    [(nonsense.check_formula, [text.encode() for text in nonsense.FORMULAS]), (nonsense.check_table, nonsense.TABLES)],
    ids=["formulas", "tables"],
)
def test_damaged_input_is_read_soundly_or_refused(check, samples):
    luck = random.Random(0)
    for _ in range(2_000):
        check(nonsense.damaged(luck.choice(samples), samples, luck))
