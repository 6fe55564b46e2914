"""Text to tokens. Letter case is ignored, and in handwriting a run of letters such as `xsin` is split into names."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from approxlab.reading import spreadsheet
from approxlab.reading.doubts import Doubt, Doubts
from approxlab.reading.languages import HAND, PYTHON, C, R
from approxlab.reading.names import INDEXED, whole_name
from approxlab.reading.spellings import FRACTIONS, GREEK, KEYWORDS, LABELS, LETTER, SIGNS, SUPERSCRIPTS, TRUTH
from approxlab.reading.tokens import Kind, Token
from approxlab.reading.vocabulary import BUILT, NAMES, canonical
from approxlab.reading.wrapping import Unwrapped
from approxlab.rigorous.operations import ALIASES, CONSTANTS, FUNCTIONS

SIZE = r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])\s*"
WHOLE_WORDS = "|".join(
    re.escape(name)
    for name in sorted({*FUNCTIONS, *BUILT, *spreadsheet.FUNCTIONS} - {"log2", "log10"}, key=len, reverse=True)
    if not name.isalpha()
)
SYMBOLS = "|".join(
    re.escape(sign) + "(?![a-zA-Z])" * sign[-1].isalpha() for sign in sorted(SIGNS, key=len, reverse=True)
)
LEXEME = re.compile(
    r"(?P<opening_bar>\\(?:left|[bB]igg?l)\s*(?:\||\\l?vert))|(?P<closing_bar>\\(?:right|[bB]igg?r)\s*(?:\||\\r?vert))"
    rf"|(?P<blank>[\s$\u200b\u2061\u2062\ufeff]+|{SIZE}\.?|\\[ ,;:!\n]|\\(?:q?quad|limits)\b|\.\.\.\n|\.(?=\()"
    r"|(?<=\{array\})\{[lcr@ ]+\})"
    r"|\\(?:operatorname\*?|math(?:rm|it|bf|sf|op)|text(?:rm|it)?|mbox)\s*\{(?P<upright>[^{}]*)\}"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<fraction>[{FRACTIONS}])|(?P<superscript>[{SUPERSCRIPTS}]+)|(?P<subscript>[₀-₉]+)"
    rf"|(?P<symbol>{SYMBOLS})"
    rf"|\\?(?P<word>(?i:{WHOLE_WORDS})(?=\.?\s*(?:{SIZE})?[(\[])"
    rf"|(?:(?!(?i:{WHOLE_WORDS})\(){LETTER})+(?:(?<=[lL][oO][gG])(?:10|2)(?=\s*[(\[a-zA-Z]|\\left|\.\())?)"
)
KNOWN_NAME = re.compile("|".join([*NAMES, "."]), re.IGNORECASE | re.ASCII)
LABEL = re.compile(rf"({'|'.join(map(re.escape, LABELS))})\s*=(?!=)")
WHOLE_NAME = re.compile(rf"\\?{LETTER}+(?:[0-9₀-₉]+|_\{{\w+\}}|_[0-9]+|(?:_{LETTER}+[0-9]*)+)?")
ANY_LABEL = re.compile(r"([a-zA-Z][\w.]*)\s*=(?!=)")
GELU_FORM = re.compile(r"""(?<==)\s*(?P<quote>['"])(?P<form>tanh|none)(?P=quote)""")
INNER_LAMBDA = re.compile(r"lambda\s+(?=\w+\s*:)")
# In code, a number may have its digits in groups, and in C a suffix.
CODE_NUMBER = re.compile(
    r"(?P<digits>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)(?P<suffix>[fFlLuU](?!\w))?"
)
DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:E[-+]?[0-9]+)?"
# This matches a spreadsheet's exponential trendline, whose exponent drops to the baseline when it is copied.
TRENDLINE = re.compile(
    rf"(?:(?P<factor>{DECIMAL})(?P<gap> ?))?e(?P<minus>[-−]?)(?P<rate>{DECIMAL})?(?P<variable>[a-df-z])(?![\w^(]|\*\*)"
)
COMMA_NUMBER = re.compile(r"[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?(?![.0-9])")
THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
COMPARES = re.compile(r"[<>≤≥]|==")

# The names that a formula gives to its own variables and constants, and the kind and text of the token for each.
OwnNames = dict[str, tuple[Kind, str]]


def tokenize(source: Unwrapped, doubts: Doubts) -> list[Token]:
    text, own = source.text, _own_names(source, doubts)
    as_typed = "|".join(map(re.escape, sorted(own, key=len, reverse=True))) or "(?!)"
    own_name = re.compile(rf"(?<![^\W\d])(?:{as_typed})(?!\w)")
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        found, end = _next(source, doubts, position, tokens[-1] if tokens else None, own, own_name)
        if found and tokens and re.search(r"\s|\\[,;:]", text[tokens[-1].end : position]):
            found[0] = replace(found[0], spaced=True)
        tokens += found
        position = end
    end = len(text.rstrip())
    return [*tokens, Token("end", "", end, end)]


def _next(
    source: Unwrapped, doubts: Doubts, position: int, previous: Token | None, own: OwnNames, own_name: re.Pattern[str]
) -> tuple[list[Token], int]:
    """The tokens that start here, and where they end."""
    text, language = source.text, source.language
    starts_argument = previous and previous.text in ("(", ",") and not source.from_spreadsheet
    is_method = previous is not None and previous.text == "." and previous.end == position
    if starts_argument and (match := (ANY_LABEL if language in (PYTHON, R) else LABEL).match(text, position)):
        found = [Token("label", LABELS.get(match[1], match[1]), *match.span(), word=match[1])]
    elif previous and previous.text == "approximate" and (match := GELU_FORM.match(text, position)):
        found = [Token("number", str(int(match["form"] == "tanh")), *match.span())]
    elif language is PYTHON and (match := INNER_LAMBDA.match(text, position)):
        found = [Token("symbol", "lambda", *match.span())]
    elif (match := own_name.match(text, position)) or (
        (match := WHOLE_NAME.match(text, position)) and canonical(match.group()) in own
    ):
        found = [_own_token(match.group(), own, *match.span())]
    elif name := whole_name(source, position, is_method):
        return name
    elif (match := COMMA_NUMBER.match(text, position)) and (digits := _comma_number(match, source, doubts)):
        found = [_number(digits, *match.span())]
    elif language in (PYTHON, C, R) and (match := CODE_NUMBER.match(text, position)):
        digits, suffix = match["digits"].replace("_", "").replace("−", "-"), match["suffix"] or ""
        if language is PYTHON or not suffix:
            return [_number(digits, *match.span("digits"))], match.end("digits")
        found = [_number(digits + "." * (digits.isdigit() and suffix in "fF"), *match.span())]
    elif language is HAND and (match := TRENDLINE.match(text, position)) and _is_exponential(match, source, doubts):
        found = _exponential(match, own)
    elif language is HAND and (match := _either_or(text, position)):
        found = [Token("symbol", "or", *match.span())]
    elif (match := LEXEME.match(text, position)) and not text.startswith("._", position):
        found = list(_read(match, own))
    else:
        stray = text[position:].split()[0][:20]
        raise Token("symbol", stray, position, position + len(stray)).refusal(
            f"Unexpected text {stray!r}", "A formula holds numbers, x, operators and functions such as sin."
        )
    return found, match.end()


def _is_exponential(match: re.Match[str], source: Unwrapped, doubts: Doubts) -> bool:
    factor, rate = match["factor"] or "", match["rate"] or ""
    if "E" in factor and (rate or match["minus"]):
        return not doubts.other(Doubt.RAISED_RATE)
    before = source.original[: match.start()]
    has_head = re.fullmatch(r"\s*y\s*=\s*[-−]?", before)
    if factor and rate and not match["gap"]:
        if not rate.isdigit():  # No number has 0.5 as its power of ten.
            return True
        # No rate is written 05, and 1e6x and sin(2e3x) are surely numbers.
        plausible = has_head or (factor != "1" and before.count("(") == before.count(")"))
        return bool(plausible) and not rate.startswith("0") and doubts.other(Doubt.TRENDLINE)
    is_whole_formula = has_head and not source.text[match.end() :].strip()
    return bool(match["minus"] and is_whole_formula) and doubts.other(Doubt.LOWERED_RATE)


def _exponential(match: re.Match[str], own: OwnNames) -> list[Token]:
    def number(group: str) -> list[Token]:
        return [_number(match[group], *match.span(group))] if match[group] else []

    at, name, place = match.start("minus"), match["variable"], match.span("variable")
    variable = _own_token(name, own, *place) if name in own else Token("variable", name, *place, name)
    e = _own_token("e", own, at - 1, at) if "e" in own else Token("constant", "e", at - 1, at, "e")
    signs = [Token("symbol", sign, at, at) for sign in "^(" + "-" * len(match["minus"])]
    return [*number("factor"), e, *signs, *number("rate"), variable, Token("symbol", ")", place[1], place[1])]


def _own_names(source: Unwrapped, doubts: Doubts) -> OwnNames:
    """Parameters and spreadsheet cells become x, or x and y, or x1, x2, …, unless they already read as variables."""
    defined: OwnNames = {}
    for definition in source.definitions:
        defined[definition.name] = defined[canonical(definition.name)] = "defined", canonical(definition.name)
    cells = spreadsheet.cells(source.text) if source.from_spreadsheet else {}
    distinct = list(dict.fromkeys(cells.values())) or list(source.parameters)
    if cells and len(distinct) > 1 and doubts.other(Doubt.CELL_ORDER):
        distinct.sort(key=spreadsheet.place)
    lone_letter = len(distinct) == 1 and len(distinct[0]) == 1 and distinct[0].lower() not in CONSTANTS
    if lone_letter or (not cells and all(re.fullmatch(r"[xy]|x_?\{?[0-9]+\}?", name.lower()) for name in distinct)):
        return defined
    standard = ["x", "y"] if len(distinct) <= 2 else [f"x{index + 1}" for index in range(len(distinct))]
    by_name = dict(zip(distinct, standard, strict=False))
    spellings = cells or {spelling: name for name in distinct for spelling in (name, canonical(name))}
    variables: OwnNames = {spelling: ("variable", by_name[name]) for spelling, name in spellings.items()}
    return variables | defined


def _own_token(name: str, own: OwnNames, start: int, end: int) -> Token:
    kind, text = own.get(name) or own[canonical(name)]
    origin = name.replace("$", "") if name.isascii() and "\\" not in name else canonical(name)
    return Token(kind, text, start, end, word=name, origin=origin)


def _comma_number(match: re.Match[str], source: Unwrapped, doubts: Doubts) -> str | None:
    """The number that digits around a comma stand for, or None if the comma separates arguments."""
    text, decimal = match.string, match.group().replace(",", ".")
    if not source.from_spreadsheet:
        semicolons = ";" in text and re.search(r"\([^();]*;|;[^();]*\)", text)
        return decimal if semicolons and not doubts.other(Doubt.DECIMAL) else None
    if ";" in text:
        return decimal
    if not doubts.other(Doubt.SEPARATOR) or not spreadsheet.may_have_decimal_commas(text):
        return None
    thousands = THOUSANDS.fullmatch(match.group()) and doubts.other(Doubt.THOUSANDS)
    return match.group().replace(",", "") if thousands else decimal


def _number(digits: str, start: int, end: int) -> Token:
    token = Token("number", digits, start, end)
    if math.isinf(float(digits)):
        raise token.refusal(f"The number {digits[:20]} is too large", "Numbers reach about 1e308.")
    return token


def _either_or(text: str, position: int) -> re.Match[str] | None:
    """Bars mean "or" only between two comparisons, and set apart as no absolute value would be."""
    if text[position] != "|" or not (COMPARES.search(text, 0, position) and COMPARES.search(text, position)):
        return None
    return re.compile(r"(?<=\s)\|\|?(?=\s)|(?<=\))\|\|?(?=\()|(?<=[0-9])\|\|(?=\w+\s*[<>=])").match(text, position)


def _read(match: re.Match[str], own: OwnNames) -> Iterator[Token]:
    kind, (start, end) = match.lastgroup or "", match.span()
    text = match.group(kind)
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").lower()
    if kind == "number":
        yield _number(plain, start, end)
    elif kind in ("superscript", "subscript", "fraction"):
        opening = {"superscript": "^(", "subscript": "_(", "fraction": "("}[kind]
        for part in re.findall(r"[0-9]{1,9}|.", f"{opening}{plain.replace('⁄', '/')})"):
            if part in own:
                yield _own_token(part, own, start, end)
            else:
                sort: Kind = "number" if part.isdigit() else "variable" if part.isalpha() else "symbol"
                yield Token(sort, part, start, end, part)
    elif kind in ("symbol", "opening_bar", "closing_bar"):
        sign = {"opening_bar": "⟨|", "closing_bar": "|⟩"}.get(kind) or SIGNS[text]
        yield Token("symbol", sign, start, end, word=";" if text == ";" else "")
    elif kind in ("word", "upright"):
        typed = unicodedata.normalize("NFKC", text)
        for word in [typed] if kind == "word" else re.findall(r"\w+", typed):
            yield from _names(word, match, own)


def _names(typed: str, match: re.Match[str], own: OwnNames) -> Iterator[Token]:
    word, (start, end) = typed.lower(), match.span()
    is_called = re.compile(rf"\s*(?:{SIZE})?[(\[]").match(match.string, end)
    if word in KEYWORDS or (word in ("degree", "degrees") and not is_called):
        yield Token("symbol", KEYWORDS.get(word, "°"), start, end, word)
    elif word in TRUTH:
        yield Token("number", TRUTH[word], start, end, word)
    elif word in GREEK:
        yield Token("variable", GREEK[word], start, end, word)
    elif word in BUILT or (is_called and spreadsheet.has_function(word, in_spreadsheet=False)):
        yield Token("function", word, start, end, word)
    else:
        pieces = list(_pieces(typed, own))
        is_vector = INDEXED.match(match.string, end) and not any(
            piece in own or (len(piece) > 1 or piece == "π") for piece in pieces
        )
        # A LaTeX command is one name or none; it is never a product of letters.
        for piece in [typed] if len(pieces) > 1 and (is_vector or match.group().startswith("\\")) else pieces:
            if piece in own:
                yield _own_token(piece, own, start, end)
                continue
            name = ALIASES.get(piece.lower(), piece.lower())
            kind: Kind = "function" if name in FUNCTIONS else "constant" if name in CONSTANTS else "variable"
            token = Token(kind, name, start, end, word=typed if len(typed) == 1 else word)
            if not name[0].isalpha():  # Unicode counts signs such as ① among the word characters.
                raise token.refusal("Unexpected sign", "Write numbers with the digits 0 to 9.")
            yield token


def _pieces(word: str, own: OwnNames) -> Iterator[str]:
    """The longest name at each place: the formula's own, a known one, or a single letter."""
    while word:
        known = KNOWN_NAME.match(word)
        piece = max([*filter(word.startswith, own), known.group() if known else word[0]], key=len)
        yield piece
        word = word[len(piece) :]
