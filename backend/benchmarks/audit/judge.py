"""Which numbers in a reply are false."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.audit import rivals
from benchmarks.audit.errors import true_errors
from benchmarks.audit.networks import Json
from benchmarks.audit.target import Target

PROOF_SLACK = 1.02
SUP_TOLERANCE = 0.01
MEAN_TOLERANCE = 0.03  # Both sides take l1 and l2 by quadrature.
CONSTANT_SLACK = 1.05
RIVAL_MARGIN = 1.02  # A rival is measured on a table, which may miss a little of its error.
ROUNDINGS = 10  # Multiples of the rounding level that a measurement or a proof may be over.
PLOT_TOLERANCE = 1e-7  # Of g's range.
UNDERFLOW = 1e-290  # Differences below this are beyond float64.
POLYNOMIAL = ("identity", "square", "cube")


@dataclass(frozen=True)
class Finding:
    kind: str
    detail: str
    false: bool = True  # If not, it is only counted.


class Judge:
    def __init__(self, target: Target, request: Json, reply: Json) -> None:
        self.target, self.request, self.reply, self.details = target, request, reply, reply["details"]
        self.warnings = {warning["code"]: warning["message"] for warning in reply["warnings"]}
        self.activation = reply["network"]["layers"][0]["activation"]
        self.true = true_errors(target, reply["network"], (reply["worst_at"][0],))
        # A reply must not excuse itself by naming a large rounding level.
        believable = 1e-8 * target.span + 1e-12 * target.height
        self.level = min(self.details["rounding_level"], believable) + 1e-15 * target.height + UNDERFLOW
        self.slack = ROUNDINGS * self.level + target.doubt

    def findings(self) -> list[Finding]:
        checks = (self._proof, self._errors, self._promises, self._floor, self._jumps, self._constants, self._plot)
        found = [finding for check in checks for finding in check()]
        if "inconsistent" in self.warnings:
            found.append(Finding("warned inconsistent", self.warnings["inconsistent"]))
        if "unresolved" in self.warnings:
            found.append(Finding("warned unresolved", self.warnings["unresolved"], false=False))
        return found

    def _beside_sup(self, kind: str, value: float) -> Finding:
        return Finding(kind, f"{value:.9g}, where the true error is {self.true.sup:.9g} at {self.true.worst_at!r}")

    def _proof(self) -> Iterator[Finding]:
        proof = self.reply["proven_sup"]
        if proof is None:
            yield Finding("unproven", self.warnings.get("unproven", "no reason is given"), false=False)
        elif not proof >= self.true.sup - self.level:
            yield self._beside_sup("proof too low", proof)
        elif proof > PROOF_SLACK * self.true.sup_at_most + self.slack:
            yield self._beside_sup("proof too loose", proof)

    def _errors(self) -> Iterator[Finding]:
        errors, true = self.reply["errors"], self.true
        if "unresolved" in self.warnings:
            return
        least, most = (1 - SUP_TOLERANCE) * true.sup, (1 + SUP_TOLERANCE) * true.sup_at_most
        if not least - self.slack <= errors["sup"] <= most + self.slack:
            yield self._beside_sup("wrong sup", errors["sup"])
        for norm, value in (("l2", true.l2), ("l1", true.l1)):
            if not abs(errors[norm] - value) <= MEAN_TOLERANCE * value + self.slack:
                yield Finding(f"wrong {norm}", f"{errors[norm]:.6g}, where the truth is {value:.6g}")

    def _promises(self) -> Iterator[Finding]:
        guarantee, epsilon = self.reply["guarantee"], self.request.get("epsilon")
        promises = []
        if guarantee and guarantee["kind"] == "worst-case":
            promises.append(("guarantee broken", guarantee["norm"], guarantee["value"]))
        if epsilon and self.request.get("method") not in ("sample", "barron"):
            promises.append(("epsilon missed", guarantee["norm"] if guarantee else "sup", epsilon))
        level_line = self.target.span / 2
        if self.request.get("method", "best") == "best" and self.true.sup > RIVAL_MARGIN * level_line + self.slack:
            yield self._beside_sup("a constant beats best", level_line)
        for kind, norm, value in promises:
            error = getattr(self.true, norm)
            surely = error - self.level if norm == "sup" else (1 - MEAN_TOLERANCE) * error - self.slack
            if not value >= surely:
                yield Finding(kind, f"{value:.9g}, where the true {norm} error is {error:.9g}")

    def _floor(self) -> Iterator[Finding]:
        if not (floor := self.reply["floor"]):
            return
        target, value = self.target, floor["value"]
        width = max(self.request.get("width", 1), len(self.reply["network"]["layers"][0]["biases"]))
        beaten = (value - self.slack) / RIVAL_MARGIN
        if not value <= self.true.sup_at_most * (1 + 1e-6) + self.level:
            yield self._beside_sup("floor too high", value)
        elif self.activation == "step" and beaten > 0 and rivals.steps_reach(target, width, beaten):
            yield Finding("floor too high", f"{value:.6g}, but {width} steps reach {beaten:.6g}")
        elif self.activation == "relu" and (rival := rivals.relu_error(target, width)) < beaten:
            yield Finding("floor too high", f"{value:.6g}, but {width} ReLUs reach {rival:.6g}")
        half = target.largest_jump / 2
        lasting = "however wide" in floor["statement"] and self.activation not in POLYNOMIAL
        if lasting and value > half + self.level:
            yield Finding("false jump", f"a floor of {value:.6g} at every width, where half the jump is {half:.6g}")
        if self.activation != "step" and value < half / RIVAL_MARGIN - self.slack:
            yield Finding("missed jump", f"a floor of {value:.6g}, where half the jump is {half:.6g}")

    def _jumps(self) -> Iterator[Finding]:
        claimed, true = self.details.get("largest_jump"), self.target.largest_jump
        if claimed is None:
            yield Finding("unknown largest_jump", f"it is {true:.6g}", false=False)
        elif not true and (claimed or "jump_gap" in self.warnings):
            yield Finding("false jump", f"largest_jump is {claimed:.6g}, where the limits agree")
        elif not abs(claimed - true) <= 1e-3 * true + self.slack:
            yield Finding("wrong jump" if claimed else "missed jump", f"largest_jump is {claimed:.6g}, not {true:.6g}")

    def _constants(self) -> Iterator[Finding]:
        for name, true in self.target.constants.items():
            claimed = math.inf if name in self.details["infinite"] else self.details[name]
            order = ("total_variation", "lipschitz", "curvature").index(name)
            noise = 1e-10 * self.target.height / self.target.length**order + UNDERFLOW
            if claimed is None:
                yield Finding(f"unknown {name}", f"it is {true:.6g}", false=False)
            elif not (1 - 1e-7) * true - noise <= claimed <= CONSTANT_SLACK * true + noise:
                yield Finding(f"wrong {name}", f"{claimed:.9g}, where the truth is {true:.9g}")

    def _plot(self) -> Iterator[Finding]:
        target = self.target
        x, shown = (np.array(self.reply["plot"][name], float) for name in ("x", "target"))
        tolerance = PLOT_TOLERANCE * target.span + 1e-12 * target.height + UNDERFLOW
        misses = np.nan_to_num(np.abs(shown - target(x)), nan=np.inf)
        for i in np.argsort(-misses)[:40]:
            if misses[i] <= tolerance:
                return
            # A float stands for the reals that round to it, so on a jump or a cusp any of their values will do.
            blur = 2 * abs(float(np.spacing(x[i])))
            exact = target.exactly(float(x[i]))
            around = [v for end in (x[i] - blur, x[i] + blur) if self._inside(end) for v in target.exactly(float(end))]
            around += [v for place in target.places if abs(place.x - x[i]) <= blur for v in place.values]
            if not min(exact + around) - tolerance <= shown[i] <= max(exact + around) + tolerance:
                yield Finding("wrong plot", f"g({float(x[i])!r}) is drawn as {shown[i]:.12g}, not {exact[0]:.12g}")
                return
            on_place = any(abs(place.x - x[i]) <= max(blur, 1e-300) for place in target.places)
            if target.resolved and not on_place and abs(target(x[[i]])[0] - exact[0]) > 10 * tolerance:
                yield Finding("audit failed", f"its panels miss a feature at {float(x[i])!r}: list that place")
                return

    def _inside(self, x: float) -> bool:
        return self.target.lo < x < self.target.hi


def judge_refusal(target: Target, request: Json, kind: str, message: str) -> Finding:
    """Every audited formula is bounded and defined up to holes, so only a method can have cause to refuse."""
    method, slope = request.get("method"), target.constants.get("lipschitz", math.inf)
    if method == "sample" and request.get("activation") == "relu" and "Z₂" in message and "infinite" in message:
        rightly = math.isinf(slope)
    elif kind == "unreachable":
        blames_jump = "target jumps" in message or "largest jump" in message
        blames_slope = "Lipschitz constant is infinite" in message
        blames_variation = "variation Z is infinite" in message
        rightly = not (
            (blames_jump and not target.jumps)
            or (blames_slope and math.isfinite(slope))
            or (blames_variation and target.resolved)
        )
    else:
        rightly = method == "bumps" and "too steep" in message
    return Finding("declined by the method" if rightly else "false refusal", message, false=not rightly)
