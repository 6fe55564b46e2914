"""What `two-stage` tells the reader."""

from approxlab.measure.assessment import Guarantee
from approxlab.methods.two_stage.details import TwoStageDetails
from approxlab.model.activations import Activation
from approxlab.number_text import about, at_most, counted
from approxlab.refusal import Notice, Refusal, unreachable

NO_GUARANTEE = Notice(
    "no_guarantee", "Stage one meets its share at every point that was tried, but that could not be proven."
)


def guarantee(epsilon: float) -> Guarantee:
    statement = f"Each stage takes half of ε, so the worst error is at most {at_most(epsilon)}."
    return Guarantee("sup", epsilon, "worst-case", statement)


def explanation(details: TwoStageDetails, widest_stand_in: int, width: int, epsilon: float, is_certain: bool) -> str:
    return (
        f"**One.** {counted(details['exp_terms'], 'exponential')} {'come' if is_certain else 'seem to come'} within "
        rf"${at_most(details['stage_one']['error'])}$ of $g$, with $\|a\|_1 = {about(details['exp_weight_norm'], 3)}$."
        "\n\n"
        rf"**Two.** At most {counted(widest_stand_in, 'node')} of $\sigma$ come within "
        rf"$\varepsilon/(2\|a\|_1)$ of $\exp$, on the range that the exponents take."
        f"\n\n**Substitute**, for {counted(width, 'node')} in one layer:\n\n"
        rf"$$\sup|f-g| \le \frac{{\varepsilon}}{{2}} + \|a\|_1 \frac{{\varepsilon}}{{2\|a\|_1}} = {about(epsilon)}$$"
    )


def activation_objection(activation: Activation) -> str | None:
    polynomial = activation.polynomial is not None
    return "A polynomial activation cannot approach exp at any width. Choose another." if polynomial else None


def stage_one_failed(tolerance: float, reached: float, jumps: bool) -> Refusal:
    why = (
        "the target jumps, and no continuous function can follow it"
        if jumps
        else "a closer sum would need weights that cancel beyond what float64 and the solver can hold"
    )
    return unreachable(
        f"Stage one failed: the sum of exponentials would need to be within {about(tolerance)} of the target, "
        f"and reached {about(reached, 3)}: {why}. Choose a larger epsilon, or use best."
    )


def stage_two_too_wide(terms: int, delta: float, nodes: int, most_nodes: int, stage_one_error: float) -> Refusal:
    return unreachable(
        f"{_stage_two_failed(terms, delta)}, which would need {counted(nodes, 'node')}, and the limit is "
        f"{most_nodes:,}. Stage one reached {about(stage_one_error, 3)}. "
        "Choose a larger epsilon, or a smooth activation."
    )


def stage_two_fell_short(terms: int, delta: float, reached: float, stage_one_error: float) -> Refusal:
    return unreachable(
        f"{_stage_two_failed(terms, delta)}, and this activation reached {about(reached, 2)}. "
        f"Stage one reached {about(stage_one_error, 3)}. Choose a larger epsilon, or another activation."
    )


def substitution_failed(reached: float) -> Refusal:
    return unreachable(
        "Both stages met their share, but substituting one into the other failed in float64: it reached "
        f"{about(reached, 3)}. Choose a larger epsilon, or use best."
    )


def _stage_two_failed(terms: int, delta: float) -> str:
    return f"Stage two failed: each of {counted(terms, 'exponential')} must be matched to {about(delta, 2)}"
