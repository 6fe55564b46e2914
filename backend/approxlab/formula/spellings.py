"""The many ways in which languages, LaTeX and PDFs write the same sign."""

SIGNS = {
    **{symbol: symbol for symbol in "+-*/^()[]{}|,=<>≤≥≠√∛∜?:_%⌊⌋⌈⌉∈∑∏⏎.&"},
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
    **dict.fromkeys([*"!~¬", r"\neg", r"\lnot"], "not"),
    **dict.fromkeys([*"∣│", r"\vert", r"\mid"], "|"),
    **dict.fromkeys([r"\frac", r"\dfrac", r"\tfrac", r"\cfrac"], r"\frac"),
    **dict.fromkeys(["%%", r"\bmod", r"\mod"], "%"),
    **dict.fromkeys([r"\lbrace", r"\{"], r"\{"),
    **dict.fromkeys([r"\rbrace", r"\}"], r"\}"),
    **{rf"\begin{{{name}}}": r"\begin" for name in ("cases", "dcases", "array")},
    **{rf"\end{{{name}}}": r"\end" for name in ("cases", "dcases", "array")},
    "//": "//",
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

# Words that act as signs.
KEYWORDS = {
    **{word: word for word in ("and", "or", "not", "if", "else")},
    **dict.fromkeys(["for", "when"], "if"),
    **dict.fromkeys(["otherwise", "elsewhere"], "else"),
}

MODULES = [
    *("numpy", "np", "math", "scipy", "special", "sp", "sympy", "sym", "mpmath", "mp", "base", "std"),
    *("torch", "nn", "functional", "f", "tf", "tensorflow", "jax", "jnp", "lax"),
]

GREEK = dict(
    zip(
        ["alpha", "beta", "gamma", "delta", "theta", "xi", "rho", "sigma", "phi", "varphi", "omega"],
        "αβγδθξρσφφω",
        strict=True,
    )
)
