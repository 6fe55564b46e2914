"""Function calls: `sin(x)`, `sin 2x`, `sin^2 x`, `log_2 x`, `Log[2, x]`, `x.clamp(min=0)`."""

from approxlab.formula.derived import DERIVED, equal, logarithm
from approxlab.formula.operations import FUNCTIONS
from approxlab.formula.reader import BRACKETS, PRODUCT, Reader
from approxlab.formula.tokens import Token
from approxlab.formula.tree import Node, apply


def call(reader: Reader, function: Token, receiver: Node | None = None) -> Node:
    name, exponent, base = function.text, None, None
    for _ in range(2):
        if name == "ln" and reader.skip("_"):
            base = reader.operand()
        elif reader.skip("^"):
            exponent = apply("neg", reader.operand()) if reader.skip("-") else reader.operand()
    if exponent == apply("neg", 1) and (f"a{name}" in FUNCTIONS or f"a{name}" in DERIVED):
        name, exponent = f"a{name}", None
    square = reader.next.text == "["
    arguments, named = _arguments(reader, name) if reader.next.text in BRACKETS else ([_bare(reader)], {})
    arguments = [receiver, *arguments] if receiver else arguments
    if named and name in ("clip", "clamp") and len(arguments) == 1:
        value = arguments[0]
        for bound, operation in (("min", "max"), ("max", "min")):
            value = apply(operation, value, named[bound]) if bound in named else value
    elif name in ("ln", "log10") and len(arguments) + bool(base) == 2:
        value = logarithm(*(arguments[::-1] if square else arguments), *[base] if base else [])
    else:
        value = _applied(function, name, [*arguments, *named.values()] if len(named) < 2 else [])
    return value if exponent is None else apply("^", value, exponent)


def _applied(function: Token, name: str, arguments: list[Node]) -> Node:
    advice = "Separate arguments with commas, and use a decimal point in numbers."
    if name not in FUNCTIONS:
        try:
            return DERIVED[name](*arguments)
        except (TypeError, ValueError, IndexError):
            raise function.refusal(f"{function.word} cannot take these arguments", advice) from None
    arity = FUNCTIONS[name].arity
    if len(arguments) != arity if arity else len(arguments) < 2:
        wanted = "one argument" if arity == 1 else f"{arity or 'two or more'} arguments"
        raise function.refusal(f"{name} takes {wanted}, but has {len(arguments)}", advice)
    return apply(name, *arguments)


def _arguments(reader: Reader, name: str) -> tuple[list[Node], dict[str, Node]]:
    opening = reader.take()
    closing, arguments, named = BRACKETS[opening.text], list[Node](), dict[str, Node]()
    with reader.inside_brackets():
        while reader.next.text != closing or arguments or named:
            if name == "astype":
                while reader.next.kind != "end" and reader.next.text != closing:
                    reader.take()
                arguments.append(apply("list"))
            elif reader.next.text in ("min", "max") and reader.ahead(1).text == "=":
                bound, _ = reader.take().text, reader.take()
                named[bound] = reader.expression(0)
            else:
                value = reader.expression(0)
                arguments.append(equal(value, reader.expression(0)) if reader.skip("=") else value)
            if not reader.skip(","):
                break
    reader.close(opening, closing)
    return arguments, named


def _bare(reader: Reader) -> Node:
    """The 2x of `sin 2x cos x`: unwritten products, up to the next function."""
    argument = reader.expression(PRODUCT)
    while reader.next.kind in ("constant", "variable"):
        argument = apply("*", argument, reader.expression(PRODUCT))
    return argument
