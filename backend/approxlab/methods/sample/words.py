"""What `sample` tells the reader. `constant` is always the C of the bound C/√n, and n counts the drawn nodes."""

import math

from approxlab.methods.sample.options import Scheme
from approxlab.number_text import about, at_most
from approxlab.refusal import Notice, Refusal, unreachable


def explanation(relu: bool, scheme: Scheme, n: int, total: float, expected: float, bound: float) -> str:
    """`total` is Z, or Z₂ with ReLUs. `expected` is the exact root mean square error, and `bound` the theorem's."""
    if scheme == "uniform":
        given = ""
        formula = r"\sqrt{\frac{L^3 \int (g'')^2}{3n}}" if relu else r"\sqrt{\frac{L \int (g')^2}{m}}"
    else:
        derivative, z = _symbols(relu)
        given = rf", where ${z} = \int|{derivative}| = {about(total)}$"
        formula = r"\frac{Z_2 L}{\sqrt{3n}}" if relu else r"\frac{Z}{\sqrt{m}}"
    length = " On an interval of length $L$:" if "L" in formula else ""
    return (
        f"{_opening(relu, scheme, n)}{given}.{length}\n\n"
        rf"$$\sqrt{{\mathbb{{E}}\|f-g\|_2^2}} = {about(expected, 3)} \le {formula} \le {at_most(bound)}$$"
    )


def explanation_without_bound(relu: bool, scheme: Scheme, n: int, constant: float) -> str:
    reason = f"{_obstacle(relu, scheme, constant)}, so there is no bound." if n else "None is left to draw."
    return f"{_opening(relu, scheme, n)}. {reason}"


def no_guarantee(relu: bool, scheme: Scheme, n: int, constant: float) -> Notice:
    if not n:
        return Notice("no_guarantee", "One ReLU carries the linear term, and none is left to draw. Use two or more.")
    return Notice("no_guarantee", f"{_obstacle(relu, scheme, constant)}, so the draws come with no guarantee.")


def no_width(relu: bool, scheme: Scheme, constant: float) -> Refusal:
    return unreachable(f"{_obstacle(relu, scheme, constant)}, so the bound gives no width. Give a width instead.")


def no_density_for_relus() -> Refusal:
    return Refusal(
        "ReLU nodes are drawn from |g″|, whose integral Z₂ is infinite for this target: it jumps, is "
        "infinitely steep or wiggles without end somewhere. Use step nodes, or the method best.",
        "activation",
    )


def uniform_draws_miss_atoms(relu: bool) -> Refusal:
    return Refusal(
        f"Uniform draws never land exactly on a {'kink' if relu else 'jump'}, so they would miss this "
        "target's altogether. Use importance or stratified draws.",
        "options",
        "scheme",
    )


def _symbols(relu: bool) -> tuple[str, str]:
    """In TeX, the derivative that the nodes are drawn from, and the integral of its size."""
    return ("g''", "Z_2") if relu else ("g'", "Z")


def _opening(relu: bool, scheme: Scheme, n: int) -> str:
    """It stops short of its last full stop, so that a clause can follow."""
    derivative, z = _symbols(relu)
    if relu:
        integral = r"$$g(x) = \ell(x) + \int g''(b)\,\sigma(x-b)\,db$$" + "\n\nOne node makes the tangent $\\ell$. "
    else:
        integral = r"$$g(x) = g(x_0) + \int g'(b)\,\mathbf{1}[x \ge b]\,db$$" + "\n\n"
    how = {
        "importance": f"from the density $|{derivative}|/{z}$",
        "stratified": f"from equal slices of $|{derivative}|$, one each",
        "uniform": "uniformly",
    }[scheme]
    return f"$g$ is a network of infinite width:\n\n{integral}Draw ${'n' if relu else 'm'} = {n}$ nodes {how}"


def _obstacle(relu: bool, scheme: Scheme, constant: float) -> str:
    name = f"∫g{'″' if relu else '′'}²" if scheme == "uniform" else "Z₂" if relu else "total variation Z"
    return f"The target's {name} {'is infinite' if math.isinf(constant) else 'could not be bounded'}"
