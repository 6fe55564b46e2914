"""Text to tokens. Letter case is ignored, and a run of letters such as `xsin` is split into names."""

import difflib
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from approxlab.formula.operations import ALIASES, CONSTANTS, FUNCTIONS
from approxlab.refusal import Refusal

Kind = Literal["number", "constant", "variable", "function", "symbol", "end"]


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    start: int
    end: int
    word: str = ""  # The whole run of letters that a name was cut from.

    def refusal(self, problem: str, advice: str) -> Refusal:
        return Refusal(
            f"{problem} at character {self.start + 1}. {advice}", kind="formula", span=(self.start, self.end)
        )


SPELLINGS = {
    "**": "^",
    "<=": "≤",
    ">=": "≥",
    "&&": "and",
    **dict.fromkeys("&∧", "and"),
    "∨": "or",
    **dict.fromkeys("⋅·×∗∙", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("−–—‐‑", "-"),
    **{symbol: symbol for symbol in "+-*/^()[]{}|,=<>≤≥√∛"},
}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
LETTER = rf"[^\W\d_{SUPERSCRIPTS}₀-₉]"
LEXEME = re.compile(
    r"(?P<blank>\s+|#[^\n]*)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<superscript>[{SUPERSCRIPTS}]+)"
    rf"|(?P<word>{LETTER}+(?:(?<=[xX])_?[0-9₀-₉]+|(?<=[lL][oO][gG])(?:10|2)(?=\s*\())?)"
    rf"|(?P<symbol>{'|'.join(map(re.escape, SPELLINGS))})"
)
NAMES = sorted([*FUNCTIONS, *ALIASES, *CONSTANTS], key=len, reverse=True)
NAME = re.compile("|".join([*NAMES, r"x_?[0-9]+", "."]))


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        match = LEXEME.match(text, position)
        if match is None:
            stray = text[position:].split()[0][:20]
            raise Token("symbol", stray, position, position + len(stray)).refusal(
                f"Unexpected text {stray!r}",
                "A formula holds numbers, x, operators and functions such as sin.",
            )
        tokens.extend(_read(match))
        position = match.end()
    return [*tokens, Token("end", "", len(text), len(text))]


def _read(match: re.Match[str]) -> Iterator[Token]:
    text, (start, end) = match.group(), match.span()
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").lower()
    if match.lastgroup == "number":
        token = Token("number", plain, start, end)
        if math.isinf(float(plain)):
            raise token.refusal(f"The number {text[:20]} is too large", "Numbers reach about 1e308.")
        yield token
    elif match.lastgroup == "superscript":
        yield Token("symbol", "^", start, end)
        for part in re.findall(r"[-+]|[0-9]{1,9}", plain):
            yield Token("number" if part.isdigit() else "symbol", part, start, end)
    elif match.lastgroup == "symbol" or plain in ("and", "or"):
        yield Token("symbol", SPELLINGS.get(text, plain), start, end)
    elif match.lastgroup == "word":
        for name in NAME.findall(plain):
            name = ALIASES.get(name, name)
            kind: Kind = "function" if name in FUNCTIONS else "constant" if name in CONSTANTS else "variable"
            yield Token(kind, name.replace("_", ""), start, end, word=plain)


def unknown_name(token: Token) -> Refusal:
    if len(token.word) == 1:
        advice = "Put a number in its place: the variables are x, or x and y, or x1, x2, …"
    elif close := difflib.get_close_matches(token.word, NAMES, n=1):
        advice = f"Did you mean {close[0]}?"
    else:
        advice = f"The functions are {', '.join(FUNCTIONS)}."
    return token.refusal(f"Unknown name {token.word[:20]!r}", advice)
