"""The narrowest network that meets an error: proven for a function in sup or relative norm, and measured otherwise.

The width grows until the error is met, and bisection then narrows it. Both are guided by the power law through the
last two errors.
"""

import math
from collections.abc import Callable

from approxlab.measure.measuring import score
from approxlab.measure.norms import NORMS
from approxlab.methods.best import words
from approxlab.methods.best.options import Options
from approxlab.methods.best.settings import Settings
from approxlab.methods.best.smooth import pilot_fits
from approxlab.methods.method import Task
from approxlab.model.network import Network

# Empirical: the search starts at this width.
FIRST_WIDTH = 4
# Empirical: from one try to the next, the width grows by a factor between these.
LEAST_GROWTH, MOST_GROWTH = 1.5, 4
# Empirical: a try is this many times the predicted width, so that it is likely to succeed.
OVERSHOOT = 1.05
# Empirical: from this width, a prediction of over twice the limit ends the search.
PREDICTABLE_FROM = 256
# Empirical: from this width, so does an error above this share of the last.
STALLED_FROM, STALLED = 128, 0.99
# Empirical: once this width has failed, pilot fits show whether any number of smooth nodes could succeed.
PILOTED_FROM = 12
# Empirical: a patient search may divide the error by this more than a normal one.
PATIENT_GAIN = 10
# Empirical: one try in so many is a plain bisection, which keeps a poor prediction from creeping along.
PLAIN_BISECTION_EVERY = 3
# Empirical: an error above this share of the last gives no power law.
FALLING = 0.999
# Empirical: a rate within this share of a whole number is taken as that number.
NEARLY_WHOLE = 0.05

# Derived: the exponential of this, times any width, still fits in float64.
LARGEST_EXPONENT = 600


def smallest_network(task: Task[Options], settings: Settings, epsilon: float, at: Callable[[int], Network]) -> Network:
    """`at` builds the best network of a given width. If no width up to the task's meets epsilon, it is refused."""
    target, errors, networks = task.target, dict[int, float](), dict[int, Network]()
    norm = NORMS[task.norm]
    if (floor := norm.lasting_floor(target, task.activation)) and floor.value > epsilon:
        raise words.below_the_floor(floor)

    def meets(width: int) -> bool:
        networks[width] = at(width)
        errors[width] = getattr(score(target, networks[width], task.norm).errors, task.norm)
        if errors[width] <= epsilon:
            errors[width] = norm.settled(target, networks[width], errors[width])
        return errors[width] <= epsilon

    failed, width = 0, min(FIRST_WIDTH, task.width)
    while not meets(width):
        needed = _extrapolated(errors, failed, width, epsilon)
        hopeless = task.activation.straight and width >= PREDICTABLE_FROM and 2 * task.width < needed < math.inf
        if width >= task.width or hopeless or (width >= STALLED_FROM and errors[width] > STALLED * errors[failed]):
            raise words.out_of_reach(task, epsilon, width, errors[width], needed)
        if failed < PILOTED_FROM <= width:
            _refuse_if_far_out_of_reach(task, settings, epsilon)
        failed, width = width, int(min(max(OVERSHOOT * needed, LEAST_GROWTH * width), MOST_GROWTH * width, task.width))
    while width - failed > 1:
        guess = _extrapolated(errors, failed, width, epsilon) if task.activation.straight else math.inf
        trusted = failed < guess < width and len(errors) % PLAIN_BISECTION_EVERY
        middle = min(math.ceil(guess) if trusted else (failed + width) // 2, width - 1)
        failed, width = (failed, middle) if meets(middle) else (middle, width)
    return networks[width]


def _refuse_if_far_out_of_reach(task: Task[Options], settings: Settings, epsilon: float) -> None:
    """Smooth nodes in one variable follow no power law, and their search to the widest fit takes many seconds."""
    target, activation, tried = task.target, task.activation, []
    if target.dimension > 1 or activation.straight or activation.polynomial is not None or task.norm == "relative":
        return
    leeway = PATIENT_GAIN if task.options.effort == "patient" else 1
    for network, gain in pilot_fits(target, settings, task.width):
        if not network.is_finite:
            return
        tried.append((getattr(score(target, network).errors, task.norm), network.width))
        if tried[-1][0] <= leeway * gain * epsilon:
            return
    error, width = min(tried)
    raise words.out_of_reach(task, epsilon, width, error, math.inf)


def _extrapolated(errors: dict[int, float], narrow: int, wide: int, epsilon: float) -> float:
    """The width at which the power law through two results meets epsilon."""
    if not narrow or not 0 < errors[wide] < FALLING * errors[narrow]:
        return math.inf
    rate = math.log(errors[narrow] / errors[wide]) / math.log(wide / narrow)
    # Theory's rates are whole numbers, and a long extrapolation would magnify the noise in a measured one.
    rate = round(rate) if abs(rate - round(rate)) < NEARLY_WHOLE * rate else rate
    return wide * math.exp(min((math.log(errors[wide]) - math.log(epsilon)) / rate, LARGEST_EXPONENT))
