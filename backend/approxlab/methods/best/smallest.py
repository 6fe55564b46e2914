"""The narrowest network that meets an error: proven in one variable and sup norm, and measured otherwise."""

import math
from collections.abc import Callable
from typing import Any

from approxlab.measure.floors.single_layer import lasting_floor
from approxlab.measure.proofs.branch_and_bound import prove
from approxlab.measure.verdict import score
from approxlab.methods.method import Task
from approxlab.model.network import Network
from approxlab.present.numbers import about, at_least, counted
from approxlab.refusal import Refusal, unreachable
from approxlab.targets.curve import Curve


def smallest_network(task: Task[Any], epsilon: float, at: Callable[[int], Network]) -> Network:
    target, errors, networks = task.target, dict[int, float](), dict[int, Network]()
    provable = isinstance(target, Curve) and task.norm == "sup"
    if provable and (floor := lasting_floor(task.curve, task.activation)) and floor.value > epsilon:
        raise unreachable(f"{floor.statement} Choose an epsilon above {at_least(floor.value)}, or another activation.")

    def meets(width: int) -> bool:
        networks[width] = at(width)
        errors[width] = getattr(score(target, networks[width]).errors, task.norm)
        if provable and errors[width] <= epsilon:
            errors[width] = prove(task.curve, networks[width], errors[width]).bound or errors[width] * 1.02
        return errors[width] <= epsilon

    failed, width = 0, min(4, task.width)
    while not meets(width):
        needed = _extrapolated(errors, failed, width, epsilon)
        hopeless = task.activation.straight and width >= 256 and 2 * task.width < needed < math.inf
        if width >= task.width or hopeless or (width >= 128 and errors[width] > 0.99 * errors[failed]):
            raise _out_of_reach(task, epsilon, width, errors[width], needed)
        failed, width = width, int(min(max(1.05 * needed, 1.5 * width), 4 * width, task.width))
    while width - failed > 1:
        guess = _extrapolated(errors, failed, width, epsilon) if task.activation.straight else math.inf
        middle = math.ceil(guess) if failed < guess < width and len(errors) % 3 else (failed + width) // 2
        middle = min(middle, width - 1)
        failed, width = (failed, middle) if meets(middle) else (middle, width)
    return networks[width]


def _extrapolated(errors: dict[int, float], narrow: int, wide: int, epsilon: float) -> float:
    """The width at which the power law through two results meets epsilon."""
    if not narrow or not 0 < errors[wide] < 0.999 * errors[narrow]:
        return math.inf
    rate = math.log(errors[narrow] / errors[wide]) / math.log(wide / narrow)
    # Theory's rates are whole numbers, and a long extrapolation would magnify the noise in a measured one.
    rate = round(rate) if abs(rate - round(rate)) < 0.05 * rate else rate
    return wide * math.exp(min((math.log(errors[wide]) - math.log(epsilon)) / rate, 600))


def _out_of_reach(task: Task[Any], epsilon: float, width: int, error: float, needed: float) -> Refusal:
    if task.activation.straight and task.width < needed < 1e15:
        outlook = f"it would need about {counted(float(about(needed, 2)), 'node')}, and the limit is {task.width:,}"
    else:
        outlook = f"the solver finds no way there within the limit of {task.width:,}"
    free = "" if task.activation.straight or task.options.weights == "free" else ", or free weights"
    return unreachable(
        f"An error of {epsilon:g} is out of reach: {width:,} nodes gave {about(error, 2)}, and {outlook}. "
        f"Choose a larger epsilon{free}."
    )
