"""The parts of a formula that are affine in its variables, such as 3x + 4y in sin(3x + 4y)."""

from collections.abc import Iterator

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.formula.tree import Apply, Node, Number, Variable, apply
from approxlab.rigorous.constants import fold_constants
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.polynomials import as_unmixed_quadratic

# A coefficient within this many roundings of a whole number is taken to be that number. The count is empirical.
ROUNDINGS = 8
# These operations change from one case to the other where their two arguments are equal.
MEETINGS = ("max", "min", "<", "≤", ">", "≥")


def affine_forms(formula: Formula) -> Array:
    """One row [constant, factor of each variable] for each largest affine part. The formula depends on nothing else.

    Where two such parts meet in a maximum, a minimum or a comparison, their difference is listed too.
    """
    forms = np.array(list(_forms(formula.tree, formula.variables))).reshape(-1, len(formula.variables) + 1)
    forms = forms[forms[:, 1:].any(axis=1) & np.isfinite(forms).all(axis=1)]
    distinct: Array = forms[np.sort(np.unique(forms, axis=0, return_index=True)[1])]
    return distinct


def on_line(formula: Formula, origin: Array, direction: Array) -> Formula:
    """The formula at the point origin + x·direction, as a formula in x."""

    def rewritten(node: Node) -> Node:
        if isinstance(node, Number):
            return node
        if (form := _as_affine(node, formula.variables)) is None:
            assert isinstance(node, Apply)
            return Apply(node.operation, tuple(map(rewritten, node.arguments)))
        slope, offset = _total(form[1:] * direction), _total(np.append(form[0], form[1:] * origin))
        term = Variable("x") if slope == 1 else apply("*", slope, Variable("x"))
        return Number(offset) if not slope else apply("+", term, offset) if offset else term

    tree = rewritten(formula.tree)
    return Formula(tree, fold_constants(tree), ("x",))


def _total(terms: Array) -> float:
    """Rounding must not move an end of the line out of the formula's domain, as in sqrt(x − y + 1)."""
    total = float(terms.sum())
    return float(round(total)) if abs(total - round(total)) <= ROUNDINGS * EPS * np.abs(terms).sum() else total


def _as_affine(node: Node, variables: tuple[str, ...]) -> Array | None:
    quadratic = as_unmixed_quadratic(node, variables)
    return None if quadratic is None or quadratic[2].any() else np.append(quadratic[0], quadratic[1])


def _forms(node: Node, variables: tuple[str, ...]) -> Iterator[Array]:
    if (form := _as_affine(node, variables)) is not None:
        yield form
    elif isinstance(node, Apply):
        if node.operation in MEETINGS and len(node.arguments) == 2:
            first, second = (_as_affine(each, variables) for each in node.arguments)
            if first is not None and second is not None:
                yield first - second
        for argument in node.arguments:
            yield from _forms(argument, variables)
