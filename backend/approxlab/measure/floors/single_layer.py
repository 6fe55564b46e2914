"""What no single hidden layer of a given width can beat."""

from dataclasses import replace

from approxlab.arrays import EPS
from approxlab.measure.assessment import Floor
from approxlab.measure.floors.lines import line_floor
from approxlab.measure.floors.optima import best_steps, minimax_of
from approxlab.measure.floors.segments import hardest_segments
from approxlab.model.activations import STEP, Activation
from approxlab.number_text import at_least, counted
from approxlab.targets.curve import Curve
from approxlab.targets.field import Field
from approxlab.targets.kinds import ByKind

# This sentence follows every floor above 0 in several variables.
FROM_A_SEGMENT = "That comes from one line through the box, so it may be far from attained."


def floor_of(curve: Curve, activation: Activation, width: int) -> Floor | None:
    """An error that no hidden layer of `width` such nodes can get below, or None if none is known.

    It is the higher of the floor for this width and `lasting_floor`, which holds for every width.
    """
    lasting = lasting_floor(curve, activation)
    if activation == STEP:
        value, nodes = best_steps(curve, width)[2], counted(width, "step")
    elif activation.straight:
        value, nodes = line_floor(curve, width), counted(width, activation.title.replace("Leaky", "leaky"))
    else:
        return lasting
    value = _less_rounding(curve, value)
    if lasting and lasting.value >= value:
        return lasting
    if not value:
        return Floor("sup", 0.0, f"No floor above 0 is known for a single hidden layer of {nodes}.")
    return Floor("sup", value, f"No single hidden layer of {nodes} can get below {at_least(value)}.")


def floor_on_segments(field: Field, activation: Activation, width: int) -> Floor | None:
    return _highest([floor_of(segment.curve, activation, width) for segment in hardest_segments(field, activation)])


def _highest(on_segments: list[Floor | None]) -> Floor | None:
    highest = max(filter(None, on_segments), key=lambda floor: floor.value, default=None)
    if not highest or not highest.value:
        return highest
    return replace(highest, statement=f"{highest.statement} {FROM_A_SEGMENT}")


sup_floor = ByKind(curve=floor_of, field=floor_on_segments, otherwise=lambda _target, _activation, _width: None)


def lasting_floor(curve: Curve, activation: Activation) -> Floor | None:
    """A floor that no width overcomes."""
    floors = []
    if len(curve.jumps) and activation.continuous:
        value = _less_rounding(curve, curve.largest_jump / 2)
        floors.append((value, "continuous nodes", "half the target's largest jump"))
    if activation.polynomial is not None:
        degree = activation.polynomial.degree()
        value = _less_rounding(curve, minimax_of(curve, degree).levelled)
        floors.append((value, "these nodes", f"the error of the best polynomial of degree {degree}"))
    if not floors:
        return None
    value, nodes, reason = max(floors)
    return Floor(
        "sup",
        value,
        f"No single hidden layer of {nodes}, however wide, can get below {at_least(value)}: {reason}.",
    )


def _lasting_on_segments(field: Field, activation: Activation) -> Floor | None:
    return _highest([lasting_floor(segment.curve, activation) for segment in hardest_segments(field, activation)])


lasting_floor_for = ByKind(curve=lasting_floor, field=_lasting_on_segments, otherwise=lambda _target, _activation: None)


def _less_rounding(curve: Curve, value: float) -> float:
    """A floor rests on differences of the curve's values, so it is lowered by twice the error of one."""
    return max(0.0, value - 2 * curve.value_error - 4 * EPS * curve.span)
