"""A place in a list of tokens, and the refusals for what should not be there."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from approxlab.formula.tokens import Token
from approxlab.formula.tree import Node
from approxlab.refusal import Refusal

CHOICE, OR, AND, COMPARISON, SUM, PRODUCT, SIGN, POWER = range(1, 9)
BINDING = {
    **dict.fromkeys(["?", "if"], CHOICE),
    "or": OR,
    **dict.fromkeys(["and", "&"], AND),
    **dict.fromkeys([*"<>≤≥≠∈", "=="], COMPARISON),
    **dict.fromkeys("+-", SUM),
    **dict.fromkeys([*"*/%", "//"], PRODUCT),
    "^": POWER,
}
BRACKETS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}"}


class Reader(ABC):
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.position = 0
        self.in_table = False  # Where & and "if" separate a case's value from its condition.
        self.in_bars = False

    @contextmanager
    def inside_brackets(self, bars: bool = False) -> Iterator[None]:
        outside = self.in_table, self.in_bars
        self.in_table, self.in_bars = False, bars
        yield
        self.in_table, self.in_bars = outside

    @abstractmethod
    def expression(self, floor: int) -> Node:
        """Read on while the operators bind more tightly than `floor`."""

    @abstractmethod
    def operand(self) -> Node: ...

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def ahead(self, count: int) -> Token:
        return self.tokens[min(self.position + count, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.next
        self.position += token.kind != "end"
        return token

    def skip(self, *texts: str) -> bool:
        found = self.next.kind == "symbol" and self.next.text in texts
        self.position += found
        return found

    def close(self, opening: Token, closing: str) -> None:
        if self.skip(closing):
            return
        if self.next.kind != "end" and self.next.text not in BRACKETS.values():
            raise self.unexpected()
        raise opening.refusal(f"Unclosed bracket '{opening.text.strip('⟨')}'", f"Close it with '{closing.strip('⟩')}'.")

    def unexpected(self) -> Refusal:
        token = self.next
        if token.text == ",":
            return token.refusal("Unexpected comma", "Use a decimal point in numbers, as in 0.5.")
        if token.text in BRACKETS.values():
            return token.refusal(f"Unexpected bracket '{token.text}'", "Remove it, or add what it should close.")
        if token.text == "=":
            return token.refusal("Unexpected '='", "Type only the right-hand side, or compare with <=, >= or ==.")
        if token.kind == "end":
            return token.refusal("The formula stops short", "Add a number or a variable, or remove the last sign.")
        return token.refusal(
            f"Unexpected '{token.word or token.text}'", "A number, a variable or an operator belongs here."
        )
