"""What surrounds a pasted formula: `f(x) =`, `lambda x:`, `return`, comments, dollar signs.

It is blanked out, not cut, so that a refusal can still point at the right character.
"""

import re
from dataclasses import dataclass

NAME = r"\\?[^\W\d]\w*(?:_?\{\w+\})?"
PARAMETERS = rf"\s*(?P<parameters>(?:{NAME}(?:\s*:\s*[\w.]+)?\s*,?\s*){{0,100}}+)"
OPENING, CLOSING = r"(?:\\left)?[(\[]", r"(?:\\right)?[)\]]"

NOISE = re.compile(
    r"#[^\n]*|/\*.*?\*/|\"\"\".*?\"\"\"|```\w*|`|(?:^|(?<=[;\n]))[ \t]*(?:%|//)[^\n]*"
    r"|^[ \t]*(?:import|from)\s[^\n;]*;?|^[ \t]*>>>?"
    r"|\\[()\[\]]|\\(?:begin|end)\{(?:equation|align|aligned|displaymath|math)\*?\}|\\(?:label|tag)\{[^}]*\}"
    r"|\\(?:displaystyle|textstyle)\b",
    re.DOTALL | re.MULTILINE,
)
ROW_BREAK = re.compile(r"\\\\(?:\[[\d.]+\w\w\])?")
HEADS = [
    re.compile(r"[\s$]*" + pattern)
    for pattern in (
        rf"(?:def|function)\s*(?:\w+\s*=\s*)?\w*\s*\({PARAMETERS}\)\s*(?:(?:->|:)\s*(?!return\b)[\w.]+\s*(?=[:{{]))?:?",
        rf"lambda\b\s*(?P<parameters>(?:{NAME}\s*,?\s*){{0,100}}+):",
        rf"@\s*\({PARAMETERS}\)",
        rf"(?:\w+\s*:\s*)?\(?{PARAMETERS}\)?\s*(?:=>|->|↦|\\mapsto)",
        rf"(?:(?:const|let|var|double|float)\s+)?{NAME}\s*(?:{OPENING}{PARAMETERS}{CLOSING}\s*)?&?(?::=|≔|\\coloneqq|<-(?=\s*function)|=(?![=>]))",
        r"(?:\{(?=\s*return\b)(?P<body>)|return\b|=)",
    )
]
TAIL = re.compile(r"(?:[\s$;,]|(?<![0-9])\.|(?<=\n)end\b)*+\Z")


@dataclass(frozen=True)
class Unwrapped:
    text: str
    parameters: tuple[str, ...]  # The names that a head such as `lambda t:` gave to the variables.
    from_spreadsheet: bool


def _blank(match: re.Match[str]) -> str:
    return " " * len(match.group())


def unwrap(text: str) -> Unwrapped:
    from_spreadsheet = text.lstrip().startswith("=")
    text = NOISE.sub(_blank, ROW_BREAK.sub(lambda match: "⏎".ljust(len(match.group())), text))
    parameters: tuple[str, ...] = ()
    for _ in range(6):
        if not (head := next((match for pattern in HEADS if (match := pattern.match(text))), None)):
            break
        found = head.groupdict()
        text = _blank(head) + text[head.end() :]
        if found.get("body") is not None:
            text = re.sub(r"\}(?=[\s;]*\Z)", " ", text)
        names = [name.split(":")[0].strip(" \n\t_") for name in (found.get("parameters") or "").split(",")]
        parameters = tuple(filter(None, names)) or parameters
    return Unwrapped(TAIL.sub(_blank, text, count=1), parameters, from_spreadsheet)


def without_trailing_comment(text: str) -> str:
    """`%` and `//` are operators in some languages and start comments in others. This is the second reading."""
    return re.sub(r"(?<=\s)(?:%|//)[^\n]*", _blank, text)
