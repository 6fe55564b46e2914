"""What each function's record says of its rounding and its range holds at extreme arguments, against Arb."""

import numpy as np
import pytest
from flint import arb

from approxlab.reading import read_formula
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.exact.points import Points
from approxlab.rigorous.exact.precision import Undecided, Undefined, precision
from approxlab.rigorous.operations import FUNCTIONS

X = np.outer([-1, 1], [1e-200, 1e-9, 0.3, 0.999, 1.7, 26.5, 39.5, 170.5, 709.5, 740.5, 800.5]).ravel()


@pytest.mark.parametrize("name", [name for name, operation in FUNCTIONS.items() if operation.arity == 1])
def test_the_enclosure_and_the_bound_on_rounding_hold(name):
    formula = read_formula(f"{name}(x)")
    bounds, errors = formula.enclose(X, X, 0).range, formula.rounding_error(Interval(X, X))
    compared = 0
    with precision(4_096):
        for x, value, lo, hi, error in np.column_stack([X, formula.raw(X), bounds.lo, bounds.hi, errors]).tolist():
            try:
                truth = formula.exact.run(Points([arb(x)], final=False))
            except (Undefined, Undecided):
                continue
            compared += 1
            assert not truth < lo, x
            assert not truth > hi, x
            assert not abs(truth - value) > error, x
    assert compared >= 6
