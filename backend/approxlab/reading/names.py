"""Names in code, and dotted names anywhere. Each is known whole or refused: `gammasgn` is never gamma(sgn(…))."""

import re
import unicodedata
from functools import lru_cache

from approxlab.reading import libraries, spreadsheet
from approxlab.reading.checks import unknown_function
from approxlab.reading.languages import C_FUNCTIONS, HAND, C
from approxlab.reading.libraries import LIBRARIES, MODULES
from approxlab.reading.normal import DISTRIBUTION_NAMES
from approxlab.reading.spellings import GREEK, KEYWORDS, LETTER, TRUTH
from approxlab.reading.tokens import Token
from approxlab.reading.vocabulary import BUILT, NAMES
from approxlab.reading.wrapping import Unwrapped
from approxlab.rigorous.operations import ALIASES, CONSTANTS, FUNCTIONS

IDENTIFIER = rf"(?:_xlfn|{LETTER}(?:_*(?:{LETTER}|[0-9]))*)"
DOTTED = re.compile(rf"{IDENTIFIER}(?:(?:\.|::){IDENTIFIER})*")
CALLED = re.compile(r"\.?\s*(?:\\left\s*)?[(\[]")
INDEXED = re.compile(r"\[[\s:,.\[]*[0-9]")
# This matches a variable, perhaps with its number, as in x, theta_1 and p0.
VARIABLE = re.compile(rf"(?P<letter>{'|'.join(GREEK)}|(?![eπτ]){LETTER})(?:_?(?P<number>[0-9]+))?")
CAST = re.compile(r"""astype\(\s*['"]?(?:\w+\.)?(float|double|int|bool)(?:32|64|_)?['"]?\s*\)""")
IMPORT = re.compile(r"\bimport\s+(?P<module>[\w.]+)\s+as\s+(?P<alias>\w+)|\bfrom\s+(?P<home>[\w.]+)\s+import\b(.*)")


def whole_name(source: Unwrapped, start: int, is_method: bool) -> tuple[list[Token], int] | None:
    """The tokens of the name that starts here, and its end. None if it is for the rules of handwriting to read."""
    text = source.text
    if not (match := DOTTED.match(text, start)):
        return None
    if is_method and (cast := CAST.match(text, start)):
        call = [Token("symbol", bracket, cast.end() - 1, cast.end()) for bracket in "()"]
        return [Token("function", cast[1], *match.span(), cast[1], library="methods"), *call], cast.end()
    parts = list(re.finditer(IDENTIFIER, match.group()))
    words = [unicodedata.normalize("NFKC", part.group()).lower() for part in parts]
    imported = _imported(source.original)
    modules = 0  # How many of the words name a module.
    while modules < len(words) - 1 and not is_method and _is_module(words[modules], imported):
        modules += 1
    name, called = ".".join(words[modules:]), bool(CALLED.match(text, match.end()))
    library = "methods" if is_method else _library(source, words[:modules], parts[modules].group(), imported)
    token = Token("function", name, start + parts[modules].start(), match.end(), name, library=library)
    dotted = is_method or len(words) > 1
    if not (dotted or source.is_code or (source.language is not HAND and called and _may_be_code(name, library))):
        return None
    if known := _known(token, source, called, dotted):
        return [known], token.end
    first, end = words[modules], start + parts[modules].end()
    has_method = "." in name and _is_function(words[modules + 1], "methods")
    if has_method and first in (*DISTRIBUTION_NAMES, *CONSTANTS):
        return [Token("constant" if first in CONSTANTS else "function", first, token.start, end, first)], end
    if (variable := VARIABLE.fullmatch(first)) and not (modules or is_method) and (has_method or not dotted):
        if not dotted:
            return None
        letter = variable["letter"]
        found = [Token("variable", GREEK.get(letter, letter), start, start + len(letter), letter)]
        if digits := variable["number"]:
            found.append(Token("number", digits, end - len(digits), end))
        return found, end
    if not dotted and (name in KEYWORDS or name in TRUTH or name in ("degree", "degrees")):
        return None
    if not dotted and INDEXED.match(text, end):
        return [Token("variable", name, start, end, name)], end
    raise unknown_function(name, token, token)


def _is_module(word: str, imported: dict[str, str]) -> bool:
    return word in MODULES or (word in imported and not _is_function(word, "hand"))


def _may_be_code(name: str, library: str) -> bool:
    """Beside `np.sin(x)`, `gammasgn(x)` is one name, though `xsin(x)` and `log3(x)` may be handwriting."""
    return _is_function(name, library) or (name.isalpha() and name.startswith(tuple(FUNCTIONS | ALIASES)))


def _is_function(name: str, library: str) -> bool:
    return name in LIBRARIES[library] or name in BUILT or (name in NAMES and name not in CONSTANTS)


def _known(token: Token, source: Unwrapped, called: bool, dotted: bool) -> Token | None:
    name = token.text
    if source.language is C and re.fullmatch(f"(?:{C_FUNCTIONS})[fl]", name):
        name = name[:-1]
    if source.from_spreadsheet and called:
        name = spreadsheet.TRANSLATIONS.get(name, name)
    if name in CONSTANTS or (name in libraries.CONSTANTS and (dotted or name.startswith("m_")) and not called):
        return Token("constant", name, token.start, token.end, token.word)
    is_function = _is_function(name, token.library) or spreadsheet.has_function(name, source.from_spreadsheet)
    # Without brackets gamma and j0 are variables, and between two conditions "and" is an operator.
    is_other = (not called and (VARIABLE.fullmatch(name) or name == "degrees")) or token.text in KEYWORDS
    if is_function and (dotted or not is_other):
        return Token("function", ALIASES.get(name, name), token.start, token.end, token.word, library=token.library)
    return None


def _library(source: Unwrapped, modules: list[str], typed: str, imported: dict[str, str]) -> str:
    if source.language.library in ("javascript", "c") and modules == ["math"]:
        return "c#" if typed.istitle() else "javascript"  # C# writes Math.Round, with a capital.
    if not modules:
        return imported.get(typed.lower()) or imported.get("*") or source.language.library
    return imported.get(modules[0]) or _library_of(modules) or source.language.library


def _library_of(modules: list[str]) -> str:
    found = [library for module in modules if (library := MODULES.get(module))] or [""]
    # jax.lax is a library of its own, and sp.special can only be SciPy's.
    return found[-1] if found[-1] == "lax" or modules[0] == "sp" else found[0]


@lru_cache(maxsize=1)  # It is asked at every name.
def _imported(text: str) -> dict[str, str]:
    """The library of each name that an import statement brings in."""
    found = {}
    for statement in IMPORT.finditer(text):
        path = (statement["module"] or statement["home"]).lower().split(".")
        for name in re.findall(r"\w+|\*", (statement["alias"] or statement[4].partition(";")[0]).lower()):
            if library := _library_of(path if statement["alias"] else [*path, name]):
                found[name] = library
    return found
