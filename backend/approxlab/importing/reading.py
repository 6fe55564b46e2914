"""The way in: a file's bytes, or a model in memory, to one network with one output."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from approxlab.contract.networks import NetworkSpec
from approxlab.importing import graph
from approxlab.importing.objects import signal_of
from approxlab.importing.signals import Signal
from approxlab.limits import LIMITS
from approxlab.present.numbers import counted
from approxlab.refusal import Notice, Refusal
from approxlab.runtime.validation import validated

PICKLE, ZIP = b"\x80", b"PK\x03\x04"  # How such files begin. torch.save writes a zip of pickles.
FLOAT32 = Notice(
    "exact_arithmetic",
    "The file computes in float32, but a proof is for these weights in exact arithmetic. Measuring the network "
    "also estimates what float32 adds.",
)


class Imported(BaseModel):
    network: NetworkSpec
    outputs: int = Field(1, description="How many outputs the file has. `network` is the chosen one, or the first.")
    warnings: list[Notice] = []


def read_file(content: bytes, output: int | None = None) -> Imported:
    """An ONNX model or our JSON, told apart by what the bytes hold."""
    if len(content) > LIMITS.network_bytes:
        raise Refusal(f"The file has over {LIMITS.network_bytes:,} bytes. Use a smaller network.", kind="too_large")
    if content.startswith((PICKLE, ZIP)):
        raise Refusal(
            "This is a pickle or an archive, which is never opened, as a pickle can run code. Export the model as "
            "ONNX. In Python, you can also load it yourself and pass it to load_network."
        )
    if content.decode(json.detect_encoding(content), "ignore").lstrip().startswith(("{", "[")):
        return _only(_from_json(content), output)
    if (model := graph.parsed(content)) is None:
        raise Refusal("This is neither a whole ONNX model nor a network's JSON. Choose one of those.")
    if network := graph.own_network(model):
        return _only(NetworkSpec.of(network), output)
    with np.errstate(all="ignore"):  # The finished weights are checked.
        return _chosen(graph.outputs_of(model), output, [FLOAT32] if graph.is_float32(model) else [])


def read_model(model: Any, output: int | None = None) -> Imported:
    with np.errstate(all="ignore"):
        return _chosen([signal_of(model)], output, [])


def _from_json(content: bytes) -> NetworkSpec:
    """A network, or a reply that holds one."""
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        raise Refusal("The JSON is cut short or garbled. Export the network again.") from None
    value = value.get("network", value) if isinstance(value, dict) else None
    if not (isinstance(value, dict) and "layers" in value):
        raise Refusal("This JSON is not a network, as it has no layers. Choose a file from the JSON export.")
    return NetworkSpec.of(validated(NetworkSpec, value).built)


def _only(network: NetworkSpec, output: int | None) -> Imported:
    _check_choice(output, 1)
    return Imported(network=network)


def _check_choice(output: int | None, count: int) -> None:
    if output is not None and output not in range(count):
        choices = "Leave `output` out" if count == 1 else f"Choose `output` from 0 to {count - 1:,}"
        raise Refusal(f"The network has {counted(count, 'output')}. {choices}.", "output")


def _chosen(signals: Sequence[Signal], output: int | None, notices: list[Notice]) -> Imported:
    outputs = [(signal, row) for signal in signals for row in range(signal.size)]
    _check_choice(output or 0, len(outputs))
    signal, row = outputs[int(output or 0)]
    if not (network := signal.rows([row]).network()).is_finite:
        raise Refusal("Some of the network's weights are NaN or infinite, as when training diverges. Train it again.")
    if output is None and len(outputs) > 1:
        message = f"The network has {len(outputs):,} outputs, and this is the first. `output` chooses, from 0."
        notices = [Notice("several_outputs", message), *notices]
    return Imported(network=NetworkSpec.of(network), outputs=len(outputs), warnings=notices)
