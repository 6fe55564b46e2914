"""Long products. `*` has two arguments, so 200 factors in a row would nest 200 deep; halving makes that 8."""

from approxlab.formula.tree import Apply, Node, apply

# A product with more factors than this is halved. Nobody types so many, so a typed product keeps its shape.
LONG_PRODUCT = 16


def factors(node: Node) -> list[Node]:
    found, pending = [], [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Apply) and node.operation == "*":
            pending += reversed(node.arguments)
        else:
            found.append(node)
    return found


def shallow(node: Node, levels: int) -> Node:
    """The same function with its long products halved, down to `levels` below this node."""
    if not isinstance(node, Apply) or not levels:
        return node
    links: list[tuple[str, Node]] = []
    first: Node = node
    while isinstance(first, Apply) and first.operation in ("*", "/"):
        links.append((first.operation, first.arguments[1]))
        first = first.arguments[0]
    if len(links) < LONG_PRODUCT:
        return Apply(node.operation, tuple(shallow(each, levels - 1) for each in node.arguments))
    # Each factor stays with the divisors that follow it, so that neither side overflows alone.
    groups = [[shallow(first, levels - 1)]]
    for operation, operand in reversed(links):
        if operation == "*":
            groups.append([])
        groups[-1].append(shallow(operand, levels - 1))
    return _halved([apply("/", top, _halved(divisors)) if divisors else top for top, *divisors in groups])


def _halved(parts: list[Node]) -> Node:
    middle = len(parts) // 2
    return apply("*", _halved(parts[:middle]), _halved(parts[middle:])) if middle else parts[0]
