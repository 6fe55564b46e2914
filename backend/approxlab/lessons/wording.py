"""Pieces of the messages that a lesson's author gets."""

from collections.abc import Iterable
from difflib import get_close_matches

# To stay readable, a message quotes at most this many characters, and lists at most this many names.
LONGEST_QUOTE, LONGEST_LIST = 80, 24


def quoted(text: object) -> str:
    line = "".join(sign if sign.isprintable() else " " for sign in str(text))
    return f"“{line[:LONGEST_QUOTE]}{'…' * (len(line) > LONGEST_QUOTE)}”"


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    return f"There is no {kind} {quoted(name)}.{suggestion(name, known)}"


def suggestion(name: str, known: Iterable[str]) -> str:
    names = list(known)
    if close := get_close_matches(name, names, 1):
        return f" Did you mean {quoted(close[0])}?"
    return f" There are: {', '.join(names)}." if 0 < len(names) <= LONGEST_LIST else ""
