"""From text to a formula: tokens, the parser, and the languages that people paste. Nothing is ever executed."""

from functools import lru_cache

from approxlab.formula.tree import Variable, walk
from approxlab.reading.readings import ambiguity, interpretations
from approxlab.rigorous.constants import fold_constants
from approxlab.rigorous.formula import Formula

__all__ = ["ambiguity", "interpretations", "read_formula"]


@lru_cache(maxsize=256)
def read_formula(text: str) -> Formula:
    reading = interpretations(text)[0].tree
    names = {node.name for node, _ in walk(reading) if isinstance(node, Variable)}
    return Formula(reading, fold_constants(reading), _variables(names))


def _variables(names: set[str]) -> tuple[str, ...]:
    count = max((int(name[1:]) for name in names if len(name) > 1), default=0)
    if count:
        return tuple(f"x{index + 1}" for index in range(count))
    return tuple(sorted(names)) or ("x",)
