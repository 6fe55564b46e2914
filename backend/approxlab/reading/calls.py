"""Function calls: `sin(x)`, `sin 2x`, `sin^2 x`, `log_2 x`, `Log[2, x]`, `x.clamp(min=0)`, `norm.pdf(x, scale=2)`."""

import inspect
from dataclasses import replace

from approxlab.formula.tree import Node, apply
from approxlab.reading import normal, operators, spreadsheet, unbracketed
from approxlab.reading.checks import unknown_function
from approxlab.reading.derived import DERIVED, BadArgument, equal, logarithm, rounded
from approxlab.reading.doubts import Doubt
from approxlab.reading.languages import HAND, C
from approxlab.reading.libraries import LIBRARIES, Builder, Either
from approxlab.reading.reader import BRACKETS, Reader, is_decimal_comma
from approxlab.reading.sorts import Sort
from approxlab.reading.tokens import Token
from approxlab.reading.vocabulary import BUILT
from approxlab.rigorous.operations import FUNCTIONS

BESSEL = ("besselj", "besseli")
TRIGONOMETRIC = {f"{name}{h}" for name in ("sin", "cos", "tan", "sec", "csc", "cot") for h in ("", "h")}
COUNTS = ["no", "one", "two", "three", "four", "five"]
# These give a condition, whatever they are given.
LOGICAL = {"and", "or", "logical_and", "logical_or", "logical_not", "bool"}
# These give a condition if they are given only conditions, and likewise a whole number.
KEEP_SORT = {"abs", "absolute", "max", "min", "maximum", "minimum", "array", "asarray", "mul", "multiply"}


def call(reader: Reader, function: Token, receiver: Node | None = None) -> Node:
    name, exponent, subscript = _decorations(reader, function)
    square, start = reader.next.text == "[", reader.position
    if reader.next.text in BRACKETS:
        arguments, named = _arguments(reader)
    elif name in normal.DISTRIBUTION_NAMES:
        arguments, named = [], {}
    else:
        arguments, named = [_bare(reader, function, name)], {}
        if name == "log2" and not reader.tokens[start].spaced and reader.doubts.other(Doubt.BASE):
            name, arguments = "ln", [apply("*", 2, arguments[0])]
    arguments = [receiver, *arguments] if receiver else arguments
    decimal_comma = any(is_decimal_comma(reader.tokens, at) for at in range(start, reader.position))
    if subscript:
        arguments = [subscript, *arguments] if name in BESSEL else [*arguments, subscript]
    if name == "where" and len(arguments) == 2 and reader.source.from_spreadsheet:
        arguments.append(reader.sorts.mark(normal.ZERO, Sort.CONDITION))  # A missing branch is FALSE.
    own = None if subscript else _own_meaning(reader, function, name, arguments, square)
    if name == "add" and len(arguments) == 2 and not named and reader.sorts.of(*arguments) is Sort.CONDITION:
        return operators.combined(reader, replace(function, text="+"), *arguments)
    if name == "ln" and len(arguments) == 2 and not (named or own):
        value = logarithm(*(arguments[::-1] if square and not subscript else arguments))
    elif name == "atan" and len(arguments) == 2 and not (named or own or (decimal_comma and not square)):
        value = apply("atan2", *(arguments[::-1] if square else arguments))  # Mathematica puts x first.
    else:
        if name not in ("clip", "clamp") and len(named) == 1 and set(named) <= {"low", "high"}:
            arguments, named = [*arguments, *named.values()], {}
        value = _applied(function, name, own or BUILT.get(name), arguments, named, decimal_comma)
    value = reader.sorts.mark(value, _sort(reader, function, arguments))
    return value if exponent is None else apply("^", value, exponent)


def _sort(reader: Reader, function: Token, arguments: list[Node]) -> Sort:
    name = function.text
    if name in LOGICAL:
        return Sort.CONDITION
    if name == "where":
        return reader.sorts.of(*arguments[1:])
    if name in KEEP_SORT and not reader.source.from_spreadsheet:
        return reader.sorts.of(*arguments)
    rounds_to_int = function.library in ("python", "math") and name in ("floor", "ceil", "trunc", "round")
    return Sort.WHOLE if name == "int" or rounds_to_int else Sort.REAL


def _decorations(reader: Reader, function: Token) -> tuple[str, Node | None, Node | None]:
    """What stands between a name and its argument. Returns the function meant, its power and its subscript."""
    name, exponent, subscript = function.text, None, None
    for _ in range(2):
        if name in ("ln", *BESSEL) and reader.skip("_"):
            subscript = reader.operand()
        elif reader.skip("^"):
            exponent = apply("neg", reader.operand()) if reader.skip("-") else reader.operand()
    if exponent is None and subscript is None and not reader.next.spaced:
        digits, after = reader.next, reader.ahead(1)
        if digits.text.isdigit() and after.text == "(" and not after.spaced and name != "sqrt":
            if function.word.endswith("log"):
                subscript = reader.operand()
            elif name not in (*TRIGONOMETRIC, "ln"):
                raise unknown_function(function.word + digits.text, function, digits)
            elif not reader.doubts.other(Doubt.FUNCTION_POWER):
                exponent = reader.operand()
            else:
                _move_inside(reader, 1)
        elif name == "atan" and digits.text == "2" and after.spaced:
            raise function.refusal("atan2 takes two arguments, in brackets", "Write atan2(y, x), or atan(2x).")
        elif digits.text.isdigit() and after.spaced and after.kind == "variable" and name in (*TRIGONOMETRIC, "ln"):
            if reader.doubts.other(Doubt.FUNCTION_FACTOR):
                lowered = reader.operand()
                exponent, subscript = (None, lowered) if function.word.endswith("log") else (lowered, None)
        elif name in TRIGONOMETRIC and digits.text + after.text == "-1" and _opens_argument(reader.ahead(2)):
            if not reader.doubts.other(Doubt.INVERSE):
                reader.position += 2
                exponent = apply("neg", 1)
            elif reader.ahead(2).text == "(":
                _move_inside(reader, 2)
    if exponent == apply("neg", 1) and (f"a{name}" in FUNCTIONS or f"a{name}" in DERIVED):
        name, exponent = f"a{name}", None
    return name, exponent, subscript


def _opens_argument(token: Token) -> bool:
    return token.text == "(" or token.kind == "variable"


def _move_inside(reader: Reader, count: int) -> None:
    """Turn `2(u)` into `(2(u))`, where the factor is `count` tokens long."""
    tokens, depth = reader.tokens, 0
    for at in range(reader.position + count, len(tokens)):
        depth += (tokens[at].text == "(") - (tokens[at].text == ")")
        if not depth:
            tokens.insert(at, tokens[at])
            tokens.insert(reader.position, tokens[reader.position + count])
            return


def _bare(reader: Reader, function: Token, name: str) -> Node:
    """An argument without brackets. In `sine(x)` the letters are more likely a name that is not known."""
    same_word = reader.next.start == function.start and reader.next.kind in unbracketed.LETTERS
    if same_word and reader.ahead(1).text == "(" and not reader.ahead(1).spaced:
        lone_variable = reader.ahead(2).kind == "variable" and reader.ahead(3).text == ")"
        if reader.next.text == "e" or (lone_variable and reader.next.kind == "variable"):
            raise unknown_function(function.word, function, function)
    return unbracketed.argument(reader, name)


def _own_meaning(reader: Reader, function: Token, name: str, arguments: list[Node], square: bool) -> Builder | None:
    """How to build a call that differs from our function of that name, or that only its library has."""
    language, typed = reader.source.language, reader.typed(function)
    library = function.library or language.library
    if language is HAND and square and (typed.istitle() or len(arguments) > 1):
        library = "mathematica"
    # R and spreadsheets, known by their capitals, put the order last.
    if name in BESSEL and typed[-1].isupper() and not square and not all(map(unbracketed.is_constant, arguments[:1])):
        return spreadsheet.FUNCTIONS[name] if reader.source.from_spreadsheet else lambda u, order: apply(name, order, u)
    if name in ("max", "min") and library in ("torch", "methods") and reader.sorts.of(*arguments[1:]) is Sort.WHOLE:
        raise function.refusal(f"The second argument of {name} is an axis", f"Use {name}imum, or clamp.")
    if name == "abs" and language is C and reader.sorts.of(*arguments) is not Sort.REAL:
        return None
    meanings = LIBRARIES[library]
    meaning = meanings.get("log" if function.word == "log" and "log" in meanings else name)
    if isinstance(meaning, Either):
        return meaning.other if reader.doubts.other(meaning.doubt) else meaning.usual
    if meaning or name == "round":
        return meaning or rounded
    return None if name in FUNCTIONS or name in BUILT else spreadsheet.FUNCTIONS.get(name)


def _applied(
    function: Token,
    name: str,
    build: Builder | None,
    arguments: list[Node],
    named: dict[str, Node],
    decimal_comma: bool,
) -> Node:
    shown = function.word if len(function.word) > 1 and name not in function.word[1:] else name
    if build:
        parameters = inspect.signature(build).parameters
        single = [each for each in parameters.values() if each.kind != each.VAR_POSITIONAL]
        least = sum(each.default is each.empty for each in single)
        most = len(single) if len(single) == len(parameters) else None
    else:
        most = FUNCTIONS[name].arity
        least = most or 2
    if unknown := [label for label in named if not build or label not in parameters]:
        raise function.refusal(f"{shown} takes no argument named {unknown[0]}", "Give the arguments in order.")
    advice = "Use a decimal point in numbers." if decimal_comma else "Check its arguments."
    count = len(arguments) + len(named)
    if count < least or (most is not None and count > most):
        if name in ("atan2", "arctan2") and count == 1:
            advice = "Give both coordinates, or use atan for their ratio."
        elif count < least:
            advice = "Separate the arguments with commas."
        raise function.refusal(f"{shown} takes {_wanted(least, most)}, but has {count}", advice)
    try:
        return build(*arguments, **named) if build else apply(name, *arguments)
    except BadArgument as need:
        problem, advice, *_ = *need.args, advice
        raise function.refusal(f"{shown} {problem}", advice) from None
    except (TypeError, ValueError, IndexError):
        raise function.refusal(f"{shown} cannot take these arguments", advice) from None


def _wanted(least: int, most: int | None) -> str:
    if most == least:
        return f"{COUNTS[least]} argument{'s' * (least != 1)}"
    return f"{COUNTS[least]} {'or more' if most is None else f'to {COUNTS[most]}'} arguments"


def _arguments(reader: Reader) -> tuple[list[Node], dict[str, Node]]:
    opening = reader.take()
    closing, arguments, named = BRACKETS[opening.text], list[Node](), dict[str, Node]()
    with reader.inside_brackets():
        while reader.next.text != closing or arguments or named:
            if reader.next.kind == "label":
                label = reader.take()
                named[label.text] = reader.expression(0)
            else:
                value = reader.expression(0)
                arguments.append(equal(value, reader.expression(0)) if reader.skip("=") else value)
            if not reader.skip(","):
                break
    reader.close(opening, closing)
    return arguments, named
