"""What an operator makes of its operands, in the formula's language."""

import re
from dataclasses import replace
from functools import lru_cache

from approxlab.formula.tree import Apply, Node, Number, apply
from approxlab.reading.derived import DERIVED, equal, negation, truncated, unequal
from approxlab.reading.doubts import Doubt
from approxlab.reading.languages import HAND, JAVASCRIPT, JULIA, PYTHON, C
from approxlab.reading.reader import Reader
from approxlab.reading.sorts import Sort
from approxlab.reading.tokens import Token
from approxlab.refusal import Refusal

COMPARISONS = ("<", ">", "≤", "≥", "==", "≠")
# The first pattern shows Python code that runs on one number at a time, and the second shows code for arrays.
ON_NUMBERS = re.compile(r"\b(?:if|and|or|not)\b|(?<![\w.])(?:math\.\w+|float|int|max|min)\(")
ON_ARRAYS = re.compile(r"\b(?:np|numpy|torch|F|jnp|jax|tf|special)\.[\w.]+\(|[\w)\]]\.[a-z]\w*\(")


def settle(reader: Reader, left: Node) -> None:
    """Give the next token the meaning that it has in code, when it comes after the operand `left`."""
    token, source = reader.next, reader.source
    if token.kind != "symbol" or source.language is HAND:
        return
    meaning, length = token.text, 1
    if source.from_spreadsheet:
        meaning = "==" if token.text == "=" else meaning
    elif reader.previous.kind == "number" and reader.ahead(1).kind == "variable" and reader.ahead(2).text == "|":
        return  # 2|x| is handwriting.
    elif token.text == "|" and not reader.in_bars and (source.is_code or re.search("[<>=]", source.text)):
        doubled = reader.ahead(1).text == "|" and not reader.ahead(1).spaced
        meaning, length = ("or", 2) if doubled else ("bar", 1)
    elif _is_xor(reader, token) and reader.sorts.of(left) is Sort.CONDITION:
        meaning = "xor"
    reader.tokens[reader.position : reader.position + length] = [replace(token, text=meaning)]


def _is_xor(reader: Reader, sign: Token) -> bool:
    return reader.typed(sign) == "^" and "xor" in reader.source.language.own_binding


def _on_bits(reader: Reader, sign: Token, advice: str) -> Refusal:
    return sign.refusal(f"In {reader.source.language.name}, {reader.typed(sign)} works on bits", advice)


@lru_cache(maxsize=1)  # It is asked at every sum of conditions.
def _runs_on_arrays(text: str) -> bool | None:
    """None if the code would run on a number and on an array alike."""
    return False if ON_NUMBERS.search(text) else True if ON_ARRAYS.search(text) else None


def negated(reader: Reader, sign: Token, value: Node) -> Node:
    language = reader.source.language
    if reader.typed(sign) == "~" and language.bitwise:
        masks = language is JULIA or (language is PYTHON and _runs_on_arrays(reader.source.text) is not False)
        if not masks or reader.sorts.of(value) is not Sort.CONDITION:
            raise _on_bits(reader, sign, f"To negate a condition, write {'not' if language is PYTHON else '!'}.")
    return reader.sorts.mark(negation(value), Sort.CONDITION)


def combined(reader: Reader, sign: Token, left: Node, right: Node) -> Node:
    if sign.text in COMPARISONS:
        value, sort = _compared(reader, sign.text, left, right), Sort.CONDITION
    elif sign.text in ("and", "or", "&", "bar", "xor"):
        value, sort = _logical(reader, sign, left, right)
    else:
        value, sort = _arithmetic(reader, sign, left, right)
    return reader.sorts.mark(value, sort)


def _compared(reader: Reader, symbol: str, left: Node, right: Node) -> Node:
    if reader.source.from_spreadsheet:
        # An IF may give a number in one branch and FALSE in the other, so each branch is compared.
        if isinstance(left, Apply) and _is_mixed(reader, left):
            test, *branches = left.arguments
            return apply("where", test, *(_compared(reader, symbol, each, right) for each in branches))
        if _is_mixed(reader, right):
            return _compared(reader, symbol.translate(str.maketrans("<>≤≥", "><≥≤")), right, left)
    on_left, on_right = (reader.sorts.of(each) is Sort.CONDITION for each in (left, right))
    if reader.source.from_spreadsheet and on_left != on_right:
        # Excel ranks both TRUE and FALSE above every number.
        return Number(float(symbol in (">≥≠" if on_left else "<≤≠")))
    if symbol in ("==", "≠"):
        return equal(left, right) if symbol == "==" else unequal(left, right)
    return apply(symbol, left, right)


def _is_mixed(reader: Reader, node: Node) -> bool:
    if not (isinstance(node, Apply) and _is_choice(node)) or reader.sorts.of(node) is Sort.CONDITION:
        return False
    return any(reader.sorts.of(each) is Sort.CONDITION or _is_mixed(reader, each) for each in node.arguments[1:])


def _logical(reader: Reader, sign: Token, left: Node, right: Node) -> tuple[Node, Sort]:
    language, sort = reader.source.language, reader.sorts.of(left, right)
    if sign.text == "&" and reader.source.from_spreadsheet:
        raise sign.refusal("In a spreadsheet, & joins text", "Multiply with *, or join conditions with AND(…).")
    if sort is not Sort.CONDITION:
        if sign.text not in ("and", "or") and language.bitwise:
            raise _on_bits(reader, sign, "It is read only between two conditions, each in its own brackets.")
        if language.picks_operand:
            return apply("where", left, *((right, 0) if sign.text == "and" else (left, right))), sort
    if sign.text == "xor":
        return unequal(left, right), Sort.CONDITION
    return apply("and" if sign.text in ("and", "&") else "or", left, right), Sort.CONDITION


def _arithmetic(reader: Reader, sign: Token, left: Node, right: Node) -> tuple[Node, Sort]:
    language, operands = reader.source.language, reader.sorts.of(left, right)
    sort = max(operands, Sort.WHOLE)
    masks = language is PYTHON and operands is Sort.CONDITION
    match sign.text:
        case "+" if masks and _adds_as_masks(reader):
            return apply("or", left, right), Sort.CONDITION
        case "+" | "-":
            # One flat node for a long sum keeps the tree shallow.
            terms = left.arguments if isinstance(left, Apply) and left.operation == "+" else (left,)
            return Apply("+", (*terms, right if sign.text == "+" else apply("neg", right))), sort
        case "*":
            return apply("*", left, right), Sort.CONDITION if masks else sort
        case "%":
            return DERIVED[language.remainder](left, right), sort
        case "//" if language is not JULIA:
            return apply("floor", apply("/", left, right)), sort
        case "^":
            # With a float beside it, ^ is an error in Python and C, so it can only be meant as a power.
            may_be_whole = all(reader.sorts.of(each) is not Sort.REAL or _is_choice(each) for each in (left, right))
            if _is_xor(reader, sign) and (language is JAVASCRIPT or may_be_whole):
                raise _on_bits(reader, sign, f"For a power, write {'pow(a, b)' if language is C else '**'}.")
            return apply("^", left, right), sort
    quotient = apply("/", left, right)
    if language is JULIA and reader.typed(sign) == "÷":
        return truncated(quotient), sort
    if language is C and sort is Sort.WHOLE:
        exact = isinstance(left, Number) and isinstance(right, Number) and right.value and not left.value % right.value
        return quotient if exact or reader.doubts.other(Doubt.WHOLE_DIVISION) else truncated(quotient), sort
    return quotient, Sort.REAL


def _is_choice(node: Node) -> bool:
    return isinstance(node, Apply) and node.operation == "where"


def _adds_as_masks(reader: Reader) -> bool:
    """In NumPy and PyTorch, True + True is True. In plain Python it is 2."""
    on_arrays = _runs_on_arrays(reader.source.text)
    return reader.doubts.other(Doubt.MASKS) if on_arrays is None else on_arrays
