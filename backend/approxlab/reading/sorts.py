"""Which parts of a formula are conditions or whole numbers. In code, what an operator does depends on that."""

from dataclasses import replace
from enum import IntEnum

from approxlab.formula.tree import Node


class Sort(IntEnum):
    """Each can be used as any later one."""

    CONDITION = 0
    WHOLE = 1
    REAL = 2


class Sorts:
    """Kept beside the tree, and by identity, since the 1 of `1/2`, of `1.0/2` and of `TRUE` are equal nodes."""

    def __init__(self) -> None:
        self._marked: dict[int, tuple[Sort, Node]] = {}

    def mark(self, node: Node, sort: Sort) -> Node:
        """A copy of the node that has this sort."""
        node = replace(node)
        self._marked[id(node)] = sort, node
        return node

    def of(self, *nodes: Node) -> Sort:
        """The first sort that holds them all."""
        return max((self._marked.get(id(node), (Sort.REAL,))[0] for node in nodes), default=Sort.REAL)
