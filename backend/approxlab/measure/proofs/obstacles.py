"""Why a proof stayed loose, or failed: the end of a sentence that names the cause and its place."""

import math
from dataclasses import astuple, dataclass
from typing import Literal

import numpy as np

from approxlab.arrays import meets_any
from approxlab.measure.proofs.network_enclosure import enclose_network
from approxlab.model.network import Network
from approxlab.targets.curve import Curve

VISIBLE_SHARE = 1e-3  # Of a bound. Empirical: less rounding than this cannot be what makes it loose.


@dataclass(frozen=True)
class LoosestBox:
    """The box that sets the bound."""

    bound: float
    lo: float
    hi: float
    limit: Literal["rounding", "floats", "budget"]  # What kept it from getting tighter.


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
    if box.limit == "rounding" and not network.layers[0].activation.continuous and network_height > target_height:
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
