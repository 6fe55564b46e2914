"""One run of training: its scaled data, the moments at which it is shown, and when it stops."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from approxlab.arrays import Array, Mask
from approxlab.limits import LIMITS
from approxlab.methods.method import Task
from approxlab.methods.scaling import Scaling
from approxlab.methods.train import words
from approxlab.methods.train.construction import BATCH, gradient_descent
from approxlab.methods.train.details import Stop
from approxlab.methods.train.options import Options
from approxlab.model.activations import RELU
from approxlab.model.network import Layer, Network
from approxlab.refusal import Notice
from approxlab.solvers.gradient import Trainee, layer_widths
from approxlab.targets.kinds import as_curve

# The constants below are empirical.
# A run is shown at up to this many steps after its start, which crowd towards the beginning.
SNAPSHOTS = 60
# Training sees each input scaled to within this of 0, and the target scaled to a range of 2.
HALF_WIDTH = 3.0
# Training is refused if the loss is above this before the first step.
LARGEST_FIRST_LOSS = 1e60
# Training has diverged once the loss is this many times the first loss, counting a first loss below 1 as 1.
BLOWN_UP = 1e6
# Training has also diverged once a weight is this large.
LARGEST_WEIGHT = 1e12
# A run ends with a warning if at least one ReLU in this many is dead.
WARN_IF_ONE_DEAD_IN = 5
# Besides its nodes, each layer costs a step as much as this many nodes.
STEP_OVERHEAD = 8
# A built-in activation runs this many times faster than a typed formula of the same size.
NAMED_SPEEDUP = 4
# This many inputs cost a node as much as its activation does.
INPUTS_PER_ACTIVATION = 25


@dataclass(frozen=True)
class Moment:
    """The network as it was after some number of steps."""

    step: int
    network: Network
    loss: float  # The mean squared error on the training batch, in the target's own units.
    dead_nodes: int
    stopped: Stop | None = None
    notices: tuple[Notice, ...] = ()


def work_of(task: Task[Options]) -> float:
    """Nodes × steps, with each node weighted by what it costs."""
    activation = max(1, task.activation.formula.size / (NAMED_SPEEDUP if task.activation.name else 1))
    node = activation * (1 + task.target.dimension / INPUTS_PER_ACTIVATION)
    depth = task.options.depth
    between_layers = sum(inputs * nodes for inputs, nodes in pairwise(layer_widths(task.width, depth)))
    overhead, products = depth * STEP_OVERHEAD, between_layers / INPUTS_PER_ACTIVATION
    return task.options.steps * (task.width + overhead) * node + task.options.steps * products


def moments(task: Task[Options]) -> Iterator[Moment]:
    """Snapshots, closer together at the start, where most happens. Any refusal comes before the first."""
    if task.width < task.options.depth:
        raise words.too_narrow(task.options.depth)
    if (work := work_of(task)) > LIMITS.training_work:
        raise words.too_many_steps(int(task.options.steps * LIMITS.training_work / work))
    return _run(task)


def _run(task: Task[Options]) -> Iterator[Moment]:
    options, scaling = task.options, Scaling.of(task.target)
    inputs, y = _training_set(task, scaling)
    descent = gradient_descent(inputs, y, task.activation, task.width, options, task.random())
    due = set(np.ceil(options.steps * np.linspace(0, 1, SNAPSHOTS + 1) ** 2).astype(int).tolist())
    for step in range(options.steps + 1):
        theta, loss = next(descent)
        if step == 0:
            if not loss < LARGEST_FIRST_LOSS:
                raise words.overflow_at_the_start()
            largest_loss, last_sound = BLOWN_UP * max(loss, 1.0), (0, theta, 0.0)
        if not loss < largest_loss or not np.abs(theta).max() < LARGEST_WEIGHT:
            yield _moment(task, scaling, inputs, *last_sound, diverged=True)
            return
        last_sound = (step, theta, loss)
        if step in due:
            yield (now := _moment(task, scaling, inputs, *last_sound, diverged=False))
            if now.stopped:
                return


def _training_set(task: Task[Options], scaling: Scaling) -> tuple[Array, Array]:
    """The scaled inputs, with a column for each point and a last row of ones, and the scaled values."""
    target = task.target
    if curve := as_curve(target):  # A curve's own grid is uneven, and would weight the loss unevenly.
        x: Array = np.linspace(curve.lo, curve.hi, BATCH)[:, None]
        y = curve.values_at(x)
    else:
        x, y = target.seen_points, target.seen_values
    return np.vstack([HALF_WIDTH * (2 * scaling.u(x).T - 1), np.ones(len(y))]), 2 * scaling.scaled(y)


def _moment(
    task: Task[Options], scaling: Scaling, inputs: Array, step: int, theta: Array, loss: float, diverged: bool
) -> Moment:
    """Takes the weights and the loss back from the scaled problem to the target's own units."""
    scaled = Trainee(task.activation, task.width, theta, task.options.depth)
    shrink = float(np.ptp(task.target.seen_values)) / scaling.span / 2  # ½, or 0 for a constant target.
    network = _unscaled(scaled, scaling, shrink)
    dead_by_layer = _dead_relus(scaled, inputs) if task.activation is RELU else []
    dead, has_dead_layer = sum(int(each.sum()) for each in dead_by_layer), any(each.all() for each in dead_by_layer)
    stopped: Stop | None = None
    notices = []
    if diverged:
        stopped = "diverged"
        notices.append(words.divergence(task, step))
    elif has_dead_layer:
        stopped = "dead"
    elif step == task.options.steps:
        stopped = "finished"
    if stopped and (has_dead_layer or WARN_IF_ONE_DEAD_IN * dead >= task.width):
        notices.append(words.dead_relus(task, dead, has_dead_layer))
    return Moment(step, network, loss * (scaling.span * shrink) ** 2, dead, stopped, tuple(notices))


def _unscaled(scaled: Trainee, scaling: Scaling, shrink: float) -> Network:
    """Only the first layer sees the inputs' scale, and only the output has the target's."""
    first, *between, _ = scaled.matrices
    w, b = first[:, :-1], first[:, -1]
    a, c = scaled.a * shrink, scaled.parameters[-1] * shrink
    entry, output = scaling.network(scaled.activation, 2 * HALF_WIDTH * w, b - HALF_WIDTH * w.sum(axis=1), a, c).layers
    return Network(
        (entry, *(Layer(each[:, :-1].copy(), each[:, -1].copy(), scaled.activation) for each in between), output)
    )


def _dead_relus(scaled: Trainee, inputs: Array) -> list[Mask]:
    """For each layer, its nodes that are always off. A first-layer node's input peaks at a corner of the box."""
    w, b = scaled.hidden[:, :-1], scaled.hidden[:, -1]
    peaks = [b + HALF_WIDTH * np.abs(w).sum(axis=1)]
    if scaled.depth > 1:
        blocks = np.array_split(inputs, inputs.shape[1] // BATCH + 1, axis=1)
        by_block = [[z.max(axis=1) for z, _ in scaled.forward(block)[1:]] for block in blocks]
        peaks += [np.max(each, axis=0) for each in zip(*by_block, strict=True)]
    return [each <= 0 for each in peaks]
