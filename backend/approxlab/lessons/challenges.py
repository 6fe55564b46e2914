"""What a challenge takes for granted: the rest of its solution, its own target, and the controls that it needs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from approxlab.lessons.calls import State, kind_of, target_of
from approxlab.lessons.format import Condition
from approxlab.lessons.page import CONTROLS

CONTROL_OF_SETTING = {"preset": "target", "typed": "activation"}


def solved(request: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The request with the solution's changes. Another method starts afresh, with the target alone."""
    kept = {"target": request["target"]} if "method" in changes else dict(request)
    if {"width", "epsilon"} & changes.keys():
        kept = {key: value for key, value in kept.items() if key not in ("width", "epsilon")}
    target = changes.get("target", {})
    if isinstance(target, dict) and not {"formula", "preset", "points"} & target.keys():
        target = request["target"] | target
    return {**kept, **changes, "target": target}


def own_target(start: State, solution: State, controls: Sequence[str]) -> Iterator[Condition]:
    """An easier target does not count. So all of the target is fixed that the solution leaves as it is."""
    before, after = target_of(start), target_of(solution)
    if kind_of(start) == kind_of(solution):
        yield "target.kind", "=", kind_of(start)
    for key, value in before.items():
        if after.get(key) != value or key == "domain" or (key == "seed" and key in controls):
            continue
        if key == "points":
            yield from ((f"request.target.points.{axis}", "=", value[axis]) for axis in "xy")
        else:
            yield f"request.target.{key}", "=", value
    if "formula" in before and all(before.get(key) == after.get(key) for key in ("formula", "domain")):
        yield "target.domain", "=", before.get("domain", [[0, 1]])


def controls_between(start: State, solution: State) -> list[str]:
    """Those that lead from a step's own experiment to its solution."""
    changed = [CONTROL_OF_SETTING.get(key, key) for key in start if start[key] != solution[key]]
    options = start["options"] | solution["options"]
    differing = [f"options.{name}" for name in options if start["options"].get(name) != solution["options"].get(name)]
    return [*(name for name in CONTROLS if name in changed), *differing]
