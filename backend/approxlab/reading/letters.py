"""Letters that name a function when they are called, and a variable otherwise: Γ(x), Φ(x), φ(x), J_0(x), i1(x)."""

import re
import unicodedata
from dataclasses import replace

from approxlab.reading.tokens import Token

GREEK_FUNCTIONS = ("γ", "φ")
# This matches what follows the J or I of a Bessel function: an order, perhaps a power, and a bracket. Each token is cut
# to one character first.
BESSEL_CALL = re.compile(r"(?:n|_(?:[nv]|[({]-?[nv](?:[-+/][nv])?[)}]))(?:\^(?:n|[({]n[)}]))?[(\[]")
# That pattern, or an index, spans at most this many tokens.
LOOKAHEAD = 14


def shape(tokens: list[Token]) -> str:
    """One character for each token, so that a regular expression can match a run of them."""
    short = {"number": "n", "variable": "v", "defined": "v"}
    return "".join(
        short.get(token.kind) or (token.text if token.kind == "symbol" and len(token.text) == 1 else "?")
        for token in tokens
    )


def with_functions(tokens: list[Token], text: str) -> list[Token]:
    def is_called(at: int) -> bool:
        return bool(re.match(r"(?:\^(?:n|[({]n[)}]))?[(\[]", shape(tokens[at + 1 : at + LOOKAHEAD])))

    def is_capital(token: Token) -> bool:
        typed = unicodedata.normalize("NFKC", text[token.start : token.end])
        return bool(re.search("Γ|Gamma" if token.text == "γ" else "Φ|Phi", typed))

    letters = {at: token for at, token in enumerate(tokens) if token.kind == "variable" and not token.origin}
    # In γ(1 − γ) the letter also stands alone, so it is the variable.
    alone = {token.text for at, token in letters.items() if token.text in GREEK_FUNCTIONS and not is_called(at)}
    result = []
    for at, token in enumerate(tokens):
        name = token.text if at in letters else ""
        if name in GREEK_FUNCTIONS and is_called(at) and (name not in alone or is_capital(token)):
            meaning = "gamma" if name == "γ" else "normcdf" if is_capital(token) else "normpdf"
            result.append(replace(token, kind="function", text=meaning))
        elif name in ("j", "i") and BESSEL_CALL.match(shape(tokens[at + 1 : at + LOOKAHEAD])):
            result.append(replace(token, kind="function", text=f"bessel{name}"))
            if tokens[at + 1].kind == "number":
                result.append(Token("symbol", "_", token.end, token.end))
        else:
            result.append(token)
    return result
