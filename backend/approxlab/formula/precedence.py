"""How tightly each operator binds. Reading a formula and writing it out must agree on this."""

CHOICE, OR, AND, COMPARISON, SUM, PRODUCT, SIGN, POWER = range(1, 9)
BINDING = {
    **dict.fromkeys(["?", "if"], CHOICE),
    "or": OR,
    **dict.fromkeys(["and", "&"], AND),
    **dict.fromkeys([*"<>≤≥≠∈", "=="], COMPARISON),
    **dict.fromkeys("+-", SUM),
    **dict.fromkeys([*"*/%", "//"], PRODUCT),
    "^": POWER,
}
