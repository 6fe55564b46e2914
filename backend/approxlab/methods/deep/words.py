"""What `deep` tells the reader."""

from approxlab.measure.assessment import Guarantee
from approxlab.methods.deep.construction import parabola_error
from approxlab.present.numbers import about, at_least, at_most, counted
from approxlab.targets.target import Kind


def guarantee(depth: int, bound: float) -> Guarantee:
    statement = f"With {counted(depth, 'layer')}, the worst error is at most {at_most(bound)}."
    return Guarantee("sup", bound, "worst-case", statement)


def explanation(preset: str | None, depth: int, width: int, shallow_floor: float) -> str:
    if preset == "sawtooth":
        formula = rf"$$f = \Delta^{{\circ {depth}}}$$"
        result = f"The sawtooth is given {2**depth:,} straight pieces to match, and they come exactly"
    else:
        formula = rf"$$f(x) = x - \sum_{{j=1}}^{{{depth}}} \Delta^{{\circ j}}(x)/4^j$$"
        result = rf"The worst error is exactly $4^{{-{depth + 1}}} \approx {about(parabola_error(depth), 3)}$,"
    rival = f"cannot get below {at_least(shallow_floor)}" if shallow_floor else "does just as well at this size"
    return (
        r"Three ReLUs make a tooth $\Delta$, and each layer doubles the teeth. "
        r"$\Delta^{\circ j}$ is the composition $\Delta \circ \dots \circ \Delta$ of $j$ of them, not a power:"
        f"\n\n{formula}\n\n{result} from {width} nodes. One hidden layer of {width} ReLUs {rival}."
    )


def target_objection(kind: Kind, dimension: int, preset: str | None) -> str | None:
    known = preset in ("parabola", "sawtooth")
    return None if known else "deep builds only the presets parabola and sawtooth. Choose one of them."
