"""A field along a straight segment of its box, as a curve."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from approxlab.arrays import Array
from approxlab.formula.tree import Node, Number, Variable, apply
from approxlab.model.network import Layer, Network
from approxlab.rigorous.inner_functions import in_one_variable
from approxlab.targets.curve import Curve
from approxlab.targets.field import Field
from approxlab.targets.resolve import resolve


@dataclass(frozen=True, eq=False)
class Segment:
    start: Array
    end: Array
    curve: Curve  # g at start + t·(end − start), for t from 0 to 1.

    def points(self, t: Array) -> Array:
        inside = self.start + t[:, None] * (self.end - self.start)
        return np.clip(inside, np.minimum(self.start, self.end), np.maximum(self.start, self.end))


def restricted(network: Network, start: Array, end: Array) -> Network:
    """The network at start + t·(end − start) as a function of t, up to rounding."""
    first, *others = network.layers
    weights, biases = first.weights @ (end - start), first.weights @ start + first.biases
    return Network((Layer(weights[:, None], biases, first.activation), *others))


def segment_of(field: Field, start: Array, end: Array) -> Segment:
    """It is refused if the formula has a pole or a gap along it."""
    lines: dict[Node, Node] = {
        Variable(name): _line(a, b) for name, a, b in zip(field.variables, start.tolist(), end.tolist(), strict=True)
    }
    return Segment(start, end, resolve(in_one_variable(field.formula.reading, lines), 0.0, 1.0))


def _line(start: float, end: float) -> Node:
    if start == end:
        return _exactly(start)
    run = apply("*", apply("+", _exactly(end), _exactly(-start)), Variable("x"))
    return apply("+", _exactly(start), run) if start else run


def _exactly(value: float) -> Node:
    """A number in a formula stands for its shortest decimal, which could lie just outside the box."""
    if Decimal(repr(value)) == value:
        return Number(value)
    mantissa, exponent = np.frexp(value)
    return apply("*", float(mantissa) * 2.0**53, apply("^", 2, int(exponent) - 53))
