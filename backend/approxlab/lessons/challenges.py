"""What a challenge takes for granted: the rest of its solution, its own target, and the controls that it needs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from approxlab.lessons.format import Condition
from approxlab.lessons.page import CONTROLS
from approxlab.lessons.requests import Given, fields_of, kind_of

# Every other field of a request is changed by the control of its own name.
CONTROL_OF_FIELD = {"preset": "target", "window": "beyond", "through_worst": "slice"}


def solved(request: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The request with the solution's changes. Another method starts afresh, with the target alone."""
    kept = {"target": request["target"]} if "method" in changes else dict(request)
    if {"width", "epsilon"} & changes.keys():
        kept = {key: value for key, value in kept.items() if key not in ("width", "epsilon")}
    target = changes.get("target", {})
    if isinstance(target, dict) and not {"formula", "preset", "points"} & target.keys():
        target = request["target"] | target
    return {**kept, **changes, "target": target}


def own_target(before: Given, after: Given, controls: Sequence[str]) -> Iterator[Condition]:
    """An easier target does not count. So all of the target is fixed that the solution leaves as it is."""
    if kind_of(before) == kind_of(after):
        yield "target.kind", "=", kind_of(before)
    for key, value in before.items():
        if after.get(key) != value or key == "domain" or (key == "seed" and key in controls):
            continue
        if key == "points":
            yield from ((f"request.target.points.{axis}", "=", value[axis]) for axis in "xy")
        else:
            yield f"request.target.{key}", "=", value
    if "formula" in before and all(before.get(key) == after.get(key) for key in ("formula", "domain")):
        yield "target.domain", "=", before.get("domain", [[0, 1]])


def controls_between(request: Given, solution: Given, page: Given) -> list[str]:
    """Those that lead from a step's own experiment to its solution."""
    start, end = (each.get("view", {}) | fields_of(each, page) | {"target": None} for each in (request, solution))
    changed = [CONTROL_OF_FIELD.get(name, name) for name in _differing(start, end)]
    options = [f"options.{name}" for name in _differing(start.get("options", {}), end.get("options", {}))]
    return [*(name for name in CONTROLS if name in changed), *options]


def _differing(first: Given, second: Given) -> list[str]:
    return [name for name in {**first, **second} if first.get(name) != second.get(name)]
