"""The ONNX operators that a fully connected network is made of.

A value is a constant array, or a `Flow` if it depends on the input. The attributes come as keywords, so one that is
not known here is an error and is never ignored.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np

from approxlab.importing.activations import COMBINING, UNARY, clip, leaky_relu, number
from approxlab.importing.signals import Signal
from approxlab.limits import LIMITS

FLOAT, INT32, INT64, DOUBLE = 1, 6, 7, 11  # ONNX's codes for them.
TYPES = {FLOAT: np.float32, INT32: np.int32, INT64: np.int64, DOUBLE: np.float64}
ON_CONSTANTS: dict[str, Callable[..., Any]] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": lambda a, b: a // b if a.dtype.kind == "i" else a / b,
    "Mod": np.mod,
    "Pow": np.power,
    "Sqrt": np.sqrt,
    "Neg": np.negative,
    "Reciprocal": np.reciprocal,
}


class Unsupported(Exception):
    """What a known operator does here that we cannot follow, in words that follow its name."""


@dataclass(frozen=True)
class Flow:
    """A tensor that holds the signal's values for each point of a batch, one point after another."""

    signal: Signal
    shape: tuple[int, ...]

    def along_last_axis(self) -> Signal:
        if self.shape[-1:] != (self.signal.size,):
            raise Unsupported("works along another axis than that of the nodes")
        return self.signal

    def holding(self, signal: Signal) -> "Flow":
        return Flow(signal, (*self.shape[:-1], signal.size))


def _flow(value: Any) -> Flow:
    if not isinstance(value, Flow):
        raise Unsupported("does not take the input as its first argument")
    return value


def _constant(value: Any) -> Any:
    if isinstance(value, Flow):
        raise Unsupported("takes weights that depend on the input")
    return np.asarray(value, dtype=float)


def _for_each_node(value: Any, flow: Flow) -> Any:
    array = _constant(value)
    if array.size > 1 and array.shape[-1:] != (array.size,):
        raise Unsupported("treats the points of a batch differently")
    if array.size > 1:
        flow.along_last_axis()
    return array.ravel()


def _on_constants(name: str, *values: Any) -> Any:
    if name not in ON_CONSTANTS:
        raise Unsupported("computes weights")
    if math.prod(np.broadcast_shapes(*(each.shape for each in values))) > LIMITS.imported_weights:
        raise Unsupported(f"makes over {LIMITS.imported_weights:,} numbers")
    return np.asarray(ON_CONSTANTS[name](*values))


def _unary(name: str, value: Any, **attributes: Any) -> Any:
    if not isinstance(value, Flow):
        return _on_constants(name, value)
    return replace(value, signal=value.signal.through(partial(UNARY[name], **attributes)))


def _combining(name: str, *values: Any) -> Any:
    if not (flows := [each for each in values if isinstance(each, Flow)]):
        return _on_constants(name, *values)
    flow = flows[0]
    if len(values) == 1:
        return flow
    if any(each.signal.weights is not flow.signal.weights or each.shape != flow.shape for each in flows):
        raise Unsupported("joins two branches, as a skip connection does")
    parts = [each if isinstance(each, Flow) else _for_each_node(each, flow) for each in values]
    shape = np.broadcast_shapes(*(each.shape for each in values))
    if math.prod(shape) != math.prod(flow.shape):
        raise Unsupported("repeats its input")
    if all(isinstance(each, Flow) or (each == each[0]).all() for each in parts):
        nodes = [each.signal.curve if isinstance(each, Flow) else number(each[0]) for each in parts]
        return Flow(flow.signal.through(lambda _: COMBINING[name](*nodes)), shape)
    match name, parts:
        case "Add" | "Sum", [Flow(), np.ndarray() as shift] | [np.ndarray() as shift, Flow()]:
            return Flow(flow.signal.scaled(1, shift), shape)
        case "Mul", [Flow(), np.ndarray() as factor] | [np.ndarray() as factor, Flow()]:
            return Flow(flow.signal.scaled(factor), shape)
        case "Sub", [Flow(), np.ndarray() as shift]:
            return Flow(flow.signal.scaled(1, -shift), shape)
        case "Sub", [np.ndarray() as shift, Flow()]:
            return Flow(flow.signal.scaled(-1, shift), shape)
        case "Div", [Flow(), np.ndarray() as divisor]:
            return Flow(flow.signal.scaled(1 / divisor), shape)
    raise Unsupported("gives each node an activation of its own")


def _matrix_product(x: Any, matrix: Any) -> Flow:
    flow, matrix = _flow(x), _constant(matrix)
    if matrix.ndim not in (1, 2):
        raise Unsupported("takes a stack of matrices")
    result = flow.holding(flow.along_last_axis().linear(np.atleast_2d(matrix.T)))
    return result if matrix.ndim == 2 else replace(result, shape=flow.shape[:-1])


def _gemm(x: Any, matrix: Any, biases: Any = None, *, alpha: float = 1, beta: float = 1, **transposes: int) -> Flow:
    if transposes.get("transA"):
        raise Unsupported("transposes the input")
    flow = _matrix_product(x, alpha * (_constant(matrix).T if transposes.get("transB") else _constant(matrix)))
    return flow if biases is None else flow.holding(flow.signal.scaled(1, beta * _for_each_node(biases, flow)))


def _batch_normalisation(
    x: Any, *statistics: Any, epsilon: float = 1e-5, training_mode: int = 0, momentum: float = 0, spatial: int = 1
) -> Flow:
    if training_mode:
        raise Unsupported("is in training mode, which model.eval() ends")
    if len(_flow(x).shape) != 2:
        raise Unsupported("works on more than rows of nodes")
    scale, shift, mean, variance = (_for_each_node(each, x) for each in statistics)
    return replace(x, signal=x.signal.normalised(mean, variance + epsilon, scale, shift))  # type: ignore[no-any-return]


def _scaler(x: Any, *, offset: Any = 0.0, scale: Any = 1.0) -> Flow:
    flow = _flow(x)
    return replace(flow, signal=flow.signal.scaled(1, -_for_each_node(offset, x)).scaled(_for_each_node(scale, x)))


def _one_number(value: Any) -> float:
    if len(distinct := np.unique(_constant(value))) != 1:
        raise Unsupported("gives each node an activation of its own")
    return float(distinct[0])


def _clip(x: Any, min: Any = None, max: Any = None) -> Flow:
    limits = {name: _one_number(each) for name, each in (("min", min), ("max", max)) if each is not None}
    return replace(_flow(x), signal=x.signal.through(lambda z: clip(z, **limits)))


def _parametric_relu(x: Any, slope: Any) -> Flow:
    return replace(_flow(x), signal=x.signal.through(partial(leaky_relu, alpha=_one_number(slope))))


def _cast(x: Any, *, to: int, saturate: int = 1) -> Any:
    if to not in ((FLOAT, DOUBLE) if isinstance(x, Flow) else TYPES):
        raise Unsupported("rounds to another type than float32 or float64")
    return x if isinstance(x, Flow) else x.astype(TYPES[to])


def _dropout(x: Any, _ratio: Any = None, training_mode: Any = False, **_: Any) -> Any:
    if training_mode:
        raise Unsupported("is in training mode, which model.eval() ends")
    return x


def _reshaping(change: Callable[..., Any]) -> Callable[..., Any]:
    """An operator that keeps the values in their order. For a flow, it is tried on an array that takes no memory."""

    def reshaped(x: Any, *arguments: Any, **attributes: Any) -> Any:
        if not isinstance(x, Flow):
            return change(x, *arguments, **attributes)
        return replace(x, shape=change(np.broadcast_to(False, x.shape), *arguments, **attributes).shape)

    return reshaped


def _reshape(x: Any, shape: Any, allowzero: int = 0) -> Any:
    return x.reshape([size or (0 if allowzero else x.shape[axis]) for axis, size in enumerate(shape)])


def _concatenation(*parts: Any, axis: int) -> Any:
    if not any(isinstance(each, Flow) for each in parts):
        if sum(each.size for each in parts) > LIMITS.imported_weights:
            raise Unsupported(f"makes over {LIMITS.imported_weights:,} numbers")
        return np.concatenate(parts, axis)
    signal = Signal.side_by_side([_flow(each).along_last_axis() for each in parts])
    if signal is None or axis not in (-1, len(parts[0].shape) - 1):
        raise Unsupported("joins two branches, as a skip connection does")
    return parts[0].holding(signal)


def _feature_vector(*parts: Any, inputdimensions: list[int]) -> Any:
    if [each.shape[-1] for each in parts] != inputdimensions:
        raise Unsupported("pads or cuts its inputs")
    return _concatenation(*parts, axis=-1)


def _selection(x: Any, chosen: Any, axis: int) -> Any:
    """`chosen` is a slice, or up to one row of indices."""
    if isinstance(x, Flow) and (axis not in (-1, len(x.shape) - 1) or x.shape[-1] != x.signal.size):
        raise Unsupported("works along another axis than that of the nodes")
    indices = np.arange(min(x.shape[axis], math.prod(x.shape)))[chosen]
    if indices.ndim > 1 or indices.size > x.shape[axis]:
        raise Unsupported("repeats its input")
    if not isinstance(x, Flow):
        return np.asarray(np.take(x, indices, axis))
    return Flow(x.signal.rows(indices.ravel()), (*x.shape[:-1], *indices.shape))


def _slice(x: Any, starts: Any, ends: Any, axes: Any = None, steps: Any = None) -> Any:
    count = len(starts)
    cuts = zip(starts, ends, [1] * count if steps is None else steps, strict=True)
    pairs = zip(cuts, range(count) if axes is None else axes, strict=True)
    return reduce(lambda value, pair: _selection(value, slice(*pair[0]), pair[1]), pairs, x)


def _transposed(x: Any, perm: Any = None) -> Any:
    if isinstance(x, Flow):
        raise Unsupported("transposes the input")
    return np.transpose(x, perm)


OPERATORS: dict[str, Callable[..., Any]] = {
    **{name: partial(_unary, name) for name in UNARY},
    **{name: partial(_combining, name) for name in COMBINING},
    "Mod": partial(_on_constants, "Mod"),
    "Gemm": _gemm,
    "MatMul": _matrix_product,
    "BatchNormalization": _batch_normalisation,
    "ai.onnx.ml.Scaler": _scaler,
    "Clip": _clip,
    "PRelu": _parametric_relu,
    "Identity": lambda x: x,
    "Dropout": _dropout,
    "Cast": _cast,
    "CastLike": lambda x, _: x,
    "Constant": lambda **given: np.asarray(*given.values()),
    "Shape": lambda x, start=0, end=None: np.array(x.shape[start:end], dtype=np.int64),
    "Reshape": _reshaping(_reshape),
    "Flatten": _reshaping(lambda x, axis=1: x.reshape(math.prod(x.shape[:axis]), -1)),
    "Squeeze": _reshaping(lambda x, axes=None: x.squeeze(None if axes is None else tuple(np.ravel(axes)))),
    "Unsqueeze": _reshaping(lambda x, axes: np.expand_dims(x, tuple(np.ravel(axes)))),
    "Concat": _concatenation,
    "ai.onnx.ml.FeatureVectorizer": _feature_vector,
    "ai.onnx.ml.ArrayFeatureExtractor": lambda x, indices: _selection(x, indices.ravel(), -1),
    "Gather": lambda x, indices, axis=0: _selection(x, indices, axis),
    "Slice": _slice,
    "Transpose": _transposed,
}
