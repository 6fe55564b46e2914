"""The errors of a network in several variables, in long double, by a dense grid and by zooming in on its peaks."""

import ast
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.audit.networks import Json, network_values

Points = NDArray[Any]
GRID_SIDES = {2: 129, 3: 29}
PEAKS, ZOOMS, ZOOM_POINTS = 24, 26, 40
OPERATORS: dict[type, Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.Lt: np.less,
}
FUNCTIONS: dict[str, Any] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "exp", "tanh", "sqrt", "abs", "floor", "where")},
    "ln": np.log,
    "max": np.maximum,
    "min": np.minimum,
    "step": lambda u: (u >= 0) * 1.0,
}


@dataclass(frozen=True)
class FieldErrors:
    sup: float
    worst_at: list[float]
    l2: float
    l1: float


def target_values(formula: str, x: Points) -> Points:
    """At the rows x, with the variables x1, x2, …. A hole is NaN."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                return x[:, int(name[1:]) - 1].astype(np.longdouble)
            case ast.Constant(number):
                return np.longdouble(repr(number))
            case ast.UnaryOp(sign, operand):
                return OPERATORS[type(sign)](value(operand))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return OPERATORS[type(sign)](value(left), value(right))
            case ast.Call(ast.Name(name), arguments):
                return FUNCTIONS[name](*map(value, arguments))
        raise SyntaxError(f"The audit cannot read {ast.unparse(node)}.")

    with np.errstate(all="ignore"):
        return np.asarray(value(ast.parse(formula.replace("^", "**"), mode="eval").body))


def sizes_at(formula: str, network: Json, x: Points, precision: type = np.longdouble) -> Points:
    sizes = np.abs(network_values(network, x, precision) - target_values(formula, x))
    return np.asarray(np.nan_to_num(sizes.astype(float), posinf=0))


def grid_in(box: Points, stretch: float = 1.0) -> Points:
    """The centres of equal cells. Stretched about the box's centre, the outermost land on its faces."""
    side = GRID_SIDES[len(box)]
    u = (np.indices([side] * len(box)).reshape(len(box), -1).T + 0.5) / side
    return np.asarray(np.clip(box.mean(axis=1) + stretch * (u - 0.5) * np.ptp(box, axis=1), *box.T))


def field_errors(formula: str, network: Json, box: Points, suspects: Points) -> FieldErrors:
    """The worst error is one that is reached, so the true one is at least that."""
    random, (low, high) = np.random.default_rng(0), box.T
    # Cells' centres would line up with a network's own grid, so each moves at random within its cell.
    even = grid_in(box)
    even = even + random.uniform(-0.5, 0.5, even.shape) * (high - low) / GRID_SIDES[len(box)]
    inside, grid = sizes_at(formula, network, even, float), grid_in(box, 1.04)
    x = np.vstack([grid[np.argsort(-sizes_at(formula, network, grid, float))[:PEAKS]], suspects])
    reach = 2 * (high - low) / GRID_SIDES[len(box)]
    for _ in range(ZOOMS):
        steps = reach * random.uniform(-1, 1, (len(x), ZOOM_POINTS, len(box)))
        steps[:, 0] = 0
        tries = np.clip(x[:, None] + steps, low, high)
        sizes = sizes_at(formula, network, tries.reshape(-1, len(box)), float).reshape(len(x), -1)
        x, reach = tries[np.arange(len(x)), sizes.argmax(axis=1)], reach * 0.6
    sizes = sizes_at(formula, network, x)
    return FieldErrors(sizes.max(), x[sizes.argmax()].tolist(), np.sqrt(np.mean(inside**2)), inside.mean())
