"""What `deep` tells the reader."""

from approxlab.measure.assessment import Guarantee
from approxlab.methods.deep.options import MOST_LAYERS
from approxlab.methods.deep.squares import SumOfSquares
from approxlab.model.network import Network
from approxlab.model.size import weights_in
from approxlab.number_text import about, at_least, at_most, counted
from approxlab.refusal import Refusal, unreachable

TOOTH = (
    r"Three ReLUs make a tooth $\Delta$, and each layer doubles the teeth. "
    r"$\Delta^{\circ j}$ is the composition $\Delta \circ \dots \circ \Delta$ of $j$ of them, not a power:"
)
NOT_BUILT = (
    "deep builds only quadratics in one or two variables, such as x^2 or x*y, and the preset sawtooth. "
    "For any other curve, use best with two layers (depth 2); for anything else, train takes a depth too."
)


def guarantee(depth: int, bound: float) -> Guarantee:
    statement = f"With {counted(depth, 'layer')}, the worst error is at most {at_most(bound)}."
    return Guarantee("sup", bound, "worst-case", statement)


def of_sawtooth(network: Network, floor: float) -> str:
    depth = len(network.layers) - 1
    return (
        f"{TOOTH}\n\n"
        rf"$$f = \Delta^{{\circ {depth}}}$$"
        f"\n\nThe sawtooth is given {2**depth:,} straight pieces to match, and they come exactly "
        f"{_cost(network, floor)}"
    )


def of_quadratic(form: SumOfSquares, network: Network, floor: float) -> str:
    depth = len(network.layers) - 1
    if not len(form.weights):
        return "This target has no square in it, so it needs no teeth: one ReLU that is always on carries it exactly."
    square = rf"$$t^2 \approx t - \sum_{{j=1}}^{{{depth}}} \Delta^{{\circ j}}(t)/4^j$$"
    terms = " ".join(
        f"{_factor(weight)}t{f'_{i}' * (len(form.weights) > 1)}^2" for i, weight in enumerate(form.weights, 1)
    )
    lines = "$t$ is linear and runs" if len(form.weights) == 1 else "$t_1$ and $t_2$ are linear and run"
    product = r" That is how $xy = ((x+y)^2 - (x-y)^2)/4$ comes from two squares." * (len(form.weights) > 1)
    factor = "" if form.size == 1 else rf"{at_most(form.size, 4)} \cdot "
    return (
        f"{TOOTH}\n\n{square}\n\n"
        rf"The target is $g = \ell {terms}$, where $\ell$ is linear, and {lines} from 0 to 1.{product}"
        f"\n\nApart from rounding, the worst error is {'exactly' if network.dimension == 1 else 'at most'} "
        rf"${factor}4^{{-{depth + 1}}} \approx {about(form.size * 4.0 ** (-depth - 1), 3)}$, {_cost(network, floor)}"
    )


def _factor(weight: float) -> str:
    """With its sign, to go before a term of a sum."""
    return ("+ " if weight > 0 else "- ") + ("" if abs(weight) == 1 else rf"{about(abs(weight))}\,")


def _cost(network: Network, floor: float) -> str:
    size = f"from {network.width} nodes and {weights_in(network):,} weights."
    if not floor:
        return size
    shallow = network.width * (network.dimension + 2) + 1
    return f"{size} One hidden layer of {network.width} ReLUs has {shallow:,}, and cannot get below {at_least(floor)}."


def out_of_reach(epsilon: float, least: float) -> Refusal:
    return unreachable(
        f"An error of {epsilon:g} is out of reach: {MOST_LAYERS} layers are the limit, and they promise "
        f"{at_most(least)}. Choose a larger epsilon."
    )
