"""From what a user gave to a target that is checked and ready to fit."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from approxlab.contract.requests import Points, TargetSpec
from approxlab.formula import Formula, ambiguity, read_formula
from approxlab.model.activations import Activation
from approxlab.present.numbers import counted
from approxlab.refusal import Notice, Refusal, blamed_on
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data, data_of
from approxlab.targets.domain import check_interval
from approxlab.targets.field import Field, field_of
from approxlab.targets.polyline import curve_through
from approxlab.targets.presets import preset_named
from approxlab.targets.resolve import resolve
from approxlab.targets.target import Target

Box = tuple[tuple[float, float], ...]


def build_target(spec: TargetSpec, activations: Iterable[Activation] = ()) -> Target:
    """It carries the warning if its formula, or a typed one among the `activations`, is ambiguous."""
    target = _as_given(spec)
    doubts = ambiguity(spec.formula, [each.definition for each in activations if not each.name])
    return _with_notices(target, doubts) if doubts else target


@lru_cache(maxsize=6)
def _with_notices(target: Curve | Field | Data, notices: tuple[Notice, ...]) -> Target:
    """Cached, because the work that is kept for a target is found by the target's identity."""
    return replace(target, notices=(*notices, *target.notices))


def _as_given(spec: TargetSpec) -> Curve | Field | Data:
    with blamed_on("target"):
        if spec.points is not None:
            with blamed_on("points"):
                return _from_points(spec.points, spec)
        if spec.preset is not None:
            return from_formula(*preset_named(spec.preset).written_out(spec.dimension))
        return from_formula(spec.formula or "", None if spec.domain is None else tuple(spec.domain))


def _from_points(points: Points, spec: TargetSpec) -> Curve | Data:
    if len(points.x) != len(points.y):
        raise Refusal(f"There are {len(points.x):,} values of x but {len(points.y):,} of y. Give one y for each x.")
    return _from_arrays(np.array([points.x, points.y]).tobytes(), spec.role, spec.holdout)


@lru_cache(maxsize=6)
def _from_arrays(packed: bytes, role: str, holdout: float) -> Curve | Data:
    x, y = np.frombuffer(packed).reshape(2, len(packed) // 16)
    return curve_through(x, y) if role == "curve" else data_of(x, y, holdout)


@lru_cache(maxsize=32)
def from_formula(text: str, domain: Box | None = None) -> Curve | Field:
    with blamed_on("formula"):
        formula = read_formula(text)
    with blamed_on("domain"):
        box = ((0.0, 1.0),) * len(formula.variables) if domain is None else domain
        formula = _over(formula, len(box))
        for interval in box:
            check_interval(*interval)
    with blamed_on("formula"):
        return resolve(formula, *box[0]) if len(box) == 1 else field_of(formula, np.array(box))


def _over(formula: Formula, dimension: int) -> Formula:
    """The formula as a function of one variable for each interval. It need not use them all."""
    names = formula.variables
    if dimension == len(names):
        return formula
    if dimension == 2 and names in (("x",), ("y",)):
        return replace(formula, variables=("x", "y"))
    if dimension > len(names) and names[0] == "x1":
        return replace(formula, variables=tuple(f"x{index + 1}" for index in range(dimension)))
    raise Refusal(
        f"The formula has {counted(len(names), 'variable')} but the domain has {counted(dimension, 'interval')}. "
        "Give one [low, high] for each variable."
    )
