"""Checking what a lesson claims against the replies that its steps get."""

import operator
from functools import reduce

import numpy as np

import approxlab
from approxlab.contract.requests import CombineRequest
from approxlab.methods import METHODS
from approxlab.operations.combine import combine
from truth import shallow

RELATIONS = {"<": operator.lt, ">": operator.gt, "=": operator.eq}


def at(source, path):
    return reduce(
        lambda value, key: value[int(key)] if isinstance(value, list) else value.get(key),
        path.split("."),
        source,
    )


def holds(source, condition):
    path, relation, wanted = condition
    return (value := at(source, path)) is not None and RELATIONS[relation](value, wanted)


def facts(request, page=None, paths=()):
    """The reply, and whatever else the page shows beside it that a claim is about."""
    found = approxlab.approximate(request).model_dump()
    method = request.get("method", "best")
    found["request"] = {"method": method, "activation": METHODS[method].default_activation} | request
    experiment = {key: value for key, value in request.items() if key not in ("width", "view")}
    wanted = {path.split(".")[0] for path in paths}
    if "curve" in wanted:
        widths = [4, 8, 16, 32, 64] if method == "best" else [16, 64, 256, 1024]
        found["curve"] = approxlab.error_curve(experiment, widths=widths, trials=30).model_dump()
    if "best" in wanted:
        found["best"] = approxlab.approximate(request, method="best", norm="l2", options={}).model_dump()
    if "beyond" in wanted:
        beyond = found["plot"]["beyond"]
        found["beyond"] = {"sup": np.abs(np.subtract(beyond["network"], beyond["target"])).max()}
    if "algebra" in wanted:
        result = q = shallow("exp", [1.5, -1], [0, 0.3], [0.4, -0.45])
        for operation in page["operations"]:
            result = combine(CombineRequest(operation=operation, left=result, right=q)).network.model_dump()
        found["algebra"] = result
    return found
