"""From a Python function to a formula: run it once on symbols, and check the result against its own values.

symbols.py records what NumPy is asked to do, and array_functions.py adds NumPy's functions that are no ufuncs.
terms.py says what each operation means for each dtype, in the words of vocabulary.py. Whatever these do not model
exactly is `Untraceable`. check.py then compares the formula with the function, wherever conditions.py points it.
"""

from collections.abc import Callable
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from approxlab.arrays import Array
from approxlab.formula.render import as_text
from approxlab.formula.tree import Node, Variable
from approxlab.library.functions import Calling, Function
from approxlab.library.tracing.array_functions import converted
from approxlab.library.tracing.check import check
from approxlab.library.tracing.symbols import Symbol, Symbols, only_term
from approxlab.library.tracing.terms import FLOAT, Term, Untraceable, tracing_on
from approxlab.reading import read_formula
from approxlab.refusal import Refusal

__all__ = ["Untraceable", "traced"]


class _SymbolicNumpy(ModuleType):
    """NumPy, but its conversions let symbols through: many functions begin with np.asarray(x, dtype=float)."""

    def __getattr__(self, name: str) -> Any:
        found = getattr(np, name)
        return partial(converted, found) if name in ("array", "asarray", "asanyarray") else found


def traced(function: Function, calling: Calling, box: Array) -> str:
    """The text of a formula that equals the function on the box. It raises `Untraceable` if none is found."""
    names = ["x", "y"][: len(box)] if len(box) <= 2 else [f"x{index + 1}" for index in range(len(box))]
    row = np.array([Symbol(Term(Variable(name), FLOAT)) for name in names], dtype=object).view(Symbols)
    intervals = dict(zip(names, box, strict=True))
    try:
        with tracing_on(intervals, calling.gives_python_floats), np.errstate(all="ignore"):
            tree = only_term(calling(_seeing_symbolic_numpy(function), row[None] if calling.is_vectorised else row))
        # The head keeps a lone x2 from being read as x².
        text = as_text(tree.node) if len(box) <= 2 else f"f({', '.join(names)}) = {as_text(tree.node)}"
        return _checked(text, tree.node, intervals, partial(calling.values, function))
    except Refusal as refusal:
        raise Untraceable(f"no formula can hold it ({refusal.message.partition('. ')[0]})") from None
    except Exception as failure:  # It is the user's code, so it may raise anything.
        raise Untraceable(f"it needs real arrays ({type(failure).__name__}: {str(failure)[:120]})") from None


def _checked(text: str, tree: Node, intervals: dict[str, Array], function: Callable[[Array], Array]) -> str:
    try:
        check(read_formula(text), tree, intervals, function)
    except Untraceable:
        if "π" not in text:
            raise
        # np.pi is a little below π, which shows in the sign of sin(2πx) at x = 1.
        return _checked(text.replace("π", repr(np.pi)), tree, intervals, function)
    return text


def _seeing_symbolic_numpy(function: Function) -> Function:
    """A copy with globals of its own, so that neither NumPy nor the user's module is touched."""
    if not isinstance(function, FunctionType):
        return function
    names = {name: _SymbolicNumpy("numpy") if value is np else value for name, value in function.__globals__.items()}
    copy = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
