"""The fuzzers' checks, on a fixed set of damaged inputs."""

import random

import pytest

from benchmarks import nonsense


@pytest.mark.parametrize("reader", nonsense.READERS)
def test_damaged_input_is_read_soundly_or_refused(reader):
    check, samples = nonsense.READERS[reader]
    luck = random.Random(0)
    for _ in range(2_000):
        check(nonsense.damaged(luck.choice(samples), samples, luck))
