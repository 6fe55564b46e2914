"""Running an ONNX model with ONNX's own reference evaluator."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np


def evaluator_of(model: Any) -> Callable[[dict[str, Any]], dict[str, Any]]:
    """From inputs to outputs, by their names. Give it only a graph that has been read, as it runs any operator."""

    @cache
    def evaluator() -> Any:
        from onnx.reference import ReferenceEvaluator  # It is slow to import, and few requests need it.
        from onnx.reference.ops.op_batch_normalization import BatchNormalization_14

        class BatchNormalization(BatchNormalization_14):
            """Below opset 14, the evaluator's own takes a momentum to mean training, which no runtime does."""

            op_domain = ""

        opsets = {"" if each.domain == "ai.onnx" else each.domain: each.version for each in model.opset_import}
        return ReferenceEvaluator(model.graph, opsets, new_ops=[BatchNormalization])

    def evaluate(inputs: dict[str, Any]) -> dict[str, Any]:
        return dict(zip(evaluator().output_names, map(np.asarray, evaluator().run(None, inputs)), strict=True))

    return evaluate
