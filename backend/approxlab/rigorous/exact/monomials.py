"""The scales on which a function can vanish or grow as t falls to 0: t^a, ln(1/t)^b, exp(−1/t) and their products.

With L = ln(1/t), each is exp(−Σ weight·level), where a level is some t^−p·L^q that grows without bound, or ln L.
Of two monomials, the fastest level on which their weights differ says which is larger.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb, ctx, fmpq

from approxlab.rigorous.exact.precision import Undecided, finite, is_narrow_around_zero

Level = tuple[Fraction, Fraction]  # p and q. They sort from the slowest level to the fastest.

ZERO, UNIT = Fraction(0), Fraction(1)
# This level is L itself, so a weight a on it gives t^a.
LOG: Level = (ZERO, UNIT)
# This level stands for ln L, so a weight b on it gives L^−b.
LOG_LOG: Level = (ZERO, ZERO)
# A weight with a denominator up to this is taken to be exact. That is enough for an exponent typed as a decimal.
SIMPLE_DENOMINATOR = 10**17


@dataclass(frozen=True, eq=False)
class Monomial:
    weights: tuple[tuple[Level, Fraction], ...]  # The fastest level first. No weight is 0.
    key: str  # Fractions are slow to hash and to compare, and monomials are keys in hot loops.

    @staticmethod
    def of(weights: dict[Level, Fraction]) -> "Monomial":
        kept = tuple(sorted(((level, w) for level, each in weights.items() if (w := _snapped(each))), reverse=True))
        return Monomial(kept, " ".join(f"{p},{q}:{weight}" for (p, q), weight in kept))

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Monomial) and self.key == other.key

    def __mul__(self, other: "Monomial") -> "Monomial":
        return _product(self, other, 1)

    def __truediv__(self, other: "Monomial") -> "Monomial":
        return _product(self, other, -1)

    def __pow__(self, exponent: Fraction) -> "Monomial":
        return Monomial.of({level: weight * exponent for level, weight in self.weights})

    def __lt__(self, other: "Monomial") -> bool:
        """Whether it is negligible beside the other, as t falls to 0."""
        return (self / other).vanishes

    @property
    def vanishes(self) -> bool:
        return bool(self.weights) and self.weights[0][1].numerator > 0

    @property
    def grows(self) -> bool:
        return bool(self.weights) and self.weights[0][1].numerator < 0

    def as_level(self) -> Level:
        """For one that grows. An exponential cannot be a level: exp(exp(1/t)) is beyond these scales."""
        weights = dict(self.weights)
        level = -weights.pop(LOG, ZERO), -weights.pop(LOG_LOG, ZERO)
        if weights:
            raise Undecided
        return level

    def logarithm(self) -> "dict[Monomial, arb]":
        """As a sum of monomials."""
        if any(level == LOG_LOG for level, _ in self.weights):
            raise Undecided
        return {Monomial.of({LOG: -p, LOG_LOG: -q}): -ball_of(weight) for (p, q), weight in self.weights}

    def largest(self, reach: float) -> arb:
        """An upper bound on 0 < t ≤ reach, for one that does not grow."""
        return _largest(self, reach)


@lru_cache(maxsize=4_096)
def _largest(monomial: Monomial, reach: float) -> arb:
    weights, end = dict(monomial.weights), arb(reach)
    if weights.keys() <= {LOG, LOG_LOG}:
        return _largest_power(weights.get(LOG, ZERO), -weights.get(LOG_LOG, ZERO), end)
    # The fastest level outweighs the others, so the exponent is at least a share of it. Also ln L ≤ L.
    ((p, q), lead), *others = monomial.weights
    share = ball_of(lead)
    for level, weight in others:
        slower_p, slower_q = LOG if level == LOG_LOG else level
        share += ball_of(min(weight, ZERO)) * _largest_power(p - slower_p, slower_q - q, end)
    if not share > 0:
        raise Undecided
    # Arb's exponential loses its bound on a vast argument, and a smaller one is still true.
    return (-(share / _largest_power(p, -q, end)).min(arb(2**40))).exp().upper()


@lru_cache(maxsize=8_192)
def _product(a: Monomial, b: Monomial, sign: int) -> Monomial:
    weights = dict(a.weights)
    for level, weight in b.weights:
        weights[level] = weights.get(level, ZERO) + sign * weight
    return Monomial.of(weights)


def _largest_power(p: Fraction, q: Fraction, reach: arb) -> arb:
    """The greatest t^p·L^q on 0 < t ≤ reach. It peaks at L = q/p."""
    if p < 0 or (p == 0 and q > 0):
        raise Undecided
    if not q:
        return (reach ** ball_of(p)).upper()
    if not reach.log() < -1:
        raise Undecided
    logarithm = (-reach.log()).max(ball_of(q / p)) if p else -reach.log()
    return finite((ball_of(q) * logarithm.log() - ball_of(p) * logarithm).exp()).upper()


def ball_of(fraction: Fraction) -> arb:
    return arb(fmpq(fraction.numerator, fraction.denominator))


def fraction_of(ball: arb) -> Fraction:
    """An exponent as a fraction: the exact one if it is rational, and otherwise a very close one."""
    if not (is_narrow_around_zero(ball - ball.mid()) and arb(10) ** -12 < abs(ball) < 10**15) and not ball.is_zero():
        raise Undecided
    middle = ball.mid().fmpq()
    return _snapped(Fraction(int(middle.p), int(middle.q)))


def _snapped(weight: Fraction) -> Fraction:
    """Irrational exponents are only approximate, so π + (1 − π) must be rounded to be 1."""
    if weight.denominator <= SIMPLE_DENOMINATOR:
        return weight
    simple = weight.limit_denominator(SIMPLE_DENOMINATOR)
    return simple if abs(simple - weight) * 2 ** (ctx.prec // 2) < 1 else weight


ONE = Monomial.of({})
T = Monomial.of({LOG: UNIT})
