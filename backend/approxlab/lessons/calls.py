"""The requests that the page makes for a step. Lessons are checked by them, and the cache is warmed with them.

This follows `frontend/js/experiment/requests.js` function by function, and a test compares the two.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from approxlab.lessons.format import Lesson
from approxlab.lessons.page import DEFAULTS, OWN_VIEWS
from approxlab.methods.method import Widths
from approxlab.operations.catalog import DepthEntry, MethodEntry, PresetEntry, catalog

State = dict[str, Any]
Call = tuple[str, dict[str, Any]]  # A route and a body.


def state_of(request: Mapping[str, Any], page: Mapping[str, Any] | None = None) -> State:
    view = request.get("view", {})
    state = DEFAULTS | request["target"] | {key: value for key, value in request.items() if key in DEFAULTS}
    activation = request.get("activation") or _method(state).default_activation
    typed = {} if isinstance(activation, str) else {"activation": "typed", "typed": activation["formula"]}
    return {
        **state,
        "activation": activation,
        **typed,
        "view": view.get("illustration", "follow" if view.get("layers") else ""),
        "sweep": view.get("sweep", DEFAULTS["sweep"]),
        "nodes": view.get("nodes", False),
        "beyond": "window" in view,
        "axes": view.get("axes", DEFAULTS["axes"]),
        "slice": None if view.get("through_worst") else 0.5,
        **(page or {}),
    }


def _method(state: State) -> MethodEntry:
    methods = catalog().methods
    return next((each for each in methods if each.name == state["method"]), methods[0])


def _preset(state: State) -> PresetEntry | None:
    is_preset = not state["points"] and state["formula"] is None
    return next((each for each in catalog().presets if is_preset and each.name == state["preset"]), None)


def _free_domain(state: State) -> Sequence[Sequence[float]]:
    if points := state["points"]:
        rows = [row if isinstance(row, list) else [row] for row in points["x"]]
        return [(min(column), max(column)) for column in zip(*rows, strict=False)]
    if preset := _preset(state):
        return preset.domain[:1] * int(state["dimension"]) if preset.any_dimension else preset.domain
    domain = state["domain"] or [[0, 1]]
    return [(low, high) for low, high in domain if low != high] or domain


def kind_of(state: State) -> str:
    if state["points"]:
        return str(state["as"])
    return "data" if state["samples"] is not None else "curve" if len(_free_domain(state)) == 1 else "field"


def _picked(state: State, *names: str) -> dict[str, Any]:
    return {name: state[name] for name in names if state[name] is not None}


def target_of(state: State) -> dict[str, Any]:
    if state["points"]:
        return _picked(state, "points", "as", *["holdout"] * (state["as"] == "data"))
    sampling = {} if state["samples"] is None else _picked(state, "samples", "noise", "holdout", "seed")
    if state["formula"] is not None:
        return _picked(state, "formula", "domain") | sampling
    preset = _preset(state)
    return _picked(state, "preset", *["dimension"] * bool(preset and preset.any_dimension)) | sampling


def experiment_of(state: State) -> dict[str, Any]:
    method = _method(state)
    return {
        "target": target_of(state),
        "method": state["method"],
        "activation": {"formula": state["typed"]} if state["activation"] == "typed" else state["activation"],
        **({"norm": state["norm"]} if method.norm is None else {}),
        **({"seed": state["seed"]} if method.random else {}),
        **({"options": state["options"]} if state["options"] else {}),
    }


def request_of(state: State) -> dict[str, Any]:
    method = _method(state)
    if state["epsilon"] is not None and "epsilon" in method.sizes:
        options = {name: value for name, value in state["options"].items() if name != method.size_option}
        return experiment_of(state | {"options": options}) | {"epsilon": state["epsilon"]}
    return experiment_of(state) | ({"width": state["width"]} if "width" in method.sizes else {})


def _view_of(state: State) -> dict[str, Any]:
    domain, kind, share = _free_domain(state), kind_of(state), state["slice"]
    is_illustrated = state["view"] not in OWN_VIEWS and not _own_network_of(state)
    view = {"illustration": state["view"], "sweep": state["sweep"]} if is_illustrated else {}
    layers = {"layers": True} if state["view"] == "follow" else {}
    if kind == "data" and len(domain) > 1:
        return layers | {"axes": state["axes"]}
    view |= layers
    if kind == "field":
        if len(domain) <= 2:
            return view
        if isinstance(share, int | float):
            return view | {"axes": state["axes"], "through": [low + share * (high - low) for low, high in domain]}
        return view | {"axes": state["axes"], "through_worst": True}
    low, high = domain[0]
    if state["nodes"] or state["view"] == "build":
        view["nodes"] = True
    if state["beyond"] and state["view"] != "build":
        view["window"] = [2 * low - high, 2 * high - low]
    return view


def _own_network_of(state: State) -> Any:
    """The network that was built by hand or imported, if there is one."""
    if not (hand := state["hand"]):
        return state["imported"] and state["imported"]["network"]
    weights = [list(row) for row in zip(*(hand[key] for key in "wv" if key in hand), strict=True)]
    layers = [
        {"weights": weights, "biases": hand["b"], "activation": hand["activation"]},
        {"weights": [hand["a"]], "biases": [hand["c"]], "activation": "identity"},
    ]
    return {"layers": layers}


def call_for(state: State) -> Call:
    if network := _own_network_of(state):
        return "measure", {"target": target_of(state), "network": network, "view": _view_of(state)}
    return "approximate", request_of(state) | {"view": _view_of(state)}


def _has_quick_fit(state: State) -> bool:
    return state["activation"] in _method(state).quick_activations[kind_of(state)]


def picture_calls(state: State) -> Iterator[Call]:
    """The quick fit that stands in at first, if there is one, and then the fit that was asked for."""
    method = _method(state)
    by_width = state["epsilon"] is None and not _own_network_of(state) and "width" in method.sizes
    if by_width and _has_quick_fit(state):
        yield call_for(state | {"options": state["options"] | {"effort": "quick"}})
    yield call_for(state)


def curve_calls(state: State) -> Iterator[Call]:
    """As in `frontend/js/error-curve/points.js`."""
    method = _method(state)
    if "width" not in method.sizes:
        for size in method.curve_sizes:
            own = (
                {"options": state["options"] | {method.size_option: size}} if method.size_option else {"epsilon": size}
            )
            yield "approximate", experiment_of(state) | own
        return
    seed = state["seed"] if method.random and method.trials == 1 else 0
    if state["against"] == "depth" and method.depths:
        options = {name: value for name, value in state["options"].items() if name != "depth"}
        deeper = [options | {"depth": each.depth} for each in method.depths if _can_take(state, each)]
        states = [state | {"options": each} for each in (options, *deeper)]
        batches = [(each, [state["width"]]) for each in states]
    else:
        offered = _widths_of(state)[0]
        batches = [(state, list(batch)) for batch in (_has_quick_fit(state) and offered.smooth_curve) or offered.curve]
    for each, batch in batches:
        offered, most = _widths_of(each)
        if widths := [width for width in batch if offered.least <= width <= most]:
            yield "error-curve", experiment_of(each) | {"seed": seed, "widths": widths}


def _can_take(state: State, depth: DepthEntry) -> bool:
    kind = kind_of(state)
    target = kind if kind != "field" else "plane" if len(_free_domain(state)) == 2 else "space"
    return target not in depth.refused_targets and state["activation"] not in depth.refused_activations


def _widths_of(state: State) -> tuple[Widths, int]:
    """The widths to offer, and the greatest that can be asked for."""
    method, kind = _method(state), kind_of(state)
    depth = next((each for each in method.depths if each.depth == state["options"].get("depth")), None)
    offered = depth.widths if depth else method.widths[kind][: len(_free_domain(state))][-1]
    most = method.most_width[kind].get(state["activation"], offered.least)
    return offered, min(most, depth.most_width) if depth else most


def calls_for(lessons: Sequence[Lesson]) -> Iterator[Call]:
    """All that a class will ask for, the most urgent first: the steps, their error curves, and the solutions."""
    steps = [step for lesson in lessons for step in lesson.steps]
    with_curves = [state_of(step.request, step.page) for step in steps if step.curve]
    groups = [
        *(picture_calls(state_of(step.request, step.page)) for step in steps),
        *map(curve_calls, with_curves),
        *(curve_calls(state | pin) for state in with_curves for pin in state["pins"]),
        *(picture_calls(state_of(step.solution, step.page)) for step in steps if step.solution),
    ]
    return ((route, _as_javascript(body)) for group in groups for route, body in group)


def _as_javascript(value: Any) -> Any:
    """JavaScript writes 1.0 as 1, and the cache tells the two apart."""
    if isinstance(value, dict):
        return {key: _as_javascript(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_as_javascript(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
