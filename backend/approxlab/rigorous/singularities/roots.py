"""Pinning a singular point down to 130 digits: it is a root of a denominator, a test, or some other critical term."""

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, ctx

from approxlab.rigorous.exact.points import Points
from approxlab.rigorous.exact.precision import Undecided, Undefined, whole_number
from approxlab.rigorous.exact.program import Term
from approxlab.rigorous.exact.taylor import Taylor

# At most this many critical terms are tried in one interval. The count is empirical.
MOST_CANDIDATES = 6
# Each iteration takes at most this many steps. Convergence is quadratic, so nine would do from a good start.
MOST_STEPS = 16
# No root is taken to have a higher multiplicity than this.
HIGHEST_MULTIPLICITY = 12
# The root's ball is this many bits wider than the precision, to cover the iteration's own rounding.
SPARE_BITS = 64
# A value with fewer correct bits than this says nothing of the multiplicity. The count is empirical.
TRUSTED_BITS = 20
# The iteration starts at this share of the interval. The middle might be the root itself, which hides its multiplicity.
OFF_CENTRE = 0.382


def singular_point(formula: Term, left: float, guess: float, right: float) -> arb | None:
    """A point whose nearest float is in [left, right], and where the formula may not be analytic."""
    for term, _ in zip(_critical_terms(formula, arb(left).union(arb(right))), range(MOST_CANDIDATES), strict=False):
        with suppress(Undecided, Undefined):
            if _vanishes(term, typed := arb(repr(guess))):
                return typed
        with suppress(Undecided, Undefined):
            root = _root(term, left + (arb(right) - left) * OFF_CENTRE, arb(right) - left)
            if left <= float(root) <= right and _vanishes(term, root):
                return root
    return None


def _vanishes(term: Term, x: arb) -> bool:
    algebra = Points([x], final=True)
    return algebra.is_zero(term.run(algebra))


def _critical_terms(formula: Term, box: arb) -> Iterator[Term]:
    """Those that may be 0 on the box, and whose being 0 would break the formula. The innermost come first."""
    program, algebra, known = formula.program, Points([box + arb(0, box.rad() / 4)], final=False), dict[int, arb]()
    for place, step in enumerate(program.steps[: formula.place + 1]):
        if not program.varies[place] or step.primitive not in ("branch", "ln", "power", "floor", "gamma", "lgamma"):
            continue
        if step.primitive == "power" and (whole_number(program.constant(step.arguments[1])) or -1) >= 0:
            continue
        term = Term(program, step.arguments[0])
        try:
            values = program.run(term.place, algebra, known, {})
        except Undefined:
            continue
        except Undecided:
            values = arb(0, 1)  # Something inside it may be singular too, or only seem so on a wide box.
        if step.primitive in ("floor", "gamma", "lgamma") and abs(values) < 2**53:
            nearest = round(float(values))
            if values.contains(nearest) and (step.primitive == "floor" or nearest <= 0):
                yield term - nearest
        elif values.contains(0):
            yield term


def _root(term: Term, x: arb, width: arb) -> arb:
    """Schröder's iteration converges at any multiplicity m. Newton's, on derivative m − 1, then gets every digit."""
    start, multiplicity = x, 1
    for _ in range(MOST_STEPS):
        value, slope, half_bend = _taylor(term, x, 3)
        if value.is_zero() or value.rel_accuracy_bits() < TRUSTED_BITS:
            break  # It is as near the root as this precision can show.
        divisor = slope * slope - 2 * value * half_bend
        step, estimate = (value * slope / divisor).mid(), slope * slope / divisor
        x = (x - step).mid()
        if not (abs(x - start) < 4 * width and estimate.is_finite()):
            raise Undecided
        multiplicity = round(min(max(float(estimate), 1), HIGHEST_MULTIPLICITY))
        if abs(step) < width * 2.0**-60:
            break
    for _ in range(MOST_STEPS):
        *_, level, slope = _taylor(term, x, multiplicity + 1)
        step = level / (slope * multiplicity)
        x, radius = (x - step).mid(), (abs(x) + width) * arb((1, SPARE_BITS - ctx.prec))
        if abs(step) < radius:
            return arb(x, radius)
    raise Undecided


def _taylor(term: Term, x: arb, count: int) -> list[arb]:
    """Coefficients at the point x, from a cell too short to meet anything else."""
    scale = arb((1, -2 * ctx.prec))
    algebra = Taylor(x.mid(), scale, count)
    series = algebra.multiplied_out(term.run(algebra)).origin
    return [series[k] / scale**k for k in range(count)]
