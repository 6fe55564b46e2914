import numpy as np
import pytest

import approxlab
from approxlab.contract.sections import SectionRequest
from approxlab.operations.sections import section

TARGET = {"formula": "x1 + 10*x2*x3", "domain": [[0, 1], [0, 2], [0, 3]]}
RAMP = {
    "layers": [
        {"weights": [[1, 1, 1]], "biases": [-2.1234], "activation": "relu"},
        {"weights": [[2]], "biases": [0], "activation": "identity"},
    ]
}


def section_of(**fields):
    return section(
        SectionRequest(**{"target": TARGET, "network": RAMP, "axes": (2, 0), "through": [0, 0.5, 0]} | fields)
    )


def test_a_slice_holds_the_target_and_the_network():
    plane = section_of(side=7).slice
    x3, x1 = np.meshgrid(plane.x, plane.y)
    assert np.allclose(plane.target, x1 + 5 * x3)
    assert np.allclose(plane.network, 2 * np.maximum(x1 + 0.5 + x3 - 2.1234, 0))


def test_a_cut_follows_its_segment_and_holds_the_corner():
    cut = section_of(cut=[[0, 1], [3, 0]]).cut
    along = np.array(cut.along)
    assert np.allclose(cut.target, 1 - along + 15 * along)
    assert np.allclose(cut.network, 2 * np.maximum(2 * along - 0.6234, 0))
    assert np.abs(along - 0.3117).min() < 1e-9


@pytest.mark.parametrize(
    ("fields", "reason"),
    [({"target": "x"}, "two or more"), ({"target": "x*y"}, "3 inputs"), ({"axes": (1, 1)}, "two different axes")],
)
def test_what_has_no_such_section_is_refused(fields, reason):
    with pytest.raises(approxlab.Refusal, match=reason):
        section_of(**fields)


def test_a_slice_passes_through_the_centre_unless_the_worst_point_is_asked_for():
    usual, worst = (
        approxlab.approximate(target=TARGET, method="random", width=2, view=view)
        for view in ({}, {"through_worst": True})
    )
    assert usual.plot.through == [0.5, 1, 1.5]
    assert worst.plot.through == worst.worst_at
    true, predicted = worst.plot.worst
    assert abs(true - predicted) == pytest.approx(worst.errors.sup)
