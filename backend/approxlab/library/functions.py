"""A user's Python function: how many variables it has, how it wants them, and its values."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any, SupportsComplex, SupportsFloat

import numpy as np

from approxlab.arrays import Array
from approxlab.number_text import counted
from approxlab.refusal import Refusal

Function = Callable[..., Any]
TRIAL_POINTS = 7  # Empirical: enough that a function which is undefined in places still shows how it is called.
# In more variables than this, a box has too many corners to try them all.
MOST_CORNER_AXES = 8


@dataclass(frozen=True)
class Calling:
    """One way to pass points to a function."""

    is_vectorised: bool  # It takes all the points at once.
    is_unpacked: bool  # It takes an argument for each variable, and not one array of them.

    @property
    def gives_python_floats(self) -> bool:
        return self.is_unpacked and not self.is_vectorised

    def __call__(self, function: Function, rows: Any) -> Any:
        """If it is not vectorised, this takes one row."""
        given = rows.T if self.is_unpacked and self.is_vectorised else rows
        return function(*given) if self.is_unpacked else function(given)

    def values(self, function: Function, points: Array) -> Array:
        """One value for each row, and NaN where there is none."""
        if not len(points):
            return np.empty(0)
        with np.errstate(all="ignore"):
            rows = points.copy()  # The function may write into its argument.
            found = self(function, rows) if self.is_vectorised else [self._value(function, row) for row in rows]
        values = np.asarray(np.ma.asarray(found, float).filled(np.nan) if np.ma.is_masked(found) else found)
        if values.dtype == object and all(isinstance(each, SupportsFloat | SupportsComplex) for each in values.flat):
            values = values.astype(complex)  # They are numbers of another library, such as mpmath.
        if np.iscomplexobj(values):
            values = np.where(values.imag == 0, values.real, np.nan)
        if values.dtype.kind not in "fiub":
            raise TypeError(f"it returned {type(values.flat[0]).__name__}, and not a number")
        if values.size != len(points):
            raise ValueError("it must return one number for each point")
        return values.astype(float).ravel()

    def _value(self, function: Function, row: Array) -> Any:
        try:
            return self(function, row.tolist() if self.is_unpacked else row)
        except (ArithmeticError, ValueError, RuntimeWarning):  # These are raised where NumPy would give NaN.
            return math.nan


UNPACKED = (Calling(True, True), Calling(False, True))
# One point comes first: given all the rows, x[0] + x[1] would add two points, and could pass for an answer.
PACKED = (Calling(False, False), Calling(True, False))


def arguments_of(function: Function) -> int:
    """How many arguments it needs, or 1 if it does not say."""
    if isinstance(function, np.ufunc):
        return function.nin
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return 1
    return max(1, sum(each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD for each in parameters))


def calling_for(function: Function, box: Array) -> Calling:
    """The first way of calling the function that gives a number for each point."""
    needed, dimension = arguments_of(function), len(box)
    if needed not in (1, dimension):
        raise Refusal(
            f"The function takes {counted(needed, 'argument')} but the domain has {counted(dimension, 'interval')}. "
            "Give one (low, high) for each argument.",
            "domain",
        )
    points = random_points(box, TRIAL_POINTS + dimension, seed=0)
    failures = []
    for calling in UNPACKED if needed == dimension else (*PACKED, *UNPACKED):
        try:
            if np.isfinite(calling.values(function, points)).any():
                return calling
        except Exception as failure:  # It is the user's code, so it may raise anything.
            failures.append(failure)
    cause = f"failed with {type(failures[0]).__name__}: {failures[0]}" if failures else "has no real value"
    raise Refusal(
        f"On this domain the function {cause}. Give a function from real numbers to one real number.", "target"
    ) from next(iter(failures), None)


def random_points(box: Array, count: int, seed: int) -> Array:
    return np.random.default_rng(seed).uniform(box[:, 0], box[:, 1], (count, len(box)))


def corners_of(box: Array) -> Array:
    """All of them, or in many variables, the lowest and the highest."""
    return np.array(list(product(*box))) if len(box) <= MOST_CORNER_AXES else box.T
