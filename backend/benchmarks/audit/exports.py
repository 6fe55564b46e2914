"""Every export that runs is compiled or run, at cusps, at corners and far from the origin.

The C must keep the error and the rounding that its header states. The others state none, and must be the network.
"""

import re
import time
import traceback
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from random import Random

import numpy as np
from mpmath import mp  # type: ignore[import-untyped,unused-ignore]

import approxlab
from approxlab.contract.requests import ExportRequest
from approxlab.export import export
from benchmarks.audit import running
from benchmarks.audit.cases import Case
from benchmarks.audit.exact import Exact, Real, constant
from benchmarks.audit.judge import Finding
from benchmarks.audit.networks import Json
from benchmarks.audit.panels import Floats
from benchmarks.audit.trial import Outcome

FAMILIES = ["export-cusp", "export-far", "export-relative", "export-smooth"]
# Formulas of u, where u is 0 at the cusp, or runs over about [0, 1].
CUSPS = ["abs(u)^0.1", "abs(u)^0.25", "sqrt(abs(u))", "abs(u)", "abs(u)^0.05+u", "abs(u)^(1/3)*cos(3*u)"]
SMOOTH = ["sin(5*u)", "exp(-u)", "1/(1+25*u^2)", "u^2", "u", "tanh(20*u-7)", "1000+u^3"]
POSITIVE = ["exp(-30*u)", "exp(12*u)", "1/(u+0.0001)", "u+1e-9", "2+sin(9*u)", "sqrt(u+1e-12)"]
STRAIGHT: list[Json] = [
    {"activation": "relu"},
    {"activation": "relu", "options": {"depth": 2}},
    {"activation": "relu", "options": {"depth": 2}},
    {"activation": "leaky-relu"},
    {"activation": "step"},
    {"activation": "relu", "method": "random"},
]
CURVED = [name for name in running.ACTIVATIONS if name not in ("step", "relu", "leaky-relu", "identity")]
RUNNERS = {"numpy": running.run_python, "onnx": running.run_onnx}
RUNNERS |= {"torch": running.run_python} if find_spec("torch") else {}

EVEN_POINTS, MOST_CORNERS = 60, 40  # Empirical: mpmath takes about a second for these.
# Empirical: a layer-by-layer export may be this share of its terms' sizes from the network; a table, of its height.
LAYERS_SHARE, TABLE_SHARE = 1e-14, 1e-12
STATED = {"sup": r"error \|f - g\|:", "relative": r"error \|f - g\|/\|g\|:"}


def cases(count: int, seed: int) -> list[Case]:
    return [_case(number, Random(f"{seed} export {number}")) for number in range(count)]


def _case(number: int, random: Random) -> Case:
    family = FAMILIES[number % len(FAMILIES)]
    name = random.choice(CURVED)
    curved = {"activation": name if name.isalpha() else {"formula": name}, "width": random.choice([2, 3, 5])}
    straight = random.choice(STRAIGHT) | {"width": random.choice([8, 16, 32])}
    case = Case(f"{family}-{number}", family, "", 0.0, 1.0, settings=straight)
    if family == "export-cusp":
        place = random.choice(["0", "0", "0", "0.25", "1000"])
        lo, formula = float(place) - random.choice([0, 0.5]), random.choice(CUSPS).replace("u", f"(x-{place})")
        return replace(case, formula=formula, lo=lo, hi=lo + 1, singular=(place,))
    if family == "export-far":
        if random.random() < 0.25:
            return replace(
                case, formula=random.choice(["exp(-x)", "1/(1+x)", "atan(x)"]), hi=10.0 ** random.randint(6, 15)
            )
        start, length = random.choice([(10**3, 1), (-(10**6), 1), (10**8, 1), (1_700_000_000, 3600), (10**14, 10**7)])
        formula = random.choice(SMOOTH).replace("u", f"((x-({start}))/{length})")
        return Case(case.id, family, formula, start, start + length, settings=random.choice([straight, curved]))
    if family == "export-relative":
        settings = random.choice([curved, straight, straight]) | {"norm": "relative", "method": "best", "options": {}}
        return replace(case, formula=random.choice(POSITIVE).replace("u", "x"), settings=settings)
    return replace(case, formula=random.choice(SMOOTH).replace("u", "x"), settings=curved)


def try_case(case: Case) -> Outcome:
    start, request = time.process_time(), case.request(1.0)
    try:
        fit = approxlab.approximate(request)
        fields = {"network": fit.network, "target": request["target"], "norm": request.get("norm", "sup")}
        is_table = request["activation"] in ("relu", "leaky-relu")
        names = ["c", *RUNNERS, *["breakpoints"] * is_table]
        files = {name: export(ExportRequest.model_validate(fields | {"format": name})).content for name in names}
    except approxlab.Refusal as refusal:
        return Outcome(case, request, [Finding("refused", refusal.message, false=False)])
    except Exception:
        return Outcome(case, request, [Finding("exception", traceback.format_exc(-2))])
    product = time.process_time() - start
    try:
        findings = list(_findings(case, fit.network.model_dump(), files))
    except Exception:
        findings = [Finding("audit failed", traceback.format_exc(-2))]
    is_proven = _stated(files["c"], "sup") is not None
    if fit.proven_sup is not None and not is_proven:
        findings.append(Finding("code unproven", "The network has a proof, and its C has none.", false=False))
    return Outcome(case, request, findings, is_proven, product, time.process_time() - start - product)


def _stated(source: bytes, norm: str) -> tuple[float, float] | None:
    """The header's bound on the error, and its part for rounding."""
    header = re.sub(r"\s*\n \*\s*", " ", source.decode().partition("*/")[0])
    found = re.search(STATED[norm] + r" at most (\S+), proven\. It includes (\S+) for the rounding", header)
    return (float(found[1]), float(found[2])) if found else None


def _points(case: Case, network: Json, files: dict[str, bytes]) -> Floats:
    """Even points; points that crowd towards each cusp and end; and each corner with the floats beside it."""
    first, length = network["layers"][0], case.hi - case.lo
    corners = [-bias / row[0] for row, bias in zip(first["weights"], first["biases"], strict=True) if row[0]]
    if "breakpoints" in files:
        corners = running.breakpoints_in(files["breakpoints"])[0].tolist()
    marks = np.array(corners[:: len(corners) // MOST_CORNERS + 1])
    places = [case.lo, case.hi, *(float(constant(place)) for place in case.singular)]
    crowded = np.add.outer(places, np.outer([-length, length], np.geomspace(1e-40, 0.1, 27)).ravel())
    beside = [np.nextafter(marks, -np.inf), marks, np.nextafter(marks, np.inf), (marks[1:] + marks[:-1]) / 2]
    x = np.concatenate([np.linspace(case.lo, case.hi, EVEN_POINTS), crowded.ravel(), *beside])
    return np.unique(x.clip(case.lo, case.hi))[:, None]


def _findings(case: Case, network: Json, files: dict[str, bytes]) -> Iterator[Finding]:
    x, g = _points(case, network, files), Exact(case.formula)
    exact, truth = running.exact_values(network, x, 300), [g.at(mp.mpf(each)) for each in x[:, 0].tolist()]
    sizes = np.abs(np.array(truth, float))

    def beyond(kind: str, values: Floats, right: list[Real], allowed: Floats | float) -> Iterator[Finding]:
        with mp.workprec(300):
            errors = np.array([abs(value - each) for value, each in zip(values.tolist(), right, strict=True)], float)
        if (bad := ~(errors <= allowed)).any():
            at = int(np.argmax(np.where(bad, np.nan_to_num(errors, nan=np.inf), -1)))
            limit = np.broadcast_to(allowed, errors.shape)[at]
            yield Finding(kind, f"It errs by {errors[at]:.3g} at {x[at, 0]!r}, and may err by {limit:.3g}.")

    for build in running.BUILDS:
        values = running.run_c(files["c"], x, build)
        for norm, scale in (("sup", 1.0), ("relative", sizes)):
            if stated := _stated(files["c"], norm):
                yield from beyond(f"c, {build}: {norm} error", values, truth, stated[0] * scale)
                yield from beyond(f"c, {build}: {norm} rounding", values, exact, stated[1] * scale)
    if "breakpoints" in files:
        values = running.run_breakpoints(files["breakpoints"], x)
        yield from beyond("breakpoints", values, exact, TABLE_SHARE * np.abs(np.array(exact, float)).max())
    allowed = _ordinary_rounding(network, x)
    for name, run in RUNNERS.items():
        yield from beyond(name, run(files[name], x), exact, allowed)


def _ordinary_rounding(network: Json, x: Floats) -> Floats:
    """How far the output moves if each sum, and each activation, is off by `LAYERS_SHARE` of its terms."""
    h, error = x, np.zeros_like(x)
    for layer in network["layers"]:
        weights, biases, name = np.array(layer["weights"]).T, np.array(layer["biases"]), layer["activation"]
        function = running.ACTIVATIONS[name if isinstance(name, str) else name["formula"]]
        activation = np.vectorize(lambda z, function=function: float(function(mp.mpf(z))))
        z, error = (
            h @ weights + biases,
            (error + LAYERS_SHARE * np.abs(h)) @ np.abs(weights) + LAYERS_SHARE * np.abs(biases),
        )
        h = activation(z)
        moved = np.maximum(np.abs(activation(z + error) - h), np.abs(activation(z - error) - h))
        error = moved + LAYERS_SHARE * (name not in ("relu", "leaky-relu", "step", "identity"))
    return np.asarray(error[:, 0])
