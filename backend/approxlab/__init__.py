"""approxlab from Python. Both functions take the JSON API's fields, and raise `Refusal` where it answers 422.

>>> fit = approximate(target={"formula": "sin(2πx)"}, activation="relu", width=16)
>>> fit.errors.sup, fit.network([0.25, 0.5])
"""

from collections.abc import Mapping
from typing import Any

from approxlab.contract.replies import Approximation, ErrorCurve
from approxlab.contract.requests import ApproximateRequest, ErrorCurveRequest
from approxlab.operations import error_curve as curves
from approxlab.operations import experiment
from approxlab.refusal import Refusal
from approxlab.released import keep_old_paths
from approxlab.runtime.threads import one_thread
from approxlab.runtime.validation import validated

__all__ = ["Approximation", "ErrorCurve", "Refusal", "approximate", "error_curve"]

keep_old_paths()


def approximate(request: Mapping[str, Any] | str = "", /, **fields: Any) -> Approximation:
    """Build one network and measure it. The first argument may be a formula, or a whole request."""
    with one_thread():
        return experiment.run(validated(ApproximateRequest, _merged(request, fields)))


def error_curve(request: Mapping[str, Any] | str = "", /, **fields: Any) -> ErrorCurve:
    """Measure the error at each of `widths`. The first argument may be a formula, or a whole request."""
    with one_thread():
        return curves.trace(validated(ErrorCurveRequest, _merged(request, fields)))


def _merged(request: Mapping[str, Any] | str, fields: dict[str, Any]) -> dict[str, Any]:
    if not request:
        return fields
    return {"target": request, **fields} if isinstance(request, str) else {**request, **fields}
