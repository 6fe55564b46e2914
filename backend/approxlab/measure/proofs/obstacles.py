"""Why a proof stayed loose, or failed: the end of a sentence that names the cause and its place."""

import math
from dataclasses import astuple, dataclass
from typing import Literal

import numpy as np

from approxlab.arrays import Array, meets_any
from approxlab.measure.proofs.affine_forms import plane_of
from approxlab.measure.proofs.network_enclosure import enclose_network
from approxlab.model.network import Network
from approxlab.refusal import Notice
from approxlab.targets.curve import Curve
from approxlab.targets.field import Field

Limit = Literal["rounding", "floats", "budget"]  # What kept a box from getting tighter.

# Empirical: rounding that is below this share of a bound cannot be what makes it loose.
VISIBLE_SHARE = 1e-3
# Empirical: if a box is longer than this share of the domain's sides, its size alone may be what makes it loose.
SMALL_BOX = 0.02
# A coordinate is shown as 0 if it is below this share of its side of the domain.
NEARLY_ZERO = 1e-12


@dataclass(frozen=True)
class LoosestBox:
    """The box that sets the bound."""

    bound: float
    lo: float
    hi: float
    limit: Limit


def notices_of(bound: float | None, obstacle: str | None, norm: str = "sup") -> tuple[Notice, ...]:
    """The warning, if any, that goes with a proof. For another norm than `sup`, its code ends in that norm's name."""
    kind, suffix = ("", "") if norm == "sup" else (f" {norm}", f"_{norm}")
    if bound is None:
        return (Notice(f"unproven{suffix}", f"The worst{kind} error is measured but not proven: {obstacle}."),)
    if obstacle:
        return (Notice(f"loose{suffix}", f"The proven{kind} bound holds, but may be over 2% too high: {obstacle}."),)
    return ()


def obstacle_at(curve: Curve, network: Network, box: LoosestBox) -> str:
    lo, hi, place = np.array([box.lo]), np.array([box.hi]), f"near x = {box.lo if abs(box.lo) > 1e-99 else 0:.6g}"
    with np.errstate(all="ignore"):
        target, own = curve.function.enclose(lo, hi, 0).range, enclose_network(network, lo, hi, 1)
        target_height, network_height = float((target.hi - target.lo)[0]), 2 * float(own.rad[0, 0])
        target_rounding = float(np.ptp(astuple(curve.function.enclose(lo, lo, 0).range)))
        own_rounding = float(enclose_network(network, lo, lo, 1).rad[0, 0])
    if not math.isfinite(network_height):
        return f"the activation has no bound that interval arithmetic can find, {place}"
    if not math.isfinite(target_height) and (
        box.limit == "floats" or meets_any(lo, hi, curve.singular.left, curve.singular.right)[0]
    ):
        return f"the formula has a singular point {place} whose limit could not be bounded"
    if box.limit == "rounding" and not network.is_continuous and network_height > target_height:
        return f"floats cannot tell on which side of each other the network's steps lie, {place}"
    if box.limit == "rounding":
        is_own = 2 * own_rounding > max(target_rounding, VISIBLE_SHARE * box.bound)
        culprit = "the network's large weights" if is_own else "the formula"
        return f"float64 loses too many digits in {culprit}, {place}"
    if box.limit == "floats":
        culprit = "network" if network_height > target_height else "target"
        return f"the {culprit} changes too much between neighbouring floats, {place}"
    if curve.doubt:
        return f"the target has more detail than the proof's budget can follow, most of all {place}"
    return f"the proof ran out of its budget, {place}"


def obstacle_in(field: Field, network: Network, lo: Array, hi: Array, limit: Limit) -> str:
    """The same in several variables, for the box from `lo` to `hi`."""
    centre = (lo + hi) / 2
    shown = np.where(np.abs(centre) > NEARLY_ZERO * field.lengths, centre, 0.0)
    place = f"near ({', '.join([f'{value:.4g}' for value in shown[:4]] + ['…'] * (len(shown) > 4))})"
    with np.errstate(all="ignore"):
        target, own = field.on_boxes.along_axes(lo[None], hi[None], 2), plane_of(network, lo[None], hi[None])
    is_small = bool((hi - lo <= SMALL_BOX * field.lengths).all())
    if limit == "rounding":
        culprit = "the network's weights" if own.rounding[0] > field.value_error else "the formula"
        return f"float64 loses too many digits in {culprit}, {place}"
    if is_small and not math.isfinite(own.radius[0]):
        return f"the activation has no bound that interval arithmetic can find, {place}"
    if is_small and not math.isfinite(target.range.magnitude[0]):
        return f"interval arithmetic finds no bound on the formula {place}, where it may be singular"
    if is_small and not np.isfinite(target.rad).all():
        feature = "a kink or a cusp" if target.continuous[0] else "a jump or a hole"
        return f"the formula may have {feature} {place}, where the bound tightens only slowly"
    if limit == "floats" and not network.is_continuous:
        return f"floats cannot tell on which side of each other the network's steps lie, {place}"
    if limit == "floats":
        return f"the network changes too much between neighbouring floats, {place}"
    return f"the proof ran out of its budget, in {field.dimension} variables, {place}"
