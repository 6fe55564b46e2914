"""What an exported file says of itself: its domain, and the network's error there."""

import numpy as np

from approxlab.arrays import Array
from approxlab.contract.targets import target_of
from approxlab.export.context import Context
from approxlab.measure.consistency import Claims, vetted
from approxlab.measure.relative.zeros import require_no_zero
from approxlab.measure.verdict import assess
from approxlab.model.network import Network
from approxlab.present.numbers import about, at_least, at_most
from approxlab.present.view import PlotView
from approxlab.refusal import Refusal


def _box(domain: Array) -> str:
    return ", ".join(f"{low!r} <= x[{index}] <= {high!r}" for index, (low, high) in enumerate(domain.tolist()))


def header_lines(network: Network, context: Context) -> list[str]:
    """Plain sentences. They may hold a formula that a user typed."""
    domain, spec = context.domain, context.target
    lines = [f"Domain: {'none was given' if domain is None else _box(domain)}."]
    lines += [f"Input x[{index}]: {name}" for index, name in enumerate(context.inputs)]
    if spec is None or domain is None or context.target_domain is None:
        return [*lines, "Error: not known, as no target was given."]
    target, narrowed = target_of(spec), spec.fixed.narrowed(network)
    if narrowed.dimension != target.dimension:
        raise Refusal("The network's inputs and the target's variables differ in number. Make them agree.", "target")
    if narrowed.layers[-1].activation.name != "identity" or len(narrowed.layers) < 2:
        raise Refusal(
            "An error is proven only with a hidden layer and a linear output. Leave the target out.", "target"
        )
    if context.norm == "relative":
        require_no_zero(target)
    found = assess(target, narrowed, PlotView(), norm=context.norm)
    claims = vetted(Claims(None, found.proven_sup, proven_relative=found.proven_relative), found.score)
    is_data, errors, own = target.kind == "data", vars(found.score.errors), context.target_domain
    name = "data points" if is_data else target.formula.text if target.formula else "a curve through points"
    lines.append(f"Target g: {name}" + ("." if np.array_equal(own, domain) else f", only for {_box(own)}."))
    for norm, title, proven in (
        ("sup", "Worst error |f - g|", claims.proven_sup),
        ("relative", "Worst relative error |f - g|/|g|", claims.proven_relative),
    ):
        if norm in errors and is_data:
            lines.append(f"{title}: {about(errors[norm])} at the fitted points. Nothing is known between them.")
        elif norm in errors:
            measured = f"at least {at_least(errors[norm])}; no upper bound is proven"
            lines.append(f"{title}: {measured if proven is None else f'at most {at_most(proven)}, proven'}.")
    if claims.proven_sup is not None:
        lines.append("A proof is for the network in exact arithmetic. This code adds the rounding of 64-bit doubles.")
    return lines + [notice.message for notice in found.notices if notice.code == "jump_gap"]
