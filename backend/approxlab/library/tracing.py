"""From a Python function to a formula: run it once on symbols, and check the result against its own values."""

from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from approxlab.arrays import Array
from approxlab.formula import Formula, read_formula
from approxlab.formula.enclosures.interval import Interval
from approxlab.formula.render import as_text
from approxlab.formula.tree import Variable
from approxlab.library.functions import Calling, Function, random_points
from approxlab.library.symbols import Symbol, Symbols, Untraceable, kept_symbolic, node_of
from approxlab.present.numbers import about
from approxlab.refusal import Refusal

CHECKED_POINTS = 1_000  # Empirical: a wrong trace is wrong almost everywhere, or on a whole branch.
ROUNDINGS = 4  # Empirical: the function and the formula each round, and not always in the same order.


class _SymbolicNumpy(ModuleType):
    """NumPy, but its conversions let symbols through: many functions begin with np.asarray(x, dtype=float)."""

    def __getattr__(self, name: str) -> Any:
        found = getattr(np, name)
        return kept_symbolic(found) if name in ("array", "asarray", "asanyarray") else found


def traced(function: Function, calling: Calling, box: Array) -> str:
    """The text of a formula that equals the function on the box. It raises `Untraceable` if none is found."""
    names = ["x", "y"][: len(box)] if len(box) <= 2 else [f"x{index + 1}" for index in range(len(box))]
    row = np.array([Symbol(Variable(name)) for name in names], dtype=object).view(Symbols)
    try:
        result = calling(_seeing_symbolic_numpy(function), row[None] if calling.is_vectorised else row)
        text = as_text(node_of(np.asarray(result, dtype=object).item()))
        # The head keeps a lone x2 from being read as x².
        text = text if len(box) <= 2 else f"f({', '.join(names)}) = {text}"
        formula = read_formula(text)
    except Refusal as refusal:
        raise Untraceable(f"no formula can hold it ({refusal.message.partition('. ')[0]})") from None
    except Exception as failure:  # It is the user's code, so it may raise anything.
        if isinstance(failure.__cause__, Untraceable):
            raise failure.__cause__ from None
        raise Untraceable(f"it needs real arrays ({type(failure).__name__}: {str(failure)[:120]})") from None
    points = np.vstack([random_points(box, CHECKED_POINTS, seed=1), box.T])
    _check(formula, dict(zip(names, points.T, strict=True)), calling.values(function, points))
    return text


def _seeing_symbolic_numpy(function: Function) -> Function:
    """A copy with globals of its own, so that neither NumPy nor the user's module is touched."""
    if not isinstance(function, FunctionType):
        return function
    names = {name: _SymbolicNumpy("numpy") if value is np else value for name, value in function.__globals__.items()}
    copy = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _check(formula: Formula, coordinates: dict[str, Array], own: Array) -> None:
    axes = [coordinates[name] for name in formula.variables if name in coordinates] or [np.zeros(len(own))]
    with np.errstate(all="ignore"):
        values = formula.raw(*axes)
        rounding = np.nan_to_num(formula.rounding_error(*(Interval(axis, axis) for axis in axes)), posinf=0)
        tolerance = formula.tolerance_for(own[np.isfinite(own)]) + ROUNDINGS * rounding
        agrees = (np.abs(values - own) <= tolerance) | ~(np.isfinite(values) | np.isfinite(own))
    # A corner of the box may be a hole, as 0 is for np.sinc, where the formula takes its limit.
    agrees[CHECKED_POINTS:] |= np.isnan(values[CHECKED_POINTS:])
    if not agrees.all():
        at = int(agrees.argmin())
        place = ", ".join(f"{name} = {about(axis[at])}" for name, axis in coordinates.items())
        raise Untraceable(
            f"its trace gives {values[at]:.15g} at {place}, where the function itself gives {own[at]:.15g} "
            "(it may be random, or depend on the whole array)"
        )
