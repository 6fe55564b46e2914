"""A formula's variables on a domain: those that it does not use, and those that are fixed at one value.

A variable is fixed by an interval whose two ends are equal. Its value is written into the formula, so the methods and
the proofs see a target of the free variables alone. `FixedVariables` puts the fixed ones back into what they return.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from operator import mul

import numpy as np

from approxlab.formula.tree import Node, Number, Variable, apply, substituted
from approxlab.model.activations import IDENTITY
from approxlab.model.network import Layer, Network
from approxlab.number_text import counted
from approxlab.refusal import Refusal
from approxlab.rigorous.constants import fold_constants
from approxlab.rigorous.formula import Formula

Box = tuple[tuple[float, float], ...]


def variables_over(formula: Formula, dimension: int) -> tuple[str, ...]:
    """A name for each of so many intervals. The formula need not use them all."""
    names = formula.variables
    if not 0 < len(names) <= dimension:
        raise Refusal(
            f"The formula has {counted(len(names), 'variable')} but the domain has {counted(dimension, 'interval')}. "
            "Give one [low, high] for each variable."
        )
    if dimension > 1 and names in (("x",), ("y",)):
        names = ("x", "y")
    return (*names, *(f"x{index + 1}" for index in range(len(names), dimension)))


@dataclass(frozen=True, eq=False)
class Narrowed(Network):
    """A user's network with its fixed inputs folded into the first biases, each of which is then rounded once."""

    whole: Network  # As the user sent it.
    inputs: Layer  # From the free variables to all of them. It only copies, so it rounds nothing.
    is_rounded: bool

    @property
    def exact(self) -> Network:
        return self.as_run if self.is_rounded else self

    @cached_property
    def as_run(self) -> Network:
        return Network((self.inputs, *self.whole.layers))


@dataclass(frozen=True)
class FixedVariables:
    values: tuple[float | None, ...] = ()  # One for each variable, and None where it is free. Empty if none is fixed.

    @staticmethod
    def of(domain: Sequence[tuple[float, float]] | None) -> "FixedVariables":
        values = tuple(low if low == high else None for low, high in domain or ())
        # If all were fixed there would be nothing to fit, and the first is refused as an empty interval.
        return FixedVariables(values if 0 < values.count(None) < len(values) else ())

    def free(self, each: Sequence[tuple[float, float]]) -> Box:
        """The intervals of the free variables."""
        return tuple(interval for index, interval in enumerate(each) if not self.values or self.values[index] is None)

    def written_into(self, formula: Formula) -> Formula:
        """The formula as a function of its free variables."""
        if not self.values:
            return formula
        numbers = {name: value for name, value in zip(formula.variables, self.values, strict=True) if value is not None}
        reading = substituted(formula.reading, {Variable(name): _as_read(value) for name, value in numbers.items()})
        return Formula(reading, fold_constants(reading), tuple(n for n in formula.variables if n not in numbers))

    def point(self, free: Sequence[float]) -> list[float]:
        """The point with these free coordinates, in all the variables."""
        rest = iter(free)
        return [next(rest) if value is None else value for value in self.values] if self.values else list(free)

    def widened(self, network: Network) -> Network:
        """A network of the free variables, with an input of weight 0 for each fixed one. Or the user's own again."""
        if isinstance(network, Narrowed):
            return network.whole
        if not self.values:
            return network
        first, *rest = network.layers
        weights = np.zeros((len(first.biases), len(self.values)))
        weights[:, [value is None for value in self.values]] = first.weights
        return Network((replace(first, weights=weights), *rest))

    def narrowed(self, network: Network) -> Network:
        """A network of all the variables, as one of the free ones. Any other is left as it is."""
        if network.dimension != len(self.values):
            return network
        first, *rest = network.layers
        is_free = np.array([value is None for value in self.values])
        inputs = Layer(np.eye(len(is_free))[:, is_free], np.array([value or 0.0 for value in self.values]), IDENTITY)
        fixed = [Fraction(value) for value in inputs.biases[~is_free].tolist()]
        sums = [
            sum(map(mul, map(Fraction, row), fixed), Fraction(bias))
            for row, bias in zip(first.weights[:, ~is_free].tolist(), first.biases.tolist(), strict=True)
        ]
        if max(map(abs, sums)) > sys.float_info.max:
            raise Refusal("The network overflows float64 at the fixed values. Rescale it.", kind="overflow")
        biases = [float(each) for each in sums]
        layer = Layer(first.weights[:, is_free], np.array(biases), first.activation)
        return Narrowed((layer, *rest), network, inputs, is_rounded=biases != sums)


def _as_read(value: float) -> Node:
    """A tree that was read holds no negative numbers, only negations."""
    return apply("neg", -value) if value < 0 else Number(abs(value))
