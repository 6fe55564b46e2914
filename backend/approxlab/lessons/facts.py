"""What a lesson's paths refer to: the reply that the page gets, and what the page shows beside it."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from approxlab.contract.requests import ApproximateRequest, CombineRequest, ErrorCurveRequest, MeasureRequest
from approxlab.lessons.calls import State, call_for, experiment_of, request_of, state_of
from approxlab.operations import error_curve, experiment
from approxlab.operations.combine import combine
from approxlab.refusal import Refusal
from approxlab.runtime.threads import one_thread
from approxlab.runtime.validation import validated

Facts = dict[str, Any]
# Empirical: enough widths and draws for a rate to settle, and few enough for a check to be quick.
BEST_WIDTHS, OTHER_WIDTHS, TRIALS = [4, 8, 16, 32, 64], [16, 64, 256, 1024], 30


def reply_to(route: str, body: Mapping[str, Any]) -> Facts:
    with one_thread():
        if route == "measure":
            return experiment.measure(validated(MeasureRequest, body)).model_dump()
        return experiment.run(validated(ApproximateRequest, body)).model_dump()


def facts(request: Mapping[str, Any], page: Mapping[str, Any] | None = None, paths: Iterable[str] = ()) -> Facts:
    """The reply and the request, and whichever of `EXTRAS` the paths start with."""
    state = state_of(request, page)
    found = reply_to(*call_for(state)) | {"request": request_of(state)}
    with one_thread():
        wanted = {path.partition(".")[0] for path in paths}
        return found | {name: extra(state, found) for name, extra in EXTRAS.items() if name in wanted}


def _curve(state: State, _: Facts) -> Facts:
    widths = BEST_WIDTHS if state["method"] == "best" else OTHER_WIDTHS
    request = validated(ErrorCurveRequest, experiment_of(state) | {"widths": widths, "trials": TRIALS})
    return error_curve.trace(request).model_dump()


def _best(state: State, _: Facts) -> Facts:
    """The fit beside training, as in `frontend/js/stage/training/view.js`. It has two layers where it can."""
    best = state | {"method": "best", "norm": "l2", "options": {}, "view": ""}
    if state["options"].get("depth", 1) > 1:
        with suppress(Refusal):
            return reply_to(*call_for(best | {"options": {"depth": 2}}))
    return reply_to(*call_for(best))


def _beyond(_: State, found: Facts) -> Facts:
    if not (beyond := found["plot"].get("beyond")):
        raise Refusal("A path that starts with beyond needs page = { beyond = true }.")
    return {"sup": float(np.abs(np.subtract(beyond["network"], beyond["target"])).max())}


def _algebra(state: State, _: Facts) -> Facts:
    """The network of the Stone–Weierstrass tab, as in `frontend/js/stage/algebra/networks.js`."""
    weights = [[2], [7]] if state["family"] == "cos" else [[1.5], [-1]]
    hidden = {"weights": weights, "biases": [0, 0.3], "activation": state["family"]}
    result = operand = {"layers": [hidden, {"weights": [[0.4, -0.45]], "biases": [0], "activation": "identity"}]}
    for operation in state["operations"]:
        request = validated(CombineRequest, {"operation": operation, "left": result, "right": operand})
        result = combine(request).network.model_dump()
    return result


# Only claims may use these. The page has just the reply at hand when it fills in numbers and judges goals.
EXTRAS: dict[str, Callable[[State, Facts], Facts]] = {
    "curve": _curve,
    "best": _best,
    "beyond": _beyond,
    "algebra": _algebra,
}
