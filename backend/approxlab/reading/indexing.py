"""Indexed variables, such as `x[0]`, `p(1)`, `X[:, 0]` and `θ_2`, become x1, x2, …"""

import re
from dataclasses import dataclass, replace
from typing import Literal

from approxlab.limits import LIMITS
from approxlab.reading.checks import unknown_function
from approxlab.reading.doubts import Doubt, Doubts
from approxlab.reading.latex import ELEMENT
from approxlab.reading.letters import LOOKAHEAD, shape
from approxlab.reading.tokens import Token
from approxlab.reading.wrapping import Unwrapped

Style = Literal["digits", "subscript", "round", "square"]

# This matches the index that takes a whole column or row of a matrix, as in X[:, 0] and x[..., 0].
ALL = r"(?::|\.{1,3})"
# These are the ways to write an index. They match the `shape` of the tokens after a variable, in which n is a number.
STYLES: dict[Style, re.Pattern[str]] = {
    "digits": re.compile("n"),
    "subscript": re.compile(r"_(?:n|\(n\)|\{n\})"),
    "round": re.compile(r"\((?::,n|n,:|n)\)|\{n\}"),
    "square": re.compile(rf"\[(?:(?:{ALL}?,)?(?:n|\[n\]|n:n)|n,{ALL}?)\]"),
}
COUNTS_FROM_ZERO = re.compile(
    r"\b(?:lambda|def|const|double)\s|\b(?:np|numpy|torch|jnp|tf|[mM]ath)\.|std::|\*\*|=>|\.\.\."
)
COUNTS_FROM_ONE = re.compile(r"<-|->|\^|\w\[\[|\[\s*,|^\s*function\s*\(\w+\)(?!\s*\{\s*return)")
IS_MATLAB = re.compile(r"@\s*\(|\bfunction\b|\.[*/^]|\(\s*:|:\s*\)")


@dataclass(frozen=True)
class Element:
    at: int  # The place of the vector's name among the tokens.
    length: int  # In tokens, with the name.
    style: Style
    index: int


def with_indices(tokens: list[Token], source: Unwrapped, doubts: Doubts, counters: set[str]) -> list[Token]:
    """`counters` are the letters that sums run over."""
    tokens = [
        replace(token, kind="function", text=ELEMENT) if _is_summed_over(tokens[at : at + 4], counters) else token
        for at, token in enumerate(tokens)
    ]
    names = [at for at, token in enumerate(tokens) if token.kind == "variable" and token.text not in counters]
    elements = [element for at in names if (element := _element(tokens, at))]
    in_doubt = [each for each in elements if each.style == "round" and not IS_MATLAB.search(source.original)]
    if in_doubt and doubts.other(Doubt.ROUND_INDEX):
        elements = [each for each in elements if each.style != "round"]
    if not elements:
        return tokens
    _check_one_vector(tokens, names, elements, source)
    lowest, result = min(each.index for each in elements), list(tokens)
    bare = all(each.style == "digits" for each in elements) and not source.parameters
    if bare and lowest > 1 and doubts.other(Doubt.BARE_INDEX):
        for each in reversed(elements):
            result.insert(each.at + 1, replace(tokens[each.at + 1], kind="symbol", text="^"))
        return result
    shift = _counts_from_zero(elements, source, doubts)
    for each in reversed(elements):
        name, end = tokens[each.at], tokens[each.at + each.length - 1].end
        renamed = shift or name.text != "x" or name.origin or each.style in ("round", "square")
        typed = source.text[name.start : end] if name.word.lower() == name.text or name.origin else ""
        origin = typed or name.text + source.text[name.end : end]
        variable = replace(name, text=f"x{each.index + shift}", end=end, origin=origin if renamed else "")
        if each.index + shift > LIMITS.dimension:
            raise variable.refusal(f"{origin[:20]} is past the limit", f"Use at most {LIMITS.dimension} variables.")
        result[each.at : each.at + each.length] = [variable]
    return result


def _is_summed_over(tokens: list[Token], counters: set[str]) -> bool:
    """Whether these tokens begin x_i, x_{i+1} or x[i], where a sum runs over i."""
    texts = [token.text for token in tokens]
    if tokens[0].kind != "variable" or texts[0] != "x":
        return False
    return any(texts[1 : len(form) + 1] == form for i in counters for form in (["_", i], ["_", "{", i], ["[", i, "]"]))


def _element(tokens: list[Token], at: int) -> Element | None:
    after = tokens[at + 1 : at + LOOKAHEAD]
    if at and tokens[at - 1].text == r"\frac":  # \frac x2 is a half of x.
        return None
    following = shape(after)
    is_word = len(tokens[at].text) > 1 and not tokens[at].origin
    for style, pattern in STYLES.items():
        if is_word and style != "square":  # \foo1 is an unknown name, not an element.
            continue
        if not (match := pattern.match(following)) or (style == "digits" and after[0].spaced):
            continue
        numbers = [token.text for token in after[: match.end()] if token.kind == "number"]
        is_one_place = len(numbers) == 1 or float(numbers[1]) == float(numbers[0]) + 1  # 0:1 is the place 0.
        if numbers[0].isdigit() and is_one_place and not re.match(r"\[[n:,]*\]", following[match.end() :]):
            return Element(at, 1 + match.end(), style, int(float(numbers[0])))
    if re.match(r"\[[^v?(]*\]", following) or re.match(r"[(\[][^)\]]*:", following.partition("?")[0][:4]):
        raise after[0].refusal(
            "This index does not pick one variable", "Give one whole number that is not negative, as in x[0]."
        )
    return None


def _check_one_vector(tokens: list[Token], names: list[int], elements: list[Element], source: Unwrapped) -> None:
    indexed = {each.at for each in elements}
    vector = tokens[elements[0].at]
    for each in elements:
        name, last = tokens[each.at], tokens[each.at + each.length - 1]
        typed, plain = source.text[name.start : last.end][:20], [tokens[at].text for at in names if at not in indexed]
        mixed = name.text != vector.text or name.text in plain or {"x", "y"} & set(plain)
        if not mixed:
            continue
        inside_word = each.style == "round" and len(name.word) > 1 and not name.origin
        if name.text != "x" and (inside_word or tokens[each.at + each.length].text == "("):
            typed, last = (name.word, name) if inside_word else (typed, last)
            raise unknown_function(typed, name, last)
        if each.style == "round":
            advice = f"Index every variable, or write a product as {name.text}*{each.index}."
        elif each.style == "square":
            advice = "Take every variable from one vector."
        elif each.style == "digits" and each.index > 1:
            advice = f"Number all the variables, or write a power as {name.text}^{each.index}."
        else:
            advice = f"Number all the variables with one letter, or give it a value first, as in {typed} = 1; …"
        other = source.text[vector.start : tokens[elements[0].at + elements[0].length - 1].end][:20]
        other = other if name.text != vector.text else "variables that have no index"
        raise replace(name, end=last.end).refusal(f"{typed} is mixed with {other}", advice)


def _counts_from_zero(elements: list[Element], source: Unwrapped, doubts: Doubts) -> bool:
    if any(each.index == 0 for each in elements):
        return True
    if all(each.style != "square" for each in elements):
        return False
    if COUNTS_FROM_ZERO.search(source.original):
        return True
    if COUNTS_FROM_ONE.search(source.original):
        return False
    # A colon is most often NumPy's, though Julia has it too.
    return not doubts.other(Doubt.FROM_ZERO) if ":" in source.text else doubts.other(Doubt.FROM_ONE)
