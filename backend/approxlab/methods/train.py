"""Training: start from random weights and follow the gradient. The theorem does not say that this works."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from approxlab.arrays import Array
from approxlab.limits import LIMITS
from approxlab.methods.method import Fit, Method, Task, Widths
from approxlab.methods.scaling import Scaling, seen_values
from approxlab.model.activations import RELU, STEP, Activation
from approxlab.model.network import Network
from approxlab.present.numbers import about, counted
from approxlab.refusal import Notice, Refusal
from approxlab.runtime.pacing import pause
from approxlab.runtime.validation import Input
from approxlab.solvers.gradient import Trainee, optimizer
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.field import FITTING, sobol

BATCH = 512
SNAPSHOTS = 60
REACH = 3.0  # Inputs are scaled to ±3, and the target to a range of 2.
BLOWN_UP = 1e6  # Times the first loss.

REVIVAL = {
    "sgd": "Plain gradient descent cannot revive a dead ReLU.",
    "adam": "Adam can revive one only while its momentum lasts.",
}

Stop = Literal["finished", "diverged", "dead"]


class Options(Input):
    optimizer: Literal["adam", "sgd"] = Field("adam", title="Optimizer")
    learning_rate: float = Field(0.01, gt=0, le=1e12, title="Learning rate")
    steps: Annotated[int, Field(ge=1, le=LIMITS.training_steps)] = Field(2_000, title="Steps")
    initial_scale: float = Field(
        1, ge=0, le=1e6, title="Initial scale", description="The size of the hidden layer's first weights."
    )


@dataclass(frozen=True)
class Moment:
    step: int
    network: Network
    loss: float  # The mean squared error on the training batch, in the target's own units.
    dead_nodes: int
    stopped: Stop | None = None
    notices: tuple[Notice, ...] = ()


def work_of(task: Task[Options]) -> float:
    """Nodes × steps, with each node weighted by what it costs."""
    each = max(1, task.activation.formula.size / (4 if task.activation.name else 1)) * (1 + task.target.dimension / 25)
    return task.options.steps * (task.width + 8) * each


def moments(task: Task[Options]) -> Iterator[Moment]:
    """Snapshots, closer together at the start, where most happens. A refusal comes before the first."""
    if (work := work_of(task)) > LIMITS.training_work:
        most = int(task.options.steps * LIMITS.training_work / work)
        raise Refusal(
            f"At this width, training takes at most {most:,} steps. Use fewer.",
            "options",
            "steps",
            kind="too_large",
        )
    return _run(task)


def _run(task: Task[Options]) -> Iterator[Moment]:
    options, random = task.options, task.random()
    scaling = Scaling.of(task.target)
    inputs, y = _training_set(task, scaling)
    trainee = Trainee.drawn(task.activation, task.target.dimension, task.width, options.initial_scale, random)
    step_for = optimizer(options.optimizer, options.learning_rate)
    due = set(np.ceil(options.steps * np.linspace(0, 1, SNAPSHOTS + 1) ** 2).astype(int).tolist())
    back = float(np.ptp(seen_values(task.target))) / scaling.span / 2  # To the target's own range, which may be 0.
    first, sound = 0.0, (0, trainee.parameters, 0.0)

    def moment(step: int, parameters: Array, loss: float, stopped: Stop | None) -> Moment:
        then = Trainee(task.activation, task.width, parameters)
        w, b = then.hidden[:, :-1], then.hidden[:, -1]
        network = scaling.network(
            task.activation, 2 * REACH * w, b - REACH * w.sum(axis=1), then.a * back, parameters[-1] * back
        )
        dead = int((b + REACH * np.abs(w).sum(axis=1) <= 0).sum()) * (task.activation is RELU)
        stopped = stopped or ("dead" if dead == task.width else "finished" if step == options.steps else None)
        return Moment(
            step, network, loss * (scaling.span * back) ** 2, dead, stopped, _advice(task, step, dead, stopped)
        )

    for step in range(options.steps + 1):
        pause()
        batch = random.integers(len(y), size=BATCH) if len(y) > BATCH else slice(None)
        with np.errstate(all="ignore"):  # Divergence is detected just below.
            loss, gradient = trainee.loss_and_gradient(inputs[:, batch], y[batch])
            following = trainee.parameters - step_for(gradient)
        if not step and not loss < 1e60:
            raise Refusal(
                "The network overflows before training starts. Lower the initial scale.",
                "options",
                "initial_scale",
            )
        first = first or max(loss, 1.0)
        if not loss < BLOWN_UP * first or not np.abs(trainee.parameters).max() < 1e12:
            yield moment(*sound, "diverged")
            return
        sound = (step, trainee.parameters, loss)
        if step in due:
            yield (now := moment(*sound, None))
            if now.stopped:
                return
        trainee.parameters = following


def _training_set(task: Task[Options], scaling: Scaling) -> tuple[Array, Array]:
    target = task.target
    if isinstance(target, Data):
        x, y = target.fitted[0][:, None], target.fitted[1]
    elif isinstance(target, Curve):
        x = np.linspace(target.lo, target.hi, BATCH)[:, None]
        y = target(x[:, 0])
    else:
        x, y = target.place(sobol(target.dimension, len(target.y), FITTING)), target.y
    return np.vstack([REACH * (2 * scaling.u(x).T - 1), np.ones(len(y))]), 2 * scaling.level(y)


def divergence(task: Task[Options], step: int) -> Notice:
    rate = task.options.learning_rate
    return Notice(
        "diverged",
        f"Training diverged after step {step}: the steps overshot, and the loss blew up. This is the last network "
        f"before that. Lower the learning rate from {rate:g} to about {about(min(rate / 10, 0.01), 1)}.",
    )


def _advice(task: Task[Options], step: int, dead: int, stopped: Stop | None) -> tuple[Notice, ...]:
    notices = [divergence(task, step)] if stopped == "diverged" else []
    if stopped and 5 * dead >= task.width:
        notices.append(
            Notice(
                "dead_relus",
                f"{dead} of the {counted(task.width, 'ReLU')} {'is' if dead == 1 else 'are'} dead: off on the whole "
                f"domain, with a gradient of 0. {REVIVAL[task.options.optimizer]} Try a lower learning rate, "
                "an initial scale near 1, a new draw, or leaky-relu.",
            )
        )
    return tuple(notices)


def build(task: Task[Options]) -> Fit:
    *_, last = moments(task)
    name = "Adam" if task.options.optimizer == "adam" else "plain gradient descent"
    rescaled = "Adam also rescales each weight's step. " * (task.options.optimizer == "adam")
    explanation = (
        f"From random weights, {counted(last.step, 'step')} of {name} on the mean squared error:\n\n"
        r"$$\theta \leftarrow \theta - \eta\,\nabla_\theta \|f-g\|_2^2$$"
        f"\n\n{rescaled}The theorem is only about which networks **exist**. It does not say that training finds one."
    )
    details = {"steps": last.step, "stopped": last.stopped, "dead_nodes": last.dead_nodes, "loss": last.loss}
    return Fit(last.network, explanation, None, details, last.notices)


def _objection(activation: Activation) -> str | None:
    flat = activation is STEP or (
        not activation.name and not activation.slope(z := np.linspace(-3.1, 3.3, 50), z).any()
    )
    return (
        "A step is flat wherever it has a slope, so its gradient is 0 and training cannot move it. Use sigmoid or tanh."
        if flat
        else None
    )


METHOD = Method(
    name="train",
    title="Train",
    summary="Gradient descent from random weights, as networks are usually made.",
    build=build,
    options=Options,
    most_width=lambda *_: 512,
    sizes=("width",),
    activation_objection=_objection,
    is_random=True,
    default_trials=1,
    cost=lambda task: math.ceil(work_of(task) / 2),
    norm="l2",
    widths=lambda *_: Widths(curve=((2,), (4,), (8,), (16,), (32,), (64,))),
    is_trained=True,
)
