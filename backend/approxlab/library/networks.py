"""Networks that were trained elsewhere: loading one, and proving its error."""

from collections.abc import Mapping
from functools import partial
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
from approxlab.measure.errors.sizes import NormName
from approxlab.operations import experiment
from approxlab.refusal import Refusal
from approxlab.runtime.threads import isolated
from approxlab.runtime.validation import validated


@isolated()
def load_network(model: Any, /, *, output: int | None = None) -> NetworkSpec:
    """Read a fully connected network. Scaling and batch normalisation are folded into its weights.

    >>> network = load_network("model.onnx")
    >>> network([[0.1, 0.2]])

    Args:
        model: The path or the bytes of an ONNX file or of our JSON; a torch.nn.Module, read as after
            model.eval() and left unchanged; or a fitted MLPRegressor, which may be in a Pipeline with affine steps.
        output: Which output to take, counted from 0. It is needed if there are several.

    Raises:
        Refusal: If the model holds anything else, which it names, or if it and our network differ by more than
            rounding at any point tried. A pickle is never opened.
    """
    imported = _imported(model, output)
    if output is None and imported.outputs > 1:
        raise Refusal(
            f"The network has {imported.outputs:,} outputs. Choose one, as in load_network(model, output=0).", "output"
        )
    return imported.network


@isolated()
def measure_network(
    network: Any,
    target: TargetLike,
    *,
    domain: Domain | None = None,
    norm: NormName = "sup",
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
            path = Path(model).expanduser()
            return read_file(_start_of(path), output, partial(_beside, path))
        case _ if hasattr(model, "SerializeToString"):  # An ONNX model in memory, as skl2onnx returns it.
            return read_file(model.SerializeToString(), output)
    return read_model(model, output)


def _start_of(path: Path) -> bytes:
    """Enough of a file to read it, or to see that it is too large."""
    with path.open("rb") as file:
        return file.read(LIMITS.network_bytes + 1)


def _beside(model: Path, name: str) -> bytes | None:
    """A file of weights that the model names. A model may come from anyone, so it names nothing outside its folder."""
    try:
        path = (model.parent / name).resolve()
        is_inside = path.is_relative_to(model.parent.resolve()) or path.parent == model.resolve().parent
        return _start_of(path) if is_inside and path.is_file() else None
    except (OSError, ValueError):
        return None
