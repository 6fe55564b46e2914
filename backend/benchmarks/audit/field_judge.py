"""One case in several variables: ask approxlab, and say which numbers in its reply are false."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.audit.field_cases import FieldCase
from benchmarks.audit.field_truth import field_errors, grid_in, target_values
from benchmarks.audit.judge import PROOF_SLACK, ROUNDINGS, Finding
from benchmarks.audit.networks import Json
from benchmarks.audit.second_opinion import checked
from benchmarks.audit.trial import Outcome, reply_to

SUP_TOLERANCE = 0.03
# Both sides take the means from samples, and a narrow feature may hold some samples of one side and none of the other.
MEAN_TOLERANCE, STRAY_SHARE = 0.1, 0.002


def try_field(case: FieldCase) -> Outcome:
    start, heights = time.process_time(), target_values(case.formula, grid_in(np.array(case.box)))
    request = case.request(float(np.nanmax(heights) - np.nanmin(heights)))
    if isinstance(reply := reply_to(request), Finding):
        return Outcome(case, request, [reply])
    answered = time.process_time()
    findings, proven = [*judged(case, request, reply), *checked(request, reply)], reply["proven_sup"] is not None
    return Outcome(case, request, findings, proven, answered - start, time.process_time() - answered)


def judged(case: FieldCase, request: Json, reply: Json) -> Iterator[Finding]:
    box, errors, proof, floor = np.array(case.box), reply["errors"], reply["proven_sup"], reply["floor"]
    true = field_errors(case.formula, reply["network"], box, np.array([case.feature, reply["worst_at"]]))
    warnings = {warning["code"]: warning["message"] for warning in reply["warnings"]}
    # A reply must not excuse itself by naming a large rounding level.
    level = min(
        reply["details"]["rounding_level"], 1e-8 * float(np.nanmax(np.abs(target_values(case.formula, grid_in(box)))))
    )
    slack = ROUNDINGS * level

    def beside_sup(kind: str, value: float) -> Finding:
        return Finding(kind, f"{value:.9g}, where the error reaches {true.sup:.9g} at {true.worst_at}")

    for code in ("unproven", "loose", "inconsistent"):
        if code in warnings:
            yield Finding(code, warnings[code], false=code == "inconsistent")
    if proof is None and "unproven" not in warnings:
        yield Finding("no proof and no reason", "")
    if proof is not None and not proof >= true.sup - level:
        yield beside_sup("proof too low", proof)
    if proof is not None and "loose" not in warnings and proof > PROOF_SLACK * true.sup + slack:
        yield beside_sup("proof too loose", proof)
    if not abs(errors["sup"] - true.sup) <= SUP_TOLERANCE * true.sup + slack:
        yield beside_sup("wrong sup", errors["sup"])
    for norm, value, stray in (("l2", true.l2, STRAY_SHARE**0.5), ("l1", true.l1, STRAY_SHARE)):
        if not abs(errors[norm] - value) <= MEAN_TOLERANCE * value + stray * true.sup + slack:
            yield Finding(f"wrong {norm}", f"{errors[norm]:.6g}, where the truth is {value:.6g}")
    if floor and not floor["value"] <= true.sup + slack:
        yield beside_sup("floor too high", floor["value"])

    guarantee, epsilon = reply["guarantee"], request.get("epsilon")
    norm = guarantee["norm"] if guarantee else "sup"
    surely = true.sup - level if norm == "sup" else (1 - MEAN_TOLERANCE) * getattr(true, norm)
    if guarantee and guarantee["kind"] == "worst-case" and not guarantee["value"] >= surely:
        yield Finding("guarantee broken", f"{guarantee['value']:.9g}, where the {norm} error is {surely:.9g}")
    if epsilon and not epsilon >= surely:
        yield Finding("epsilon missed", f"{epsilon:.9g}, where the {norm} error is {surely:.9g}")
