"""What `barron` tells the reader. `residual` is the l2 distance from a fitted sum of waves to the target."""

from approxlab.number_text import about, at_most
from approxlab.refusal import Refusal, unreachable


def explanation(norm: float, residual: float, m: int, d: int, bound: float) -> str:
    fitted = residual > 0
    source = (
        rf"A sum of waves matches $g$ to $\delta = {about(residual, 2)}$" if fitted else "$g$ is a mixture of waves"
    )
    return (
        f"{source}, and each wave is a mixture of steps. Weighting each wave's size by its frequency gives the "
        f"Barron norm $C = {about(norm)}$. Draw $m = {m}$ steps:\n\n"
        rf"$$\sqrt{{\mathbb{{E}}\|f-g\|_2^2}} \le \frac{{2C}}{{\sqrt{{m}}}} {'+ δ' * fitted} \le {at_most(bound)}$$"
        f"\n\nThe dimension, here $d = {d}$, enters this bound only through $C$."
    )


def no_closed_form() -> Refusal:
    return Refusal(
        "In more than two variables, barron needs a spectrum in closed form: a sum or product of sines and "
        "cosines, or a Gaussian. Choose such a target, as the presets wave and gaussian are, or use best.",
        "target",
    )


def spectrum_too_far_off(residual: float) -> Refusal:
    return unreachable(
        f"The sum of waves that stands in for the target is itself off by {about(residual, 2)}, so no width "
        "would do. Choose a larger epsilon."
    )
