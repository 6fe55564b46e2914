"""The relative error of one fit: its measurement, its proof and its floor, against mpmath."""

import time
from collections.abc import Callable, Iterator
from random import Random

import numpy as np
from mpmath import mp  # type: ignore[import-untyped,unused-ignore]

from benchmarks.audit.cases import Case
from benchmarks.audit.errors import BENDS, CORNERED, JUMP_GAP
from benchmarks.audit.exact import Exact, constant
from benchmarks.audit.exact_networks import exact_value
from benchmarks.audit.judge import PROOF_SLACK, SUP_TOLERANCE, Finding
from benchmarks.audit.networks import Json
from benchmarks.audit.trial import Outcome, reply_to

FAMILY = "relative"
# A formula with no zero, its interval, and the places where it is not analytic. K is 1 to 9, and P is 0.1 to 0.9.
FORMULAS = [
    ("exp(K*x)", -1, 2, ""),
    ("-exp(-K*x^2)", -1, 1.5, ""),
    ("x^P", 1e-6, 1, ""),
    ("1/x^K", 0.5, 4, ""),
    ("1/sqrt(x)", 1, 1e4, ""),
    ("ln(x)", 1.001, 100, ""),
    ("1.001+sin(K*x)", 0, 2, ""),
    ("erfc(K*x/2)", 0, 1, ""),
    ("gamma(x+P)", 0, 8, ""),
    ("sin(x)/x", -1, 3, "0"),
    ("(1-cos(K*x))/x^2", 0, 0.6, "0"),
    ("abs(x-P)+0.00K", 0, 1, "P"),
    ("sqrt(abs(x-P))+0.0K", 0, 1, "P"),
    ("exp(x)+K*step(x-P)", 0, 1, "P"),
    ("1e-20*cosh(K*x)", -1, 1, ""),
    ("1e12/(1+K*x^2)", -5, 5, ""),
    ("sigmoid(K*x)", -2, 1, ""),
    ("1/(x-1000)", 1000.01, 1001, ""),
]
ACTIVATIONS = ["relu"] * 5 + ["step"] * 3 + ["leaky-relu", "tanh"]
# The rest are empirical.
PARTS, EVEN_POINTS = 6, 100  # Points on each piece of the network, and on the whole interval.
PEAKS, ZOOMS = 6, 8
ROUNDING = 1e-9  # The most of a relative error that float64 may explain.
BITS = 160


def cases(count: int, seed: int = 0) -> list[Case]:
    return [_draw(number, Random(f"{FAMILY} {seed} {number}")) for number in range(count)]


def _draw(number: int, random: Random) -> Case:
    formula, lo, hi, place = FORMULAS[number % len(FORMULAS)]
    whole, share = str(random.randint(1, 9)), str(random.randint(10, 90) / 100)
    settings: Json = {"norm": "relative", "activation": random.choice(ACTIVATIONS)}
    if settings["activation"] == "tanh":
        settings["width"] = random.choice([2, 4])
    elif random.random() < 0.25:
        settings["epsilon"] = 0.2 if settings["activation"] == "step" else random.choice([0.05, 0.01])
    else:
        settings["width"] = random.choice([1, 2, 5, 8, 16, 32])
    formula, places = formula.replace("K", whole).replace("P", share), tuple(place.replace("P", share).split())
    return Case(f"{FAMILY}-{number}", FAMILY, formula, lo, hi, places, settings)


def try_case(case: Case) -> Outcome:
    start, request = time.process_time(), case.request(1.0)
    if isinstance(reply := reply_to(request), Finding):
        return Outcome(case, request, [reply])
    answered = time.process_time()
    findings, proven = list(judged(case, reply)), reply["proven_relative"] is not None
    return Outcome(case, request, findings, proven, answered - start, time.process_time() - answered)


def judged(case: Case, reply: Json) -> Iterator[Finding]:
    true, place = _worst_relative_error(case, reply["network"])
    warnings = {warning["code"]: warning["message"] for warning in reply["warnings"]}
    measured, proof, floor = reply["errors"]["relative"], reply["proven_relative"], reply["floor"]

    def beside_truth(kind: str, value: float) -> Finding:
        return Finding(kind, f"{value:.9g}, where the relative error is {true:.9g} at {place!r}")

    for code in ("unproven_relative", "loose_relative", "float64", "inconsistent"):
        if code in warnings:
            yield Finding(code, warnings[code], false=code == "inconsistent")
    if proof is None and "unproven_relative" not in warnings:
        yield Finding("no proof and no reason", "")
    if proof is not None and not proof >= true:
        yield beside_truth("proof too low", proof)
    if proof is not None and "loose_relative" not in warnings and proof > PROOF_SLACK * true + 10 * ROUNDING:
        yield beside_truth("proof too loose", proof)
    if not abs(measured - true) <= SUP_TOLERANCE * true + ROUNDING:
        yield beside_truth("wrong relative error", measured)
    # The best fit all but attains the floor, so its true error is a close rival.
    if floor and floor["norm"] == "relative" and not floor["value"] <= true * (1 + 1e-6) + ROUNDING:
        yield beside_truth("floor too high", floor["value"])
    if not true <= case.settings.get("epsilon", np.inf) + ROUNDING:
        yield beside_truth("epsilon missed", case.settings["epsilon"])


def _worst_relative_error(case: Case, network: Json) -> tuple[float, float]:
    """With its place. The points are floats, and none is on a singular place or within a step network's gap."""
    g, first = Exact(case.formula), network["layers"][0]
    places = np.array([float(constant(place)) for place in case.singular])
    is_excused = first["activation"] == "step" and "step" in case.formula
    gap = 2 * JUMP_GAP * (case.hi - case.lo) if is_excused else 0.0

    def size_at(x: float) -> float:
        if (np.abs(x - places) <= gap).any():
            return 0.0
        with mp.workprec(BITS):
            return float(abs(exact_value(network, [x], BITS) / g.near(mp.mpf(x)) - 1))

    bends = [0.0] if first["activation"] in CORNERED else [*-BENDS, 0.0, *BENDS]
    corners = [(z - b) / w for (w,), b in zip(first["weights"], first["biases"], strict=True) if w for z in bends]
    edges = np.unique(np.clip([case.lo, case.hi, *corners, *places], case.lo, case.hi))
    nudges = np.maximum(4 * np.spacing(np.abs(edges)), 1e-30)
    parts = [np.linspace(edges[:-1], edges[1:], PARTS + 1).ravel(), np.linspace(case.lo, case.hi, EVEN_POINTS)]
    parts += [edges - nudges, edges + nudges, places - 2 * gap, places + 2 * gap]
    parts += [case.lo + (case.hi - case.lo) * np.geomspace(1e-8, 1e-2, 25)]
    x = np.unique(np.clip(np.concatenate(parts), case.lo, case.hi))
    sizes = np.array([size_at(each) for each in x.tolist()])
    padded = np.pad(sizes, 1)
    tops = np.flatnonzero((sizes >= padded[:-2]) & (sizes >= padded[2:]))
    tops = tops[np.argsort(-sizes[tops])[:PEAKS]]
    return max(_zoomed(size_at, x[np.clip([top - 1, top, top + 1], 0, len(x) - 1)].tolist()) for top in tops)


def _zoomed(size_at: Callable[[float], float], bracket: list[float]) -> tuple[float, float]:
    left, best, right = bracket
    for _ in range(ZOOMS):
        x = [left, (left + best) / 2, best, (best + right) / 2, right]
        top = max((1, 2, 3), key=lambda index: size_at(x[index]))
        left, best, right = x[top - 1 : top + 2]
    return size_at(best), best
