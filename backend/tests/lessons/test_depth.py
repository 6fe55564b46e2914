"""What the lesson on depth says, where its own `claims` cannot reach it."""

import numpy as np
import pytest

from approxlab import approximate
from approxlab.lessons import lessons


def step_of(name):
    lesson = next(lesson for lesson in lessons().lessons if lesson.name == "depth")
    return next(step for step in lesson.steps if step.id == name)


def folded(depth):
    return approximate({"target": {"preset": "parabola"}, "method": "deep", "options": {"depth": depth}})


def test_the_parabola_is_made_of_composed_teeth():
    step, x = step_of("parabola"), np.linspace(0, 1, 301)
    tooth, expected = x, x
    for j in range(1, 4):
        tooth = 1 - np.abs(1 - 2 * tooth)
        expected = expected - tooth / 4**j
    fit = approximate(step.request)
    assert fit.network(x) == pytest.approx(expected)
    assert "not a power" in step.html
    assert "not a power" in fit.explanation
    assert fit.illustration.caption.startswith("Layer 3 ")


def test_folding_costs_four_nodes_a_layer_and_passes_the_floor_at_five():
    four, five = folded(4), folded(5)
    assert (four.network.width, five.network.width) == (15, 19)
    assert four.errors.sup > four.details["shallow_floor"]
    assert five.proven_sup < five.details["shallow_floor"]


def test_nine_layers_alone_meet_the_challenge():
    assert folded(8).errors.sup > 1e-6
    assert folded(10).details["weights"] > 180
    assert 1 / (8 * 350**2) > 1e-6


def test_each_second_layer_node_works_on_one_half_of_the_sine():
    fit = approximate(step_of("which-target").request)
    first, second, _ = fit.layers
    assert fit.details["pieces"] <= (len(first) + 1) * (len(second) + 1) < fit.details["weights"]
    for node, weight in zip(second, fit.network.layers[-1].weights[0], strict=True):
        # The sine bends downwards before 1/2, and upwards after it.
        assert all((x > 0.5) == (weight > 0) for x in node.crossings)


def test_a_layer_more_does_not_quarter_trainings_error():
    request = step_of("training").request
    errors = [approximate({**request, "options": {"depth": depth}}).errors.l2 for depth in (1, 4)]
    assert errors[1] > errors[0] / 4
