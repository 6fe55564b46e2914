"""A proven worst error as a certificate: a claim that `checker.py` can prove again, with no help from the prover."""

import json
import math
from typing import Any

import numpy as np

from approxlab import checker
from approxlab.arrays import Array
from approxlab.contract.networks import NetworkSpec
from approxlab.contract.targets import target_of
from approxlab.export.checkable import (
    beyond_checker,
    require_checkable_functions,
    require_checkable_network,
    require_checkable_target,
)
from approxlab.export.context import Context
from approxlab.formula.render import as_text
from approxlab.formula.tree import Apply, Node, Number, Variable, apply
from approxlab.measure.consistency import Claims, vetted
from approxlab.measure.floors import witnesses
from approxlab.measure.floors.single_layer import floor_of
from approxlab.measure.measuring import assess
from approxlab.model.activations import STEP
from approxlab.model.network import Network
from approxlab.number_text import at_least, at_most
from approxlab.reading import read_formula
from approxlab.refusal import Refusal
from approxlab.rigorous.exact.precision import Undecided, Undefined
from approxlab.rigorous.exact.values import ball_at
from approxlab.rigorous.formula import Formula
from approxlab.targets.curve import Curve
from approxlab.targets.kinds import as_curve, as_function
from approxlab.targets.variables import variables_over

PYTHON_SIGNS = str.maketrans({"−": "-", "·": "*", "^": "**", "≥": ">=", "≤": "<=", "π": "pi", "τ": "(2*pi)"})
# A value that moves by less than this share of a floor seldom changes the floor's three digits.
TIP_SHARE = 1e-5
# The checker computes g at up to three points for each node. Past so many nodes × operations it would refuse a floor.
MOST_FLOOR_WORK = 80_000
TRUE_OR_FALSE = ("<", ">", "≤", "≥", "and", "or")


def as_json(network: Network, context: Context) -> str:
    spec, domain = context.target, context.target_domain
    if spec is None or domain is None:
        raise Refusal("A certificate compares the network with a formula. It needs one as its target.", "target")
    target = as_function(target_of(spec))
    if target is None or target.formula is None:
        raise beyond_checker("compares a network with a formula, and this target has none", "target")
    if not np.array_equal(context.domain, domain):  # type: ignore[arg-type]
        raise Refusal("A certificate is for the target's own domain. Give the target this one.", "domain")
    require_checkable_network(network)
    require_checkable_functions(target.formula)
    require_checkable_target(target)

    found = assess(target, spec.fixed.narrowed(network))
    if (proven := vetted(Claims(None, found.proven), found.score).proven["sup"]) is None:
        raise Refusal("No bound on the worst error is proven, so there is nothing to certify.", kind="uncheckable")
    names = variables_over(read_formula(spec.formula), len(domain)) if spec.formula else target.variables
    inner = domain.copy()
    inner[domain[:, 0] < domain[:, 1]] = _with_values_at_its_ends(target.formula, target.domain)
    claim = {
        "format": "approxlab-certificate",
        "version": 1,
        "formula": as_text(_as_python(target.formula.reading, names)).translate(PYTHON_SIGNS),
        "domain": inner.tolist(),
        # The verdict's figure is rounded up from twelve digits, so it can lie a hair below the proof.
        "bound": max(float(at_most(proven)), proven),
        "network": NetworkSpec.of(network).model_dump(mode="json"),
    }
    if (curve := as_curve(target)) and network.dimension == 1 and (floor := _floor(curve, network, inner[0])):
        claim["floor"] = floor
    text = "{\n" + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in claim.items()) + "\n}\n"
    if len(text) > checker.MOST_BYTES:
        raise beyond_checker(
            f"reads at most {checker.MOST_BYTES:,} bytes, and this certificate has {len(text):,}", "network"
        )
    return text


def _with_values_at_its_ends(formula: Formula, domain: Array) -> Array:
    """An end that stands for a singular point just inside it, as 0.3 does for sqrt(x − 0.3), moves in by one float."""
    inner = domain.copy()
    for axis, side in np.ndindex(domain.shape):
        point = domain.mean(axis=1)
        point[axis] = domain[axis, side]
        try:
            ball_at(formula.exact, point.tolist())
        except Undefined:
            inner[axis, side] = math.nextafter(domain[axis, side], domain[axis, 1 - side])
        except Undecided:
            continue
    return inner


def _as_python(node: Node, names: tuple[str, ...]) -> Node:
    """With the variables x1, x2, …, and only truth values beside `and` and `or`, which in Python return an operand."""
    if not isinstance(node, Apply):
        return Variable(f"x{names.index(node.name) + 1}") if isinstance(node, Variable) else node
    arguments = [_as_python(each, names) for each in node.arguments]
    if node.operation in ("and", "or"):
        arguments = [
            each
            if isinstance(each, Apply) and each.operation in TRUE_OR_FALSE
            else apply("where", each, 1, Number(0.0))
            for each in arguments
        ]
    return Apply(node.operation, tuple(arguments))


def _floor(curve: Curve, network: Network, ends: Array) -> dict[str, Any] | None:
    activation, width = network.layers[0].activation, network.width
    floor = floor_of(curve, activation, width) if network.is_shallow and activation.straight else None
    if not floor or not floor.value or (curve.formula and width * curve.formula.size > MOST_FLOOR_WORK):
        return None
    value = float(at_least(floor.value))
    # Pairs are sought for a little more than is stated, which leaves room for the rounding of their values.
    aim = (value + floor.value) / 2
    points = witnesses.pairs(curve, width, aim) if activation == STEP else witnesses.triples(curve, width)
    if len(points) <= width and len(curve.singular):  # A sharp cusp can rise by a whole step between two floats.
        return None
    # A float that stands for the tip of a sharp cusp does not have the tip's value, so it can show nothing.
    floats = points.clip(*ends)
    if curve.formula and np.abs(curve.formula(floats.ravel()) - curve(points.ravel())).max() > TIP_SHARE * value:
        return None
    return {"nodes": width, "value": value, "points": floats.tolist()}
