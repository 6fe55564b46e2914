"""Sentences that several methods share."""

from collections.abc import Callable

from approxlab.measure.assessment import Guarantee
from approxlab.model.activations import Activation
from approxlab.number_text import at_most, counted
from approxlab.targets.target import Kind


def only_functions(name: str, most_variables: int) -> Callable[[Kind, int, str | None], str | None]:
    """A `Method.target_objection` that refuses data, and functions of too many variables."""

    def objection(kind: Kind, dimension: int, preset: str | None) -> str | None:
        if kind == "data":
            return f"{name} needs a function, not data. Use best, random or train, or take the points as a curve."
        if dimension > most_variables:
            allowed = "one variable" if most_variables == 1 else "one or two variables"
            return f"{name} works in {allowed}. Use best, random, bumps or barron."
        return None

    return objection


def only_activations(name: str, *allowed: str) -> Callable[[Activation], str | None]:
    """A `Method.activation_objection` that refuses every activation but these."""
    listed = f"{', '.join(allowed[:-1])} or {allowed[-1]}" if len(allowed) > 1 else allowed[0]
    reason = f"The {name} construction is made of {listed} nodes. Choose that, or use best."
    return lambda activation: None if activation.name in allowed else reason


def guarantee_on_average(nodes: int, bound: float) -> Guarantee:
    """For a method that draws its nodes at random, and bounds only the expected squared error."""
    statement = (
        f"Taken over many draws of {counted(nodes, 'node')}, the RMS error is at most {at_most(bound)}. "
        "One draw may exceed it."
    )
    return Guarantee("l2", bound, "expected", statement)
