"""One hostile network: have approxlab measure it, and judge the reply in mpmath."""

import math
import time
import traceback
from collections.abc import Iterator
from itertools import product

import numpy as np
from mpmath import mp  # type: ignore[import-untyped,unused-ignore]

import approxlab
from approxlab.contract.networks import NetworkSpec
from benchmarks.audit.exact_networks import exact_value
from benchmarks.audit.hostile_cases import FAMILY, HostileCase, cases
from benchmarks.audit.judge import ROUNDINGS, UNDERFLOW, Finding
from benchmarks.audit.networks import Json
from benchmarks.audit.trial import Outcome

__all__ = ["FAMILY", "HostileCase", "cases", "try_case"]

# All of these are empirical.
RANDOM_POINTS, SCALE_POINTS = 60, 12
SUP_TOLERANCE = 0.03
BATCH, BATCH_TOLERANCE = 40_000, 1e-9  # So many points are evaluated by running sums, wherever that is allowed.
BESIDE = (0, -1e-15, 1e-15, -1e-11, 1e-11)  # A float beside a step stands for the points on both of its sides.
BITS = 400  # Enough for an activation whose copies cancel by a factor of 1e40.


def try_case(case: HostileCase) -> Outcome:
    start, request = time.process_time(), case.request()
    try:
        measured = approxlab.measure_network(case.network, case.formula, domain=[(lo, hi) for lo, hi in case.box])
    except approxlab.Refusal as refusal:
        rightly = refusal.kind == "overflow"
        return Outcome(
            case, request, [Finding("overflows" if rightly else "false refusal", refusal.message, not rightly)]
        )
    except Exception:
        return Outcome(case, request, [Finding("exception", traceback.format_exc(-2))])
    answered, reply = time.process_time(), measured.model_dump(mode="json")
    findings = list(_judged(case, reply))
    if not any(finding.kind == "float64" for finding in findings):
        findings += _by_batch(case, measured.network, SUP_TOLERANCE * measured.errors.sup + _slack(case, reply))
    proven = reply["proven_sup"] is not None
    return Outcome(case, request, findings, proven, answered - start, time.process_time() - answered)


def _target_and_error(case: HostileCase, point: list[float]) -> tuple[float, float]:
    inputs = len(case.tame["layers"][0]["weights"][0])
    with mp.workprec(BITS):
        target = exact_value(case.tame, point[:inputs], BITS) + case.ripple * mp.sin(3 * mp.mpf(point[0]))
        return float(target), float(abs(exact_value(case.network, point, BITS) - target))


def _points(case: HostileCase) -> list[list[float]]:
    """The corners, random points, and points across the bend of each of the first layer's last two nodes."""
    lo, hi = np.array(case.box).T
    points = np.random.default_rng(0).uniform(lo, hi, (RANDOM_POINTS, len(lo)))
    first, across = case.network["layers"][0], []
    for row, bias in zip(first["weights"][-2:], first["biases"][-2:], strict=True):
        for z, point in zip((-2, -0.5, 0.25, 0.5, 2), points, strict=False):
            with np.errstate(all="ignore"):  # A place that overflows is outside the box.
                across.append([(z - bias - point[1:] @ row[1:]) / row[0], *point[1:]])
    found: list[list[float]] = np.clip(np.vstack([[*product(*case.box)], points, across]), lo, hi).tolist()
    return found


def _slack(case: HostileCase, reply: Json) -> float:
    """A reply must not excuse itself by naming a large rounding level."""
    heights = [_target_and_error(case, point)[0] for point in _points(case)[:SCALE_POINTS]]
    believable = 1e-8 * float(np.ptp(heights)) + 1e-12 * float(np.abs(heights).max())
    return ROUNDINGS * min(float(reply["details"]["rounding_level"]), believable) + UNDERFLOW


def _judged(case: HostileCase, reply: Json) -> Iterator[Finding]:
    warnings = {warning["code"]: warning["message"] for warning in reply["warnings"]}
    for code in ("unproven", "loose", "float64", "inconsistent"):
        if code in warnings:
            yield Finding(code, warnings[code], false=code == "inconsistent")
    if reply["network"]["layers"] != case.network["layers"]:
        yield Finding("another network", "the reply's network is not the one that was sent")

    points, (lo, hi) = _points(case), np.array(case.box).T
    errors = np.array([_target_and_error(case, point)[1] for point in points])
    beside = np.clip(np.array(reply["worst_at"]) + np.outer(BESIDE, hi - lo), lo, hi).tolist()
    at_worst = [_target_and_error(case, point)[1] for point in beside]
    # A step network is excused right beside a jump of the target, where the worst point may be.
    reached = max(errors.max(), 0.0 if "jump_gap" in warnings else at_worst[0])
    sup, proof, floor, slack = reply["errors"]["sup"], reply["proven_sup"], reply["floor"], _slack(case, reply)
    if proof is None and "unproven" not in warnings:
        yield Finding("no proof and no reason", "")
    if proof is not None and not proof >= reached - 2.0 ** (150 - BITS):
        yield Finding("proof too low", f"{proof:.9g}, where the error reaches {reached:.9g}")
    if not sup >= (1 - SUP_TOLERANCE) * errors.max() - slack:
        yield Finding("sup too low", f"{sup:.9g}, where it is {errors.max():.9g} at {points[errors.argmax()]}")
    if not sup <= (1 + SUP_TOLERANCE) * max(at_worst) + slack:
        yield Finding("sup not reached", f"{sup:.9g}, where it is {max(at_worst):.9g} at {reply['worst_at']}")
    if floor and not floor["value"] <= (1 + SUP_TOLERANCE) * max(reached, *at_worst) + slack:
        yield Finding("floor too high", f"{floor['value']:.9g}, where the error is {reached:.9g}")


def _by_batch(case: HostileCase, network: NetworkSpec, allowed: float) -> Iterator[Finding]:
    """A matrix product sums in another order for one row than for many, but that must not show beside the error."""
    lo, hi = np.array(case.box).T
    points = np.linspace(lo, hi, BATCH)
    together = network(points)
    tolerance = BATCH_TOLERANCE * float(np.abs(together).max()) + allowed
    for row in range(BATCH // 14, BATCH, BATCH // 7):
        alone = float(network(points[row : row + 1])[0])
        if not math.isclose(alone, together[row], abs_tol=tolerance):
            yield Finding("two values", f"{alone!r} alone, and {together[row]!r} in a batch, at {points[row]}")
            return
