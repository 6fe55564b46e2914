"""The view that follows x through the layers, against the closed forms of the teeth."""

import numpy as np
import pytest

from approxlab import approximate


def followed(formula, domain, depth):
    return approximate(formula, domain=domain, method="deep", options={"depth": depth}, view={"layers": True})


def test_an_input_that_only_touches_zero_does_not_cross_it():
    *hidden, _ = followed("3x^2 - x", (0.1, 0.8), 7).layers
    for depth, nodes in enumerate(hidden, 1):
        middles = 0.1 + 0.7 * np.arange(1, 2**depth, 2) / 2**depth
        assert [x for node in nodes for x in node.crossings] == pytest.approx(middles)


def test_in_two_variables_it_runs_along_the_first_through_the_worst_point():
    fit = followed("x*y", [(-1, 2), (0, 1)], 3)
    (output,) = fit.layers[-1]
    x = np.array(output.x)
    assert (x[0], x[-1]) == (-1, 2)
    assert np.abs(output.output - x * fit.worst_at[1]).max() <= fit.proven_sup
    assert output.output == pytest.approx(fit.network(np.column_stack([x, np.full(len(x), fit.worst_at[1])])))
