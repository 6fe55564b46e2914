"""The method `train`: gradient descent from random weights. The algorithm is in construction.py."""

import math

import numpy as np

from approxlab.methods.method import Fit, Method, Task, Widths
from approxlab.methods.train import words
from approxlab.methods.train.details import TrainDetails
from approxlab.methods.train.options import Options
from approxlab.methods.train.progress import Moment, moments, work_of
from approxlab.methods.train.words import divergence
from approxlab.model.activations import STEP, Activation

__all__ = ["METHOD", "Moment", "divergence", "moments"]

# Empirical: where a typed activation's slope is tried. They are lopsided so that none falls on a jump at 0.
PROBES = np.linspace(-3.1, 3.3, 50)


def build(task: Task[Options]) -> Fit[TrainDetails, None]:
    *_, last = moments(task)
    return Fit(
        network=last.network,
        explanation=words.explanation(task.options, last.step, last.network),
        details=TrainDetails(steps=last.step, stopped=last.stopped, dead_nodes=last.dead_nodes, loss=last.loss),
        workings=None,
        notices=last.notices,
    )


def _activation_objection(activation: Activation) -> str | None:
    flat = activation is STEP or (not activation.name and not activation.slope(PROBES, PROBES).any())
    return words.NO_GRADIENT if flat else None


METHOD = Method(
    name="train",
    title="Train",
    summary="Gradient descent from random weights, as networks are usually made.",
    build=build,
    options=Options,
    details=TrainDetails,
    most_width=lambda *_: 512,
    sizes=("width",),
    activation_objection=_activation_objection,
    is_random=True,
    default_trials=1,
    cost=lambda task: math.ceil(work_of(task) / 2),
    norm="l2",
    widths=lambda *_: Widths(curve=((2,), (4,), (8,), (16,), (32,), (64,))),
    is_trained=True,
)
