"""Pictures of each proof's steps, drawn on demand from the weights that the method built."""

from typing import Any

from approxlab.contract.requests import View
from approxlab.illustrations import barron, best, bumps, deep, sample, two_stage
from approxlab.illustrations.illustration import Illustration
from approxlab.methods.method import Fit, Task
from approxlab.present.charts import Chart, Offer

BY_METHOD: dict[str, dict[str, Illustration]] = {
    "best": best.ILLUSTRATIONS,
    "sample": sample.ILLUSTRATIONS,
    "bumps": bumps.ILLUSTRATIONS,
    "two-stage": two_stage.ILLUSTRATIONS,
    "barron": barron.ILLUSTRATIONS,
    "deep": deep.ILLUSTRATIONS,
}


def _available(method: str, task: Task[Any]) -> dict[str, Illustration]:
    return {name: each for name, each in BY_METHOD.get(method, {}).items() if each.applies(task)}


def offers(method: str, task: Task[Any]) -> list[Offer]:
    return [Offer(name, each.title, each.sweep) for name, each in _available(method, task).items()]


def illustrate(method: str, task: Task[Any], fit: Fit, view: View) -> Chart | None:
    """None if this experiment has no such illustration: a client cannot know that before it asks."""
    chosen = _available(method, task).get(view.illustration or "")
    return chosen.draw(task, fit, view.sweep) if chosen else None
