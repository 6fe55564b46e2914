"""Stand-ins for numbers and arrays, which record what NumPy is asked to do with them.

They use NumPy's two override protocols. A `Symbol` is one number. `Symbols` is an array of them, so NumPy itself does
the indexing and broadcasting. Whatever would need a symbol's value raises `Untraceable`.
"""

import math
from collections.abc import Callable
from functools import partial, reduce
from itertools import islice, pairwise
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from approxlab.formula.reading.derived import DERIVED
from approxlab.formula.tree import Node, apply, walk
from approxlab.library.vocabulary import ELEMENTWISE, constant
from approxlab.limits import LIMITS


class Untraceable(BaseException):
    """Why a function cannot be traced, in words that follow "because".

    It is no `Exception`, or a function that catches those would go on to be traced along its fallback alone.
    """


class _Recording:
    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc is np.matmul:
            return _wrapped(np.matmul(*map(_plain, inputs)))
        if ufunc.__name__ not in ELEMENTWISE:
            raise Untraceable(f"it calls {ufunc.__name__}, which formulas do not have")
        (out,), mask = options.pop("out", (None,)), options.pop("where", True)
        options.pop("dtype", None)
        elementwise = np.frompyfunc(partial(_built, ELEMENTWISE[ufunc.__name__]), ufunc.nin, 1, identity=None)
        result = _wrapped(getattr(elementwise, method)(*map(_plain, inputs), **options))
        result = result if mask is True else _where(mask, result, out)
        if isinstance(out, Symbols):
            out[...] = result
            return out
        return result

    def __array_function__(self, function: Callable[..., Any], _types: Any, arguments: Any, options: Any) -> Any:
        if function in FUNCTIONS:
            return FUNCTIONS[function](*arguments, **options)
        # NumPy's own code either comes down to ufuncs, or asks for a value and fails.
        return _wrapped(np.empty(0).__array_function__(function, (np.ndarray,), arguments, options))

    def __bool__(self) -> NoReturn:
        raise Untraceable("it branches on its argument, as if, and, or, min and max do (np.where can be traced)")

    def __float__(self) -> NoReturn:
        raise Untraceable("it needs its argument as a plain number, as the math module does (np.sin can be traced)")

    __int__ = __index__ = __complex__ = __float__

    def astype(self, dtype: Any, *_: Any, **__: Any) -> Any:
        if np.dtype(dtype).kind == "i":
            return np.trunc(np.positive(self))
        if np.dtype(dtype) != np.float64:
            raise Untraceable(f"it converts to {np.dtype(dtype)}, and formulas are real numbers")
        return _each(lambda u: u, self)

    def clip(self, min: Any = None, max: Any = None) -> Any:
        return _clip(self, min, max)

    def round(self, decimals: int = 0) -> Any:
        return _round(self, decimals)


class Symbol(_Recording, NDArrayOperatorsMixin):
    def __init__(self, node: Node) -> None:
        # A loop that feeds a value back in can double the tree at each turn.
        if next(islice(walk(node), LIMITS.formula_size, None), None):
            raise Untraceable(f"its formula would have over {LIMITS.formula_size:,} parts")
        self.node = node

    def __getattr__(self, name: str) -> Callable[..., "Symbol"]:
        """On a plain array of objects, np.sin calls each element's method `sin`."""
        if name not in ELEMENTWISE:
            raise AttributeError(f"a traced number has no {name}")
        return partial(_built, ELEMENTWISE[name], self)


class Symbols(_Recording, np.ndarray[Any, Any]):  # type: ignore[misc]
    def __getitem__(self, index: Any) -> Any:
        """A mask selects everything here. It takes effect when the result is assigned under the same mask."""
        return self.copy() if isinstance(index, Symbols) else super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, Symbols):
            index, value = ..., _where(index, value, self)
        super().__setitem__(index, value)


def node_of(value: Any) -> Node:
    if isinstance(value, Symbol):
        return value.node
    if np.iscomplexobj(value):
        raise Untraceable("it uses complex numbers")
    if not math.isfinite(value):
        raise Untraceable(f"it uses the constant {value}")
    return constant(float(value))


def kept_symbolic(conversion: Callable[..., Any]) -> Callable[..., Any]:
    """A conversion such as np.asarray, which NumPy does not let an argument override, made to let symbols through."""

    def convert(value: Any, dtype: Any = None, **options: Any) -> Any:
        return value.astype(dtype) if isinstance(value, _Recording) else conversion(value, dtype, **options)

    return convert


def _built(build: Callable[..., Node], *values: Any) -> Symbol:
    return Symbol(build(*map(node_of, values)))


def _plain(value: Any) -> Any:
    return np.asarray(value, dtype=object)


def _wrapped(value: Any) -> Any:
    return value.view(Symbols) if isinstance(value, np.ndarray) and value.dtype == object else value


def _each(build: Callable[..., Node], *values: Any) -> Any:
    return _wrapped(np.frompyfunc(partial(_built, build), len(values), 1)(*map(_plain, values)))


def _where(condition: Any, then: Any, otherwise: Any) -> Any:
    return _each(partial(apply, "where"), condition, then, otherwise)


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    for limit, bound in ((a_min, np.maximum), (min, np.maximum), (a_max, np.minimum), (max, np.minimum)):
        if limit is not None and not (isinstance(limit, float) and math.isinf(limit)):
            a = bound(a, limit)
    return a


def _round(a: Any, decimals: int = 0) -> Any:
    return np.rint(a * 10.0**decimals) / 10.0**decimals if decimals else np.rint(a)


def _select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        default = _where(condition, choice, default)
    return default


def _piecewise(x: Any, condlist: Any, funclist: Any) -> Any:
    """Unlike in np.select, the last condition that holds wins."""
    conditions = [condlist] if isinstance(condlist, _Recording) else list(condlist)
    values = [each(x) if callable(each) else each for each in funclist]
    return _select(conditions[::-1], values[: len(conditions)][::-1], *values[len(conditions) :])


def _interp(x: Any, xp: Any, fp: Any) -> Any:
    pieces = pairwise(zip(xp, fp, strict=True))
    return sum(((y1 - y0) / (x1 - x0) * (_clip(x, x0, x1) - x0) for (x0, y0), (x1, y1) in pieces), next(iter(fp)))


def _full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    return _each(lambda _, value: value, a, fill_value)


def _norm(x: Any, ord: int = 2, axis: int | None = None) -> Any:
    return np.sqrt(np.sum(x**2, axis=axis)) if ord == 2 else np.sum(abs(x) ** ord, axis=axis) ** (1 / ord)


FUNCTIONS: dict[Callable[..., Any], Callable[..., Any]] = {
    np.where: _where,
    np.clip: _clip,
    np.round: _round,
    np.around: _round,
    np.select: _select,
    np.piecewise: _piecewise,
    np.interp: _interp,
    np.full_like: _full_like,
    **{blank: partial(_full_like, fill_value=0) for blank in (np.zeros_like, np.empty_like)},
    np.ones_like: partial(_full_like, fill_value=1),
    np.linalg.norm: _norm,
    np.sinc: partial(_each, DERIVED["normalised_sinc"]),
    np.i0: partial(_each, ELEMENTWISE["i0"]),
    np.polyval: lambda p, x: reduce(lambda total, coefficient: total * x + coefficient, p),
}
