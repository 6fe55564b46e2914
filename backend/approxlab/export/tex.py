"""The network written out: as LaTeX for a document, and as lines to paste into Desmos."""

from approxlab.activations import IDENTITY, Activation
from approxlab.arrays import Array
from approxlab.export.primitives import primitive_tree
from approxlab.formula.tree import Apply, Node, Number, Variable
from approxlab.network import Network
from approxlab.refusal import Refusal

MOST_TERMS = 5_000
COMMANDS = {"sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "ln", "max", "min"}


def as_latex(network: Network) -> str:
    _check_size(network)
    inputs = ["x"] if network.dimension == 1 else [f"x_{{{index + 1}}}" for index in range(network.dimension)]
    hidden = [each for each in dict.fromkeys(layer.activation for layer in network.layers) if each is not IDENTITY]
    names = {each: r"\sigma" + f"_{{{index + 1}}}" * (len(hidden) > 1) for index, each in enumerate(hidden)}
    rows = [f"{name}(z) &= {_tex(primitive_tree(each))}" for each, name in names.items()]
    values = inputs
    for depth, layer in enumerate(network.layers, 1):
        last = depth == len(network.layers)
        sums = [
            _sum(row, values, bias, r" \\ &\quad " if last else "")
            for row, bias in zip(layer.weights, layer.biases, strict=True)
        ]
        values = sums if layer.activation is IDENTITY else [f"{names[layer.activation]}({each})" for each in sums]
        if (not last and not network.is_shallow) or (not last and layer.activation is IDENTITY):
            labels = [f"h_{{{depth},{node + 1}}}" for node in range(len(values))]
            rows += [f"{label} &= {value}" for label, value in zip(labels, values, strict=True)]
            values = labels
    rows.append(f"f({', '.join(inputs)}) &= {values[0]}")
    return (
        "% Needs amsmath.\n\\begin{align*}\n"
        + " \\\\\n".join(rows).replace(r" \\ &", " \\\\\n  &")
        + "\n\\end{align*}\n"
    )


def as_desmos(network: Network) -> str:
    """One line for a single hidden layer. A deeper network first defines each node on a line of its own."""
    if network.dimension > 2:
        raise Refusal(
            f"Desmos draws functions of one or two variables, and this has {network.dimension}. Use numpy or latex."
        )
    _check_size(network)
    values, lines = ["x", "y"][: network.dimension], []
    arguments = _bracketed(",".join(values))
    for depth, layer in enumerate(network.layers, 1):
        values = [
            _applied(layer.activation, _sum(row, values, bias))
            for row, bias in zip(layer.weights, layer.biases, strict=True)
        ]
        if depth < len(network.layers) and not network.is_shallow:
            labels = [f"h_{{{depth}n{node + 1}}}{arguments}" for node in range(len(values))]
            lines += [f"{label}={value}" for label, value in zip(labels, values, strict=True)]
            values = labels
        elif depth < len(network.layers):
            values = list(map(_bracketed, values))
    return "\n".join([*lines, f"f{arguments}={values[0]}"]) + "\n"


def _check_size(network: Network) -> None:
    terms = sum(
        int((layer.weights != 0).sum() + len(layer.biases)) * (1 + layer.activation.formula.size // 8)
        for layer in network.layers
    )
    if terms > 4 * MOST_TERMS:
        raise Refusal(f"Written out, the network has about {terms:,} terms, too many to read. Use numpy or csv.")


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"


def _applied(activation: Activation, argument: str) -> str:
    return argument if activation is IDENTITY else _tex(primitive_tree(activation, Variable(_bracketed(argument))))


def _number(value: float) -> str:
    """Desmos reads 1e-5 as 1·e − 5."""
    mantissa, _, exponent = repr(float(value)).partition("e")
    return mantissa.removesuffix(".0") + (rf"\cdot10^{{{int(exponent)}}}" if exponent else "")


def _sum(weights: Array, values: list[str], bias: float, line_break: str = "") -> str:
    terms = [(weight, value) for weight, value in zip(weights.tolist(), values, strict=True) if weight]
    written = [
        f"{'-' if weight < 0 else '+'}{_number(abs(weight)) if abs(weight) != 1 else ''}{value}"
        for weight, value in terms
    ]
    if bias or not written:
        written.append(f"{'-' if bias < 0 else '+'}{_number(abs(bias))}")
    return line_break.join(written).removeprefix("+")


def _tex(node: Node, tight: bool = False) -> str:
    if isinstance(node, Variable):
        return node.name
    if isinstance(node, Number):
        text = _number(node.value)
        return _bracketed(text) if node.value < 0 or (tight and "^" in text) else text
    parts = [_tex(each, node.operation in ("*", "^", "neg")) for each in node.arguments]
    match node.operation:
        case "+" | "*" | "neg" | "^":
            if node.operation == "^":
                first = node.arguments[0]
                text = f"{_bracketed(parts[0]) if isinstance(first, Apply) else parts[0]}^{{{parts[1]}}}"
            else:
                text = {
                    "+": "+".join(parts).replace("+-", "-"),
                    "*": r"\cdot ".join(parts),
                    "neg": f"-{parts[0]}",
                }[node.operation]
            return _bracketed(text) if tight and node.operation in ("+", "neg") else text
        case "/":
            return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "sqrt":
            return rf"\sqrt{{{parts[0]}}}"
        case "abs":
            return rf"\left|{parts[0]}\right|"
        case ">" | "≥":
            relation = ">" if node.operation == ">" else r"\ge "
            return rf"\left\{{{parts[0]}{relation}{parts[1]}:1,0\right\}}"
        case "where":
            return rf"\left\{{{parts[0]}=0:{parts[2]},{parts[1]}\right\}}"
    name = f"arc{node.operation[1:]}" if node.operation[0] == "a" else node.operation
    return (f"\\{name}" if name in COMMANDS else rf"\operatorname{{{name}}}") + _bracketed(",".join(parts))
