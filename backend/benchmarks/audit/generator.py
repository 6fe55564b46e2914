"""Seeded formulas: a shape in u, which is 0 at a chosen place, set on a smooth background."""

import math
from itertools import count
from random import Random

from benchmarks.audit.cases import Case, with_any_method
from benchmarks.audit.exact import constant

# Every shape is analytic for 0 < |u| ≤ 1. K is a small whole number and P a power. A hole is given with its limit.
HOLES = {
    "sin(K*u)/u": "K",
    "(1-cos(K*u))/u^2": "K^2/2",
    "(exp(K*u)-1)/u": "K",
    "expm1(K*u)/u": "K",
    "u/(exp(K*u)-1)": "1/K",
    "ln(1+u/2)/u": "0.5",
    "log1p(u/K)/u": "1/K",
    "tan(u)/u": "1",
    "(u-sin(u))/u^3": "1/6",
    "(exp(u)-1-u)/u^2": "0.5",
    "(sqrt(1+u/2)-1)/u": "0.25",
    "sin(K*u)/sin(u)": "K",
    "atan(K*u)/u": "K",
    "sinh(u)/tanh(K*u)": "1/K",
    "(K^u-1)/u": "ln(K)",
    "(1+u/K)^(1/u)": "exp(1/K)",
    "cos(u)^(1/u^2)": "exp(-0.5)",
    "(sin(u)/u)^(1/u^2)": "exp(-1/6)",
    "u*cot(u)": "1",
    "u^2*ln(abs(u))": "0",
    "u*ln(abs(u))": "0",
    "abs(u)^u": "1",
    "exp(-1/(K*u^2))": "0",
    "exp(-1/abs(K*u))": "0",
    "1/ln(abs(u)/K)": "0",
    "1/(1+1/(K*u)^2)": "0",
    "1/u-1/sin(u)": "0",
    "coth(K*u)-1/(K*u)": "0",
    "1/u-1/(exp(u)-1)": "0.5",
    "1/sin(u)^2-1/u^2": "1/3",
}
GUARDS = [
    "where(AT, LIMIT, HOLE)",
    "where(u==0, LIMIT, HOLE)",
    "where(u!=0, HOLE, LIMIT)",
    "where(abs(u)>0, HOLE, LIMIT)",
]
SHAPES = {
    "hole": list(HOLES),
    "guarded": list(HOLES),
    "kink": (  # noqa: SIM905
        "abs(u); max(u, 0); min(u, u/K); relu(u)^2; u*abs(u); abs(u)^3; exp(-K*abs(u)); abs(sin(K*u/2)); sqrt(u^2); "
        "where(u<0, u^2, sin(u)); where(u>0, u, exp(u)-1); max(sin(u), -K*u); 1/(1+K*abs(u)); abs(exp(u)-1); "
        "u*sign(u); u*step(u); u^2/abs(u); sqrt(1-cos(u)); u+abs(u)/1000; u*atan(1/u)"
    ).split("; "),
    "cusp": (  # noqa: SIM905
        "abs(u)^P; abs(u)^P; sqrt(abs(u)); cbrt(u); cbrt(u^2); sign(u)*abs(u)^P; max(u, 0)^P; exp(-abs(u)^P); "
        "abs(sin(u))^P; (u^2)^P; sqrt(abs(u))*ln(abs(u)); 1/(1+abs(u)^P); where(u>0, sqrt(abs(u)), u); abs(u)^abs(u)"
    ).split("; "),
    "jump": (  # noqa: SIM905
        "sign(u); step(u); abs(u)/u; atan(1/u); where(u<0, u, 1+u^2); where(u<=0, cos(u), u/K); floor(u/2); "
        "ceil(u/2)*exp(u); sin(u)/abs(u); 1/(1+exp(1/u)); tanh(1/u); u+step(u)/1000; sqrt(1-cos(u))/u; mod(u, 2); "
        "step(u)+sqrt(abs(u))"
    ).split("; "),
    "cancellation": (  # noqa: SIM905
        "(1e9+sin(K*u))-1e9; (cos(u/1e6)-1)*1e12; (sqrt(1e12+u)-1e6)*1e6; (exp(u/1e10)-1)*1e10; "
        "ln(1+u^2/1e14)*1e14; (1+u/1e13)^1e13; (u+1e6)^2-1e12-2e6*u; cosh(20*u)^2-sinh(20*u)^2+u^2; "
        "exp(900*u)/(1+exp(900*u)); ln(1+exp(800*u))/800; ln(cosh(1000*u))/1000; sinh(750*u)/cosh(750*u); "
        "(1-tanh(12*(u+1)))*exp(24*(u+1)); exp(9*(u+1)^2)*(1-erf(3*(u+1))); (tan(u)-sin(u))/u^3; "
        "(cos(u)-1+u^2/2)/u^4; (sin(u)-u+u^3/6)/u^5; (exp(u)+exp(-u)-2)/u^2; sqrt(u^2+1e-12)"
    ).split("; "),
}
FAMILY_WEIGHTS = {"hole": 25, "guarded": 13, "kink": 17, "cusp": 16, "jump": 14, "cancellation": 15}
POWERS = ["0.1", "0.25", "(1/3)", "0.5", "(2/3)", "0.9", "1.5"]
PLACES = "0 0 0 0 0.5 1 2 -1 0.3 0.1 0.7 -0.6 7/9 1/3 22/7 -5/11 100.1 1000 sqrt(2) pi/3 pi e ln(2) -sqrt(5) 10*pi"
# Other expressions that cross 0 once near a place: the expression, the place, and how far it stays within ±1.
CROSSINGS = [
    ("x^2-3", "sqrt(3)", 0.26),
    ("x^2-2", "sqrt(2)", 0.31),
    ("x^2-2", "-sqrt(2)", 0.31),
    ("x^3-2", "cbrt(2)", 0.18),
    ("x^2-x-1", "(1+sqrt(5))/2", 0.38),
    ("3*x-1", "1/3", 0.33),
    ("9*x-7", "7/9", 0.11),
    ("cos(x)", "pi/2", 1.2),
    ("sin(x)", "pi", 1.2),
    ("exp(x)-2", "ln(2)", 0.4),
    ("ln(x)", "1", 0.6),
    ("ln(x)-1", "e", 1.5),
]
BACKGROUNDS = ["S", "S", "S", "C*(S)", "S+C", "S+C*u", "(S)*exp(u)", "S+sin(K*u)", "cos(u)-C*(S)", "(S)/(2+u)"]


def generated_cases(total: int, seed: int = 0) -> list[Case]:
    """Distinct formulas. A shorter list is the start of a longer one."""
    cases: dict[str, Case] = {}
    for attempt in count():
        if len(cases) == total:
            break
        case = _draw(len(cases), Random(f"{seed} {attempt}"))
        cases.setdefault(case.formula, case)
    return list(cases.values())


def _draw(number: int, random: Random) -> Case:
    family = random.choices(list(FAMILY_WEIGHTS), list(FAMILY_WEIGHTS.values()))[0]
    u, place, reach = _variable(random)
    shape = random.choice(SHAPES[family])
    if family == "guarded":
        shape = random.choice(GUARDS).replace("LIMIT", HOLES[shape]).replace("HOLE", shape)
    formula = random.choice(BACKGROUNDS).replace("S", shape).replace("AT", f"x=={place}")
    formula = formula.replace("K", random.choice("2345")).replace("P", random.choice(POWERS))
    formula = formula.replace("C", random.choice(["0.01", "0.4", "1.7", "3", "25"]))
    formula = _substituted(formula, u)
    case = Case(f"{family}-{number}", family, formula, *_interval(random, family, place, reach), (place,))
    return with_any_method(case, random)


def _variable(random: Random) -> tuple[str, str, float]:
    if random.random() < 0.27:
        return random.choice(CROSSINGS)
    place = random.choice(PLACES.split())
    u = "x" if place == "0" else f"x+{place[1:]}" if place[0] == "-" else f"x-{place}"
    scale = random.choice([1, 1, 1, 1, 4, 50])
    return (u if scale == 1 else f"x/{scale}" if u == "x" else f"({u})/{scale}"), place, scale


def _substituted(formula: str, u: str) -> str:
    """`relu` is the only name with a u in it."""
    formula = formula.replace("relu", "RAMP").replace("(u)", f"({u})")
    return formula.replace("u", u if u == "x" else f"({u})").replace("RAMP", "relu")


def _interval(random: Random, family: str, place: str, reach: float) -> tuple[float, float]:
    exact = constant(place)
    centre = float(exact)
    reach *= random.choice([1, 1, 1, 1, 1, 0.1, 0.001])
    digits = 2 - math.floor(math.log10(reach))
    lo, hi = (round(centre + way * reach * random.uniform(0.2, 0.97), digits) for way in (-1, 1))
    layout = random.choices(["inside", "centred", "end", "beside"], [55, 10, 20, 15])[0]
    if layout == "centred":
        return centre - reach / 2, centre + reach / 2
    if layout == "beside":
        gap = max(reach * random.choice([1e-3, 1e-6, 1e-9, 1e-12]), 1e-12 * abs(centre))
        return (centre + gap, hi) if random.random() < 0.7 else (lo, centre - gap)
    if layout == "end" and centre == exact:
        return (centre, hi) if random.random() < 0.7 else (lo, centre)
    # The end is only near the place. Take the side that holds it, and no jump: which side it is on would be moot.
    if layout == "end" and family != "jump":
        return (centre, hi) if centre < exact else (lo, centre)
    return lo, hi
