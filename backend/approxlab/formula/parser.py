"""A Pratt parser for mathematics as people type it: `2x`, `sin x cos x`, `|x|`, `sin^2(x)`."""

import re

from approxlab.formula.operations import CONSTANTS, FUNCTIONS
from approxlab.formula.tokens import Token, tokenize, unknown_name
from approxlab.formula.tree import Apply, Node, Number, Variable, apply, walk
from approxlab.limits import LIMITS
from approxlab.refusal import Refusal

OR, AND, COMPARISON, SUM, PRODUCT, SIGN, POWER = range(1, 8)
BINDING = {
    "or": OR,
    "and": AND,
    **dict.fromkeys("<>≤≥", COMPARISON),
    **dict.fromkeys("+-", SUM),
    **dict.fromkeys("*/", PRODUCT),
    "^": POWER,
}
BRACKETS = {"(": ")", "[": "]", "{": "}"}
ROOTS = {"√": "sqrt", "∛": "cbrt"}
STANDARD_VARIABLE = re.compile(r"[xy]|x[1-9][0-9]{0,8}")


def parse(text: str) -> Node:
    if len(text) > LIMITS.formula_length:
        raise Refusal(
            f"The formula has {len(text):,} characters. Shorten it to {LIMITS.formula_length:,}.",
            kind="formula",
        )
    tokens = _without_label(tokenize(text))
    if tokens[0].kind == "end":
        raise Refusal("The formula is empty. Type one, such as sin(2πx).", kind="formula", span=(0, 0))
    _check_variables([token for token in tokens if token.kind == "variable"])
    tree = _Parser(tokens).whole()
    if max(depth for _, depth in walk(tree)) > LIMITS.formula_depth:
        raise _too_deep(tokens[0])
    return tree


def _too_deep(token: Token) -> Refusal:
    return token.refusal(f"The formula nests more than {LIMITS.formula_depth} deep", "Simplify it.")


def _without_label(tokens: list[Token]) -> list[Token]:
    """Drop a leading `y =` or `g(x) =`."""
    shape = "".join("v" if token.kind == "variable" else token.text[:1] or "$" for token in tokens)
    label = re.match(r"(v(\(v(,v)*\))?)?=", shape)
    return tokens[label.end() :] if label else tokens


def _check_variables(tokens: list[Token]) -> None:
    names = {token.text for token in tokens}
    if len(names) == 1 and len(tokens[0].text) == 1:
        return
    strangers = [token for token in tokens if not STANDARD_VARIABLE.fullmatch(token.text)]
    if strangers:
        raise unknown_name(max(strangers, key=lambda token: len(token.word)))
    if names & {"x", "y"} and (numbered := [token for token in tokens if len(token.text) > 1]):
        raise numbered[0].refusal(
            f"{numbered[0].text} is mixed with x or y", "Number all the variables, or write a power as x^2."
        )


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.position = 0
        self.depth = 0
        self.in_bars = False

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def whole(self) -> Node:
        tree = self.expression(0)
        if self.next.kind != "end":
            raise self.unexpected()
        return tree

    def unexpected(self) -> Refusal:
        token = self.next
        if token.text == ",":
            return token.refusal("Unexpected comma", "Use a decimal point in numbers, as in 0.5.")
        if token.text in BRACKETS.values():
            return token.refusal(
                f"Unexpected bracket {token.text!r}", "Remove it, or add what it should close."
            )
        if token.text == "=":
            return token.refusal("Unexpected '='", "Type only the right-hand side, or compare with <= or >=.")
        if token.kind == "end":
            return token.refusal(
                "The formula stops short", "Add a number or a variable, or remove the last sign."
            )
        return token.refusal(f"Unexpected {token.text!r}", "A number, a variable or a bracket belongs here.")

    def expression(self, floor: int) -> Node:
        """Read on while the operators bind more tightly than `floor`."""
        self.depth += 1
        if self.depth > LIMITS.formula_depth:
            raise _too_deep(self.next)
        left = self.operand()
        while True:
            if PRODUCT > floor and self.starts_factor():
                left = apply("*", left, self.expression(PRODUCT))
            elif self.next.kind == "symbol" and BINDING.get(self.next.text, 0) > floor:
                left = self.infix(left, self.take().text)
            else:
                self.depth -= 1
                return left

    def infix(self, left: Node, symbol: str) -> Node:
        binding = BINDING[symbol]
        right = self.expression(PRODUCT if symbol == "^" else binding)
        if binding == SUM:
            # One flat node for a long sum keeps the tree shallow.
            terms = left.arguments if isinstance(left, Apply) and left.operation == "+" else (left,)
            return apply("+", *terms, right if symbol == "+" else apply("neg", right))
        if binding == COMPARISON and BINDING.get(self.next.text) == COMPARISON:
            return apply("and", apply(symbol, left, right), self.infix(right, self.take().text))
        return apply(symbol, left, right)

    def starts_factor(self) -> bool:
        """Whether an unwritten multiplication comes next."""
        token, previous = self.next, self.tokens[self.position - 1]
        if token.kind == "number" and previous.kind == "number":
            raise token.refusal("Two numbers in a row", "Put an operator between them, or join them.")
        if token.text == "|":
            # Between bars a bar closes, except after a coefficient, as in |2|x| − 1|.
            after = self.tokens[self.position + 1]
            bars_left = sum(later.text == "|" for later in self.tokens[self.position :])
            return not self.in_bars or (
                previous.kind == "number" and after.kind == "variable" and bars_left > 2
            )
        return token.kind not in ("symbol", "end") or token.text in BRACKETS or token.text in ROOTS

    def operand(self) -> Node:
        token = self.take()
        if token.kind == "number":
            return Number(float(token.text))
        if token.kind == "constant":
            return Number(*CONSTANTS[token.text])
        if token.kind == "variable":
            return Variable(token.text)
        if token.kind == "function":
            return self.call(token)
        if token.text in ("+", "-"):
            value = self.expression(SIGN)
            return apply("neg", value) if token.text == "-" else value
        if token.text in ROOTS:
            return apply(ROOTS[token.text], self.expression(SIGN))
        if token.text == "|":
            return apply("abs", *self.enclosed(token, listed=False))
        if token.text in BRACKETS:
            return self.enclosed(token, listed=False)[0]
        self.position -= 1
        raise self.unexpected()

    def enclosed(self, opening: Token, listed: bool) -> list[Node]:
        closing = BRACKETS.get(opening.text, "|")
        outer, self.in_bars = self.in_bars, closing == "|"
        items = [self.expression(0)]
        while listed and self.next.text == ",":
            self.take()
            items.append(self.expression(0))
        if self.next.text in (",", "="):
            raise self.unexpected()
        if self.next.text != closing:
            raise opening.refusal(f"Unclosed bracket {opening.text!r}", f"Close it with {closing!r}.")
        self.take()
        self.in_bars = outer
        return items

    def call(self, function: Token) -> Node:
        name, exponent = function.text, None
        if self.next.text == "^":
            self.take()
            exponent = self.function_exponent()
            if exponent == apply("neg", 1) and f"a{name}" in FUNCTIONS:
                name, exponent = f"a{name}", None
        arity = FUNCTIONS[name].arity
        if self.next.text in BRACKETS:
            arguments = self.enclosed(self.take(), listed=arity != 1)
        else:
            arguments = [self.bare_argument()]
        if len(arguments) != arity if arity else len(arguments) < 2:
            raise function.refusal(
                f"{name} takes {arity or 'two or more'} arguments, but has {len(arguments)}",
                "Separate arguments with commas, and use a decimal point in numbers.",
            )
        value = apply(name, *arguments)
        return value if exponent is None else apply("^", value, exponent)

    def function_exponent(self) -> Node:
        """The 2 of `sin^2 x`."""
        if self.next.text == "-":
            self.take()
            return apply("neg", self.expression(POWER))
        return self.expression(POWER)

    def bare_argument(self) -> Node:
        """The 2x of `sin 2x cos x`: unwritten products, up to the next function."""
        argument = self.expression(PRODUCT)
        while self.next.kind in ("constant", "variable"):
            argument = apply("*", argument, self.expression(PRODUCT))
        return argument
