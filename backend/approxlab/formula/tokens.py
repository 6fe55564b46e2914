"""Text to tokens. Letter case is ignored, and a run of letters such as `xsin` is split into names."""

import difflib
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from approxlab.formula.derived import DERIVED
from approxlab.formula.operations import ALIASES, CONSTANTS, FUNCTIONS
from approxlab.formula.spellings import GREEK, KEYWORDS, MODULES, SIGNS
from approxlab.formula.wrapping import Unwrapped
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


SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸᵗⁿ"
FRACTIONS = "¼-¾⅐-⅞"
LETTER = rf"[^\W\d_{SUPERSCRIPTS}₀-₉{FRACTIONS}ˆ]"
SIZE = r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])\s*"
WHOLE_WORDS = "|".join(sorted((name for name in DERIVED if re.search(r"[_0-9]", name)), key=len, reverse=True))
SYMBOLS = "|".join(
    re.escape(sign) + "(?![a-zA-Z])" * sign[-1].isalpha() for sign in sorted(SIGNS, key=len, reverse=True)
)
LEXEME = re.compile(
    r"(?P<opening_bar>\\(?:left|[bB]igg?l)\s*(?:\||\\l?vert))|(?P<closing_bar>\\(?:right|[bB]igg?r)\s*(?:\||\\r?vert))"
    rf"|(?P<blank>[\s$\u200b\u2061\u2062\ufeff]+|{SIZE}\.?|\\[ ,;:!\n]|\\(?:q?quad|limits)\b|\.\.\.\n|\.(?=\()"
    rf"|\b(?i:(?:{'|'.join(MODULES)})(?:\.|::))+(?=[a-zA-Z])|\blambda\s+\w+\s*:|(?<=\{{array\}})\{{[lcr@ ]+\}})"
    r"|\\(?:operatorname\*?|math(?:rm|it|bf|sf|op)|text(?:rm|it)?|mbox)\s*\{(?P<upright>[^{}]*)\}"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<fraction>[{FRACTIONS}])|(?P<superscript>[{SUPERSCRIPTS}]+)|(?P<subscript>[₀-₉]+)"
    rf"|(?P<symbol>{SYMBOLS})"
    rf"|\\?(?P<word>(?i:{WHOLE_WORDS})(?=\s*\()"
    rf"|{LETTER}+(?:(?<=[xX𝑥])(?:_?[0-9₀-₉]+|_\{{[0-9]+\}})|(?<=[lL][oO][gG])(?:10|2)(?=\s*[(a-zA-Z]))?)"
)
CELL = re.compile(r"\$?\b(?![xX][0-9])[A-Za-z]{1,2}\$?[0-9]+\b(?!\s*\()")
NAMES = sorted([*FUNCTIONS, *ALIASES, *CONSTANTS], key=len, reverse=True)
NAME = re.compile("|".join([*NAMES, r"x[0-9]+", "."]))
COMPARES = re.compile(r"[<>≤≥]|==")


def tokenize(source: Unwrapped) -> list[Token]:
    text = source.text
    names = _own_names(source)
    own = re.compile("|".join(rf"(?<![^\W\d]){re.escape(name)}(?!\w)" for name in names) or "(?!)")
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        if match := own.match(text, position):
            tokens.append(Token("variable", names[match.group()], *match.span(), word=match.group()))
        elif match := _either_or(text, position):
            tokens.append(Token("symbol", "or", *match.span()))
        elif (match := LEXEME.match(text, position)) and not text.startswith("._", position):
            tokens.extend(_in_dialect(token, source) for token in _read(match))
        else:
            stray = text[position:].split()[0][:20]
            raise Token("symbol", stray, position, position + len(stray)).refusal(
                f"Unexpected text {stray!r}",
                "A formula holds numbers, x, operators and functions such as sin.",
            )
        position = match.end()
    end = len(text.rstrip())
    return [*tokens, Token("end", "", end, end)]


def _own_names(source: Unwrapped) -> dict[str, str]:
    """Parameters and spreadsheet cells become x, or x and y, or x1, x2, …, unless they already read as variables."""
    cells = CELL.findall(source.text) if source.from_spreadsheet else []
    distinct = list(dict.fromkeys(name.replace("$", "").upper() for name in cells)) or list(source.parameters)
    lone_letter = len(distinct) == 1 and len(distinct[0]) == 1 and distinct[0] not in CONSTANTS
    if lone_letter or (not cells and all(re.fullmatch(r"[xy]|x_?\{?[0-9]+\}?", name.lower()) for name in distinct)):
        return {}
    standard = ["x", "y"] if len(distinct) <= 2 else [f"x{index + 1}" for index in range(len(distinct))]
    by_name = dict(zip(distinct, standard, strict=False))
    return {cell: by_name[cell.replace("$", "").upper()] for cell in cells} or by_name


def _either_or(text: str, position: int) -> re.Match[str] | None:
    """Bars mean "or" only between two comparisons, and set apart as no absolute value would be."""
    if text[position] != "|" or not (COMPARES.search(text, 0, position) and COMPARES.search(text, position)):
        return None
    return re.compile(r"(?<=\s)\|\|?(?=\s)|(?<=\))\|\|?(?=\()|(?<=[0-9])\|\|(?=\w+\s*[<>=])").match(text, position)


def _in_dialect(token: Token, source: Unwrapped) -> Token:
    """The few names that mean one thing in mathematics and another where the formula came from."""
    before = source.text[: token.start]
    if token.word == "log" and source.from_spreadsheet:
        return replace(token, text="log10")
    if token.text == "sinc" and before.endswith("."):
        return replace(token, text="normalised_sinc")
    if token.text == "int" and not source.from_spreadsheet:
        return replace(token, text="trunc")
    if token.text == "%" and "Math." in source.text:
        return replace(token, word="fmod")
    return token


def _read(match: re.Match[str]) -> Iterator[Token]:
    kind, (start, end) = match.lastgroup or "", match.span()
    text = match.group(kind)
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").lower()
    if kind == "number":
        token = Token("number", plain, start, end)
        if math.isinf(float(plain)):
            raise token.refusal(f"The number {text[:20]} is too large", "Numbers reach about 1e308.")
        yield token
    elif kind in ("superscript", "subscript", "fraction"):
        opening = {"superscript": "^(", "subscript": "_(", "fraction": "("}[kind]
        for part in re.findall(r"[0-9]{1,9}|.", f"{opening}{plain.replace('⁄', '/')})"):
            yield Token(
                "number" if part.isdigit() else "variable" if part.isalpha() else "symbol",
                part,
                start,
                end,
                part,
            )
    elif kind in ("symbol", "opening_bar", "closing_bar"):
        yield Token("symbol", {"opening_bar": "⟨|", "closing_bar": "|⟩"}.get(kind) or SIGNS[text], start, end)
    elif kind in ("word", "upright"):
        for word in re.findall(r"[\w{}]+", plain):
            yield from _names(word, start, end, commanded=match.group().startswith("\\"))


def _names(word: str, start: int, end: int, commanded: bool) -> Iterator[Token]:
    if word in KEYWORDS:
        yield Token("symbol", KEYWORDS[word], start, end, word)
    elif word in ("true", "false"):
        yield Token("number", str(int(word == "true")), start, end, word)
    elif word in DERIVED:
        yield Token("function", word, start, end, word)
    else:
        pieces = NAME.findall(re.sub(r"[_{}]", "", GREEK.get(word, word)))
        # A LaTeX command is one name or none; it is never a product of letters.
        for name in [word] if commanded and len(pieces) > 1 else pieces:
            name = ALIASES.get(name, name)
            kind: Kind = "function" if name in FUNCTIONS else "constant" if name in CONSTANTS else "variable"
            token = Token(kind, name, start, end, word=word)
            if not name[0].isalpha():  # Unicode counts signs such as ① among the word characters.
                raise token.refusal("Unexpected sign", "Write numbers with the digits 0 to 9.")
            yield token


def unknown_name(token: Token) -> Refusal:
    if len(token.word) == 1:
        advice = "Put a number in its place: the variables are x, or x and y, or x1, x2, …"
    elif close := difflib.get_close_matches(token.word, NAMES, n=1):
        advice = f"Did you mean {close[0]}?"
    else:
        advice = f"The functions are {', '.join(FUNCTIONS)}."
    return token.refusal(f"Unknown name {token.word[:20]!r}", advice)
