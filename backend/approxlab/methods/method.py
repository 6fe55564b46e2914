"""What a method is given, what it returns, and what it accepts."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, TypeVar

import numpy as np

from approxlab.measure.assessment import Guarantee
from approxlab.model.activations import Activation
from approxlab.model.network import Network
from approxlab.refusal import Notice
from approxlab.runtime.validation import Input, Norm
from approxlab.targets.curve import Curve
from approxlab.targets.field import Field
from approxlab.targets.target import Kind, Target


class NoOptions(Input):
    pass


Options = TypeVar("Options", bound=Input)


@dataclass(frozen=True)
class Task(Generic[Options]):
    target: Target
    activation: Activation
    width: int  # With an epsilon, the most that the method's limit allows.
    epsilon: float | None
    norm: Norm
    seed: int
    options: Options
    preset: str | None = None

    @property
    def curve(self) -> Curve:
        """The target, for a method that accepts only curves."""
        assert isinstance(self.target, Curve)
        return self.target

    @property
    def function(self) -> Curve | Field:
        """The target, for a method that accepts no data."""
        assert isinstance(self.target, Curve | Field)
        return self.target

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


@dataclass(frozen=True)
class Fit:
    network: Network
    explanation: str  # Markdown with TeX. It is typeset, so it must hold no text that a user typed.
    guarantee: Guarantee | None = None
    details: dict[str, Any] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    workings: Any = None  # What the method's illustrations need.
    target: Target | None = None  # If the options chose among a family of targets, the one to measure against.


@dataclass(frozen=True)
class Widths:
    """The widths that a client should offer for one kind of target. All but `least` are empirical."""

    # The widths of an error curve. Each batch is one request, so that the first points show at once.
    curve: tuple[tuple[int, ...], ...]
    least: int = 1
    # A narrower network shows nothing of the method, so choosing the method widens it to this.
    opening: int = 1
    # A slider ends at the first of these that holds the present width.
    slider_ends: tuple[int, ...] = (64, 256, 1024, 4096)


# For a method whose error falls so slowly that 64 nodes show little.
LONG_SLIDER_ENDS = (512, 4096)


def usual_widths(kind: Kind, dimension: int) -> Widths:
    return Widths(curve=((1, 2, 4, 8, 16), (32, 64, 128), (256, 1024) if dimension > 1 else (256, 512, 1024, 4096)))


def widths_for_slow_rates(kind: Kind, dimension: int) -> Widths:
    return replace(usual_widths(kind, dimension), slider_ends=LONG_SLIDER_ENDS)


@dataclass(frozen=True)
class Method(Generic[Options]):
    name: str
    title: str
    summary: str
    build: Callable[[Task[Options]], Fit]
    options: type[Options]
    most_width: Callable[[Activation, Kind], int]
    sizes: tuple[Literal["width", "epsilon"], ...] = ("width", "epsilon")
    default_activation: str = "relu"
    # Each of these two returns the reason for a refusal, with the way out, or None to accept.
    activation_objection: Callable[[Activation], str | None] = lambda _: None
    target_objection: Callable[[Kind, int, str | None], str | None] = lambda _kind, _dimension, _preset: None
    is_random: bool = False
    default_trials: int = 8
    # The cost of one build, in nodes built by a cheap method. It bounds what an error curve may ask for.
    cost: Callable[[Task[Options]], float] = lambda task: 200 + task.width
    # The norm that the method works in, where no guarantee names one. None means that it minimises the one asked for.
    norm: Literal["sup", "l2", "l1"] | None = "sup"
    widths: Callable[[Kind, int], Widths] = usual_widths
    # For a method that takes neither width nor epsilon, the option that sets its size.
    size_option: str | None = None
    # For a method that takes no width, the values of `size_option`, or else of epsilon, along its error curve.
    curve_sizes: tuple[float, ...] = ()
    # If the guarantee is another construction's, and so far above this method's error, its name in a legend.
    borrowed_guarantee: str | None = None
    is_trained: bool = False  # Its steps can be watched as a stream.
    uses_stone_weierstrass: bool = False


def only_functions(name: str, most_variables: int) -> Callable[[Kind, int, str | None], str | None]:
    def objection(kind: Kind, dimension: int, preset: str | None) -> str | None:
        if kind == "data":
            return f"{name} needs a function, not data. Use best, random or train, or take the points as a curve."
        if dimension > most_variables:
            allowed = "one variable" if most_variables == 1 else "one or two variables"
            return f"{name} works in {allowed}. Use best, random, bumps or barron."
        return None

    return objection


def only_activations(name: str, *allowed: str) -> Callable[[Activation], str | None]:
    listed = f"{', '.join(allowed[:-1])} or {allowed[-1]}" if len(allowed) > 1 else allowed[0]
    reason = f"The {name} construction is made of {listed} nodes. Choose that, or use best."
    return lambda activation: None if activation.name in allowed else reason
