"""The many ways in which languages, LaTeX and PDFs write the same sign."""

SIGNS = {
    **{symbol: symbol for symbol in "+-*/^()[]{}|,=<>≤≥≠√∛∜?:_%⌊⌋⌈⌉∈∑∏⏎.&!°"},
    **dict.fromkeys(["**", ".^", ".**", "ˆ", "＾"], "^"),
    **dict.fromkeys([*"⋅·×∗∙•＊", ".*", r"\cdot", r"\times", r"\ast"], "*"),
    **dict.fromkeys([*"÷∕⁄／", "./", r"\div"], "/"),
    **dict.fromkeys([*"−–—‐‑‒－", ".-"], "-"),
    **dict.fromkeys(["＋", ".+"], "+"),
    **dict.fromkeys(["<=", *"≦⩽", r"\le", r"\leq", r"\leqslant"], "≤"),
    **dict.fromkeys([">=", *"≧⩾", r"\ge", r"\geq", r"\geqslant"], "≥"),
    **dict.fromkeys(["!=", "!==", "~=", "<>", r"\ne", r"\neq"], "≠"),
    **dict.fromkeys(["==", "==="], "=="),
    **dict.fromkeys(["&&", "∧", r"\land", r"\wedge"], "and"),
    **dict.fromkeys(["∨", r"\lor", r"\vee"], "or"),
    **dict.fromkeys([*"~¬", r"\neg", r"\lnot"], "not"),
    **dict.fromkeys([*"∣│", r"\vert", r"\mid"], "|"),
    **dict.fromkeys([r"\frac", r"\dfrac", r"\tfrac", r"\cfrac"], r"\frac"),
    **dict.fromkeys(["%%", r"\bmod", r"\mod"], "%"),
    **dict.fromkeys([r"\lbrace", r"\{"], r"\{"),
    **dict.fromkeys([r"\rbrace", r"\}"], r"\}"),
    **{rf"\begin{{{name}}}": r"\begin" for name in ("cases", "dcases", "array")},
    **{rf"\end{{{name}}}": r"\end" for name in ("cases", "dcases", "array")},
    **dict.fromkeys([*"º˚", r"^\circ", r"^{\circ}", "^∘", "^°", "^{°}", r"\degree", r"\textdegree"], "°"),
    "//": "//",
    "…": ".",
    ";": ",",
    "（": "(",
    "）": ")",
    "，": ",",
    r"\lt": "<",
    r"\gt": ">",
    r"\in": "∈",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\sqrt": r"\sqrt",
    r"\lvert": "⟨|",
    r"\rvert": "|⟩",
    r"\lfloor": "⌊",
    r"\rfloor": "⌋",
    r"\lceil": "⌈",
    r"\rceil": "⌉",
}

# These words act as signs.
KEYWORDS = {
    **{word: word for word in ("and", "or", "not", "if", "else")},
    **dict.fromkeys(["for", "when"], "if"),
    **dict.fromkeys(["otherwise", "elsewhere"], "else"),
    "deg": "°",
}

# These names may label an argument, as in dnorm(x, sd=2). Each maps to the parameter that it stands for.
LABELS = {
    **dict.fromkeys(["loc", "mean", "mu"], "mean"),
    **dict.fromkeys(["scale", "sd", "sigma"], "sd"),
    **dict.fromkeys(["decimals", "digits", "ndigits"], "digits"),
    **dict.fromkeys(["min", "a_min"], "low"),
    **dict.fromkeys(["max", "a_max"], "high"),
    **dict.fromkeys(["log", "log.p"], "log"),
    "lower.tail": "lower_tail",
    "nu": "order",
    "negative_slope": "leak",
}

TRUTH = {
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero", "verdadeiro", "vero"], "1"),
    **dict.fromkeys(["false", "falsch", "faux", "falso"], "0"),
}

# These well-known functions are missing here. Each is spelled much like a different one, which must not be offered.
MISSING = {"bessely", "besselk", "besselh", "digamma", "polygamma", "gammainc", "erfi", "erfinv", "erfcinv", "expi"}

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸᵗⁿ"
FRACTIONS = "¼-¾⅐-⅞"
LETTER = rf"[^\W\d_{SUPERSCRIPTS}₀-₉{FRACTIONS}ˆº]"

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi rho varrho "
    "sigma upsilon phi varphi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεεζηθθικλμνξρρσυφφχψω", strict=True))
