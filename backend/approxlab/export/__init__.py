"""A network as a file that runs, or reads, outside approxlab."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass

from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import ExportRequest
from approxlab.export.graph import as_onnx
from approxlab.export.python import as_numpy, as_torch
from approxlab.export.tex import as_desmos, as_latex
from approxlab.model.network import Network
from approxlab.refusal import blamed_on


@dataclass(frozen=True)
class File:
    name: str
    media_type: str
    content: bytes


def as_json(network: Network) -> str:
    return NetworkSpec.of(network).model_dump_json()


def as_csv(network: Network) -> str:
    """One row for each node. A typed activation starts with a word, so no spreadsheet takes it for its own formula."""
    out = io.StringIO()
    writer, inputs = csv.writer(out), max(layer.weights.shape[1] for layer in network.layers)
    writer.writerow(["layer", "node", "activation", "bias", *(f"w{index + 1}" for index in range(inputs))])
    for depth, layer in enumerate(network.layers, 1):
        name = layer.activation.name or f"formula: {layer.activation.formula.text}"
        for node, (row, bias) in enumerate(zip(layer.weights.tolist(), layer.biases.tolist(), strict=True), 1):
            writer.writerow([depth, node, name, bias, *row])
    return out.getvalue()


FORMATS: dict[str, tuple[str, str, Callable[[Network], str | bytes]]] = {
    "json": ("network.json", "application/json", as_json),
    "numpy": ("network.py", "text/x-python", as_numpy),
    "torch": ("network_torch.py", "text/x-python", as_torch),
    "onnx": ("network.onnx", "application/octet-stream", as_onnx),
    "latex": ("network.tex", "text/x-tex", as_latex),
    "desmos": ("network_desmos.txt", "text/plain", as_desmos),
    "csv": ("network.csv", "text/csv", as_csv),
}


def export(request: ExportRequest) -> File:
    with blamed_on("network"):
        network = request.network.built
    name, media_type, write = FORMATS[request.format]
    with blamed_on("format"):
        content = write(network)
    return File(name, media_type, content.encode() if isinstance(content, str) else content)
