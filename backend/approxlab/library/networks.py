"""Networks that were trained elsewhere: loading one, and proving its error."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import MeasureRequest
from approxlab.importing.reading import Imported, read_file, read_model
from approxlab.library.calls import as_given
from approxlab.library.results import Measurement
from approxlab.library.targets import Domain, TargetLike, given
from approxlab.limits import LIMITS
from approxlab.operations import experiment
from approxlab.refusal import Refusal
from approxlab.runtime.threads import one_thread
from approxlab.runtime.validation import Norm, validated


def load_network(model: Any, /, *, output: int | None = None) -> NetworkSpec:
    """Read a fully connected network. Scaling and batch normalisation are folded into its weights.

    >>> network = load_network("model.onnx")
    >>> network([[0.1, 0.2]])

    Args:
        model: The path or the bytes of an ONNX file or of our JSON; a torch.nn.Sequential, read as after
            model.eval(); or a fitted MLPRegressor, which may be in a Pipeline with scalers.
        output: Which output to take, counted from 0. It is needed if there are several.

    Raises:
        Refusal: If the model holds anything else, which it names. A pickle is never opened.
    """
    with one_thread():
        imported = _imported(model, output)
    if output is None and imported.outputs > 1:
        raise Refusal(
            f"The network has {imported.outputs:,} outputs. Choose one, as in load_network(model, output=0).", "output"
        )
    return imported.network


def measure_network(
    network: Any,
    target: TargetLike,
    *,
    domain: Domain | None = None,
    norm: Norm = "sup",
    view: Mapping[str, Any] | None = None,
) -> Measurement:
    """Find a network's worst error against a target, and prove a bound on it. The proof is for exact arithmetic.

    >>> report = measure_network(network, "sin(3x)", domain=(0, 2))
    >>> report.errors.sup, report.worst_at, report.proven_sup, report.details["float32_added"]

    Args:
        network: A result of `load_network`, anything that it takes, or a fit's `network`.
        target: A formula, a Python function or arrays (x, y), as for `approximate`. Against "0", the error is the
            largest |f|.
        domain: (low, high) for all the network's inputs, or one such pair for each. By default each is (0, 1).
        norm: "relative" adds the relative error, with its proof and floor.
        view: Extras for `plot`, as in the JSON API.

    Raises:
        Refusal: With the cause and a way out, wherever the JSON API answers 422.
    """
    network = load_network(network)
    source = given(target, domain, network.built.dimension)
    request = validated(MeasureRequest, {"target": source.fields, "network": network, "norm": norm, "view": view or {}})
    with one_thread():
        return Measurement.model_construct(**as_given(dict(experiment.measure(request)), source))


def _imported(model: Any, output: int | None) -> Imported:
    match model:
        case NetworkSpec():
            return Imported(network=model)
        case Measurement():
            return Imported(network=model.network)
        case Mapping():
            return Imported(network=validated(NetworkSpec, model.get("network", model)))
        case bytes() | bytearray():
            return read_file(bytes(model), output)
        case str() | PathLike():
            with Path(model).expanduser().open("rb") as file:
                return read_file(file.read(LIMITS.network_bytes + 1), output)
        case _ if hasattr(model, "SerializeToString"):  # An ONNX model in memory, as skl2onnx returns it.
            return read_file(model.SerializeToString(), output)
    return read_model(model, output)
