"""A network as a file that runs, or reads, outside approxlab."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass

from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import ExportRequest
from approxlab.export.c import as_c
from approxlab.export.graph import as_onnx
from approxlab.export.header import domain_of, header_lines
from approxlab.export.python import as_numpy, as_torch
from approxlab.export.table import as_breakpoints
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


Writer = Callable[[ExportRequest, Network], str | bytes]


def _alone(write: Callable[[Network], str | bytes]) -> Writer:
    """For a format that holds the network and nothing else."""

    def written(_: ExportRequest, network: Network) -> str | bytes:
        with blamed_on("format"):
            return write(network)

    return written


def _c(request: ExportRequest, network: Network) -> str:
    domain, header = domain_of(request, network), header_lines(request, network)
    with blamed_on("format"):
        return as_c(network, domain, header)


def _breakpoints(request: ExportRequest, network: Network) -> str:
    return as_breakpoints(network, domain_of(request, network))


FORMATS: dict[str, tuple[str, str, Writer]] = {
    "json": ("network.json", "application/json", _alone(as_json)),
    "numpy": ("network.py", "text/x-python", _alone(as_numpy)),
    "torch": ("network_torch.py", "text/x-python", _alone(as_torch)),
    "onnx": ("network.onnx", "application/octet-stream", _alone(as_onnx)),
    "latex": ("network.tex", "text/x-tex", _alone(as_latex)),
    "desmos": ("network_desmos.txt", "text/plain", _alone(as_desmos)),
    "csv": ("network.csv", "text/csv", _alone(as_csv)),
    "c": ("network.c", "text/x-c", _c),
    "breakpoints": ("breakpoints.csv", "text/csv", _breakpoints),
}


def export(request: ExportRequest) -> File:
    with blamed_on("network"):
        network = request.network.built
    name, media_type, write = FORMATS[request.format]
    content = write(request, network)
    return File(name, media_type, content.encode() if isinstance(content, str) else content)
