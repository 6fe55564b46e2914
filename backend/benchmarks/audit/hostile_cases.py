"""Hand-made networks that float64 cannot be trusted with.

Each starts as a small, tame network, which is also written out as the target. It is then disguised in a way that
changes its exact values little or not at all, so a wrong step in measuring it stands out.
"""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from random import Random

from benchmarks.audit.networks import Json

FAMILY = "hostile"
FORMULAS = {
    "step": "step({})",
    "relu": "relu({})",
    "leaky-relu": "max({0},0.01*({0}))",
    "sigmoid": "sigmoid({})",
    "tanh": "tanh({})",
    "softplus": "softplus({})",
    "gelu": "gelu({})",
    "gaussian": "exp(-({})^2)",
    "cos": "cos({})",
    "square": "({})^2",
}
HOMOGENEOUS = ["relu", "relu", "leaky-relu"]
CONTINUOUS = [name for name in FORMULAS if name != "step"]

Box = list[list[float]]


@dataclass(frozen=True)
class HostileCase:
    id: str
    family: str
    formula: str  # The tame network, plus `ripple` times sin(3·x1).
    disguise: str
    tame: Json
    ripple: float
    network: Json
    box: Box

    def request(self) -> Json:
        return {"network": self.network, "target": {"formula": self.formula, "domain": self.box}}


def cases(count: int, seed: int = 0) -> list[HostileCase]:
    return [_draw(number, Random(f"{FAMILY} {seed} {number}")) for number in range(count)]


def _draw(number: int, random: Random) -> HostileCase:
    disguise = list(DISGUISES)[number % len(DISGUISES)]
    box = [list(random.choice([(0.0, 1.0), (-1.0, 1.0), (0.5, 2.0)])) for _ in range(random.choice([1, 1, 1, 2]))]
    tame = _tame(random, len(box), _activations(disguise, random))
    ripple, network = random.choice([0, 0, 2**-20, 2**-6]), deepcopy(tame)
    formula = f"{_as_formula(tame)}+{ripple:.20f}*sin(3*x1)"
    DISGUISES[disguise](network["layers"], box, random)
    formula += "".join(f"+0*x{axis + 1}" for axis in range(1, len(box)))
    return HostileCase(f"{FAMILY}-{number}", FAMILY, formula, disguise, tame, ripple, network, box)


def _activations(disguise: str, random: Random) -> list[str]:
    if disguise == "scaled":
        return random.choices(HOMOGENEOUS, k=random.randint(1, 3))
    if disguise == "mixed":
        return random.choices([*FORMULAS, "step", "step"], k=random.randint(2, 3))
    if disguise == "tails":
        return [random.choice(["sigmoid", "softplus", "gelu", "gaussian"])]
    return random.choices(CONTINUOUS + HOMOGENEOUS, k=random.choice([1, 1, 2]))


def _tame(random: Random, inputs: int, activations: list[str]) -> Json:
    """Its weights are sixteenths, so their decimals are exact."""
    layers = []
    for name in [*activations, "identity"]:
        nodes = 1 if name == "identity" else random.randint(1, 2)
        weights = [[random.choice([-1, 1]) * random.randint(4, 24) / 16 for _ in range(inputs)] for _ in range(nodes)]
        biases = [random.randint(-8, 8) / 16 + 1 / 64 for _ in range(nodes)]
        layers.append({"weights": weights, "biases": biases, "activation": name})
        inputs = nodes
    return {"layers": layers}


def _as_formula(network: Json) -> str:
    h = [f"x{axis + 1}" for axis in range(len(network["layers"][0]["weights"][0]))]
    for layer in network["layers"]:
        sums = [
            "+".join([*(f"({w})*{each}" for w, each in zip(row, h, strict=True)), f"({bias})"])
            for row, bias in zip(layer["weights"], layer["biases"], strict=True)
        ]
        h = [FORMULAS.get(layer["activation"], "{}").format(z) for z in sums]
    return h[0]


def _add_node(layers: list[Json], index: int, weights: list[float], bias: float, outer: float) -> None:
    layers[index]["weights"].append(weights)
    layers[index]["biases"].append(bias)
    for row in layers[index + 1]["weights"]:
        row.append(outer)


def _scaled(layers: list[Json], _box: Box, random: Random) -> None:
    """A ReLU passes any positive factor on, so a layer's values can be made tiny or huge and then be restored."""
    before = 0
    for index, layer in enumerate(layers):
        last = len(layers) - 1 - index
        # The values stay below overflow, and each weight within the range of floats.
        power = max(-990 * last, min(before + random.choice([-990, -660, -660, -100, 100, 660]), 900), before - 990)
        power = power if last else 0
        layer["weights"] = [[math.ldexp(w, power - before) for w in row] for row in layer["weights"]]
        layer["biases"] = [math.ldexp(bias, power) for bias in layer["biases"]]
        before = power


def _cancelling(layers: list[Json], _box: Box, random: Random) -> None:
    """Two copies of a node, weighted by opposite huge numbers, on either side of the others in the sum."""
    index, huge = random.randrange(len(layers) - 1), 10.0 ** random.choice([4, 7, 10, 13, 16, 20, 40])
    weights, bias = [random.uniform(-1, 1) for _ in layers[index]["weights"][0]], random.uniform(0.5, 2)
    _add_node(layers, index, weights, bias, huge)
    for each in (layers[index]["weights"], layers[index]["biases"], *layers[index + 1]["weights"]):
        each.reverse()
    _add_node(layers, index, list(weights), bias, -huge)


def _tails(layers: list[Json], _box: Box, random: Random) -> None:
    """Nodes far out on a flat tail, with outer weights that bring the tail back into view."""
    name, copies = layers[0]["activation"], random.choice([1, 8, 64])
    far = random.choice([7, 10, 15, 22]) if name in ("gelu", "gaussian") else random.choice([38, 45, 100, 600])
    height = math.exp({"gelu": -(far**2) / 2, "gaussian": -(far**2)}.get(name, -far))
    weights = [random.uniform(-1, 1) / (far if name in ("gelu", "gaussian") else 1) for _ in layers[0]["weights"][0]]
    outer = random.choice([1, -0.01]) / height / copies
    for _ in range(copies):
        _add_node(layers, 0, list(weights), -far, outer)


def _fixed(layers: list[Json], box: Box, random: Random) -> None:
    """A further input that is fixed, and whose part each bias takes away again, to the nearest float."""
    value = random.choice([0.1, 0.3, -7.7, 1e8 + 1, 123456.789])
    box.append([value, value])
    for node, row in enumerate(layers[0]["weights"]):
        row.append(random.choice([1.0, random.uniform(-2, 2), value, 1e6 / 3]))
        layers[0]["biases"][node] -= row[-1] * value


def _steep(layers: list[Json], box: Box, random: Random) -> None:
    """Two steep nodes a hair apart, whose difference is a narrow bump or a steep ramp."""
    slope, place = 10.0 ** random.choice([3, 6, 9, 12]), random.uniform(*box[0])
    weights, outer = [slope] + [0.0] * (len(box) - 1), random.choice([0.1, 1e-4])
    if layers[0]["activation"] in ("cos", "square"):
        weights, slope = [30.0, *weights[1:]], 30.0
    _add_node(layers, 0, list(weights), -slope * place, outer)
    _add_node(layers, 0, list(weights), -slope * place - 1, -outer)


DISGUISES: dict[str, Callable[[list[Json], Box, Random], None]] = {
    "scaled": _scaled,
    "cancelling": _cancelling,
    "tails": _tails,
    "mixed": lambda _layers, _box, _random: None,  # Its activations differ by layer, and may be steps.
    "fixed": _fixed,
    "steep": _steep,
}
