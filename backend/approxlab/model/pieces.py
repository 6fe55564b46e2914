"""A network of ReLUs or leaky ReLUs along one input, as straight pieces in exact fractions.

In floats, a corner near 0 is lost in a subtraction that cancels, and a level piece comes out a rounding off level.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from flint import fmpq

from approxlab.model.activations import IDENTITY, Activation
from approxlab.model.network import Layer, Network
from approxlab.refusal import Refusal
from approxlab.rigorous.rationals import exactly

# Empirical: this many sums of fractions take a few seconds.
MOST_WORK = 4_000_000
# Empirical: rectifying a node costs as much, for each of its corners, as this many such sums.
RECTIFYING_WORK = 9

ZERO, ONE = fmpq(0), fmpq(1)


@dataclass(frozen=True)
class Piece:
    start: fmpq
    end: fmpq
    slope: fmpq
    intercept: fmpq

    def __call__(self, x: fmpq) -> fmpq:
        return self.slope * x + self.intercept


@dataclass
class _BrokenLine:
    """Its first piece, and the change of slope at each corner. A corner is known by its index in `_Corners`."""

    slope: fmpq
    intercept: fmpq
    bends: dict[int, fmpq] = field(default_factory=dict)


class _Corners:
    """The places strictly between two ends where any node bends. An index is far quicker to hash than a fraction."""

    def __init__(self, start: fmpq, end: fmpq) -> None:
        self.start, self.end = start, end
        self._places: list[fmpq] = []
        self._indices: dict[tuple[int, int], int] = {}

    def __len__(self) -> int:
        return len(self._places)

    def pieces(self, line: _BrokenLine) -> Iterator[Piece]:
        start, slope, intercept = self.start, line.slope, line.intercept
        for index in sorted(line.bends, key=self._places.__getitem__):
            if bend := line.bends[index]:
                yield Piece(start, place := self._places[index], slope, intercept)
                start, slope, intercept = place, slope + bend, intercept - bend * place
        yield Piece(start, self.end, slope, intercept)

    def rectified(self, line: _BrokenLine, leak: fmpq) -> _BrokenLine:
        """The line where it is positive, and `leak` times the line elsewhere."""
        result, slope = None, ZERO
        for piece in self.pieces(line):
            before, after = piece(piece.start), piece(piece.end)
            parts = [(piece.start, (before or after) > 0)]
            if before < 0 < after or after < 0 < before:
                parts.append((-piece.intercept / piece.slope, after > 0))
            for place, is_positive in parts:
                gain = ONE if is_positive else leak
                if result is None:
                    result = _BrokenLine(gain * piece.slope, gain * piece.intercept)
                elif bend := gain * piece.slope - slope:
                    result.bends[self._index_of(place)] = bend
                slope = gain * piece.slope
        assert result
        return result

    def _index_of(self, place: fmpq) -> int:
        index = self._indices.setdefault((int(place.p), int(place.q)), len(self._places))
        if index == len(self._places):
            self._places.append(place)
        return index


def is_rectifier(activation: Activation) -> bool:
    return activation.straight and activation.continuous


def pieces_along(network: Network, box: Sequence[Sequence[float]]) -> list[Piece]:
    """The network's pieces from left to right. The box has one [low, high] for each input, and all but one are fixed.

    Each layer can double the pieces, so a network that would take more than a few seconds is refused.
    """
    (free,) = (ends for ends in box if ends[0] < ends[1])
    corners, work = _Corners(*map(exactly, free)), 0
    lines = [_BrokenLine(ONE, ZERO) if low < high else _BrokenLine(ZERO, exactly(low)) for low, high in box]
    for depth, layer in enumerate(network.layers):
        sums = (layer.weights != 0) @ np.array([len(line.bends) + 1 for line in lines])
        work += int(sums.sum() + RECTIFYING_WORK * np.minimum(sums, len(corners) + 1).sum())
        if work > MOST_WORK:
            raise Refusal(
                f"The network has {len(corners) + 1:,} pieces after {depth} of its {len(network.layers)} layers, and "
                "the rest would take too long to find. Use c or csv.",
                kind="too_large",
            )
        lines = list(_weighted_sums(layer, lines))
        if layer.activation != IDENTITY:
            assert layer.activation.tails
            leak = exactly(layer.activation.tails.left[0])
            lines = [corners.rectified(line, leak) for line in lines]
    return list(corners.pieces(lines[0]))


def _weighted_sums(layer: Layer, lines: list[_BrokenLine]) -> Iterator[_BrokenLine]:
    for row, bias in zip(layer.weights, layer.biases, strict=True):
        total = _BrokenLine(ZERO, exactly(bias), defaultdict(fmpq))
        for column in np.flatnonzero(row).tolist():
            weight, line = exactly(row[column]), lines[column]
            total.slope += weight * line.slope
            total.intercept += weight * line.intercept
            for index, bend in line.bends.items():
                total.bends[index] += weight * bend
        yield total
