"""A place in a list of tokens, and the refusals for what should not be there."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from approxlab.formula.tree import Node
from approxlab.reading.doubts import Doubts
from approxlab.reading.sorts import Sorts
from approxlab.reading.tokens import Token
from approxlab.reading.wrapping import Unwrapped
from approxlab.refusal import Refusal

BRACKETS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}"}


def is_decimal_comma(tokens: list[Token], at: int) -> bool:
    """Whether this token could be one: a comma that has digits close on both sides."""
    if not (at and tokens[at].text == "," and tokens[at].word != ";"):
        return False
    before, comma, after = tokens[at - 1 : at + 2]
    return before.text.isdigit() and after.kind == "number" and not (comma.spaced or after.spaced)


def stray_comma(tokens: list[Token], at: int) -> Refusal:
    comma = tokens[at]
    if is_decimal_comma(tokens, at):
        return comma.refusal("Unexpected comma", "Use a decimal point in numbers, as in 0.5.")
    return comma.refusal(
        "Unexpected semicolon" if comma.word == ";" else "Unexpected comma",
        "Give one formula with one value. It may follow definitions, as in a = 2; a*x.",
    )


class Reader(ABC):
    def __init__(self, tokens: list[Token], source: Unwrapped, doubts: Doubts, sorts: Sorts) -> None:
        self.tokens = tokens
        self.source = source
        self.doubts = doubts
        self.sorts = sorts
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
    def expression(self, floor: float) -> Node:
        """Read on while the operators bind more tightly than `floor`."""

    @abstractmethod
    def operand(self) -> Node: ...

    @abstractmethod
    def starts_factor(self) -> bool:
        """Whether an unwritten multiplication comes next."""

    @property
    def previous(self) -> Token:
        return self.tokens[self.position - 1]

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def ahead(self, count: int) -> Token:
        return self.tokens[min(self.position + count, len(self.tokens) - 1)]

    def typed(self, token: Token) -> str:
        return self.source.text[token.start : token.end]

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
            return stray_comma(self.tokens, self.position)
        if token.text == "_":
            return token.refusal("This subscript is not a whole number", "Number the variables, as in x_1 and x_2.")
        if token.text == ":" and self.source.from_spreadsheet:
            return token.refusal("A range of cells cannot be read", "List the cells one by one.")
        if token.text in BRACKETS.values():
            return token.refusal(f"Unexpected bracket '{token.text}'", "Remove it, or add what it should close.")
        if token.text == "=":
            return token.refusal("Unexpected '='", "Type only the right-hand side, or compare with <=, >= or ==.")
        if token.kind == "end":
            return token.refusal("The formula stops short", "Add a number or a variable, or remove the last sign.")
        return token.refusal(
            f"Unexpected '{token.word or token.text}'", "A number, a variable or an operator belongs here."
        )
