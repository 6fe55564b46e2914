"""The languages that a formula may show, how each shows itself, and what its operators mean.

Their functions are in `libraries.py`. What would be an error in its own language, such as `2x` or `x^2` after
`lambda`, has no meaning there to keep, and is read as it is by hand.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from approxlab.formula.precedence import AND, BINDING, COMPARISON, OR, PRODUCT, SUM


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    library: str  # The one that has its functions, where no module is named.
    proof: str = "(?!)"  # A pattern that shows the whole formula to be code, so that no name in it may be split.
    hint: str = "(?!)"  # A pattern that shows the language, but that people also mix with handwriting.
    comment: str = "(?!)"  # What starts a comment, other than #.
    own_binding: Mapping[str, float] = field(default_factory=dict)
    remainder: str = "remainder"  # The function that % stands for.
    chains: bool = True  # Whether a < b < c means a < b and b < c.
    bitwise: bool = False  # Whether &, |, ^ and ~ work on the bits of whole numbers.
    picks_operand: bool = False  # Whether "and" and "or" give one of their operands, and not just 0 or 1.
    loose_not: bool = False  # Whether "not" takes in a whole comparison.

    def binding(self, symbol: str) -> float:
        return self.own_binding.get(symbol) or BINDING.get(symbol, 0)


def _between(level: int, *symbols: str) -> dict[str, float]:
    """Each binds more tightly than the one before it, and all lie between this level and the next."""
    return {
        symbol: level + rank / (len(symbols) + 1) for rank, each in enumerate(symbols, 1) for symbol in each.split()
    }


# This matches the functions of math.h. With an f after its name, each is the one for floats.
C_FUNCTIONS = (
    "a?(?:sin|cos|tan)h?|atan2|exp(?:2|10|m1)?|log(?:2|10|1p)?|pow|sqrt|cbrt|hypot|fabs|fmod|fmax|fmin|fdim|fma|"
    "floor|ceil|round|trunc|rint|nearbyint|remainder|copysign|erfc?|[lt]gamma"
)
# In 2.0f*x the f is a suffix, unless the formula has no other variable, or has an f of its own.
FLOAT_SUFFIX = r"\A(?=.*\b[a-dg-z][0-9]*\b)(?!.*(?<![\w.])f\b(?!\s*\()).*?\b[0-9]*(?:\.[0-9]*|[eE][-+]?[0-9]+)[fF]\b"
# This matches a constant of math.h, unless the formula defines it: M_E may be a mass.
C_CONSTANT = r"\A(?!.*\bM_\w+\s*=[^=]).*?\bM_(?:(?:[12]_)?(?:SQRT)?PI(?:_[24])?|E|LN2|LN10|LOG\w+E|SQRT\w+)\b"
C_BINDING = _between(AND, "bar", "xor", "&", "== ≠")

HAND = Language("handwriting", "hand")
SPREADSHEET = Language("a spreadsheet", "spreadsheet", proof=r"\A\s*=", chains=False)
PYTHON = Language(
    "Python",
    "python",
    proof=r"(?<!\\)\blambda(?:\s[\w\s,=.+*/-]*)?:|\bdef\s+\w+\s*\(",
    hint=r"\b(?:np|numpy|math|scipy|special|stats|signal|sps?|sym(?:py)?|mpmath|mp|torch|nn|F|tf|tensorflow|jax|jnp|lax)"
    r"\.[a-zA-Z]|\bimport\s",
    own_binding=_between(COMPARISON, "bar", "xor", "&"),
    bitwise=True,
    picks_operand=True,
    loose_not=True,
)
JAVASCRIPT = Language(
    "JavaScript",
    "javascript",
    proof=r"=>|\bMath\.[a-zA-Z]|\bfunction\s*(?:\w+\s*\([^()]*\)[\s:\w]*\{|\([^()]*\)\s*\{(?=[^}]*return\s))",
    comment="//",
    own_binding=C_BINDING,
    remainder="fmod",
    chains=False,
    bitwise=True,
    picks_operand=True,
)
C = Language(
    "C",
    "c",
    proof=rf"\bstd::|{C_CONSTANT}|\b(?:{C_FUNCTIONS})f\(|\b(?:double|float)\s+\w+\s*\(\s*(?:const|double|float)\s"
    rf"|\((?:double|float|int)\)(?=\s*[\w(])(?!\s*(?:if|else|and|or)\b)|{FLOAT_SUFFIX}",
    comment="//",
    own_binding=C_BINDING,
    remainder="fmod",
    chains=False,
    bitwise=True,
)
MATLAB = Language(
    "MATLAB",
    "matlab",
    proof=r"@\s*\(|\bfunction\s+\w+\s*=",
    hint=r"(?:\b[a-zA-Z]\w*|[)\]])\s*\.[*/^]",
    comment="%",
    own_binding=_between(AND, "bar", "&"),
    chains=False,
)
R = Language(
    "R",
    "r",
    proof=r"(?:<-\s*|\b)function\s*\(",
    hint=r"(?<=[\w)])[ ]?%%|\b(?:base|stats)::",
    own_binding={"bar": OR} | _between(PRODUCT, "%"),
    loose_not=True,
)
JULIA = Language(
    "Julia",
    "julia",
    hint=r"\b[a-z]\w+\.\(|->(?=.*[a-z)]\s*\.[-+*/^])|\bfunction\s+\w+\s*\(",
    own_binding={"bar": SUM, "&": PRODUCT},
    remainder="fmod",
    bitwise=True,
)
LANGUAGES = (SPREADSHEET, PYTHON, JAVASCRIPT, C, MATLAB, R, JULIA)


def language_of(text: str) -> tuple[Language, bool]:
    """The language, and whether all the text is code. The first mark decides: a later one may be in a comment."""
    for is_code in (True, False):
        marks = ((re.search(each.proof if is_code else each.hint, text, re.DOTALL), each) for each in LANGUAGES)
        if found := [(mark.start(), language) for mark, language in marks if mark]:
            return min(found, key=lambda pair: pair[0])[1], is_code
    return HAND, False
