"""A Pratt parser for mathematics as people type and paste it: `2x`, `sin x cos x`, `|x|`, `x if x > 0 else 0`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from approxlab.formula.precedence import AND, BINDING, CHOICE, COMPARISON, POWER, PRODUCT, SIGN
from approxlab.formula.tree import Apply, Node, Number, Variable, apply, walk
from approxlab.limits import LIMITS
from approxlab.reading import latex, libraries, operators, unbracketed
from approxlab.reading.calls import call
from approxlab.reading.checks import check_size, too_deep
from approxlab.reading.derived import LAMBDA, equal, factorial, radians, root, truncated
from approxlab.reading.doubts import Doubt, Doubts
from approxlab.reading.languages import HAND, MATLAB, C
from approxlab.reading.reader import BRACKETS, Reader
from approxlab.reading.sorts import Sort, Sorts
from approxlab.reading.spellings import TRUTH
from approxlab.reading.tokens import Token
from approxlab.reading.vocabulary import canonical
from approxlab.reading.wrapping import Unwrapped
from approxlab.refusal import Refusal
from approxlab.rigorous.operations import CONSTANTS

ROOTS = {"√": 2, "∛": 3, "∜": 4}
FENCES = {"|": ("|", "abs"), "⟨|": ("|⟩", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}

Definitions = dict[str, list[Token] | Node | None]


def parse(tokens: list[Token], source: Unwrapped, doubts: Doubts) -> Node:
    """The formula's tree, with each defined name replaced by its value."""
    *tokens, end = tokens
    definitions: Definitions = {}
    for definition in source.definitions:
        name, stop = canonical(definition.name), definition.value.stop
        if name in definitions:
            raise Refusal(f"{definition.name[:20]} is defined twice. Give each value its own name.", kind="formula")
        definitions[name] = [*(t for t in tokens if t.start in definition.value), Token("end", "", stop, stop)]
        tokens = [token for token in tokens if token.start not in definition.value]
    if not tokens:
        raise Refusal("The formula is empty. Type one, such as sin(2πx).", kind="formula", span=(0, 0))
    return _Parser([*tokens, end], source, doubts, Sorts(), definitions).whole()


class _Parser(Reader):
    depth = 0

    def __init__(
        self, tokens: list[Token], source: Unwrapped, doubts: Doubts, sorts: Sorts, definitions: Definitions
    ) -> None:
        super().__init__(tokens, source, doubts, sorts)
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
            inner = _Parser(value, self.source, self.doubts, self.sorts, self.definitions)
            inner.depth = self.depth
            value = self.definitions[name.text] = self.declared(name.text, inner.whole())
        return value

    def declared(self, name: str, value: Node) -> Node:
        """In C, a name has the type that it was declared with."""
        if self.source.language is not C:
            return value
        definition = next(each for each in self.source.definitions if canonical(each.name) == name)
        is_int = re.search(r"\bint\s", self.source.original[definition.start : definition.value.start])
        return self.cast(value, "int" if is_int else "double")

    def cast(self, value: Node, to: str) -> Node:
        if to != "int":
            return self.sorts.mark(value, Sort.REAL)
        return self.sorts.mark(truncated(value) if self.sorts.of(value) is Sort.REAL else value, Sort.WHOLE)

    def expression(self, floor: float, left: Node | None = None) -> Node:
        left = left or self.operand()
        while True:
            operators.settle(self, left)
            token = self.next
            separates = self.in_table and token.text in ("&", "if")
            if changed := self.postfix(left) or unbracketed.lost_power(self, left):
                left = changed
            elif floor < PRODUCT and self.starts_factor():
                left = apply("*", left, self.expression(PRODUCT))
            elif token.kind == "symbol" and self.source.language.binding(token.text) > floor and not separates:
                left = self.infix(left, self.take())
            else:
                return left

    def postfix(self, left: Node) -> Node | None:
        """`.abs()`, `%`, `!` or `°`, if one comes next."""
        token = self.next
        if token.text == "." and self.ahead(1).kind == "function":
            self.take()
            return call(self, self.take(), left)
        is_remainder = self.source.language is not HAND and self.ahead(1).text in ("+", "-", "!", "not")  # 5 % -2
        may_be_percent = self.source.from_spreadsheet or (self.previous.kind == "number" and not is_remainder)
        if token.text == "%" and may_be_percent and not self.opens(self.ahead(1)):
            self.take()
            return apply("/", left, 100)
        if self.skip("!"):
            if self.next.text == "!":
                raise token.refusal("The double factorial is not supported", "For a factorial's factorial, use (x!)!.")
            return factorial(left)
        return radians(left) if self.skip("°") else None

    def nested(self, floor: float) -> Node:
        """An expression that a chain such as a^b^c recurses through, and so must count towards the depth."""
        with self.deeper():
            return self.expression(floor)

    def infix(self, left: Node, sign: Token) -> Node:
        symbol, language = sign.text, self.source.language
        binding = language.binding(symbol)
        if binding == CHOICE:
            middle = self.nested(0 if symbol == "?" else CHOICE)
            if not self.skip(":" if symbol == "?" else "else"):
                raise sign.refusal("This choice has no second branch", "Write c ? a : b, or a if c else b.")
            test, *branches = *((left, middle) if symbol == "?" else (middle, left)), self.nested(0)
            return self.sorts.mark(apply("where", test, *branches), self.sorts.of(*branches))
        if symbol == "∈":
            return self.membership(left)
        first = self.next
        right = self.exponent(left) if symbol == "^" else self.nested(binding)
        if symbol == "/":
            right = unbracketed.denominator(self, first, right)
        result = operators.combined(self, sign, left, right)
        in_chain = symbol in operators.COMPARISONS and language.binding(self.next.text) == binding
        if in_chain and (language.chains or self.doubts.other(Doubt.CHAIN)):
            with self.deeper():
                return self.sorts.mark(apply("and", result, self.infix(right, self.take())), Sort.CONDITION)
        return result

    def exponent(self, base: Node) -> Node:
        first, is_matlab = self.next, self.source.language is MATLAB
        if not (is_matlab or self.source.from_spreadsheet):
            return unbracketed.exponent(self, base, first, self.nested(max(PRODUCT, self.source.language.binding("%"))))
        # These two work a^b^c out from the left.
        if is_matlab and self.skip("-", "+"):
            value = apply("neg", self.nested(POWER)) if first.text == "-" else self.nested(POWER)
            if self.next.text == "^":
                raise self.next.refusal("A signed power is raised again", "Use brackets to show which comes first.")
        else:
            value = self.nested(POWER)
        if self.next.text == "^" and self.doubts.other(Doubt.LEFT_POWER if is_matlab else Doubt.PRECEDENCE):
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
        if sign.text == "+" and self.source.from_spreadsheet:
            return value
        sort = max(self.sorts.of(value), Sort.WHOLE)
        return self.sorts.mark(apply("neg", value) if sign.text == "-" else value, sort)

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
            if self.in_bars and previous.kind == "number" and self.ahead(1).kind == "variable":
                bars_left = (later for later in self.tokens[self.position :] if later.text == "|")
                return len(list(islice(bars_left, 3))) > 2
            return not self.in_bars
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
        elif not self.opens(token) and token.text not in ("+", "-", "not", "!", LAMBDA):
            raise self.unexpected()
        self.take()
        is_name = token.kind in ("variable", "constant", "defined")
        if token.word and token.kind in ("number", "constant") and self.next.text + self.ahead(1).text == "()":
            self.position += 2  # A spreadsheet's PI() and TRUE().
        elif is_name and self.source.is_code and self.next.text == "(" and not self.typed(token).startswith("\\"):
            name = self.typed(token)[:20]
            raise token.refusal(f"{name} is not a known function", f"For a product, write {name}*(…).")
        match token.kind:
            case "number":
                sort = Sort.CONDITION if token.word in TRUTH else Sort.WHOLE if token.text.isdigit() else Sort.REAL
                return self.sorts.mark(_number(token), sort)
            case "constant":
                return libraries.CONSTANTS.get(token.text) or Number(*CONSTANTS[token.text])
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
            loose = (self.source.language.loose_not and self.typed(token) != "~") or (token.word and not called)
            return operators.negated(self, token, self.expression(AND if loose else SIGN))
        if token.text == LAMBDA:
            variable, _ = self.operand(), self.take()
            check_size(body := self.expression(0), len(self.tokens))
            if max(depth for _, depth in walk(body)) > LIMITS.formula_depth:
                raise too_deep(token)
            return apply(LAMBDA, variable, body)
        is_cast = token.text == "(" and self.next.text in ("int", "float", "double") and self.ahead(1).text == ")"
        if is_cast and self.source.language is C:
            to, _ = self.take().text, self.take()
            return self.cast(self.expression(SIGN), to)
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
            while self.skip(","):
                items.append(self.expression(0))
        self.close(opening, BRACKETS[opening.text])
        if opening.text == "(" and self.next.kind == "end" and len(items) == 1:
            match items[0]:
                case Apply("lambda", (_, body)):  # The whole function is in brackets.
                    return body
        return items[0] if len(items) == 1 else apply("list", *items)


def _number(token: Token) -> Number:
    """Working exactly with a far larger exponent would take too long."""
    exponent = token.text.lower().partition("e")[2].lstrip("+-0")
    if len(exponent) > 3 and not float(token.text):
        raise token.refusal("This number is too small", "Keep its exponent above −1000.")
    return Number.typed(token.text) if len(exponent) <= 3 else Number(float(token.text))
