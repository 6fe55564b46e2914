"""The LaTeX of a wide network breaks across lines and pages, and is still the same function."""

import re

import numpy as np
import pytest

from approxlab.contract.networks import NetworkSpec
from approxlab.export.tex import as_latex


def network_of(*sizes):
    random = np.random.default_rng(0)
    layers = [
        {"weights": random.normal(size=(nodes, inputs)).tolist(), "biases": [0.1] * nodes, "activation": "tanh"}
        for inputs, nodes in zip(sizes, [*sizes[1:], 1], strict=True)
    ]
    layers[-1]["activation"] = "identity"
    return NetworkSpec(layers=layers).built


@pytest.mark.parametrize("sizes", [(1, 700), (30, 4), (2, 20, 20)])
def test_no_display_is_too_long_or_too_wide_and_no_term_is_lost(sizes):
    network = network_of(*sizes)
    latex = as_latex(network)
    assert latex.index(r"\allowdisplaybreaks") < latex.index(r"\begin{align*}")
    assert all(display.count(r"\\") < 500 for display in latex.split(r"\begin{align*}"))
    assert max(sum(sign.isdigit() for sign in line) for line in latex.splitlines()) <= 60
    written = re.sub(r"\s|&|\\\\|\\quad|\\(begin|end)(group|\{align\*\})", "", latex)
    for layer in network.layers:
        assert all(
            f"{'-' * (weight < 0)}{abs(weight)}" in written
            for weight in layer.weights.ravel().tolist()
            if abs(weight) > 1e-4
        )
