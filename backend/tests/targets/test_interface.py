"""What curves, fields and data answer alike."""

import numpy as np
import pytest

from approxlab.targets.build import from_formula, from_points
from approxlab.targets.kinds import ByKind, as_curve, as_function

X = np.linspace(1, 3, 20)
CURVE, FIELD = from_formula("x^2", ((1, 3),)), from_formula("x^2 + y^2", ((1, 3), (-2, 2)))
DATA = from_points(X, X**2, holdout=0.25)


@pytest.mark.parametrize(
    ("target", "kind", "variables", "centre"),
    [(CURVE, "curve", ("x",), [2]), (FIELD, "field", ("x", "y"), [2, 0]), (DATA, "data", ("x",), [2])],
)
def test_each_kind_describes_itself(target, kind, variables, centre):
    assert (target.kind, target.variables, target.dimension) == (kind, variables, len(variables))
    assert target.centre.tolist() == centre
    assert target.place(np.array([[0], [1]])).T.tolist() == target.domain.tolist()
    assert target.seen_values == pytest.approx((target.seen_points**2).sum(axis=1))
    assert target.largest_jump == 0


def test_held_out_points_are_not_seen():
    assert len(DATA.seen_points) == 15
    assert not np.isin(DATA.x[DATA.held_out], DATA.seen_points).any()


def test_functions_have_values_in_the_unit_box():
    assert CURVE.values_in_unit_box(np.array([[0.25]])) == pytest.approx([2.25])
    assert FIELD.values_in_unit_box(np.array([[0.5, 0.25]])) == pytest.approx([5])


def test_the_largest_jump_is_the_tallest_of_several():
    assert from_formula("step(x - 0.25) - 3step(x - 0.5)").largest_jump == pytest.approx(3)


def test_a_table_picks_by_kind():
    table = ByKind(curve=lambda curve, by: by * curve.hi, otherwise=lambda target, by: by * target.dimension)
    assert [table(target, 10) for target in (CURVE, FIELD, DATA)] == [30, 20, 10]
    assert [as_curve(target) for target in (CURVE, FIELD, DATA)] == [CURVE, None, None]
    assert [as_function(target) for target in (CURVE, FIELD, DATA)] == [CURVE, FIELD, None]
    with pytest.raises(TypeError, match="data"):
        ByKind(curve=id, field=id)(DATA)
