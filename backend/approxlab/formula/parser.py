"""A Pratt parser for mathematics as people type and paste it: `2x`, `sin x cos x`, `|x|`, `x if x > 0 else 0`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from approxlab.formula import latex
from approxlab.formula.calls import call
from approxlab.formula.derived import DERIVED, equal, negation, root, unequal
from approxlab.formula.operations import CONSTANTS
from approxlab.formula.reader import AND, BINDING, BRACKETS, CHOICE, COMPARISON, PRODUCT, SIGN, SUM, Reader
from approxlab.formula.tokens import Token, tokenize, unknown_name
from approxlab.formula.tree import Apply, Node, Number, Variable, apply, walk
from approxlab.formula.wrapping import unwrap, without_trailing_comment
from approxlab.limits import LIMITS
from approxlab.refusal import Refusal

ROOTS = {"√": 2, "∛": 3, "∜": 4}
FENCES = {"|": ("|", "abs"), "⟨|": ("|⟩", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
STANDARD_VARIABLE = re.compile(r"[xy]|x[1-9][0-9]{0,8}")


def parse(text: str) -> Node:
    if len(text) > LIMITS.formula_length:
        raise Refusal(
            f"The formula has {len(text):,} characters. Shorten it to {LIMITS.formula_length:,}.",
            kind="formula",
        )
    try:
        return _parse(text)
    except Refusal as refusal:
        try:
            return _parse(without_trailing_comment(text))
        except Refusal:
            raise refusal from None


def _parse(text: str) -> Node:
    tokens = tokenize(unwrap(text))
    if tokens[0].kind == "end":
        raise Refusal("The formula is empty. Type one, such as sin(2πx).", kind="formula", span=(0, 0))
    indices = {tokens[at + 3].text for at, token in enumerate(tokens[:-3]) if token.text in ("∑", "∏")}
    _check_variables([token for token in tokens if token.kind == "variable" and token.text not in indices])
    tree = _Parser(tokens).whole()
    nodes = list(islice(walk(tree), LIMITS.formula_size + 1))
    if len(nodes) > LIMITS.formula_size:
        raise Refusal(f"Written out, the formula has over {LIMITS.formula_size:,} parts. Simplify it.", kind="formula")
    if max(depth for _, depth in nodes) > LIMITS.formula_depth:
        raise _too_deep(tokens[0])
    if any(isinstance(node, Apply) and node.operation == "list" for node, _ in nodes):
        comma = next((token for token in tokens if token.text == ","), tokens[0])
        raise comma.refusal("Unexpected comma", "Use a decimal point in numbers, as in 0.5.")
    if stray := indices & {node.name for node, _ in nodes if isinstance(node, Variable)}:
        raise unknown_name(next(token for token in reversed(tokens) if token.text in stray))
    return tree


def _too_deep(token: Token) -> Refusal:
    return token.refusal(f"The formula nests more than {LIMITS.formula_depth} deep", "Simplify it.")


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


class _Parser(Reader):
    depth = 0

    def whole(self) -> Node:
        tree = self.expression(0)
        if self.next.kind != "end":
            raise self.unexpected()
        return tree

    def expression(self, floor: int) -> Node:
        left = self.operand()
        while True:
            token = self.next
            separates = self.in_table and token.text in ("&", "if")
            if token.text == "." and self.ahead(1).kind == "function":
                self.take()
                left = call(self, self.take(), left)
            elif (
                token.text == "%" and self.tokens[self.position - 1].kind == "number" and not self.opens(self.ahead(1))
            ):
                self.take()
                left = apply("/", left, 100)
            elif floor < PRODUCT and self.starts_factor():
                left = apply("*", left, self.expression(PRODUCT))
            elif token.kind == "symbol" and BINDING.get(token.text, 0) > floor and not separates:
                left = self.infix(left, self.take())
            else:
                return left

    def nested(self, floor: int) -> Node:
        """An expression that a chain such as a^b^c recurses through, and so must count towards the depth."""
        with self.deeper():
            return self.expression(floor)

    def infix(self, left: Node, sign: Token) -> Node:
        symbol, binding = sign.text, BINDING[sign.text]
        if binding == CHOICE:
            middle = self.nested(0 if symbol == "?" else CHOICE)
            if not self.skip(":" if symbol == "?" else "else"):
                raise sign.refusal("This choice has no second branch", "Write c ? a : b, or a if c else b.")
            return apply("where", *((left, middle) if symbol == "?" else (middle, left)), self.nested(0))
        if symbol == "∈":
            return self.membership(left)
        right = self.nested(PRODUCT if symbol == "^" else binding)
        if binding == SUM:
            # One flat node for a long sum keeps the tree shallow.
            terms = left.arguments if isinstance(left, Apply) and left.operation == "+" else (left,)
            return apply("+", *terms, right if symbol == "+" else apply("neg", right))
        result = _binary(sign, left, right)
        if binding == COMPARISON and BINDING.get(self.next.text) == COMPARISON:
            with self.deeper():
                return apply("and", result, self.infix(right, self.take()))
        return result

    def membership(self, element: Node) -> Node:
        opening = self.take()
        low = self.nested(CHOICE)
        high = self.nested(CHOICE) if self.skip(",") else None
        if high is None or opening.text not in ("[", "(") or self.next.text not in ("]", ")"):
            raise opening.refusal("This is not an interval", "Write it as [0, 1] or (0, 1).")
        above, below = "≥" if opening.text == "[" else ">", "≤" if self.take().text == "]" else "<"
        return apply("and", apply(above, element, low), apply(below, element, high))

    @staticmethod
    def opens(token: Token) -> bool:
        signs = (*BRACKETS, *ROOTS, *FENCES, *latex.FORMS)
        return token.kind not in ("symbol", "end") or token.text in signs

    def starts_factor(self) -> bool:
        """Whether an unwritten multiplication comes next."""
        token, previous = self.next, self.tokens[self.position - 1]
        if token.kind == "number" and previous.kind == "number":
            raise token.refusal("Two numbers in a row", "Put an operator between them, or join them.")
        if token.text == "|":
            # Between bars a bar closes, except after a coefficient, as in |2|x| − 1|.
            bars_left = sum(later.text == "|" for later in self.tokens[self.position :])
            return not self.in_bars or (
                previous.kind == "number" and self.ahead(1).kind == "variable" and bars_left > 2
            )
        return self.opens(token)

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > LIMITS.formula_depth:
            raise _too_deep(self.next)
        yield
        self.depth -= 1

    def operand(self) -> Node:
        with self.deeper():
            return self.simple(self.next)

    def simple(self, token: Token) -> Node:
        called = self.ahead(1).text in BRACKETS
        if token.kind == "symbol" and token.text in ("if", "and", "or") and called:
            token = replace(token, kind="function", text="where" if token.text == "if" else token.text)
        elif not self.opens(token) and token.text not in ("+", "-", "not"):
            raise self.unexpected()
        self.take()
        match token.kind:
            case "number":
                return Number(float(token.text))
            case "constant":
                self.position += 2 * (self.next.text + self.ahead(1).text == "()")  # A spreadsheet's PI().
                return Number(*CONSTANTS[token.text])
            case "variable":
                return Variable(token.text)
            case "function":
                return call(self, token)
        if token.text in ("+", "-"):
            value = self.expression(SIGN)
            return apply("neg", value) if token.text == "-" else value
        if token.text == "not":
            return negation(self.expression(AND if token.word and not called else SIGN))
        if token.text in ROOTS:
            return root(self.expression(SIGN), Number(ROOTS[token.text]))
        if token.text == r"\{" and self.next.text == r"\begin":
            return self.operand()
        if token.text in latex.FORMS:
            return latex.FORMS[token.text](self, token)
        return self.fenced(token) if token.text in FENCES else self.bracketed(token)

    def fenced(self, opening: Token) -> Node:
        closing, operation = FENCES[opening.text]
        with self.inside_brackets(bars=closing == "|"):
            inner = self.expression(0)
        self.close(opening, closing)
        return apply(operation, inner)

    def bracketed(self, opening: Token) -> Node:
        with self.inside_brackets():
            items = [self.expression(0)]
            if "{" in opening.text and self.skip("="):
                items = [equal(items[0], self.expression(CHOICE))]
            if "{" in opening.text and self.skip(":"):
                items = [latex.braces(self, items[0])]
            elif (
                opening.text == r"\{"
                and isinstance(items[0], Apply)
                and AND <= BINDING.get(items[0].operation, 0) <= COMPARISON
            ):
                items = [apply("provided", 1, items[0])]  # Desmos restricts a domain like this.
            while self.skip(","):
                items.append(self.expression(0))
        self.close(opening, BRACKETS[opening.text])
        return items[0] if len(items) == 1 else apply("list", *items)


def _binary(sign: Token, left: Node, right: Node) -> Node:
    match sign.text:
        case "==":
            return equal(left, right)
        case "≠":
            return unequal(left, right)
        case "%":
            return DERIVED[sign.word or "remainder"](left, right)
        case "//":
            return apply("floor", apply("/", left, right))
    return apply("and" if sign.text == "&" else sign.text, left, right)
