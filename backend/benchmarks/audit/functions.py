"""Generated Python functions, traced or sampled. Their own values are the truth that each claim is held to."""

import math
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from scipy import special

import approxlab
from approxlab.arrays import Array
from benchmarks.audit.judge import Finding
from benchmarks.audit.networks import Json
from benchmarks.audit.trial import Outcome

FAMILY = "functions"
# The function's own rounding may put it this share of its size beyond a claim about its formula.
ROUNDING = 1e-9
# The truth is taken at this many points. Half of their coordinates are at or beside the numbers in MARKS.
POINTS = 20_000
# Conditions are written at these numbers, and some are as narrow as NARROW.
MARKS, NARROW = (-0.5, 0, 0.25, 0.3, 0.5, 1), (1e-2, 1e-4, 1e-7)
# A measured error that the truth exceeds by this factor is counted. One that exceeds the truth by it is false.
MISSED = 1.05

# In these templates u and w stand for numbers, m and n for masks, and k for integers.
NUMBERS = """np.sin(3*{u}); np.tanh({u}); np.abs({u}); special.erf({u}); {u} * {w}; {u} + {w}; {u} - {m}; {m} * {u}
    1.0 * {m}; {k} / 2; np.maximum({u}, {w}); np.clip({u}, 0, 0.5); np.where({m}, {u}, {w}); np.sign({u} - {c})
    np.select([{m}, {n}], [{u}, 2], 0.5); np.piecewise({u}, [{m}], [np.cos, 0.25]); np.round(2 * {u}); {u} % 0.7
    np.heaviside({u} - {c}, 0.5); np.copysign(1, {u}); np.fmax(np.sqrt({u}), 0.1); np.nan_to_num({u} / {w}).clip(-2, 2)
    np.float32(0.1) * {u}; np.sin({u}, dtype=np.float32) + 0.0 * {w}; np.interp({u}, [0, 0.5, 1], [0, 1, 0.5])
    assigned({u}, {m}, {w}, float); assigned({u}, {m}, {w}, int) * 1.0; np.stack([{m}, {n}]).mean(axis=0)
    np.add({u}, 1, out=np.zeros_like({u}), where={m}); np.sqrt(np.abs({u})); np.sinc({u}); special.dawsn({u})"""
MASKS = """({u} > {c}); ({x} <= {c}); ({x} >= {c}); ({x} == {c}); ({x} != {c}); (np.abs({x} - {c}) < {e})
    (({x} >= {c}) + ({x} <= {c} + {e})); ({m} + {n}); ({m} * {n}); ({m} | {n}); ({m} ^ {n}); (~{m}); {u}.astype(bool)"""
INTEGERS = """(3 * {u}).astype(int); (1 * {m} + {n}); np.add({m}, {n}, dtype=int); np.sum([{m}, {n}], axis=0)
    np.stack([{m}, {n}]).sum(axis=0); ({k} // 2); ({k} % 2); ({k} & 1); np.full_like({u}, 1.5, dtype=int)"""
# Functions of one point, as an array v.
OF_A_POINT = """v[v != {c}].sum(); v[v > {c}].size * v[0]; np.sum(3 * v, dtype=int); np.sum(v, where=v != {c})
    np.linalg.norm(v - {c}, np.inf); np.linalg.norm(v, 0); v.std(); np.sum(v > {c}); np.any(v == {c}) + v[0]
    1.0 * ((v[0] >= {c}) + (v[1] <= {c})); math.hypot(*v); max(v); (v > {c}) @ (v < 0.5) * 1.0; np.prod(v); np.ptp(v)
    np.median(v); np.where(np.sum((v - {c})**2) < {e}, 2, v[1]); np.mean(v**2, dtype=np.float32)"""


def assigned(into: Array, mask: Any, values: Array, dtype: type) -> Array:
    result: Array = np.array(2 * into, dtype=dtype)
    result[mask] = 3 * values[mask]
    return result


@dataclass(frozen=True)
class FunctionCase:
    id: str
    formula: str  # A lambda, as source text.
    settings: Json
    family: str = FAMILY

    @property
    def function(self) -> Callable[..., Any]:
        """The text is this module's own, and never a user's."""
        names = {"np": np, "math": math, "special": special, "assigned": assigned}
        function: Callable[..., Any] = eval(self.formula, names)
        return function

    def values(self, points: Array) -> Array:
        function = self.function
        with np.errstate(all="ignore"):
            values = [function(row) for row in points] if self.formula.startswith("lambda v") else function(*points.T)
        return np.asarray(values, dtype=float)


@dataclass(frozen=True)
class _Parts:
    """Fills a template with random parts, for `str.format_map`. A name that comes twice is filled twice over."""

    random: Random
    variables: str
    depth: int

    def __getitem__(self, name: str) -> str:
        if name in "ce":
            return str(self.random.choice(MARKS if name == "c" else NARROW))
        if name == "x" or (name in "uw" and self.random.random() >= self.depth / 2):
            return self.random.choice(self.variables)
        if name in "mn" and self.depth <= 0:
            return f"({self['x']} > {self['c']})"
        return f"({self.filled(NUMBERS if name in 'uw' else MASKS if name in 'mn' else INTEGERS)})"

    def filled(self, templates: str) -> str:
        template = self.random.choice(templates.replace("\n", ";").split(";")).strip()
        return template.format_map(_Parts(self.random, self.variables, self.depth - 1))


def cases(count: int, seed: int) -> list[FunctionCase]:
    return [_case(f"{FAMILY}-{index}", Random(f"{FAMILY} {seed} {index}")) for index in range(count)]


def _case(name: str, random: Random) -> FunctionCase:
    variables = random.choices(["x", "xy", "v"], [7, 1, 2])[0]
    body = _Parts(random, variables, 2).filled(OF_A_POINT if variables == "v" else NUMBERS)
    domain = [random.choice([(0, 1), (-1, 1), (-0.7, 1.3)])] * (1 if variables == "x" else 2)
    settings: Json = {"domain": domain, "width": random.choice([2, 5])}
    if variables == "x":
        settings |= random.choice([{}, {}, {"method": "grid"}, {"norm": "l2"}, {"width": None, "epsilon": 0.05}])
    return FunctionCase(name, f"lambda {', '.join(variables)}: {body}", settings)


def try_case(case: FunctionCase) -> Outcome:
    start, request = time.process_time(), {"target": case.formula, **case.settings}
    try:
        fit = approxlab.approximate(case.function, **case.settings)
    except approxlab.Refusal as refusal:
        return Outcome(case, request, [Finding("refused", refusal.message, false=False)])
    except Exception:
        return Outcome(case, request, [Finding("exception", traceback.format_exc(-2))])
    product = time.process_time() - start
    findings = list(_findings(case, fit))
    return Outcome(case, request, findings, fit.proven_sup is not None, product, time.process_time() - start - product)


def _points(box: Array) -> Array:
    generator, shape = np.random.default_rng(11), (POINTS, len(box))
    offsets = np.outer([-1, 1], [0, 1e-12, *np.outer(NARROW, [0.5, 1.5]).ravel()]).ravel()
    marked = generator.choice([*MARKS, *box[0]], shape) + generator.choice(offsets, shape)
    low, high = box.T
    points: Array = np.where(generator.random(shape) < 0.5, marked, generator.uniform(low, high, shape))
    return points.clip(low, high)


def _findings(case: FunctionCase, fit: approxlab.Approximation) -> Iterator[Finding]:
    box, worst_at = np.array(case.settings["domain"], dtype=float), np.array(fit.worst_at)
    # The worst error may be a limit at a jump, so it is looked for beside its place too.
    steps = np.random.default_rng(12).choice([-1e-9, -1e-13, 0, 1e-13, 1e-9], (64, len(box)))
    points = np.vstack([_points(box), worst_at, np.clip(worst_at + steps, *box.T)])
    values = case.values(points)
    points, values = points[np.isfinite(values)], values[np.isfinite(values)]
    errors = np.abs(fit.network(points) - values)
    true, slack = float(errors.max()), ROUNDING * (1 + float(np.abs(values).max()))
    where = f"the function's own values give {true:.6g} at {points[errors.argmax()].tolist()}"
    promised = fit.guarantee.value if fit.guarantee and fit.guarantee.norm == "sup" else None
    for name, bound in (("proof", fit.proven_sup), ("guarantee", promised), ("epsilon", case.settings.get("epsilon"))):
        if bound is not None and true > bound + slack:
            # An ε that is said to be met only at the points tried is no claim about the others.
            is_claimed = name != "epsilon" or "with no proof" not in fit.verdict
            yield Finding(f"{name} exceeded", f"{bound:.6g}, but {where}", is_claimed)
    for name, least in (("floor", fit.floor.value if fit.floor else 0), ("measured error", fit.errors.sup)):
        if least > MISSED * true + slack:
            yield Finding(f"{name} too high", f"{least:.6g}, but {where}")
    if true > MISSED * fit.errors.sup + slack:
        yield Finding("worst error missed", f"{fit.errors.sup:.6g}, but {where}", false=False)
    if fit.target.kind == "sampled":
        claims = [fit.proven_sup, fit.floor, fit.guarantee, fit.details.get("lipschitz"), fit.details.get("infinite")]
        yield Finding("sampled", fit.warnings[0].message, false=any(each is not None for each in claims))
