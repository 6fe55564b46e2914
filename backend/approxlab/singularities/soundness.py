"""Refusing a formula that is undefined or unbounded somewhere on its interval, and saying where."""

from typing import NoReturn

import numpy as np

from approxlab.arrays import Array
from approxlab.formula import Formula
from approxlab.formula.tree import Apply, Number, walk
from approxlab.limits import LIMITS
from approxlab.refusal import Refusal
from approxlab.singularities.shells import Shells
from approxlab.singularities.spots import Spots

AVOID = "Choose an interval that leaves that out."


def checked_values(formula: Formula, x: Array) -> Array:
    values = formula(x)
    if not (np.abs(values) <= LIMITS.magnitude).all():
        order = np.argsort(x)
        _refuse(formula, x[order], values[order])
    return values


def refuse_poles(formula: Formula, spots: Spots, lo: float, hi: float, advice: str = AVOID) -> None:
    """A pole between two floats has finite values all around it, so look at how they grow."""
    if spots.bounded.all():
        return
    shells = Shells(spots, lo, hi, ~spots.bounded)
    poles = shells.peak_diverges(formula(shells.x.ravel()))
    if poles.any():
        _refuse_pole(formula, spots.centre[shells.spot[poles]].min(), advice)


def _refuse_pole(formula: Formula, x: float, advice: str = AVOID) -> NoReturn:
    raise Refusal(
        f"The formula is unbounded near {formula.variables[0]} = {x:.6g}. {advice}",
        kind="unbounded",
    )


def _refuse(formula: Formula, x: Array, values: Array) -> NoReturn:
    name = formula.variables[0]
    undefined = np.isnan(values)
    if undefined.any():
        first = int(undefined.argmax())
        last = first + int(np.append(undefined[first:], False).argmin()) - 1
        start = _boundary(formula, x[first - 1], x[first]) if first else None
        end = _boundary(formula, x[last + 1], x[last]) if last + 1 < len(x) else None
        if first == last and np.isfinite(formula(x[first] + np.ptp(x) * np.array([-1e-9, 1e-9]))).any():
            place = f"at {name} = {x[first]:.6g}, and has no limit there"
        elif start is None:
            place = "on the whole interval" if end is None else f"below {name} = {end:.6g}"
        else:
            place = f"above {name} = {start:.6g}" if end is None else f"from {name} = {start:.6g} to {end:.6g}"
        raise Refusal(
            f"The formula is undefined {place}. Choose an interval on which it is defined{_root_advice(formula)}.",
            kind="undefined",
        )
    worst = x[np.argmax(~(np.abs(values) <= LIMITS.magnitude))]
    if not formula.enclose(np.array([worst]), np.array([worst]), 0).continuous[0]:
        _refuse_pole(formula, worst)
    raise Refusal(
        f"The formula is too large at {name} = {worst:.6g}: values may reach {LIMITS.magnitude:g}. "
        "Scale it down, or choose a shorter interval.",
        kind="too_large",
    )


def _boundary(formula: Formula, defined: float, undefined: float) -> float:
    scale = abs(defined - undefined)
    for _ in range(5):
        between = np.linspace(defined, undefined, 513)
        first = max(int(np.isnan(formula.raw(between)).argmax()), 1)
        defined, undefined = between[first - 1], between[first]
    return 0.0 if abs(defined) < 1e-9 * scale else float(defined)


def _root_advice(formula: Formula) -> str:
    for node, _ in walk(formula.tree):
        match node:
            case Apply("^", (_, Number(exponent))) if exponent % 1 and abs(3 * exponent - round(3 * exponent)) < 1e-9:
                return ", or try cbrt(…), which takes the cube root of a negative number"
    return ""
