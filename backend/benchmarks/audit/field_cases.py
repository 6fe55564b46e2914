"""Generated targets of two and three variables, each with a method and the point where its feature lies."""

from dataclasses import dataclass
from random import Random

from benchmarks.audit.networks import Json

FIELD_FAMILIES = {"two variables": 2, "three variables": 3}
# U and V are random linear forms, which vanish at the feature, and R is the squared distance from it.
SMOOTH = ["sin(3*U)*cos(2*V)", "U*V", "exp(U*V)", "1/(1+4*R)", "tanh(5*U)+V^2", "ln(1+R)", "sin(4*U)", "1000+U*V"]
ROUGH = [
    *["sqrt(R)", "abs(U)+V^2", "max(U,V*V)", "abs(U*V)", "R^0.25", "sqrt(abs(U))+V", "min(sin(3*U),V)"],
    *["sin(6*sqrt(R))/sqrt(R)", "V*sin(3*U)/U", "R*ln(R)", "step(U)+V", "where(R<0.04,1+U,V)", "floor(2*U)*V"],
    *["U*V+exp(-R/0.0005^2)", "V+exp(-(U/0.002)^2)"],
]
INTERVALS = [(0.0, 1.0), (0.0, 1.0), (-1.0, 1.0), (0.3, 1.7), (100.0, 101.0)]
# How often, the method, its activations, its widths, and its epsilons as shares of g's range.
MENU: list[tuple[int, str, list[str], list[int], list[float]]] = [
    (8, "best", ["relu", "relu", "leaky-relu", "step"], [1, 3, 8, 16], [0.2]),
    (4, "best", ["tanh", "tanh", "sigmoid", "gelu", "softplus", "gaussian", "cos", "square"], [3, 6, 12], []),
    (4, "random", ["relu", "step", "tanh", "exp"], [8, 32, 64], []),
    (2, "bumps", ["relu"], [40, 200], [0.6]),
    (1, "two-stage", ["relu", "tanh", "step"], [], [0.4]),
]


@dataclass(frozen=True)
class FieldCase:
    id: str
    family: str
    formula: str
    box: tuple[tuple[float, float], ...]
    feature: tuple[float, ...]
    settings: Json
    epsilon_share: float | None

    def request(self, span: float) -> Json:
        size = {"epsilon": float(f"{self.epsilon_share * span:.2g}")} if self.epsilon_share else {}
        return {
            "target": {"formula": self.formula, "domain": [list(ends) for ends in self.box]},
            **self.settings,
            **size,
        }


def field_cases(count: int, seed: int = 0) -> list[FieldCase]:
    """Every third has three variables."""
    return [_case(number, Random(f"field {seed} {number}")) for number in range(count)]


def _case(number: int, random: Random) -> FieldCase:
    family, d = list(FIELD_FAMILIES.items())[number % 3 == 2]
    box = tuple(random.choice(INTERVALS) for _ in range(d))
    feature = tuple(
        round(random.choice([low, (low + high) / 2, *[random.uniform(low, high)] * 3]), 3) for low, high in box
    )
    offsets = [f"(x{axis + 1}-{place})".replace("--", "+") for axis, place in enumerate(feature)]

    def linear() -> str:
        return "+".join(f"{random.choice([-1, 1]) * random.randint(2, 12) / 10}*{each}" for each in offsets)

    formula = random.choice(random.choice([SMOOTH, ROUGH]))
    for letter, part in (("U", linear()), ("V", linear()), ("R", "+".join(f"{each}^2" for each in offsets))):
        formula = formula.replace(letter, f"({part})".replace("+-", "-"))
    menu = [row for row in MENU if d == 2 or row[1] != "two-stage"]
    _, method, activations, widths, shares = random.choices(menu, [row[0] for row in menu])[0]
    by_epsilon = bool(shares) and (not widths or random.random() < 0.15)
    settings: Json = {"method": method, "activation": random.choice(activations)}
    settings |= {} if by_epsilon else {"width": random.choice(widths)}
    return FieldCase(f"field-{number}", family, formula, box, feature, settings, shares[0] if by_epsilon else None)
