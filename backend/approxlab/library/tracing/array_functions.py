"""NumPy's functions that are no ufuncs, for symbols. One that is not listed here cannot be traced.

Each takes only the arguments that it models. Any other is a TypeError, and the function is then sampled.
"""

import math
from collections.abc import Callable
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from approxlab.formula.tree import Node
from approxlab.library.tracing.symbols import (
    FUNCTIONS,
    Recording,
    Selection,
    Symbols,
    choose,
    dtype_of,
    elementwise,
    in_objects,
    operand,
    plain,
)
from approxlab.library.tracing.terms import BOOL, FLOAT, DType, Term, Untraceable
from approxlab.library.tracing.vocabulary import ELEMENTWISE
from approxlab.reading.derived import DERIVED

# NumPy's own code for these only moves entries about, or comes down to ufuncs.
NUMPY_OWN = """shape ndim size reshape ravel squeeze expand_dims atleast_1d atleast_2d transpose swapaxes moveaxis copy
    broadcast_to broadcast_arrays concatenate stack hstack vstack column_stack append split array_split hsplit unstack
    flip roll take tile repeat sum prod max min amax amin ptp any all cumsum cumprod diff average trapezoid fix
    real"""


def converted(conversion: Callable[..., Any], value: Any, dtype: Any = None, **options: Any) -> Any:
    """A conversion such as np.asarray, which NumPy does not let an argument override, that lets symbols through."""
    if not _holds_symbols(value):
        return conversion(value, dtype, **options)
    if isinstance(value, Selection):
        return value.astype(dtype or value.dtype, copy=options.get("copy", conversion is np.array))
    array = operand(conversion(value, dtype=object, **options))
    return array if dtype is None else array.astype(dtype, copy=False)


def _holds_symbols(value: Any) -> bool:
    return isinstance(value, Recording) or (isinstance(value, list | tuple) and any(map(_holds_symbols, value)))


def _numpy_own(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    result = np.empty(0).__array_function__(function, (np.ndarray,), arguments, options)
    if isinstance(result, list | tuple):
        return type(result)(map(_with_one_dtype, result))
    return _with_one_dtype(result)


def _with_one_dtype(result: Any) -> Any:
    """Joining arrays mixes their entries."""
    is_symbolic = isinstance(result, Symbols) or (isinstance(result, np.ndarray) and result.dtype == object)
    return operand(plain(result)) if is_symbolic else result


def _common_dtype(*values: Any) -> DType:
    operands = map(operand, values)
    common: DType = np.result_type(*(each if type(each) in (int, float) else each.dtype for each in operands))
    return common


def _where(condition: Any, then: Any, otherwise: Any) -> Any:
    return choose(condition, then, otherwise, _common_dtype(then, otherwise))


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    lower, upper = (np.maximum, -math.inf), (np.minimum, math.inf)
    limits = [(each, *side) for each, side in ((a_min, lower), (min, lower), (a_max, upper), (max, upper))]
    a = operand(a).astype(_common_dtype(a, *(limit for limit, *_ in limits if limit is not None)))
    for limit, bound, unbounded in limits:
        if limit is not None and not (isinstance(limit, float) and limit == unbounded):
            a = bound(a, limit)
    return a


def _round(a: Any, decimals: int = 0) -> Any:
    if a.dtype != FLOAT:
        raise Untraceable(f"it rounds an array of {a.dtype}")
    if decimals < 0:
        return np.rint(a / 10.0**-decimals) * 10.0**-decimals
    return np.rint(a * 10.0**decimals) / 10.0**decimals if decimals else np.rint(a)


def _select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    dtype = _common_dtype(*choicelist, default)
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        default = choose(condition, choice, default, dtype)
    return default


def _piecewise(x: Any, condlist: Any, funclist: Any, *arguments: Any, **options: Any) -> Any:
    """Each function is given the entries for which its condition holds, and the last condition that holds wins."""
    x = operand(plain(x))
    is_one = isinstance(condlist, Recording) and plain(condlist).shape == x.shape
    masks = [operand(plain(each)).astype(BOOL) for each in ([condlist] if is_one else condlist)]
    if len(funclist) > len(masks):
        masks.append(np.logical_not(reduce(np.logical_or, masks)))
    y = np.zeros_like(x)
    for mask, piece in zip(masks, funclist, strict=True):
        y[mask] = piece(x[mask], *arguments, **options) if callable(piece) else piece
    return y


def _interp(x: Any, xp: Any, fp: Any) -> Any:
    xp, fp = np.asarray(xp, dtype=float), np.asarray(fp, dtype=float)
    if len(xp) < 2 or not (np.diff(xp) > 0).all():
        raise Untraceable("the points that it interpolates do not increase")
    pieces = pairwise(zip(xp.tolist(), fp.tolist(), strict=True))
    return sum(((y1 - y0) / (x1 - x0) * (_clip(x, x0, x1) - x0) for (x0, y0), (x1, y1) in pieces), float(fp[0]))


def _full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    return elementwise(lambda _, term: term, [a, operand(fill_value)], [a.dtype, a.dtype if dtype is None else dtype])


def _filled_with(value: int) -> Callable[..., Any]:
    return lambda a, dtype=None: _full_like(a, value, dtype)


def _norm(x: Any, ord: float | None = None, axis: int | None = None, keepdims: bool = False) -> Any:
    if ord is not None and (not ord >= 1 or not (isinstance(axis, int) or x.ndim == 1)):
        raise Untraceable(f"it takes a norm of the order {ord}")
    x = x.astype(FLOAT)
    over: dict[str, Any] = {"axis": axis, "keepdims": keepdims}
    if ord in (None, 2):
        return np.sqrt(np.sum(x**2, **over))
    return np.max(abs(x), **over) if ord == math.inf else np.sum(abs(x) ** ord, **over) ** (1 / ord)


def _polyval(p: Any, x: Any) -> Any:
    coefficients = operand(getattr(p, "coeffs", p))
    x = operand(x).astype(_common_dtype(coefficients, x))
    if len(coefficients) < 2:
        return x * 0 + coefficients[0]
    return reduce(lambda total, coefficient: total * x + coefficient, coefficients)


def _of_floats(build: Callable[[Node], Node], x: Any) -> Any:
    return elementwise(lambda term: Term(build(term.node), FLOAT), [x], [FLOAT])


def _product(function: Callable[..., Any], *factors: Any) -> Any:
    operands = [operand(each) for each in factors]
    return in_objects(function, operands, np.result_type(*map(dtype_of, operands)))


def _statistic(name: str, a: Any, *arguments: Any, **options: Any) -> Any:
    return getattr(operand(plain(a)), name)(*arguments, **options)


FUNCTIONS.update(
    {
        **{getattr(np, name): partial(_numpy_own, getattr(np, name)) for name in NUMPY_OWN.split()},
        **{function: partial(_product, function) for function in (np.dot, np.inner, np.outer)},
        **{function: partial(_statistic, function.__name__) for function in (np.mean, np.var, np.std)},
        np.einsum: lambda subscripts, *factors: _product(partial(np.einsum, subscripts), *factors),
        np.where: _where,
        np.clip: _clip,
        np.round: _round,
        np.around: _round,
        np.select: _select,
        np.piecewise: _piecewise,
        np.interp: _interp,
        np.full_like: _full_like,
        np.zeros_like: _filled_with(0),
        np.empty_like: _filled_with(0),
        np.ones_like: _filled_with(1),
        np.linalg.norm: _norm,
        np.polyval: _polyval,
        np.sinc: partial(_of_floats, DERIVED["normalised_sinc"]),
        np.i0: partial(_of_floats, ELEMENTWISE["i0"]),
    }
)
