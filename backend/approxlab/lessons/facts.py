"""What a lesson's paths refer to: the reply that the page gets, and what the page shows beside it."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from approxlab.contract.requests import ApproximateRequest, CombineRequest, ErrorCurveRequest, MeasureRequest
from approxlab.lessons.requests import Given, call_for, in_full, without_size
from approxlab.operations import error_curve, experiment
from approxlab.operations.combine import combine
from approxlab.refusal import Refusal
from approxlab.runtime.threads import one_thread
from approxlab.runtime.validation import validated

Facts = dict[str, Any]
# `curve.rate` is fitted over these widths and draws. Empirically they let a rate settle, and keep a check quick.
BEST_WIDTHS, OTHER_WIDTHS, TRIALS = [4, 8, 16, 32, 64], [16, 64, 256, 1024], 30


def reply_to(route: str, body: Mapping[str, Any]) -> Facts:
    with one_thread():
        if route == "measure":
            return experiment.measure(validated(MeasureRequest, body)).model_dump()
        return experiment.run(validated(ApproximateRequest, body)).model_dump()


def facts(request: Given, page: Given | None = None, paths: Iterable[str] = ()) -> Facts:
    """The reply and the request, and whichever of `EXTRAS` the paths start with."""
    page = page or {}
    found = reply_to(*call_for(request, page)) | {"request": in_full(request, page)}
    with one_thread():
        wanted = {path.partition(".")[0] for path in paths}
        return found | {name: extra(found, page) for name, extra in EXTRAS.items() if name in wanted}


def _curve(found: Facts, _: Given) -> Facts:
    widths = BEST_WIDTHS if found["request"]["method"] == "best" else OTHER_WIDTHS
    request = validated(ErrorCurveRequest, without_size(found["request"]) | {"widths": widths, "trials": TRIALS})
    return error_curve.trace(request).model_dump()


def _best(found: Facts, _: Given) -> Facts:
    """The least-squares fit of the same size. It has two layers if the step's network is deep and that is possible."""
    best = found["request"] | {"method": "best", "norm": "l2", "options": {}}
    if found["request"].get("options", {}).get("depth", 1) > 1:
        with suppress(Refusal):
            return reply_to("approximate", best | {"options": {"depth": 2}})
    return reply_to("approximate", best)


def _beyond(found: Facts, _: Given) -> Facts:
    if not (beyond := found["plot"].get("beyond")):
        raise Refusal("A path that starts with beyond needs page = { beyond = true }.")
    return {"sup": float(np.abs(np.subtract(beyond["network"], beyond["target"])).max())}


def _algebra(_: Facts, page: Given) -> Facts:
    """The network of the Stone–Weierstrass tab, as in `frontend/js/stage/algebra/networks.js`."""
    family = page.get("family", "exp")
    hidden = {"weights": [[2], [7]] if family == "cos" else [[1.5], [-1]], "biases": [0, 0.3], "activation": family}
    result = operand = {"layers": [hidden, {"weights": [[0.4, -0.45]], "biases": [0], "activation": "identity"}]}
    for operation in page.get("operations", []):
        request = validated(CombineRequest, {"operation": operation, "left": result, "right": operand})
        result = combine(request).network.model_dump()
    return result


# Only claims may use these. The page has just the reply at hand when it fills in numbers and judges goals.
EXTRAS: dict[str, Callable[[Facts, Given], Facts]] = {
    "curve": _curve,
    "best": _best,
    "beyond": _beyond,
    "algebra": _algebra,
}
