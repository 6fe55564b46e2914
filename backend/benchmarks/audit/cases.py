"""What is audited: a formula on an interval, and what to ask of it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from benchmarks.audit.exact import constant
from benchmarks.audit.networks import Json

# How often, the method, its activations, its widths, and its epsilons as shares of g's range.
MENU: list[tuple[int, str, list[str], list[int], list[float]]] = [
    (34, "best", ["relu"], [1, 2, 3, 5, 8, 16, 16, 32, 64], [0.03, 0.003]),
    (14, "best", ["step"], [1, 2, 5, 16, 40], [0.1, 0.02]),
    (3, "best", ["tanh", "tanh", "sigmoid", "gelu", "softplus", "gaussian", "leaky-relu"], [2, 4, 6], []),
    (1, "best", ["identity", "square", "cube"], [3, 4], []),
    (22, "grid", ["relu", "step"], [1, 4, 9, 10, 16, 50, 128], [0.1, 0.05, 0.02]),
    (3, "grid", ["sigmoid", "tanh"], [5, 16], [0.2]),
    (12, "sample", ["step", "step", "relu"], [2, 8, 16, 64], [0.3]),
    (6, "random", ["relu", "relu", "step", "tanh"], [4, 8, 16], []),
    (2, "barron", ["step"], [16, 64], []),
    (2, "bumps", ["relu"], [20, 60], [0.3]),
    (1, "two-stage", ["relu", "tanh"], [], [0.3]),
]


@dataclass(frozen=True)
class Case:
    id: str
    family: str
    formula: str
    lo: float
    hi: float
    singular: tuple[str, ...] = ()
    settings: Json = field(default_factory=dict)
    epsilon_share: float | None = None

    def request(self, span: float) -> Json:
        size = {"epsilon": float(f"{self.epsilon_share * (span or 1):.2g}")} if self.epsilon_share else {}
        return {"target": {"formula": self.formula, "domain": [[self.lo, self.hi]]}, **self.settings, **size}


def with_any_method(case: Case, random: Random) -> Case:
    _, method, activations, widths, shares = random.choices(MENU, [row[0] for row in MENU])[0]
    settings: Json = {"method": method, "activation": random.choice(activations)}
    if method in ("sample", "random", "barron"):
        settings["seed"] = random.randrange(100)
    if shares and (not widths or random.random() < 0.3):
        return replace(case, settings=settings, epsilon_share=random.choice(shares))
    return replace(case, settings=settings | {"width": random.choice(widths)})


def textbook_cases(seed: int = 0) -> list[Case]:
    """Each formula twice: with the default settings, and with a method drawn at random."""
    lines = Path(__file__).with_name("textbook.txt").read_text(encoding="utf-8").splitlines()
    cases = []
    for number, line in enumerate(line for line in lines if line and not line.startswith("#")):
        formula, interval, *places = line.split(" | ")
        lo, hi = (float(constant(end)) for end in interval.split())
        case = Case(f"textbook-{number}", "textbook", formula, lo, hi, tuple(" ".join(places).split()))
        again = replace(case, id=f"methods-{number}", family="methods")
        cases += [case, with_any_method(again, Random(f"{seed} {formula}"))]
    return cases
