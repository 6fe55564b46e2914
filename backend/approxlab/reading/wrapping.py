"""What surrounds a pasted formula: `f(x) =`, `lambda x:`, `return`, comments, dollar signs.

It is blanked out, not cut, so that a refusal can still point at the right character.
"""

import re
from dataclasses import dataclass

from approxlab.reading.definitions import (
    NAME,
    Definition,
    assignments,
    blanked,
    default_arguments,
    result_among,
    unpacked,
)
from approxlab.reading.languages import HAND, SPREADSHEET, Language, language_of

PARAMETERS = rf"\s*(?P<parameters>(?:{NAME}(?:\s*:\s*[\w.]+)?\s*,?\s*){{0,100}}+)"
OPENING, CLOSING = r"(?:\\left)?[(\[]", r"(?:\\right)?[)\]]"

NOISE = re.compile(
    r"#[^\n]*|/\*.*?\*/|\"\"\".*?\"\"\"|```\w*|`|(?:^|(?<=[;\n]))[ \t]*+(?:%|//)[^\n]*"
    r"|^[ \t]*>>>?"
    r"|\\[()\[\]]|\\(?:begin|end)\{(?:equation|align|aligned|displaymath|math)\*?\}|\\(?:label|tag)\{[^}]*\}"
    r"|\\(?:displaystyle|textstyle)\b",
    re.DOTALL | re.MULTILINE,
)
IMPORTS = re.compile(r"(?:^|(?<=;))[ \t]*(?:import|from)\s[^\n;]*;?", re.MULTILINE)
ROW_BREAK = re.compile(r"\\\\(?:\[[\d.]+\w\w\])?")
HEADS = [
    re.compile(r"[\s$]*+" + pattern)
    for pattern in (
        rf"(?:def|function)\s*(?:\w+\s*=\s*)?\w*\s*\({PARAMETERS}\)\s*(?:(?:->|:)\s*(?!return\b)[\w.]+\s*(?=[:{{]))?:?",
        r"(?:(?:static|inline)\s+)*(?:double|float)\s+\w+\s*"
        r"\((?P<parameters>(?:\s*(?:const\s+)?(?:double|float)\s+\w+\s*,?){1,100}+)\)",
        rf"lambda\b\s*(?P<parameters>(?:{NAME}\s*,?\s*){{0,100}}+):",
        rf"@\s*\({PARAMETERS}\)",
        rf"(?:\w+\s*:\s*)?\(?{PARAMETERS}\)?\s*(?:=>|->|↦|\\mapsto)",
        rf"(?:(?:const|let|var|double|float)\s+)?{NAME}\s*(?:{OPENING}{PARAMETERS}{CLOSING}\s*)?&?(?::=|≔|\\coloneqq|<-(?=\s*function)|=(?![=>]))",
        r"(?:;|,(?=\s))",  # What is left of a definition.
        r"(?:\{(?=[\s;]*return\b)(?P<body>)|return\b|=)",
    )
]
TAIL = re.compile(r"(?<![\s$;,])(?:[\s$;,]|(?<![0-9])\.|(?<=\n)end\b)*+\Z")
# At most this many heads are stripped from a formula. `const f = function (x) { return` has three, and each definition
# before it may leave a separator.
MOST_HEADS = 8


@dataclass(frozen=True)
class Unwrapped:
    text: str  # The formula and the values of its definitions, each where it was.
    original: str
    parameters: tuple[str, ...]  # The names that a head such as `lambda t:` gave to the variables.
    definitions: tuple[Definition, ...]
    language: Language
    is_code: bool  # Whether all of it is in that language, with no handwriting mixed in.

    @property
    def from_spreadsheet(self) -> bool:
        return self.language is SPREADSHEET


def _blank(match: re.Match[str]) -> str:
    return " " * len(match.group())


def _without_noise(original: str) -> str:
    return NOISE.sub(_blank, ROW_BREAK.sub(lambda match: "⏎".ljust(len(match.group())), original))


def unwrap(original: str) -> Unwrapped:
    text = _without_noise(original)
    language, is_code = language_of(text)
    text = re.sub(rf"{language.comment}[^\n]*", _blank, IMPORTS.sub(_blank, text))
    defaults = default_arguments(text) + unpacked(text)
    assigned = assignments(_without(text, defaults))
    body, parameters = _body(_without(text, defaults + assigned))
    if assigned and not body.strip():
        result = result_among(assigned, text)
        assigned.remove(result)
        head = text[result.start : result.value.start]
        separator = re.match(r"[\s;]*(?:,|and\b)?", head)
        text = blanked(text, result.start, result.start + (separator.end() if separator else 0))
        body, parameters = _body(_without(text, defaults + assigned))
    for definition in defaults + assigned:
        start, stop = definition.value.start, definition.value.stop
        body = body[:start] + TAIL.sub(_blank, text[start:stop], count=1) + body[stop:]
    return Unwrapped(body, original, parameters, (*defaults, *assigned), language, is_code)


def _without(text: str, definitions: list[Definition]) -> str:
    for definition in definitions:
        text = blanked(text, definition.start, definition.value.stop)
    return text


def _body(text: str) -> tuple[str, tuple[str, ...]]:
    """The text without its heads and its tail, and the parameters that the heads name."""
    parameters: tuple[str, ...] = ()
    for _ in range(MOST_HEADS):
        if not (head := next((match for pattern in HEADS if (match := pattern.match(text))), None)):
            break
        found = head.groupdict()
        text = _blank(head) + text[head.end() :]
        if found.get("body") is not None:
            text = re.sub(r"\}(?=[\s;]*\Z)", " ", text)
        if head.group().strip() == "=":  # In a spreadsheet's =A1=1, the second sign compares.
            break
        listed = re.sub(r"\b(?:const|double|float)\s+(?=\w)", "", found.get("parameters") or "")
        names = [name.split(":")[0].strip(" \n\t_") for name in listed.split(",")]
        parameters = tuple(filter(None, names)) or parameters
    return TAIL.sub(_blank, text, count=1), parameters


def without_trailing_comment(text: str) -> str:
    """`%` and `//` are operators in some languages and start comments in others. This is the second reading."""
    if language_of(_without_noise(text))[0] is not HAND:
        return text
    return re.sub(r"(?<=\s)(?:%|//)[^\n]*", _blank, text)
