"""Finding the statements that name a value, as `a = 2` does in `a = 2; a*sin(x)` and in `a sin x, where a = 2`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

NAME = r"\\?[^\W\d]\w*(?:_?\{\w+\})?"
ASSIGNS = r"(?::=|≔|<-(?=\s)|=(?![=>]))"
DECLARES = r"(?:(?:const|let|var|double|float|int)\s+)*"
FUNCTION = rf"lambda\b[^:]*:|@|function\b|(?:\([^()]*\)|{NAME})\s*(?:=>|->|↦)"
ASSIGNMENT = re.compile(
    rf"[\s$]*+{DECLARES}(?P<name>{NAME})\s*(?::\s*(?:float|int|number)\s*)?{ASSIGNS}(?!\s*(?:{FUNCTION}))"
)
WHERE = r"(?:,\s*+)?(?:\\q?quad\s*+)?(?:\b(?:where|with)\b|\\text\s*\{\s*(?:where|with)\s*\})"
STRUCTURE = re.compile(
    rf"(?P<separator>;|(?P<line>\n)|(?:{WHERE}|,(?:\s*\\q?quad)?|(?<=\s)(?P<conjunction>and)\b)(?=\s*{NAME}\s*{ASSIGNS})"
    r"|(?P<comma>,(?=\s))|(?:(?<=\))|(?<==>))\s*+\{(?=\s*(?:const|let|var|double|float|int|return)\b))"
    r"|\\[;,]|(?P<opening>[(\[{]|\\begin\b)|(?P<closing>[)\]}]|\\end\b)"
)
SIGNATURE = re.compile(r"(?<!\\)\blambda\s[^:=]*(?:=[^:=]*)+:|\b(?:def|function)\s*\w*\s*\([^()]*\)")
DEFAULT = re.compile(rf",\s*(?P<name>{NAME})\s*(?::\s*\w+\s*)?=(?P<value>[^,:)]+)")
UNPACKING = re.compile(
    rf"(?:^|(?<=[;\n]))[ \t]*+(?P<names>{NAME}(?:\s*,\s*{NAME}){{1,20}}+)\s*=(?![=>])(?P<values>[^;\n]+)"
)
OPERATORS = tuple("+-−*/^=")


@dataclass(frozen=True)
class Definition:
    name: str
    start: int  # Where the statement begins.
    value: range  # Where its value is written.


def blanked(text: str, start: int, stop: int) -> str:
    return text[:start] + " " * (stop - start) + text[stop:]


def default_arguments(text: str) -> list[Definition]:
    """The `a=2` of `lambda x, a=2:`."""
    signature = SIGNATURE.search(text)
    defaults = DEFAULT.finditer(text, *signature.span()) if signature else ()
    return [Definition(match["name"], match.start(), range(*match.span("value"))) for match in defaults]


def unpacked(text: str) -> list[Definition]:
    """The a and the b of `a, b = 1, 2`."""
    found = []
    for match in UNPACKING.finditer(text):
        names, values = match["names"].split(","), list(re.compile("[^,]+").finditer(text, *match.span("values")))
        if len(names) == len(values):
            pairs = zip(names, values, strict=True)
            found += [Definition(name.strip(), match.start(), range(*value.span())) for name, value in pairs]
    return found


def statements(text: str) -> Iterator[tuple[int, int, int]]:
    """For each statement: the start of the separator before it, its own start, and its end."""
    depth = separator = start = 0
    for match in STRUCTURE.finditer(text):
        depth = max(0, depth + bool(match["opening"]) - bool(match["closing"]))
        if not match["separator"] or depth:
            continue
        before, after = text[start : match.start()], text[match.end() :]
        assignment = ASSIGNMENT.match(before)
        if match["line"] and (before.rstrip().endswith(OPERATORS) or after.lstrip().startswith(OPERATORS)):
            # A line that starts with a sign continues the last, unless it uses what the last one defined.
            if not (assignment and _uses(after, assignment["name"]) and not before.rstrip().endswith(OPERATORS)):
                continue
        elif (match["conjunction"] and not assignment) or (
            match["comma"] and not (assignment and _uses(after, assignment["name"]))
        ):
            continue
        yield separator, start, match.start()
        separator, start = match.span()
        separator = start if "{" in match.group() and "\\" not in match.group() else separator
    yield separator, start, len(text)


def _uses(text: str, name: str) -> bool:
    return name not in ("x", "y") and name in text


def assignments(text: str) -> list[Definition]:
    """Every statement of the form `name = value`. One of them may be the formula itself."""
    return [
        Definition(match["name"], separator, range(match.end(), stop))
        for separator, start, stop in statements(text)
        if (match := ASSIGNMENT.match(text, start, stop))
    ]


def result_among(definitions: list[Definition], text: str) -> Definition:
    """The last that is not a plain number, as in `a = 2; y = a*x` and `y = a*x; a = 2`. One in x is preferred."""

    def value(definition: Definition) -> str:
        return text[definition.value.start : definition.value.stop]

    def is_used(definition: Definition) -> bool:
        name = re.compile(rf"(?<![^\W\d]){re.escape(definition.name)}(?!\w)")
        return any(name.search(value(other)) for other in definitions if other is not definition)

    def rank(definition: Definition) -> tuple[bool, bool, bool]:
        letters = re.sub(r"np\.|pi|(?<=[0-9])[eE]|exp|max", "", value(definition))
        return any(map(str.isalpha, letters)), not is_used(definition), "x" in letters

    return max(reversed(definitions), key=rank)
