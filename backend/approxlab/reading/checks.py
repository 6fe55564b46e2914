"""What the grammar cannot rule out: unknown names, a tree past the limits, and parts that have no value."""

import difflib
import re
from dataclasses import replace
from itertools import islice

from approxlab.formula.tree import Apply, Node, Number, Variable, walk
from approxlab.limits import LIMITS
from approxlab.reading.derived import LAMBDA
from approxlab.reading.latex import ELEMENT
from approxlab.reading.normal import DISTRIBUTION, DISTRIBUTION_NAMES
from approxlab.reading.reader import is_decimal_comma, stray_comma
from approxlab.reading.spellings import GREEK, MISSING
from approxlab.reading.tokens import Token
from approxlab.reading.vocabulary import NAMES
from approxlab.refusal import Refusal
from approxlab.rigorous.constants import fold_constants
from approxlab.rigorous.operations import CONSTANTS, FUNCTIONS

STANDARD_VARIABLE = re.compile(r"[xy]|x[1-9][0-9]*")
# A Bessel function's order may be at most this in size.
MOST_BESSEL_ORDER = 100


def too_deep(token: Token) -> Refusal:
    return token.refusal(f"The formula nests more than {LIMITS.formula_depth} deep", "Simplify it.")


def unknown_function(name: str, first: Token, last: Token) -> Refusal:
    close = difflib.get_close_matches(name.lower(), [each for each in NAMES if each not in CONSTANTS], n=1)
    advice = f"Did you mean {close[0]}?" if close and len(name) > 1 else f"The functions are {', '.join(FUNCTIONS)}."
    if name.lower() in MISSING:
        advice = "That function is not available here."
    if re.search(r"\.(?:(?:log)?[pc]df|sf|dist)$", name.lower()):
        advice = "The only distribution here is norm, the normal."
    return replace(first, end=last.end).refusal(f"Unknown name {name[:30]!r}", advice)


def _unknown_name(token: Token, tokens: list[Token]) -> Refusal:
    """A name before brackets is taken for a function, and a lone letter for a constant that has no value."""
    after = next(later for later in tokens if later.start >= token.end or later.kind == "end")
    if len(token.word) > 1 and (token.word not in GREEK or after.text in ("(", "[")):
        return unknown_function(token.word, token, token)
    advice = (
        f"Give it a value first, as in {token.word} = 2; … "
        "The variables are x, or x and y, or x1, x2, …, unless a head such as f(u, v) = names them."
    )
    if after.text == "(":
        advice = f"It is not a known function. For a constant, give it a value first, as in {token.word} = 2; …"
    return token.refusal(f"Unknown name {token.word!r}", advice)


def check_variables(tokens: list[Token], counters: set[str]) -> None:
    variables = [token for token in tokens if token.kind == "variable" and token.text not in counters]
    names = {token.text for token in variables}
    if len(names) == 1 and len(variables[0].text) == 1:
        return
    if strangers := [token for token in variables if not STANDARD_VARIABLE.fullmatch(token.text)]:
        raise _unknown_name(max(strangers, key=lambda token: len(token.word)), tokens)
    if beyond := [token for token in variables if int(token.text[1:] or 0) > LIMITS.dimension]:
        raise beyond[0].refusal(f"{beyond[0].word} is past the limit", f"Use at most {LIMITS.dimension} variables.")
    if names & {"x", "y"} and (numbered := [token for token in variables if len(token.text) > 1]):
        raise numbered[0].refusal(f"{numbered[0].word} is mixed with x or y", "Name all the variables in one way.")


def check_size(tree: Node, token_count: int) -> None:
    if len(list(islice(walk(tree), LIMITS.formula_size + 1))) > LIMITS.formula_size:
        advice = "Shorten" if 2 * token_count > LIMITS.formula_size else "Simplify"
        raise Refusal(f"Written out, the formula has over {LIMITS.formula_size:,} parts. {advice} it.", kind="formula")


def check_tree(tree: Node, tokens: list[Token], counters: set[str]) -> None:
    nodes = list(walk(tree))
    if max(depth for _, depth in nodes) > LIMITS.formula_depth:
        raise too_deep(tokens[0])
    calls = [node for node, _ in nodes if isinstance(node, Apply)]
    if any(node.operation == "list" for node in calls):
        commas = [at for at, token in enumerate(tokens) if token.text == ","]
        raise stray_comma(tokens, max(commas, key=lambda at: is_decimal_comma(tokens, at), default=0))
    if any(node.operation == LAMBDA for node in calls):
        token = next(token for token in tokens if token.text == LAMBDA)
        raise token.refusal("A function cannot be used as a number", "Write out its body in its place.")
    if any(node.operation == DISTRIBUTION for node in calls):
        token = next(token for token in tokens if token.text in DISTRIBUTION_NAMES)
        raise token.refusal(
            f"{token.word} is a distribution, not a number",
            "Write norm.pdf(x) or norm.cdf(x). For a length, use abs or hypot.",
        )
    names = {node.name for node, _ in nodes if isinstance(node, Variable)}
    if stray := counters & names:
        raise _unknown_name(next(token for token in reversed(tokens) if token.text in stray), tokens)
    if any(node.operation == ELEMENT for node in calls) or {len(name) > 1 for name in names} == {True, False}:
        raise Refusal("The sum's x_i is mixed with a variable that has no index. Number them all.", kind="formula")
    for node in calls:
        if node.operation in ("besselj", "besseli"):
            _check_order(node.arguments[0])


def _check_order(order: Node) -> None:
    value = fold_constants(order)
    if not isinstance(value, Number):
        problem = "depends on a variable"
    elif value.value % 1 or abs(value.value) > MOST_BESSEL_ORDER:
        problem = f"is {value.value:.10g}"
    else:
        return
    raise Refusal(
        f"The order of a Bessel function {problem}. "
        f"Use a whole number from −{MOST_BESSEL_ORDER} to {MOST_BESSEL_ORDER}, as in J_0(x).",
        kind="formula",
    )
