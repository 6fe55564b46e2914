"""Formulas: text → one tree → values, derivatives, enclosures and MathML. Nothing is ever executed."""

from functools import lru_cache

from approxlab.formula import evaluate
from approxlab.formula.formula import Formula
from approxlab.formula.parser import parse
from approxlab.formula.tree import Variable, walk
from approxlab.limits import LIMITS
from approxlab.refusal import Refusal

__all__ = ["Formula", "read_formula"]


@lru_cache(maxsize=256)
def read_formula(text: str) -> Formula:
    reading = parse(text)
    names = {node.name for node, _ in walk(reading) if isinstance(node, Variable)}
    return Formula(reading, evaluate.fold_constants(reading), _variables(names))


def _variables(names: set[str]) -> tuple[str, ...]:
    count = max((int(name[1:]) for name in names if len(name) > 1), default=0)
    if count > LIMITS.dimension:
        raise Refusal(f"x{count} is past the limit. Use at most {LIMITS.dimension} variables.", kind="formula")
    if count:
        return tuple(f"x{index + 1}" for index in range(count))
    return tuple(sorted(names)) or ("x",)
