"""A network under construction. Every reader builds one, so scaling is folded into the weights in one place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from approxlab.arrays import Array
from approxlab.formula.tree import Node, walk
from approxlab.importing.activations import Z, split
from approxlab.limits import LIMITS
from approxlab.model.activations import IDENTITY
from approxlab.model.network import Layer, Network
from approxlab.number_text import counted
from approxlab.refusal import Refusal

# No activation in common use comes near this size. The longest, GELU by tanh, has about 20 parts.
MOST_PARTS = 200


@dataclass(frozen=True, eq=False)
class Affine:
    """The map h ↦ weights·h + biases."""

    weights: Any  # Sparse, as it begins as the identity after each layer.
    biases: Array

    @staticmethod
    def identity(size: int) -> "Affine":
        return Affine(sparse.eye_array(size, format="csr"), np.zeros(size))

    @staticmethod
    def stacked(parts: Sequence["Affine"], is_shared: bool) -> "Affine":
        """One map that gives all their values, from one input that they share or from one for each."""
        blocks = [sparse.csr_array(each.weights) for each in parts]
        weights = sparse.vstack(blocks, format="csr") if is_shared else sparse.block_diag(blocks, format="csr")
        return Affine(weights, np.concatenate([each.biases for each in parts]))

    def then(self, matrix: Any, shifts: Array | float) -> "Affine":
        return Affine(sparse.csr_array(matrix @ self.weights), matrix @ self.biases + shifts)

    def rows(self, chosen: Any) -> "Affine":
        return Affine(self.weights[chosen], self.biases[chosen])


@dataclass(frozen=True, eq=False)
class FoldedLayer(Layer):
    """A layer that stands for one or more affine steps of the original, and then its activation."""

    magnitudes: Affine  # The same steps with every number made positive. The original's rounding grows with these.


@dataclass(frozen=True, eq=False)
class Signal:
    """The values curve(folded(h)), where h is the output of `layers`, or the input if there are none."""

    layers: tuple[FoldedLayer, ...]
    folded: Affine
    magnitudes: Affine
    curve: Node = Z

    @staticmethod
    def of_inputs(count: int) -> "Signal":
        if not 1 <= count <= LIMITS.dimension:
            raise Refusal(f"The network has {count:,} inputs. Use one with 1 to {LIMITS.dimension}.", kind="too_large")
        return Signal((), Affine.identity(count), Affine.identity(count))

    @staticmethod
    def side_by_side(parts: Sequence["Signal"]) -> "Signal | None":
        """Their values in one row, if they have the same activations in the same order."""
        parts = [each.affine for each in parts]
        if len({tuple(layer.activation for layer in each.layers) for each in parts}) > 1:
            return None
        layers: tuple[FoldedLayer, ...] = ()
        is_shared = True  # Whether all the parts read the same values so far.
        for level in zip(*(each.layers for each in parts), strict=True):
            if len(set(level)) > 1:
                columns = level[0].weights.shape[1] if is_shared else len(layers[-1].biases)
                _check_size(layers, sum(len(each.biases) for each in level), columns)
                folded = Affine.stacked([Affine(each.weights, each.biases) for each in level], is_shared)
                magnitudes = Affine.stacked([each.magnitudes for each in level], is_shared)
                layer = FoldedLayer(folded.weights.toarray(), folded.biases, level[0].activation, magnitudes)
                layers, is_shared = (*layers, layer), False
            else:
                layers = (*layers, level[0])
        _check_size(layers, sum(each.size for each in parts), parts[0].folded.weights.shape[1])
        folded = Affine.stacked([each.folded for each in parts], is_shared)
        return Signal(layers, folded, Affine.stacked([each.magnitudes for each in parts], is_shared))

    @property
    def size(self) -> int:
        return len(self.folded.biases)

    def through(self, function: Callable[[Node], Node]) -> "Signal":
        """One function, applied to each value."""
        curve = function(self.curve)
        if next(islice(walk(curve), MOST_PARTS, None), None):
            raise Refusal(f"An activation has over {MOST_PARTS} parts. Use a simpler one.", kind="too_large")
        return replace(self, curve=curve)

    @cached_property
    def affine(self) -> "Signal":
        """The same values with no curve: what is affine in it goes into the weights, and the rest makes a layer."""
        if self.curve == Z:
            return self
        inner, activation, outer = split(self.curve)
        signal = replace(self, curve=Z)
        for line in inner:
            signal = signal.scaled(*line)
        if activation != IDENTITY:
            _check_size(self.layers, self.size, signal.folded.weights.shape[1])
            layer = FoldedLayer(signal.folded.weights.toarray(), signal.folded.biases, activation, signal.magnitudes)
            _check_size((*self.layers, layer), 1, self.size)
            signal = Signal((*self.layers, layer), Affine.identity(self.size), Affine.identity(self.size))
        for line in outer:
            signal = signal.scaled(*line)
        return signal

    def scaled(self, factors: Array | float, shifts: Array | float = 0.0) -> "Signal":
        if {np.size(factors), np.size(shifts)} - {1, self.size}:
            raise _misfit(self.size, max(np.size(factors), np.size(shifts)))
        return self._then(sparse.diags_array(np.broadcast_to(np.asarray(factors, dtype=float), self.size)), shifts)

    def linear(self, matrix: Any, biases: Array | float = 0.0) -> "Signal":
        """`matrix` has one row for each new value, and may be sparse."""
        if matrix.shape[1] != self.size:
            raise _misfit(self.size, matrix.shape[1])
        _check_size(self.affine.layers, matrix.shape[0], self.affine.folded.weights.shape[1])
        return self._then(matrix.astype(float), biases)

    def _then(self, matrix: Any, shifts: Array | float) -> "Signal":
        signal = self.affine
        magnitudes = signal.magnitudes.then(abs(matrix), np.abs(shifts))
        return Signal(signal.layers, signal.folded.then(matrix, shifts), magnitudes)

    def rows(self, chosen: Any) -> "Signal":
        if np.array_equal(chosen, np.arange(self.size)):
            return self
        _check_size(self.layers, len(chosen), 1)
        return replace(self, folded=self.folded.rows(chosen), magnitudes=self.magnitudes.rows(chosen))

    def network(self) -> Network:
        """The network of a single value. An affine function gets one hidden node, as measuring needs a hidden layer."""
        signal = self.affine
        last = FoldedLayer(signal.folded.weights.toarray(), signal.folded.biases, IDENTITY, signal.magnitudes)
        return Network((*signal.layers, last) if signal.layers else (last, Layer(np.eye(1), np.zeros(1), IDENTITY)))


def _misfit(given: int, needed: int) -> Refusal:
    return Refusal(f"The layers do not fit: {counted(given, 'value')} go into one that takes {needed:,}. Check them.")


def _check_size(layers: tuple[Layer, ...], rows: int, columns: int) -> None:
    for count, most, what in (
        (rows * columns + sum(layer.weights.size for layer in layers), LIMITS.imported_weights, "weights"),
        (rows - 1 + sum(len(layer.biases) for layer in layers), LIMITS.network_nodes, "nodes"),
        (len(layers) + 1, LIMITS.layers, "layers"),
    ):
        if count > most:
            raise Refusal(f"The network has over {most:,} {what}. Use a smaller one.", kind="too_large")
