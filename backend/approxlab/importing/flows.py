"""A tensor that depends on the input: which of a signal's values each of its cells holds, and for which point."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np
from scipy import sparse

from approxlab.formula.tree import Node
from approxlab.importing.signals import Signal
from approxlab.refusal import Refusal

# A tensor of this many cells takes about a second to follow. Only a huge fixed batch makes one.
MOST_CELLS = 16_000_000
SKIP_CONNECTION = "joins two branches, as a skip connection does"
MIXES_POINTS = "treats the points of a batch differently"


class Unsupported(Exception):
    """What a known operator does here that we cannot follow, in words that follow its name."""


@dataclass(frozen=True)
class Flow:
    """The signal's values at each point of a batch.

    In row-major order the tensor holds `stride` values of the first point, then as many of the next, and so on round
    the batch. With one row for each point, `stride` is the signal's size. With one column for each, it is 1.
    """

    signal: Signal
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    stride: int

    def __post_init__(self) -> None:
        check_cells(self.size, MOST_CELLS)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def batch(self) -> int:
        return self.size // self.signal.size

    def through(self, function: Callable[[Node], Node]) -> "Flow":
        return replace(self, signal=self.signal.through(function))

    def scaled(self, factors: Any, shifts: Any = 0.0) -> "Flow":
        """The factors and the shifts are broadcast to the tensor's shape."""
        return replace(self, signal=self.signal.scaled(self.for_each_node(factors), self.for_each_node(shifts)))

    def by_point(self, tensor: Any) -> Any:
        """A tensor that is laid out as this one, for a batch of any size, as one row for each point."""
        runs = np.reshape(tensor, (self.signal.size // self.stride, -1, self.stride))
        return runs.swapaxes(0, 1).reshape(-1, self.signal.size)

    def tensor_of(self, rows: Any) -> Any:
        """The inverse of `by_point`, for this batch."""
        return np.reshape(rows, (self.batch, -1, self.stride)).swapaxes(0, 1).reshape(self.shape)

    def for_each_node(self, value: Any) -> Any:
        """A constant that is broadcast to the tensor, as one number for each of the signal's values, or one for all."""
        if (array := constant(value)).size == 1:
            return array.ravel()
        rows = self.by_point(np.broadcast_to(array, self.shape))
        if not np.array_equal(rows, np.broadcast_to(rows[0], rows.shape), equal_nan=True):
            raise Unsupported(MIXES_POINTS)
        return rows[0]

    def times(self, matrix: Any) -> "Flow":
        """The product with a matrix that has one row for each entry along the last axis."""
        if self.shape[-1:] != (self.signal.size,) or self.stride != self.signal.size:
            raise Unsupported("works along another axis than that of the nodes")
        signal = self.signal.linear(matrix.T)
        return Flow(signal, (*self.shape[:-1], signal.size), self.dtype, signal.size)


def constant(value: Any) -> Any:
    if isinstance(value, Flow):
        raise Unsupported("takes weights that depend on the input")
    return np.asarray(value, dtype=float)


def flowing(value: Any) -> Flow:
    if not isinstance(value, Flow):
        raise Unsupported("does not take the input as its first argument")
    return value


def check_cells(count: int, most: int) -> None:
    if count > most:
        raise Refusal("The network is too large to read. Use a smaller one, or a smaller batch.", kind="too_large")


def rearranged(change: Callable[..., Any], *parts: Any) -> Any:
    """Apply a NumPy function that only moves cells about. On flows, it is applied to the cells' numbers."""
    if not any(isinstance(each, Flow) for each in parts):
        return np.asarray(change(*parts))
    first = next(each for each in parts if isinstance(each, Flow))
    flows = [each if isinstance(each, Flow) else _as_flow(constant(each), first) for each in parts]
    check_cells(sum(each.size for each in flows), MOST_CELLS)
    signal = flows[0].signal if len(flows) == 1 else Signal.side_by_side([each.signal for each in flows])
    if signal is None:
        raise Unsupported(SKIP_CONNECTION)
    numbers = np.arange(flows[0].batch * signal.size, dtype=np.int32).reshape(-1, signal.size)
    blocks = np.split(numbers, list(accumulate(each.signal.size for each in flows))[:-1], axis=1)
    cells = np.asarray(change(*(each.tensor_of(block) for each, block in zip(flows, blocks, strict=True))))
    if not cells.size:
        raise Unsupported("leaves no values")
    chosen, stride = _layout(cells.ravel(), len(numbers), signal.size)
    if len(chosen) < signal.size:  # Parts of one layer may be joined again, so they must share it.
        signal = signal.affine
    return Flow(signal.rows(chosen), cells.shape, flows[0].dtype, stride)


def _as_flow(array: Any, beside: Flow) -> Flow:
    """A constant with the same row for each point, such as a column of ones to append to the input."""
    rows = array.reshape(beside.batch, -1)
    if not np.array_equal(rows, np.broadcast_to(rows[0], rows.shape), equal_nan=True):
        raise Unsupported(MIXES_POINTS)
    signal = beside.signal.linear(sparse.csr_array((rows.shape[1], beside.signal.size)), rows[0])
    return Flow(signal, array.shape, beside.dtype, signal.size)


def _layout(cells: Any, batch: int, size: int) -> tuple[Any, int]:
    """Which values the cells hold, and their stride. Value j of point i has the number i·size + j."""
    stride = int(np.argmax(cells >= size)) or len(cells)
    if not len(cells) % (batch * stride):
        values = cells.reshape(-1, batch, stride) - size * np.arange(batch)[:, None]
        if (values == values[:, :1]).all() and values.max() < size:
            return values[:, 0].ravel(), stride
    raise Unsupported(MIXES_POINTS)


def summed(flows: Sequence[Flow], signs: Sequence[float]) -> Flow:
    """The sum of branches that are alike, such as a dense layer and a low-rank correction to it."""
    first = flows[0]
    signal = Signal.side_by_side([each.signal for each in flows])
    if signal is None or any((each.shape, each.stride) != (first.shape, first.stride) for each in flows):
        raise Unsupported(SKIP_CONNECTION)
    return replace(first, signal=signal.linear(sparse.kron([signs], sparse.eye_array(first.signal.size), "csr")))
