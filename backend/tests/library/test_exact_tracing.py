"""A trace has the function's own values, whatever dtypes, masks and options it uses. Otherwise there is none."""

import contextlib

import numpy as np
import pytest
from scipy import special

from approxlab.contract.targets import SampledSpec
from approxlab.library import tracing
from approxlab.library.functions import calling_for
from approxlab.library.targets import given
from approxlab.library.tracing import vocabulary
from approxlab.reading import read_formula

LINE, SQUARE = [(-1, 1)], [(-1, 1)] * 2


def assigned(dtype):
    def function(x):
        y = np.zeros_like(x, dtype=dtype)
        y[x > 0] = 2.5 * x[x > 0]
        return y

    return function


def added_under_a_mask(x):
    y = np.ones_like(x)
    y[x > 0.5] += np.sin(x[x > 0.5])
    return y


def summed_in_place(x):
    y = np.zeros(len(x))
    for k in (1, 2):
        y += np.sin(k * x)
    return y


def aliased(x):
    y = np.asarray(x, dtype=float)
    copy = np.array(x)
    y *= 2
    return x + y + copy


def filled(x):
    y = np.empty_like(x)
    y.fill(2)
    y[x < 0] = 0.5
    return y


def aliased_plain_array(x):
    y = same = np.zeros(len(x))
    y += abs(x - 0.3) < 1e-7
    return same + x


def under_another_mask(v):
    y = np.zeros_like(v)
    y[v == v.max()] = v[v == v.min()]
    return y[0]


def bare_except(x):
    with contextlib.suppress(BaseException):
        return 5 if abs(x - 0.3) < 1e-9 else x
    return x


MODELLED = [
    (lambda x: 1.0 * ((x >= 0.5) + (x <= 0.5001)), LINE),
    (lambda x: 1 * (x >= 0) + (x <= 0.5), LINE),
    (lambda x: np.add(x >= 0, x <= 0.5, dtype=int), LINE),
    (lambda x: np.stack([x > 0, x > 0.5]).sum(axis=0), LINE),
    (lambda x: np.stack([x > 0, x > 0.5]).sum(axis=0, dtype=bool), LINE),
    (lambda x: np.stack([x > 0, x > 0.5]).mean(axis=0), LINE),
    (lambda x: np.stack([x > 0, x > 0.5, x]).cumsum(axis=0)[1], LINE),
    (lambda x: np.array([x > 0, x > 0.5]).sum(axis=0), LINE),
    (lambda x: np.where(x > 0, x > 0.5, True) + (x > -0.5), LINE),
    (lambda x: np.select([x > 0.5, x > 0], [x > 0.7, True], False) + (x > 0.2), LINE),
    (lambda x: np.full_like(x, 2.5, dtype=int) + x, LINE),
    (lambda x: np.full_like(x > 0, 2.5) + x, LINE),
    (lambda x: np.array(3 * x, dtype=int) // 2 + (3 * x).astype(int) % 2, LINE),
    (lambda x: np.multiply(x, 3.5, dtype=int, casting="unsafe") + x, LINE),
    (lambda x: x.astype(bool) + 0.0, LINE),
    (lambda x: np.divide(1, x, out=np.ones_like(x), where=abs(x) > 0.5), LINE),
    (lambda x: np.piecewise((3 * x).astype(int), [x > 0], [1.5, lambda k: k / 2]), LINE),
    (lambda x: np.piecewise(x, [x > 0, x > 0.5], [np.sqrt, 7, np.cos]), LINE),
    (lambda x: np.round(25 * x, -1), [(-0.9, 0.9)]),
    (lambda x: np.sign(x - 0.3) + x % 0.3, LINE),
    (lambda x: np.sign(np.sin(2 * np.pi * x)), LINE),
    (lambda x: np.where(x == 0, 1, np.sin(x) / x), LINE),
    (lambda x: np.sqrt(x - 0.3) + (1 - np.cos(x - 0.5)) / (x - 0.5) ** 2, [(0.3, 1)]),
    (lambda x: np.where(abs(x - 0.3) < 1e-8, 5, x), LINE),
    (lambda x: np.multiply.outer(x, [1, 2]).max(axis=1, initial=0.5), LINE),
    (lambda x: np.polyval([3], x) + x * np.float32(0.1), LINE),
    (lambda v: np.linalg.norm(v, np.inf) + np.linalg.norm(v, 1) + v.std(ddof=1) + np.mean(v), SQUARE),
    (lambda v: np.sum(3 * v, dtype=int) + np.sum(v > 0) + np.any(v > 0.5), SQUARE),
    (lambda v: (v > 0) @ [1, 2] + np.dot(v, v) + np.diff(v > 0)[0], SQUARE),
    (lambda x, y: np.sign(x + y - 1) + np.floor(x + y), [(0, 1)] * 2),
    (lambda x, y: np.sinc(np.hypot(x, y)), [(0, 1)] * 2),
    (lambda v: np.einsum("i,i", v, np.real(v)), SQUARE),
    (lambda x, y: np.arctan2(y, x) + np.sinc(x * y), SQUARE),
    *((assigned(dtype), LINE) for dtype in (float, int, bool)),
    *((function, LINE) for function in (added_under_a_mask, summed_in_place, aliased, filled)),
]


@pytest.mark.parametrize("is_checked", [False, True])
@pytest.mark.parametrize(("function", "box"), MODELLED)
def test_a_trace_has_the_functions_own_values(function, box, is_checked, monkeypatch):
    if not is_checked:
        monkeypatch.setattr(tracing, "check", lambda *_: None)
    box = np.array(box, dtype=float)
    calling = calling_for(function, box)
    points = np.random.default_rng(5).uniform(*box.T, (200, len(box)))
    formula = read_formula(tracing.traced(function, calling, box))
    assert formula(*points.T) == pytest.approx(calling.values(function, points), abs=1e-7)


@pytest.mark.parametrize(
    ("function", "box", "cause"),
    [
        (lambda v: v[v != 0].mean(), SQUARE, "mask selects"),
        (lambda v: len(v[v != 0]) + v[0], SQUARE, "mask selects"),
        (lambda v: np.sum(v[v != 0]), SQUARE, "mask selects"),
        (lambda v: v[v != 0][0], SQUARE, "mask selects"),
        (under_another_mask, SQUARE, "mask selects"),
        (lambda v: np.sum(v + 1, where=v != 0), SQUARE, "where="),
        (lambda v: np.linalg.norm(v, 0), SQUARE, "order 0"),
        (lambda v: np.linalg.norm(np.outer(v, v) + 1, 2), SQUARE, "order 2"),
        (lambda x: np.sum([x >= 0.5, x <= 0.5001], axis=0), LINE, "truth values"),
        (lambda x: np.sin(x, dtype=np.float32), LINE, "float32"),
        (lambda x: np.exp(x > 0), LINE, "float16"),
        (lambda x: (x > 0) * np.uint8(200) * 2, LINE, "uint8"),
        (lambda x: (x > 0) ** 2, LINE, "to a power"),
        (lambda x: (1e6 * x).astype(int) ** 4, LINE, "overflow"),
        (lambda x: 5 // (1e7 * x).astype(int), LINE, "by 0"),
        (lambda x: (4 * x).astype(int) & 1, LINE, "to integers"),
        (lambda x: np.nan_to_num(np.sin(x) / x), LINE, "nan_to_num"),
        (lambda x: np.interp(x, [0, 1], [0, 1], left=1e-13), LINE, "left"),
        (lambda x: np.interp(x, [0, 0.5, 0.5, 1], [0, 0, 1, 1]), LINE, "increase"),
        (lambda x: special.beta(x - 1e-9, 2), [(0, 1)], "negative"),
        (aliased_plain_array, LINE, "plain numbers"),
        (bare_except, LINE, "branches"),
    ],
)
def test_what_is_not_modelled_is_not_traced_even_without_the_check(function, box, cause, monkeypatch):
    monkeypatch.setattr(tracing, "check", lambda *_: None)
    box = np.array(box, dtype=float)
    with pytest.raises(tracing.Untraceable, match=cause):
        tracing.traced(function, calling_for(function, box), box)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.fmax(np.sin(x) / x, 0),  # It is 0 at 0, and not its limit.
        lambda x: 1.0 * (np.sin(x) / x > 0),
        lambda x: np.fmin(np.sqrt(abs(x - 0.3) - 1e-7), 5),
        lambda x: np.copysign(1, -(x**2)),
        lambda x: 1.0 * (np.tanh(19.1 * x) < 1),
        lambda x: 1.0 * (np.exp(-1e-12 * x**2) < 1),
        lambda x: (x + 1e16) - 1e16,
        lambda x: np.arctan(1 / (x - 1)),
        lambda x: x // 0.1,
    ],
)
def test_a_function_that_turns_on_floats_is_sampled(function):
    assert "function itself gives" in given(function, (-1, 1)).fields.reason


@pytest.mark.parametrize(
    ("function", "box"),
    [
        (lambda x: np.maximum(x >= 0.5, x <= 0.5 + 1e-7), LINE),
        (lambda x: np.maximum(1.0, (x - 0.3217) ** 2 < 1e-14), LINE),
        (lambda v: np.maximum(1.0, np.sum((v - 0.3217) ** 2) < 1e-8), LINE * 5),
    ],
)
def test_the_check_finds_a_fault_that_shows_only_within_a_narrow_condition(function, box, monkeypatch):
    assert not isinstance(given(function, box).fields, SampledSpec)
    monkeypatch.setitem(vocabulary.ELEMENTWISE, "maximum", vocabulary.ELEMENTWISE["add"])
    assert "function itself gives" in given(function, box).fields.reason
