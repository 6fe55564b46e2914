"""Parts of a formula in several variables that depend on just one inner expression, as sin(r)/r does on r.

Such a part is a formula in one variable, so all that is known of holes in one variable applies to it.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from approxlab.formula.tree import Apply, Node, Number, Variable, apply, substituted
from approxlab.refusal import Refusal
from approxlab.rigorous.constants import fold_constants
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.singularities.isolation import FIRST_CELLS
from approxlab.rigorous.singularities.repair import Repair
from approxlab.rigorous.singularities.repaired import Repaired

# At most this many parts of a formula are tried for holes, as each try takes up to a few tenths of a second.
MOST_REPAIRS = 8


@dataclass(frozen=True)
class Hole:
    """A part with a hole: `outer` of the tree `inner`, whose values lie from `lo` to `hi`."""

    name: str
    inner: Node
    outer: Repaired
    lo: float
    hi: float


def in_one_variable(reading: Node, replacements: Mapping[Node, Node]) -> Formula:
    """The formula that is left when the replacements leave no variable but x."""
    result = substituted(reading, replacements)
    return Formula(result, fold_constants(result), ("x",))


def inner_expressions(node: Node) -> list[Node]:
    """Those through which alone the node depends on its variables, from the node itself inwards."""
    if not isinstance(node, Apply):
        return [node] if isinstance(node, Variable) else []
    varying = [found for argument in node.arguments if (found := inner_expressions(argument))]
    return [node, *(inner for inner in varying[0] if all(inner in other for other in varying[1:]))] if varying else []


class HoleFinder:
    """`range_of` encloses a computed tree's values on the whole domain."""

    def __init__(self, range_of: Callable[[Node], Interval]) -> None:
        self._range_of, self._tries = range_of, 0
        self.holes: list[Hole] = []

    def without_holes(self, node: Node) -> Node:
        """The reading, with a new variable for each unbounded part that can be repaired."""
        if not isinstance(node, Apply) or self._tries >= MOST_REPAIRS or self._ends(node):
            return node
        if repaired := self._repaired(node):
            return repaired
        if node.operation not in ("*", "/"):
            return Apply(node.operation, tuple(map(self.without_holes, node.arguments)))
        # In y·sin(x)/x the two factors that make the hole are not neighbours.
        factors, parts = _factors(node, False), []
        while factors:
            for inner in inner_expressions(factors[0][0]):
                group = [factor for factor in factors if inner in inner_expressions(factor[0])]
                if len(group) > 1 and not self._ends(part := _product(group)) and (repaired := self._repaired(part)):
                    parts.append((repaired, False))
                    factors = [factor for factor in factors if factor not in group]
                    break
            else:
                factor, divides = factors.pop(0)
                parts.append((self.without_holes(factor), divides))
        return _product(parts)

    def _ends(self, node: Node) -> tuple[float, float] | None:
        """None if it may be unbounded."""
        values = self._range_of(fold_constants(node))
        ends = float(values.lo.min()), float(values.hi.max())
        return ends if np.isfinite(ends).all() else None

    def _repaired(self, node: Node) -> Node | None:
        inners = ((inner, ends) for inner in inner_expressions(node)[1:] if (ends := self._ends(inner)))
        inner, (lo, hi) = next(inners, (node, (0.0, 0.0)))
        if lo < hi and self._tries < MOST_REPAIRS:
            self._tries += 1
            with suppress(Refusal):  # It has a pole, perhaps at a value that the inner expression never takes.
                outer = Repair(in_one_variable(node, {inner: Variable("x")}), np.linspace(lo, hi, FIRST_CELLS + 1))
                self.holes.append(Hole(f"hole {self._tries}", fold_constants(inner), outer.function(), lo, hi))
                return Variable(self.holes[-1].name)
        return None


def _factors(node: Node, divides: bool) -> list[tuple[Node, bool]]:
    if not (isinstance(node, Apply) and node.operation in ("*", "/")):
        return [(node, divides)]
    first, second = node.arguments
    return _factors(first, divides) + _factors(second, divides != (node.operation == "/"))


def _product(factors: list[tuple[Node, bool]]) -> Node:
    product: Node = Number(1.0)
    for factor, divides in sorted(factors, key=lambda each: each[1]):
        product = apply("/" if divides else "*", product, factor)
    return product
