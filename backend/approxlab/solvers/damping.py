"""The damping loop of Levenberg (1944) and Marquardt (1963), which every solver that moves nodes shares.

A solver proposes a step from a linear model of its fit, and the damping shortens that step. If the step lowers the
loss it is taken, and the damping falls. If not, the model was trusted too far, and the damping rises.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar


class HasLoss(Protocol):
    @property
    def loss(self) -> float: ...


State = TypeVar("State", bound=HasLoss)


@dataclass(frozen=True)
class Schedule:
    """How the damping changes, and when the descent stops. What a damping of 1 means is the solver's choice."""

    first: float
    fall: float  # The divisor after a trial that lowers the loss.
    rise: float  # The factor after a trial that does not.
    tries: int = 1  # The trials in one step. If there are several and all fail, the step counts as slow.
    hopeless: float = math.inf  # The descent stops once the damping is above this.
    slow_gain: float = 0.0  # A step that gains a smaller share of the loss is slow.
    most_slow_steps: int = 1  # The descent stops after so many slow steps in a row.


def descend(
    start: State,
    trial: Callable[[State, float, int], State | None],
    schedule: Schedule,
    steps: int,
    damping: float | None = None,
    prepared: Callable[[State], State] = lambda state: state,
) -> tuple[State, float]:
    """The state after at most so many steps, whose loss is never above the start's; and the damping to go on with.

    `trial(state, damping, left)` is where a step leads, when `left` more steps may follow. It is None if no step is
    worth trying. `prepared` gives a state whatever all its trials share, before each step.
    """
    state, slow_steps, damping = start, 0, schedule.first if damping is None else damping
    for left in reversed(range(steps)):
        if slow_steps >= schedule.most_slow_steps or damping > schedule.hopeless or not 0 < state.loss < math.inf:
            break
        state = prepared(state)
        before = state.loss
        for _ in range(schedule.tries):
            if (moved := trial(state, damping, left)) is None:
                break
            if moved.loss < before:
                state, damping = moved, damping / schedule.fall
                break
            damping *= schedule.rise
        if state.loss < before or schedule.tries > 1:
            slow_steps = 0 if state.loss < (1 - schedule.slow_gain) * before else slow_steps + 1
    return state, damping
