"""A result in words. Each sentence says whether its number is proven, measured or estimated."""

from approxlab.contract.replies import ErrorCurve, Measurement
from approxlab.present.numbers import about, at_least, at_most, counted

LONGEST_FORMULA = 70  # Empirical: with the rest of its sentence, this fits a notebook's line or two.
NORM_NAMES = {"sup": "worst error", "l2": "RMS error", "l1": "mean error", "relative": "relative error"}


def is_sampled(reply: Measurement | ErrorCurve) -> bool:
    return any(notice.code == "sampled" for notice in reply.warnings)


def heading(reply: Measurement) -> str:
    target, intervals = reply.target, [f"[{about(low)}, {about(high)}]" for low, high in reply.target.domain]
    if is_sampled(reply):
        name = "a sampled function"
    elif target.kind == "data":
        name = counted(reply.details["points"], "point")
    else:
        name = target.formula or "a curve through points"
    name = name if len(name) <= LONGEST_FORMULA else f"{name[:LONGEST_FORMULA]}…"
    box = " × ".join(intervals) if len(intervals) <= 3 else f"a box in {len(intervals)} variables"
    return f"{reply.network.summary}, against {name} on {box}"


def sentences(reply: Measurement) -> list[str]:
    said = [_worst_error(reply)]
    if reply.proven_relative is not None:
        said.append(f"The relative error is at most {at_most(reply.proven_relative)}, proven.")
    elif relative := getattr(reply.errors, "relative", None):
        said.append(f"The largest relative error found is {about(relative)}.")
    if held := reply.details.get("held_out_errors"):
        said.append(f"At the points held out, the RMS error is {about(held['l2'])}.")
    if truly := reply.details.get("true_errors"):
        said.append(f"Against the true function, the RMS error is about {about(truly['l2'])}.")
    return [*said, reply.floor.statement] if reply.floor and reply.floor.value else said


def arithmetic(reply: Measurement) -> list[str]:
    """What a proof leaves out, for a network that may run in float32."""
    if reply.proven_sup is None:
        return []
    added = reply.details["float32_added"]
    effect = "it overflows" if added is None else f"its values move by up to about {about(added, 2)}, as measured"
    return [f"The proof is for exact arithmetic. In float32, {effect}."]


def cautions(reply: Measurement | ErrorCurve) -> list[str]:
    """The warnings, but for the one that the sentences have already covered."""
    return [notice.message for notice in reply.warnings if notice.code != "estimated"]


def _worst_error(reply: Measurement) -> str:
    errors, place = reply.errors, ", ".join(about(each) for each in reply.worst_at[:6])
    place = f"({place}{', …' * (len(reply.worst_at) > 6)})" if len(reply.worst_at) > 1 else place
    if reply.target.kind == "data" and not is_sampled(reply):
        which = "fitted" if reply.details["held_out_errors"] else "data"
        return f"At the {which} points, the worst error is {about(errors.sup)}, at {place}; RMS {about(errors.l2)}."
    found = f"It reaches {at_least(errors.sup)} at {place}; RMS about {about(errors.l2, 3)}."
    if reply.proven_sup is None:
        return f"No bound on the worst error is proven. {found}"
    return f"The worst error is at most {at_most(reply.proven_sup)}, proven. {found}"


def curve_sentences(curve: ErrorCurve) -> list[str]:
    ends = sorted(curve.points, key=lambda point: point.width)[:: max(1, len(curve.points) - 1)]
    errors = " and ".join(f"{about(getattr(each.errors, curve.norm), 3)} at width {each.width}" for each in ends)
    rate = [] if curve.rate is None else [f"It goes about as width^{curve.rate:.2f}."]
    return [f"The measured {NORM_NAMES[curve.norm]} is {errors}.", *rate]
