"""Training as it happens: one snapshot after another, each measured."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from approxlab.contract.networks import NetworkSpec
from approxlab.contract.replies import Snapshot
from approxlab.contract.requests import TrainRequest
from approxlab.measure.grid import grid_for
from approxlab.measure.measuring import score
from approxlab.methods import train
from approxlab.methods.method import Task
from approxlab.operations.tasks import task_for
from approxlab.present.plot import Between, with_gaps
from approxlab.refusal import Refusal
from approxlab.targets.variables import FixedVariables

EVEN_POINTS, MOST_MARKS = 300, 200  # Empirical: for the curve in a snapshot, which must be small enough to stream.


def snapshots(request: TrainRequest) -> Iterator[Snapshot]:
    """The network at intervals of its training. Any refusal is raised before the first snapshot, never later."""
    method, task = task_for(request, request.width, request.epsilon)
    if method is not train.METHOD:
        raise Refusal("This route only trains. Set method to train, or leave it out.", "method")
    last = None
    for moment in train.moments(task):
        try:
            last = _snapshot(task, moment, request.target.fixed)
        except Refusal:
            # It overflows somewhere between the training points.
            if last is None:
                raise
            warnings = [*task.target.notices, train.divergence(task, last.step)]
            yield last.model_copy(update={"stopped": "diverged", "warnings": warnings})
            return
        yield last


def _snapshot(task: Task[Any], moment: train.Moment, fixed: FixedVariables) -> Snapshot:
    found, curve = score(task.target, moment.network), None
    if task.target.dimension == 1:
        lo, hi = task.target.domain[0]
        x = grid_for(moment.network, lo, hi, EVEN_POINTS, MOST_MARKS)
        with np.errstate(all="ignore"):
            curve = Between(x.tolist(), with_gaps(moment.network(x)))
    return Snapshot(
        step=moment.step,
        network=NetworkSpec.of(fixed.widened(moment.network)),
        errors=found.errors,
        worst_at=fixed.point(found.worst_at),
        held_out=found.held_out,
        loss=moment.loss,
        dead_nodes=moment.dead_nodes,
        plot=curve,
        stopped=moment.stopped,
        warnings=[*task.target.notices, *moment.notices],
    )
