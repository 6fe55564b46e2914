"""Weights that an ONNX file keeps in other files, as torch.onnx.export does by default.

Nothing here opens a file. The caller says what each name holds.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from approxlab.limits import LIMITS
from approxlab.refusal import Refusal

# The bytes of the file of this name, or None if it was not given.
Companions = Callable[[str], bytes | None]
# A message quotes at most this many characters of a name.
LONGEST_NAME = 80


def attach_weights(model: Any, companions: Companions, room: int) -> None:
    """Copy the weights into the model. They may take up to `room` bytes."""
    graph, content_of = model.graph, cache(companions)
    for tensor in (*graph.initializer, *(each.t for node in graph.node for each in node.attribute)):
        if tensor.data_location != tensor.EXTERNAL:
            continue
        where = {entry.key: entry.value for entry in tensor.external_data}
        name = str(where.get("location", ""))
        shown = name[:LONGEST_NAME]
        if (content := content_of(name)) is None:
            raise Refusal(
                f"The weights are in a second file, “{shown}”, which is missing. On the page, drop both files at once. "
                "In Python, keep both in one folder and give the ONNX file's path."
            )
        try:
            start = int(where.get("offset", 0))
            stop = start + int(where.get("length", len(content) - start))
        except ValueError:
            start = stop = -1
        if (room := room - max(stop - start, 0)) < 0 or len(content) > LIMITS.network_bytes:
            raise Refusal(
                f"The files have over {LIMITS.network_bytes:,} bytes. Use a smaller network.", kind="too_large"
            )
        if not 0 <= start <= stop <= len(content):
            raise Refusal(f"The file “{shown}” is cut short, or belongs to another model. Export the model again.")
        tensor.raw_data = content[start:stop]
        tensor.ClearField("data_location")
        tensor.ClearField("external_data")
