"""A Pratt parser for mathematics as people type and paste it: `2x`, `sin x cos x`, `|x|`, `x if x > 0 else 0`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from approxlab.formula.operations import CONSTANTS
from approxlab.formula.precedence import AND, BINDING, CHOICE, COMPARISON, POWER, PRODUCT, SIGN, SUM
from approxlab.formula.reading import latex, unbracketed
from approxlab.formula.reading.calls import call
from approxlab.formula.reading.checks import check_size, too_deep
from approxlab.formula.reading.derived import DERIVED, equal, factorial, negation, radians, root, unequal
from approxlab.formula.reading.doubts import Doubt, Doubts
from approxlab.formula.reading.reader import BRACKETS, Reader
from approxlab.formula.reading.tokens import Token
from approxlab.formula.reading.vocabulary import canonical
from approxlab.formula.reading.wrapping import Unwrapped
from approxlab.formula.tree import Apply, Node, Number, Variable, apply
from approxlab.limits import LIMITS
from approxlab.refusal import Refusal

ROOTS = {"√": 2, "∛": 3, "∜": 4}
FENCES = {"|": ("|", "abs"), "⟨|": ("|⟩", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}


def parse(tokens: list[Token], source: Unwrapped, doubts: Doubts) -> Node:
    """The formula's tree, with each defined name replaced by its value."""
    *tokens, end = tokens
    definitions: dict[str, list[Token] | Node | None] = {}
    for definition in source.definitions:
        name, stop = canonical(definition.name), definition.value.stop
        if name in definitions:
            raise Refusal(f"{definition.name[:20]} is defined twice. Give each value its own name.", kind="formula")
        definitions[name] = [*(t for t in tokens if t.start in definition.value), Token("end", "", stop, stop)]
        tokens = [token for token in tokens if token.start not in definition.value]
    if not tokens:
        raise Refusal("The formula is empty. Type one, such as sin(2πx).", kind="formula", span=(0, 0))
    return _Parser([*tokens, end], source, doubts, definitions).whole()


class _Parser(Reader):
    depth = 0

    def __init__(
        self, tokens: list[Token], source: Unwrapped, doubts: Doubts, definitions: dict[str, list[Token] | Node | None]
    ) -> None:
        super().__init__(tokens, source, doubts)
        self.definitions = definitions  # Tokens until first used, None while being read, and then a tree.

    def whole(self) -> Node:
        tree = self.expression(0)
        if self.next.kind != "end":
            raise self.unexpected()
        check_size(tree, len(self.tokens))
        return tree

    def defined(self, name: Token) -> Node:
        value = self.definitions[name.text]
        if value is None:
            raise name.refusal(f"{name.word} is defined in terms of itself", "Give each value its own name.")
        if isinstance(value, list):
            self.definitions[name.text] = None
            inner = _Parser(value, self.source, self.doubts, self.definitions)
            inner.depth = self.depth
            value = self.definitions[name.text] = inner.whole()
        return value

    def expression(self, floor: int, left: Node | None = None) -> Node:
        left = left or self.operand()
        while True:
            token = self.next
            separates = self.in_table and token.text in ("&", "if")
            if changed := self.postfix(left) or unbracketed.lost_power(self, left):
                left = changed
            elif floor < PRODUCT and self.starts_factor():
                left = apply("*", left, self.expression(PRODUCT))
            elif token.kind == "symbol" and BINDING.get(token.text, 0) > floor and not separates:
                left = self.infix(left, self.take())
            else:
                return left

    def postfix(self, left: Node) -> Node | None:
        """`.abs()`, `%`, `!` or `°`, if one comes next."""
        token = self.next
        if token.text == "." and self.ahead(1).kind == "function":
            self.take()
            return call(self, self.take(), left)
        may_be_percent = self.previous.kind == "number" or self.source.from_spreadsheet
        if token.text == "%" and may_be_percent and not self.opens(self.ahead(1)):
            self.take()
            return apply("/", left, 100)
        if self.skip("!"):
            if self.next.text == "!":
                raise token.refusal("The double factorial is not supported", "For a factorial's factorial, use (x!)!.")
            return factorial(left)
        return radians(left) if self.skip("°") else None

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
        if symbol == "^":
            return apply("^", left, self.exponent(left))
        first = self.next
        right = self.nested(binding)
        if symbol == "/":
            right = unbracketed.denominator(self, first, right)
        if binding == SUM:
            # One flat node for a long sum keeps the tree shallow.
            terms = left.arguments if isinstance(left, Apply) and left.operation == "+" else (left,)
            return Apply("+", (*terms, right if symbol == "+" else apply("neg", right)))
        result = _binary(sign, left, right)
        if binding == COMPARISON and BINDING.get(self.next.text) == COMPARISON:
            with self.deeper():
                second = self.take()
                rest = self.infix(right, second)
            if self.source.from_spreadsheet and not self.doubts.other(Doubt.CHAIN):
                # Excel compares the first result, TRUE or FALSE, and ranks both above every number.
                return Number(float(second.text in (">", "≥", "≠")))
            return apply("and", result, rest)
        return result

    def exponent(self, base: Node) -> Node:
        first = self.next
        if not self.source.from_spreadsheet:
            return unbracketed.exponent(self, base, first, self.nested(PRODUCT))
        # A spreadsheet works a^b^c out from the left.
        value = self.nested(POWER)
        if self.next.text == "^" and self.doubts.other(Doubt.PRECEDENCE):
            with self.deeper():
                value = self.expression(PRODUCT, value)
        return unbracketed.exponent(self, base, first, value)

    def signed(self, sign: Token) -> Node:
        if not self.source.from_spreadsheet:
            value = self.expression(SIGN)
        else:
            # A spreadsheet negates before it raises to a power. With an odd power the order makes no difference.
            value, power = self.expression(POWER), self.ahead(1)
            odd = power.kind == "number" and float(power.text) % 2 == 1 and self.ahead(2).text not in ("^", "%")
            if sign.text == "-" and self.next.text == "^" and not odd and self.doubts.other(Doubt.PRECEDENCE):
                value = self.expression(SIGN, value)
        return apply("neg", value) if sign.text == "-" else value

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
        token, previous = self.next, self.previous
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
            raise too_deep(self.next)
        yield
        self.depth -= 1

    def operand(self) -> Node:
        with self.deeper():
            return self.simple(self.next)

    def simple(self, token: Token) -> Node:
        called = self.ahead(1).text in BRACKETS
        if token.kind == "symbol" and token.text in ("if", "and", "or") and called:
            token = replace(token, kind="function", text="where" if token.text == "if" else token.text)
        elif not self.opens(token) and token.text not in ("+", "-", "not", "!"):
            raise self.unexpected()
        self.take()
        match token.kind:
            case "number" | "constant":
                # A spreadsheet's PI() and TRUE().
                self.position += 2 * (bool(token.word) and self.next.text + self.ahead(1).text == "()")
                return Number(float(token.text)) if token.kind == "number" else Number(*CONSTANTS[token.text])
            case "variable":
                unbracketed.skip_dependence(self, token)
                return Variable(token.text)
            case "defined":
                return self.defined(token)
            case "label":
                raise token.refusal(f"Unexpected '{token.word}='", "Only a function's argument takes a name.")
            case "function" if token.text == latex.ELEMENT:
                self.skip("_")
                return apply(latex.ELEMENT, self.operand())
            case "function":
                return call(self, token)
        if token.text in ("+", "-"):
            return self.signed(token)
        if token.text in ("not", "!"):
            return negation(self.expression(AND if token.word and not called else SIGN))
        if token.text in ROOTS:
            return root(unbracketed.radicand(self), Number(ROOTS[token.text]))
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
            if self.source.from_spreadsheet and self.skip("="):
                items = [equal(items[0], self.expression(0))]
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
