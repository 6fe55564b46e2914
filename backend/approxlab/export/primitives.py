"""An activation's formula in the operations that one format has.

Exports are written from this tree, never from the text that a user typed.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import islice

from approxlab.formula.tree import Apply, Node, Number, Variable, apply, operations_in, walk
from approxlab.limits import LIMITS
from approxlab.model.activations import Activation
from approxlab.refusal import Refusal
from approxlab.rigorous.operations import OPERATIONS

Z = Variable("z")
# Every writer spells these operations itself.
BASIC = ("+", "neg", "*", "/", "^", ">", "≥", "where")
# Written out, an activation may have at most this many operations, nested this deep. Both limits are empirical.
MOST_SIZE, MOST_DEPTH = 4 * LIMITS.formula_size, 60

Rewrites = Mapping[str, Callable[..., Node]]


@dataclass(frozen=True)
class Notation:
    """The functions that a format has: those whose records give a name for it, and those that its writer builds."""

    key: str  # As in `Operation.names`.
    title: str
    built: Collection[str] = ()

    def name_of(self, operation: str) -> str:
        return OPERATIONS[operation].names.get(self.key, "")

    def has(self, operation: str) -> bool:
        return operation in BASIC or operation in self.built or bool(self.name_of(operation))

    def require_functions_of(self, activation: Activation) -> None:
        for operation in operations_in(primitive_tree(activation, self)):
            if not self.has(operation):
                others = "numpy, latex" if NUMPY.has(operation) else "latex"
                raise Refusal(f"{self.title} has no {operation}, which the activation needs. Use {others} or json.")


NUMPY = Notation("numpy", "NumPy")


def primitive_tree(activation: Activation, notation: Notation, argument: Node = Z, own: Rewrites | None = None) -> Node:
    """What the format lacks is written in simpler operations, if it can be. `own` has the writer's own spellings."""
    tree = _written(activation.formula.tree, dict.fromkeys(activation.formula.variables, argument), notation, own or {})
    depths = [depth for _, depth in islice(walk(tree), MOST_SIZE + 1)]
    if len(depths) > MOST_SIZE or max(depths) > MOST_DEPTH:
        raise Refusal("Written out in this format, the activation is too large. Use json, or a simpler activation.")
    return tree


def _written(node: Node, variables: Mapping[str, Node], notation: Notation, own: Rewrites) -> Node:
    if not isinstance(node, Apply):
        return variables[node.name] if isinstance(node, Variable) else node
    name, arguments = node.operation, [_written(each, variables, notation, own) for each in node.arguments]
    if name in own:
        return own[name](*arguments)
    if not notation.has(name) and (simpler := OPERATIONS[name].simpler):
        # It is given stand-ins, so that an argument which it repeats is not written again each time.
        stand_ins = {str(index): each for index, each in enumerate(arguments)}
        return _written(simpler(*map(Variable, stand_ins)), stand_ins, notation, own)
    match name, arguments:
        case "max" | "min", _:
            return reduce(lambda a, b: apply(name, a, b), arguments)
        case "besselj" | "besseli", [
            Number(order),
            u,
        ]:  # The order −n gives the same as n, but for the sign of an odd J.
            value = apply(name, abs(order), u)
            return apply("neg", value) if name == "besselj" and order < 0 and order % 2 else value
    return Apply(name, tuple(arguments))
