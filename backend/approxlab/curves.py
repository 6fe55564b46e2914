"""Error against width."""

from dataclasses import astuple, replace
from typing import Any

import numpy as np

from approxlab.contract.requests import ErrorCurveRequest
from approxlab.experiment import with_rounding
from approxlab.limits import LIMITS
from approxlab.measure.errors import Errors
from approxlab.measure.floors import floor_for
from approxlab.measure.verdict import score
from approxlab.methods.method import Method, Task
from approxlab.pacing import pause
from approxlab.refusal import Notice, Refusal
from approxlab.replies import CurvePoint, ErrorCurve
from approxlab.tasks import task_for


def trace(request: ErrorCurveRequest) -> ErrorCurve:
    method, task = task_for(request, max(request.widths), None, "widths")
    trials = (request.trials or method.default_trials) if method.is_random else 1
    tasks = {width: replace(task, width=width) for width in request.widths}
    if (work := trials * sum(map(method.cost, tasks.values()))) > LIMITS.curve_work:
        raise Refusal(
            f"That is {work / LIMITS.curve_work:.1f} times the work allowed for one error curve. "
            "Ask for fewer or smaller widths, or fewer trials.",
            "widths",
            kind="too_large",
        )
    notices = {notice.code: notice for notice in task.target.notices}
    by_width = {width: _point(method, each, trials, notices) for width, each in tasks.items()}
    points = [by_width[width] for width in request.widths]
    norm = next((point.guarantee.norm for point in points if point.guarantee), request.norm)
    return ErrorCurve(points=points, rate=_rate(points, norm), norm=norm, warnings=list(notices.values()))


def _point(method: Method[Any], task: Task[Any], trials: int, notices: dict[str, Notice]) -> CurvePoint:
    """Trial t is the network that `approximate` returns for the seed plus t."""
    scores = []
    for trial in range(trials):
        pause()
        fit = method.build(replace(task, seed=task.seed + trial))
        scores.append(score(task.target, fit.network))
    notices.update({notice.code: notice for notice in fit.notices})
    errors, spread = _over_trials([each.errors for each in scores])
    held_out = [each.held_out for each in scores if each.held_out]
    return CurvePoint(
        width=task.width,
        errors=errors,
        spread=spread if method.is_random else None,
        guarantee=with_rounding(fit.guarantee, scores[-1]),
        floor=floor_for(task.target, fit.network, task.width),
        held_out=_over_trials(held_out)[0] if held_out else None,
        expected_l2=fit.details.get("expected_l2"),
        rounding_level=max(each.rounding_level for each in scores),
    )


def _over_trials(trials: list[Errors]) -> tuple[Errors, Errors]:
    """The root mean square, and the standard deviation."""
    table = np.array([astuple(errors) for errors in trials])
    scale = np.maximum(table.max(axis=0), 1e-300)
    mean, spread = np.sqrt(np.mean((table / scale) ** 2, axis=0)), np.std(table / scale, axis=0)
    return Errors(*(scale * mean).tolist()), Errors(*(scale * spread).tolist())


def _rate(points: list[CurvePoint], norm: str) -> float | None:
    """Exact fits are left out: their errors are rounding, which has no rate."""
    errors = {point.width: getattr(point.errors, norm) for point in points}
    inexact = [point.width for point in points if errors[point.width] > point.rounding_level]
    if len(widths := sorted(set(inexact))) < 2:
        return None
    return float(np.polyfit(np.log(widths), np.log([errors[width] for width in widths]), 1)[0])
