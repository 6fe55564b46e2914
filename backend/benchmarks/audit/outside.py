"""Networks from outside. The model's own output is the truth, and `measure_network`'s claims are judged against it."""

import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

import approxlab
from benchmarks.audit.judge import Finding
from benchmarks.audit.outside_models import Box, Model, onnx_model, pytorch_model, scikit_learn_model
from benchmarks.audit.trial import Outcome

FAMILIES = {"PyTorch": pytorch_model, "scikit-learn": scikit_learn_model, "ONNX": onnx_model}
INTERVALS = [(0.0, 1.0), (-1.0, 1.0), (-1.0, 1.0), (-50.0, 20.0), (0.001, 0.003), (1000.0, 1002.0)]
# Targets of the sum u of the variables, as approxlab reads them and as NumPy computes them.
TARGETS: dict[str, Callable[[NDArray[np.float64]], Any]] = {
    "0*u": np.zeros_like,
    "sin(u)": np.sin,
    "abs(u)/100": lambda u: np.abs(u) / 100,
}
# The search for the worst error tries this many points in the box, and as many in each smaller box about the best.
POINTS, ZOOMS = 4_000, 6


@dataclass(frozen=True)
class OutsideCase:
    id: str
    family: str
    formula: str
    target: str
    box: Box
    seed: str


def cases(count: int, seed: int = 0) -> list[OutsideCase]:
    """The three libraries take turns."""
    return [_case(number, f"outside {seed} {number}") for number in range(count)]


def _case(number: int, seed: str) -> OutsideCase:
    random = Random(seed)
    box = tuple(random.choice(INTERVALS) for _ in range(random.choice([1, 1, 2, 2, 3])))
    target = random.choice(list(TARGETS))
    formula = target.replace("u", f"({'+'.join(f'x{axis + 1}' for axis in range(len(box)))})")
    return OutsideCase(f"outside-{number}", list(FAMILIES)[number % len(FAMILIES)], formula, target, box, seed)


def try_case(case: OutsideCase) -> Outcome:
    start, product, is_proven = time.process_time(), 0.0, False
    request = {"target": case.formula, "domain": case.box}
    try:
        model = FAMILIES[case.family](Random(f"{case.seed} model"), case.box)
        request["model"] = model.description
        asked = time.process_time()
        answer = _ask(case, model)
        product = time.process_time() - asked
        findings = [answer] if isinstance(answer, Finding) else list(_judged(case, model, answer))
        is_proven = not isinstance(answer, Finding) and answer.proven_sup is not None
    except Exception:
        findings = [Finding("audit failed", traceback.format_exc(-2))]
    return Outcome(case, request, findings, is_proven, product, time.process_time() - start - product)  # type: ignore[arg-type, unused-ignore]


def _ask(case: OutsideCase, model: Model) -> Any:
    try:
        return approxlab.measure_network(model.held, case.formula, domain=case.box)
    except approxlab.Refusal as refusal:
        # Every model here is a fixed, fully connected network.
        return Finding("wrongly refused", refusal.message)
    except Exception:
        return Finding("exception", traceback.format_exc(-2))


def _judged(case: OutsideCase, model: Model, report: Any) -> Iterator[Finding]:
    def errors(points: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(np.abs(model.values(points) - TARGETS[case.target](points.sum(axis=1))))

    lows, highs = np.transpose(case.box)
    rng, claimed = np.random.default_rng(0), np.array([report.worst_at])
    points = rng.uniform(lows, highs, (POINTS, len(lows)))
    values = model.values(points)
    slack = model.doubt * (1 + np.abs(values).max())
    if (difference := np.abs(report.network(points) - values).max()) > slack:
        yield Finding("another network", f"it differs from the model by {difference:.3g}")
    for zoom in range(ZOOMS):
        best = points[errors(points).argmax()]
        points = np.clip(best + (highs - lows) * rng.normal(0, 0.1 ** (zoom + 1), points.shape), lows, highs)
        points[0] = best
    worst, at_claimed = errors(np.vstack([points, claimed])).max(), errors(claimed)[0]
    if report.proven_sup is None:
        yield Finding("unproven", report.verdict, false=False)
    elif worst > report.proven_sup + slack:
        yield Finding("proof", f"{report.proven_sup} is proven, but the model errs by {worst}")
    if abs(at_claimed - report.errors.sup) > slack:
        # At a jump, the model and our network may round to different sides of it.
        nearby = np.clip(claimed + (highs - lows) * rng.normal(0, 1e-6, points.shape), lows, highs)
        if not errors(nearby).min() - slack <= report.errors.sup <= errors(nearby).max() + slack:
            yield Finding("worst error", f"{report.errors.sup} is reported, but the model errs by {at_claimed} there")
    if report.floor and report.floor.value > worst + slack:
        yield Finding("floor", f"the floor is {report.floor.value}, but the model errs by only {worst}")
