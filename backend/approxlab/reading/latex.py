"""The forms that LaTeX and Desmos add to the grammar: fractions, roots, sums, and tables of cases."""

from dataclasses import replace
from functools import reduce
from itertools import islice

from approxlab.formula.precedence import CHOICE, SUM
from approxlab.formula.tree import Apply, Node, Number, Variable, apply, walk
from approxlab.limits import LIMITS
from approxlab.reading.derived import cases, equal, root
from approxlab.reading.reader import Reader
from approxlab.reading.tokens import Token
from approxlab.refusal import Refusal
from approxlab.rigorous.constants import fold_constants

# The x_i of a sum over i is this operation, until the sum is written out.
ELEMENT = "element"


def argument(reader: Reader) -> Node:
    r"""A group, or one character: `\frac13` is a third."""
    token = reader.next
    if token.kind == "number" and len(token.text) > 1 and token.text[:2].isdigit():
        reader.tokens[reader.position] = replace(token, text=token.text[1:], start=token.start + 1)
        return Number(float(token.text[0]))
    return reader.operand()


def fraction(reader: Reader, _: Token) -> Node:
    return apply("/", argument(reader), argument(reader))


def radical(reader: Reader, _: Token) -> Node:
    degree = reader.operand() if reader.next.text == "[" else Number(2)
    return root(argument(reader), degree)


def condition(reader: Reader) -> Node:
    """In a place that can only hold a condition, one = will do."""
    left = reader.expression(CHOICE)
    return equal(left, reader.expression(CHOICE)) if reader.skip("=") else left


def table(reader: Reader, opening: Token) -> Node:
    """Rows of `value & condition`, the last of which may say "otherwise"."""
    pairs: list[tuple[Node, Node]] = []
    outer, otherwise = reader.in_table, None
    while otherwise is None and reader.next.text != r"\end":
        reader.in_table = True
        value = reader.expression(0)
        while reader.skip(",", "&", "if", ":"):
            pass
        reader.in_table = False
        if reader.skip("else") or reader.next.text == r"\end":
            otherwise = value
        else:
            pairs.append((condition(reader), value))
        while reader.skip(",", ".", "⏎"):
            pass
    reader.in_table = outer
    if not pairs and otherwise is None:
        raise reader.unexpected()
    reader.close(opening, r"\end")
    return cases(pairs, otherwise)


def braces(reader: Reader, first: Node) -> Node:
    """Desmos's {condition: value, condition: value, otherwise}, from just after its first colon."""
    pairs, otherwise = [(first, reader.expression(0))], None
    while otherwise is None and reader.skip(","):
        item = condition(reader)
        if reader.skip(":"):
            pairs.append((item, reader.expression(0)))
        else:
            otherwise = item
    return cases(pairs, otherwise)


def series(reader: Reader, sign: Token) -> Node:
    """A finite sum or product, written out term by term."""
    if not (
        reader.skip("_") and reader.skip("{", "(") and reader.next.kind == "variable" and reader.ahead(1).text == "="
    ):
        raise sign.refusal("This sum or product has no index", r"Write it as \sum_{n=1}^{5}.")
    index, _ = reader.take().text, reader.take()
    first = reader.expression(0)
    last = reader.operand() if reader.skip("}", ")") and reader.skip("^") else None
    if not (isinstance(first, Number) and isinstance(last, Number) and first.value <= last.value) or first.value % 1:
        raise sign.refusal("This sum or product needs whole numbers as its limits", r"Write it as \sum_{n=1}^{5}.")
    term, count = reader.expression(SUM), int(last.value - first.value) + 1
    if count * len(list(islice(walk(term), LIMITS.formula_size))) > LIMITS.formula_size:
        raise sign.refusal("This sum or product is too long", "Use fewer terms.")
    if max(depth for _, depth in walk(term)) > LIMITS.formula_depth:
        raise sign.refusal("This sum or product nests too deeply", "Simplify it.")
    terms = [_with(term, index, first.value + step) for step in range(count)]
    if sign.text == "∑" and count > 1:
        return apply("+", *terms)
    return reduce(lambda left, right: apply("*", left, right), terms)


def _with(node: Node, name: str, value: float) -> Node:
    if isinstance(node, Apply):
        arguments = tuple(_with(each, name, value) for each in node.arguments)
        if node.operation == ELEMENT and isinstance(index := fold_constants(arguments[0]), Number):
            if index.value not in range(1, LIMITS.dimension + 1):
                raise Refusal(
                    f"The sum reaches x_{index.value:g}. Number the variables from 1 to {LIMITS.dimension}.",
                    kind="formula",
                )
            return Variable(f"x{index.value:.0f}")
        return Apply(node.operation, arguments)
    return Number(value) if node == Variable(name) else node


FORMS = {r"\frac": fraction, r"\sqrt": radical, r"\begin": table, "∑": series, "∏": series}
