"""One traced number: a formula with a dtype. The dtype decides what an operation means, as True + True is True.

Three dtypes are modelled: float64 as the real numbers, int64 where it cannot overflow, and bool as 0 and 1.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import Any
from weakref import ref

import numpy as np
from scipy import special

from approxlab.arrays import Array
from approxlab.formula.tree import Node, Number, walk
from approxlab.library.tracing.vocabulary import (
    ELEMENTWISE,
    FOR_POSITIVE_NUMBERS,
    NOT_FOR_INTEGERS,
    constant,
)
from approxlab.limits import LIMITS
from approxlab.reading.derived import truncated, unequal
from approxlab.rigorous import evaluate
from approxlab.rigorous.enclosures.series import Series

DType = np.dtype[Any]
BOOL, INTEGER, FLOAT = np.dtype(bool), np.dtype(np.int64), np.dtype(float)
# No sum of as many such integers as a formula can hold overflows int64, so only products need checking.
LARGEST_INTEGER = 2.0**50


@dataclass
class Trace:
    """The run of a function on symbols that is under way."""

    intervals: Mapping[str, Array]
    has_python_floats: bool  # The function is otherwise given Python's floats, whose truth values are integers.
    obstacle: "Untraceable | None" = None
    stale: "ref[Array] | None" = None  # An array of plain numbers that a result could not be written into.


TRACE: ContextVar[Trace] = ContextVar("trace")


class Untraceable(BaseException):
    """Why a function cannot be traced, in words that follow "because".

    It is no `Exception`, or a function that catches those would go on to be traced along its fallback alone.
    """

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        if (trace := TRACE.get(None)) and not trace.obstacle:
            trace.obstacle = self


@contextmanager
def tracing_on(intervals: Mapping[str, Array], has_python_floats: bool) -> Iterator[None]:
    """The first obstacle ends the trace, even if a bare `except` hid it or NumPy raised another error in its place."""
    token = TRACE.set(trace := Trace(intervals, has_python_floats))
    try:
        yield
    finally:
        TRACE.reset(token)
        if trace.obstacle:
            raise trace.obstacle from None


@dataclass(frozen=True)
class Term:
    node: Node
    dtype: DType

    def __post_init__(self) -> None:
        # A loop that feeds a value back in can double the tree at each turn.
        if next(islice(walk(self.node), LIMITS.formula_size, None), None):
            raise Untraceable(f"its formula would have over {LIMITS.formula_size:,} parts")


def modelled(dtype: Any) -> DType:
    found: DType = np.dtype(dtype)
    if found.kind == "c":
        raise Untraceable("it uses complex numbers")
    if found not in (BOOL, INTEGER, FLOAT):
        raise Untraceable(f"it computes in {found}, and only float64, int64 and bool can be traced")
    return found


def constant_term(value: Any, dtype: DType) -> Term:
    """A plain number, converted by NumPy itself."""
    number = float(np.asarray(value).astype(modelled(dtype)))
    if not math.isfinite(number):
        raise Untraceable(f"it uses the constant {number}")
    return _in_range(Term(constant(number), dtype))


def cast(term: Term, dtype: DType) -> Term:
    if modelled(dtype) == term.dtype:
        return term
    if dtype == BOOL:
        return Term(unequal(term.node, Number(0)), BOOL)
    is_cut = dtype == INTEGER and term.dtype == FLOAT
    return _in_range(Term(truncated(term.node), INTEGER)) if is_cut else Term(term.node, dtype)


def require_known(ufunc: np.ufunc) -> None:
    name = ufunc.__name__
    if name not in ELEMENTWISE or ufunc not in (getattr(np, name, None), getattr(special, name, None)):
        raise Untraceable(f"it calls {name}, which formulas do not have")


def applied(ufunc: np.ufunc, terms: Sequence[Term], dtype: DType) -> Term:
    """The ufunc's result in this dtype, for terms that already have the dtypes of its loop."""
    name, nodes, loop = ufunc.__name__, [term.node for term in terms], terms[-1].dtype
    if name in FOR_POSITIVE_NUMBERS and not all(range_of(node)[0] >= 0 for node in nodes):
        raise Untraceable(f"it may give {name} a negative number")
    if loop == INTEGER:
        _require_exact_on_integers(name, nodes[-1])
    result = Term(ELEMENTWISE["logical_or" if (name, loop) == ("add", BOOL) else name](*nodes), dtype)
    return _in_range(result) if name in ("multiply", "square", "power") else result


def range_of(node: Node) -> tuple[float, float]:
    """Bounds on its values in the domain. They are NaN or infinite if none are found."""
    boxes = {name: Series.variable(ends[:1], ends[1:], 0) for name, ends in TRACE.get().intervals.items()}
    values = evaluate.series(node, boxes).range
    return float(values.lo[0]), float(values.hi[0])


def _require_exact_on_integers(name: str, last: Node) -> None:
    if name in NOT_FOR_INTEGERS:
        raise Untraceable(f"it applies {name} to integers")
    if name == "power" and not range_of(last)[0] > -1:
        raise Untraceable("it may raise an integer to a negative power")
    if name in ("floor_divide", "remainder", "fmod") and not ((ends := range_of(last))[0] > 0 or ends[1] < 0):
        raise Untraceable("it may divide an integer by 0, which gives 0 in NumPy")


def _in_range(term: Term) -> Term:
    if term.dtype == INTEGER and not all(abs(end) <= LARGEST_INTEGER for end in range_of(term.node)):
        raise Untraceable("its integers may overflow")
    return term
