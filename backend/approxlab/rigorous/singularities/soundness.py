"""Refusing a formula that is undefined or unbounded somewhere on its interval, and saying where."""

from collections.abc import Callable
from typing import NoReturn

import numpy as np

from approxlab.arrays import Array
from approxlab.formula.tree import Apply, Number, walk
from approxlab.limits import LIMITS
from approxlab.refusal import Refusal
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.singularities.growth import Approaches
from approxlab.rigorous.singularities.singularity import Singularities, Singularity

AVOID = "Choose an interval that leaves that out."


def require_defined(formula: Formula, x: Array, values: Array) -> Array:
    """The formula's values at x, if each is a number within the limit."""
    if not (np.abs(values) <= LIMITS.magnitude).all():
        order = np.argsort(x, axis=None)
        _refuse(formula, x.ravel()[order], values.ravel()[order])
    return values


def refuse_poles(
    singularities: Singularities, advice: str = AVOID, is_patched: Callable[[Singularity], bool] = lambda _: False
) -> None:
    """A pole between two floats has finite values all around it, so the germs on its sides decide.

    `is_patched` may show more cheaply that a point is only a hole.
    """
    formula, singular = singularities.formula, singularities.intervals
    undecided = np.zeros(len(singular), dtype=bool)
    for index in np.flatnonzero(~singular.bounded):
        if (point := singularities.at(index)) and is_patched(point):
            continue
        sides = point.sides(0) if point else [None]
        if point and any(side and side.diverges for side in sides):
            _refuse_pole(formula, point.centre, advice)
        undecided[index] = not all(side and side.bounded for side in sides)
    if undecided.any():
        near = Approaches(singular, singularities.lo, singularities.hi, undecided)
        poles = near.peak_diverges(formula(near.x.ravel()))
        if poles.any():
            _refuse_pole(formula, near.centre[poles].min(), advice)


def _refuse_pole(formula: Formula, x: float, advice: str = AVOID) -> NoReturn:
    raise Refusal(
        f"The formula is unbounded near {formula.variables[0]} = {x:.6g}. {advice}",
        kind="unbounded",
    )


def _refuse(formula: Formula, x: Array, values: Array) -> NoReturn:
    name = formula.variables[0]
    undefined = np.isnan(values)
    if not (undefined[1:] & undefined[:-1]).any():
        refuse_poles(Singularities(formula, x[0], x[-1]))
    if undefined.any():
        first = int(undefined.argmax())
        last = first + int(np.append(undefined[first:], False).argmin()) - 1
        start = _boundary(formula, x[first - 1], x[first]) if first else None
        end = _boundary(formula, x[last + 1], x[last]) if last + 1 < len(x) else None
        if first == last and np.isfinite(formula(x[first] + np.ptp(x) * np.array([-1e-9, 1e-9]))).any():
            place = f"at {name} = {x[first]:.6g}, and no limit was found there"
        elif start is None:
            place = "on the whole interval" if end is None else f"below {name} = {end:.6g}"
        else:
            place = f"above {name} = {start:.6g}" if end is None else f"from {name} = {start:.6g} to {end:.6g}"
        raise Refusal(
            f"The formula is undefined {place}. Choose an interval on which it is defined{_root_advice(formula)}.",
            kind="undefined",
        )
    worst = x[np.argmax(~(np.abs(values) <= LIMITS.magnitude))]
    raise Refusal(
        f"The formula is too large at {name} = {worst:.6g}: values may reach {LIMITS.magnitude:g}. "
        "Scale it down, or choose a shorter interval.",
        kind="too_large",
    )


def _boundary(formula: Formula, defined: float, undefined: float) -> float:
    scale = abs(defined - undefined)
    for _ in range(5):
        between = np.linspace(defined, undefined, 513)
        first = max(int(np.isnan(formula.checked(between)).argmax()), 1)
        defined, undefined = between[first - 1], between[first]
    return 0.0 if abs(defined) < 1e-9 * scale else float(defined)


def _root_advice(formula: Formula) -> str:
    for node, _ in walk(formula.tree):
        match node:
            case Apply("^", (_, Number(exponent))) if exponent % 1 and abs(3 * exponent - round(3 * exponent)) < 1e-9:
                return ", or try cbrt(…), which takes the cube root of a negative number"
    return ""
