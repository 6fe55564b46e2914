"""A tree as plain text and as MathML: the reading that is shown back to whoever typed it."""

from xml.sax.saxutils import escape

from approxlab.formula.precedence import BINDING, COMPARISON, POWER, PRODUCT, SIGN, SUM
from approxlab.formula.products import LONG_PRODUCT, factors
from approxlab.formula.tree import Apply, Node, Number, Variable

ATOM = POWER + 1
FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}


def _binding(node: Node) -> int:
    if not isinstance(node, Apply):
        return ATOM
    return SIGN if node.operation == "neg" else BINDING.get(node.operation, ATOM)


def _digits(number: Number) -> str:
    return number.symbol or number.digits or repr(number.value).removesuffix(".0")


def _signed(term: Node) -> tuple[str, Node]:
    return ("−", term.arguments[0]) if isinstance(term, Apply) and term.operation == "neg" else ("+", term)


def as_text(node: Node, floor: int = 0) -> str:
    """Text that reads back as the same function, in brackets if it binds less tightly than `floor`."""
    if isinstance(node, Number):
        return _digits(node)
    if isinstance(node, Variable):
        return node.name
    binding = _binding(node)
    first, *rest = node.arguments
    if binding < floor:
        return f"({as_text(node)})"
    match node.operation:
        case "+":
            terms = (f" {sign} {as_text(term, PRODUCT)}" for sign, term in map(_signed, rest))
            return as_text(first, SUM) + "".join(terms)
        case "neg":
            return f"−{as_text(first, POWER)}"
        case "*" if len(many := factors(node)) > LONG_PRODUCT:
            return "·".join(as_text(factor, POWER) for factor in many)
        case "*":
            quotient = isinstance(first, Apply) and first.operation == "/"
            return f"{as_text(first, SIGN if quotient else PRODUCT)}·{as_text(rest[0], POWER)}"
        case "/":
            numerator = as_text(first, PRODUCT)
            # Without brackets, x^1/2 could be taken for a root.
            return f"{f'({numerator})' if numerator.endswith('^1') else numerator}/{as_text(rest[0], POWER)}"
        case "^":
            return f"{as_text(first, ATOM)}^{as_text(rest[0], ATOM)}"
        case name if binding == ATOM:
            return f"{name}({', '.join(map(as_text, node.arguments))})"
        case symbol:
            return f"{as_text(first, binding + 1)} {symbol} {as_text(rest[0], binding + 1)}"


def as_mathml(node: Node) -> str:
    return f"<math>{_markup(node)}</math>"


def _fenced(content: str, fences: str = "()") -> str:
    return f"<mrow><mo>{fences[0]}</mo>{content}<mo>{fences[1]}</mo></mrow>"


def _leading(node: Node) -> Node:
    """The leaf or operation that a reader meets first."""
    while isinstance(node, Apply) and node.operation in ("*", "^"):
        node = node.arguments[0]
    return node


def _times(right: Node) -> str:
    """Nothing before a letter or a bracket, a thin space before a function, and otherwise a dot."""
    lead = _leading(right)
    if isinstance(lead, Apply) and _binding(lead) == ATOM:
        return '<mspace width="0.17em"></mspace>'
    digits = isinstance(lead, Number) and not lead.symbol
    return "<mo>·</mo>" if digits or (isinstance(lead, Apply) and lead.operation == "/") else ""


def _leaf(node: Number | Variable) -> str:
    if isinstance(node, Variable):
        letter, index = node.name[0], node.name[1:]
        return f"<msub><mi>{letter}</mi><mn>{index}</mn></msub>" if index else f"<mi>{letter}</mi>"
    if node.symbol:
        return f"<mi>{node.symbol}</mi>"
    mantissa, _, exponent = _digits(node).partition("e")
    if not exponent:
        return f"<mn>{mantissa}</mn>"
    power = str(int(exponent)).replace("-", "−")
    return _fenced(f"<mn>{mantissa}</mn><mo>×</mo><msup><mn>10</mn><mn>{power}</mn></msup>")


def _markup(node: Node, floor: int = 0) -> str:
    if not isinstance(node, Apply):
        return _leaf(node)
    binding = _binding(node)
    first, *rest = node.arguments
    if binding < floor and not (node.operation == "/" and floor < ATOM):
        return _fenced(_markup(node))
    match node.operation:
        case "+":
            terms = (f"<mo>{sign}</mo>{_markup(term, PRODUCT)}" for sign, term in map(_signed, rest))
            return f"<mrow>{_markup(first, SUM)}{''.join(terms)}</mrow>"
        case "neg":
            return f"<mrow><mo>−</mo>{_markup(first, POWER)}</mrow>"
        case "*" if len(many := factors(node)) > LONG_PRODUCT:
            later = "".join(_times(factor) + _markup(factor, POWER) for factor in many[1:])
            return f"<mrow>{_markup(many[0], POWER)}{later}</mrow>"
        case "*":
            return f"<mrow>{_markup(first, PRODUCT)}{_times(rest[0])}{_markup(rest[0], POWER)}</mrow>"
        case "/":
            return f"<mfrac>{_markup(first)}{_markup(rest[0])}</mfrac>"
        case "^":
            tower = isinstance(first, Apply) and _binding(first) == ATOM and first.operation not in FENCES
            base = _fenced(_markup(first)) if tower else _markup(first, ATOM)
            return f"<msup>{base}{_markup(rest[0])}</msup>"
        case "sqrt":
            return f"<msqrt>{_markup(first)}</msqrt>"
        case "cbrt":
            return f"<mroot>{_markup(first)}<mn>3</mn></mroot>"
        case "gamma":
            return f'<mrow><mi mathvariant="normal">Γ</mi>{_fenced(_markup(first))}</mrow>'
        case "besselj" | "besseli":
            name = f"<msub><mi>{node.operation[-1].upper()}</mi>{_markup(first)}</msub>"
            return f"<mrow>{name}{_fenced(_markup(rest[0]))}</mrow>"
        case name if name in FENCES:
            return _fenced(_markup(first), FENCES[name])
        case name if binding == ATOM:
            return f"<mrow><mi>{name}</mi>{_fenced('<mo>,</mo>'.join(map(_markup, node.arguments)))}</mrow>"
        case symbol:
            spacing = "" if binding == COMPARISON else ' lspace="0.4em" rspace="0.4em"'
            left, right = _markup(first, binding + 1), _markup(rest[0], binding + 1)
            return f"<mrow>{left}<mo{spacing}>{escape(symbol)}</mo>{right}</mrow>"
