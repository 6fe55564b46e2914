"""Asymptotic expansions with a rigorous remainder: what a formula does on one side of a singular point.

A germ describes a function of t on 0 < t ≤ reach, as a few terms c·m(t) and a remainder b(t)·m(t), where each m is a
`Monomial`, each c a constant, and b(t) stays inside a ball. The leading term gives the limit, so x·ln x, x^(1/x) and
1/(x⁵(exp(1/x) − 1)) need no rule of their own.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from approxlab.rigorous.exact.algebra import Algebra
from approxlab.rigorous.exact.coefficients import coefficients
from approxlab.rigorous.exact.monomials import ONE, Monomial, T, fraction_of
from approxlab.rigorous.exact.precision import Undecided, Undefined, dynamic_range_of, finite, sign_of, whole_number

Part = tuple[Monomial, arb]
# A whole power up to this one is found by multiplying, which needs no knowledge of the base's sign.
HIGHEST_REPEATED_PRODUCT = 64
# This ball is the interval [0, 1].
UP_TO_ONE = arb(0.5, 0.5)


@dataclass(frozen=True)
class Germ:
    terms: tuple[Part, ...]  # The largest first.
    remainder: Part | None = None  # No larger than the last term.

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.terms, self.remainder) if self.remainder else self.terms

    @property
    def scale(self) -> Monomial:
        return self.parts[0][0] if self.parts else ONE

    def relative_to(self, scale: Monomial, reach: float) -> arb:
        """All the values of the germ over `scale`."""
        return _gathered(self.parts, scale, reach)

    def sign(self, reach: float) -> int:
        """0 unless it is shown to keep one sign."""
        try:
            leading = self.relative_to(self.scale, reach)
        except Undecided:
            return 0
        return (leading > 0) - (leading < 0)

    def limit(self) -> arb | None:
        """None if the germ does not show one."""
        if self.scale.grows or (self.remainder and not self.remainder[0].vanishes):
            return None
        return dict(self.terms).get(ONE, arb(0))


def _gathered(parts: Iterable[Part], scale: Monomial, reach: float) -> arb:
    total = arb(0)
    for monomial, factor in parts:
        ratio = monomial / scale
        if ratio.grows:
            raise Undecided
        total += factor * (ratio.largest(reach) * UP_TO_ONE if ratio.weights else 1)
    return finite(total)


class Germs(Algebra[Germ]):
    """Along x = origin + direction·t, keeping `length` terms."""

    takes_zeros = True

    def __init__(self, origin: Iterable[arb], direction: Iterable[arb], reach: float, length: int) -> None:
        self.reach, self.length = reach, length
        self.line = list(zip(origin, direction, strict=True))

    def constant(self, value: arb) -> Germ:
        return Germ(()) if self.is_zero(value) else Germ(((ONE, value),))

    def variable(self, index: int) -> Germ:
        return self._sum(zip((ONE, T), self.line[index], strict=True), ())

    def add(self, a: Germ, b: Germ) -> Germ:
        return self._sum(a.terms + b.terms, filter(None, (a.remainder, b.remainder)))

    def multiply(self, a: Germ, b: Germ) -> Germ:
        if not (a.parts and b.parts):
            return Germ(())
        remainders = [
            (one.remainder[0] * other.scale, one.remainder[1] * other.relative_to(other.scale, self.reach))
            for one, other in ((a, b), (b, Germ(a.terms)))
            if one.remainder and other.parts
        ]
        return self._sum(((m * n, c * d) for m, c in a.terms for n, d in b.terms), remainders)

    def power(self, u: Germ, exponent: arb) -> Germ:
        whole = whole_number(exponent)
        if whole is not None and 0 <= whole <= HIGHEST_REPEATED_PRODUCT:
            if whole <= 1:
                return u if whole else self.constant(arb(1))
            half = self.power(u, arb(whole // 2))
            square = self.multiply(half, half)
            return self.multiply(square, u) if whole % 2 else square
        side = self.sign(u)
        if side == 0 and exponent > 0:
            return u
        if side == 0 or (side < 0 and whole is None):
            raise Undefined

        def binomial(ball: arb, count: int) -> list[arb]:
            rows = [ball ** (exponent if whole is None else whole)]
            for k in range(1, count):
                rows.append(rows[-1] * (exponent - (k - 1)) / (ball * k))
            return rows

        root = self._composed(binomial, self._scaled(u, ONE / u.scale))
        return self._scaled(root, u.scale ** fraction_of(exponent)) if u.scale.weights else root

    def exp(self, u: Germ) -> Germ:
        """Each term that grows becomes a level of the monomial, and the rest is analytic."""
        if u.remainder and u.remainder[0].grows:
            raise Undecided
        growth = Monomial.of({m.as_level(): -fraction_of(c) for m, c in u.terms if m.grows})
        bounded = Germ(tuple(term for term in u.terms if not term[0].grows), u.remainder)
        return self._scaled(self.analytic("exp", 0, bounded), growth)

    def ln(self, u: Germ) -> Germ:
        if self.sign(u) <= 0:
            raise Undefined
        bounded = self.analytic("log", 0, self._scaled(u, ONE / u.scale))
        return self.add(self._sum(u.scale.logarithm().items(), ()), bounded)

    def analytic(self, name: str, index: int, u: Germ) -> Germ:
        if not u.scale.grows:
            return self._composed(lambda ball, count: coefficients(name, index, ball, count), u)
        if name in ("sin", "cos", "besselj"):
            return Germ((), (ONE, arb(0, 1)))
        if name == "atan":
            quarter_turn = self.constant(arb.pi() * self.sign(u) / 2)
            return self.subtract(quarter_turn, self.analytic("atan", 0, self.power(u, arb(-1))))
        if name == "erfc":
            return self._erfc_far_out(u)
        raise Undecided

    def sign(self, u: Germ) -> int:
        return sign_of(u.relative_to(u.scale, self.reach)) if u.parts else 0

    def typical(self, u: Germ) -> arb:
        return u.relative_to(ONE, self.reach)

    def dynamic_range_of(self, u: Germ) -> int:
        return dynamic_range_of(u.terms[0][1]) if u.terms else 0

    def floor(self, u: Germ) -> Germ:
        # The stairs of a function that grows come ever faster, but never fall more than 1 below it.
        return self.add(u, Germ((), (ONE, arb(-0.5, 0.5)))) if u.scale.grows else super().floor(u)

    def _erfc_far_out(self, u: Germ) -> Germ:
        """For u > 0, erfc(u)·u·√π·exp(u²) lies between 1 − 1/(2u²) and 1."""
        side, square = self.sign(u), self.power(u, arb(2))
        shortfall = self.multiply(Germ((), (ONE, arb(-0.25, 0.25))), self.power(square, arb(-1)))
        leading = self.multiply(self.exp(self.subtract(Germ(()), square)), self.power(u, arb(-1)))
        tail = self.multiply(self.multiply(leading, self.shifted(shortfall, 1)), self.constant(arb.pi().rsqrt()))
        return self.shifted(tail, 1 - side)

    def _composed(self, taylor: Callable[[arb, int], list[arb]], u: Germ) -> Germ:
        """φ(u) for a bounded u, from φ's Taylor coefficients, with Lagrange's remainder."""
        values, centre = u.relative_to(ONE, self.reach), u.limit()
        if centre is None:
            return Germ((), (ONE, finite(taylor(values, 1)[0])))
        offset = Germ(tuple(term for term in u.terms if term[0].vanishes), u.remainder)
        if not offset.parts:
            return self.constant(finite(taylor(centre, 1)[0]))
        count = self.length + 1
        result = Germ((), (ONE, finite(taylor(values.union(centre), count + 1)[count])))
        for coefficient in reversed(taylor(centre, count)):
            result = self.shifted(self.multiply(result, offset), finite(coefficient))
        return result

    @staticmethod
    def _scaled(u: Germ, factor: Monomial) -> Germ:
        remainder = u.remainder and (u.remainder[0] * factor, u.remainder[1])
        return Germ(tuple((monomial * factor, c) for monomial, c in u.terms), remainder)

    def _sum(self, terms: Iterable[Part], remainders: Iterable[Part]) -> Germ:
        """Like terms merge. Those beyond the first few, or below a remainder, join the remainder."""
        merged: dict[Monomial, arb] = {}
        for monomial, factor in terms:
            merged[monomial] = merged[monomial] + factor if monomial in merged else factor
        ordered = sorted((each for each in merged if not self.is_zero(merged[each])), reverse=True)
        small = [*remainders, *((each, merged[each]) for each in ordered[self.length :])]
        if not small:
            return Germ(tuple((each, merged[each]) for each in ordered))
        scale, kept = max(monomial for monomial, _ in small), list[Part]()
        for monomial in ordered[: self.length]:
            (small if monomial < scale else kept).append((monomial, merged[monomial]))
        return Germ(tuple(kept), (scale, _gathered(small, scale, self.reach)))


def integral_bound(germ: Germ, power: int, reach: float) -> float:
    """An upper bound on ∫|germ|^power: infinite if it is shown to diverge, and NaN if neither is shown."""
    scale = germ.scale ** Fraction(power) * T
    size = abs(germ.relative_to(germ.scale, reach)) ** power
    if not scale.vanishes:
        return float("inf") if size > 0 else float("nan")
    # The integrand is at most size·(scale/t^a)·t^(a − 1), for any a > 0 that leaves the bracket bounded.
    for share in (Fraction(1, 2), Fraction(1, 20), Fraction(1, 2_000)):
        if not (bracket := scale / T**share).grows:
            exponent = arb(share.numerator) / share.denominator
            return float((size * bracket.largest(reach) * arb(reach) ** exponent / exponent).abs_upper())
    return float("nan")
