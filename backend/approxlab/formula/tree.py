"""The one tree that a formula is read into. Operators and functions are both an `Apply`."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal


@dataclass(frozen=True)
class Number:
    value: float
    symbol: str | None = field(default=None, compare=False)
    rounded: bool = field(default=False, compare=False)  # In a computed tree: it is only the nearest float.
    digits: str | None = None  # As typed, if that is another decimal than the float's shortest.

    @staticmethod
    def typed(text: str) -> "Number":
        number = Number(float(text))
        return number if number.decimal == Decimal(text) else Number(number.value, digits=str(Decimal(text)).lower())

    @property
    def decimal(self) -> Decimal:
        """What it stands for, unless it has a symbol."""
        return Decimal(self.digits or repr(self.value))

    @property
    def bounds(self) -> tuple[float, float]:
        if not self.rounded:
            return self.value, self.value
        return math.nextafter(self.value, -math.inf), math.nextafter(self.value, math.inf)


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Apply:
    operation: str
    arguments: tuple["Node", ...]


Node = Number | Variable | Apply


def apply(operation: str, *arguments: Node | float) -> Apply:
    return Apply(operation, tuple(a if isinstance(a, Node) else Number(float(a)) for a in arguments))


def minus(a: Node | float, b: Node | float) -> Node:
    return apply("+", a, apply("neg", b))


def substituted(node: Node, replacements: Mapping[Node, Node]) -> Node:
    if node in replacements:
        return replacements[node]
    if not isinstance(node, Apply):
        return node
    return Apply(node.operation, tuple(substituted(argument, replacements) for argument in node.arguments))


def operations_in(root: Node) -> list[str]:
    return [node.operation for node, _ in walk(root) if isinstance(node, Apply)]


def walk(root: Node) -> Iterator[tuple[Node, int]]:
    """Every node with its depth, without recursion, so that it is safe on a tree of any depth."""
    pending = [(root, 1)]
    while pending:
        node, depth = pending.pop()
        yield node, depth
        if isinstance(node, Apply):
            pending.extend((argument, depth + 1) for argument in node.arguments)
