"""Taylor arithmetic of high order on one cell, in a variable s that is scaled to it.

Each value has a series at s = 0, which gives a polynomial, and a series that holds anywhere on the cell, which bounds
the remainder. Two factors are kept apart so that they can cancel exactly: a power of s, which is L'Hôpital's rule,
and an exponential, which would otherwise vary too much across a wide cell.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from flint import arb, arb_poly, arb_series

from approxlab.rigorous.exact.algebra import LARGEST_DYNAMIC_RANGE, Algebra
from approxlab.rigorous.exact.coefficients import coefficients
from approxlab.rigorous.exact.precision import (
    Undecided,
    Undefined,
    dynamic_range_of,
    finite,
    sign_of,
    whole_number,
    whole_number_in,
)

# From this size of u, exp(u) is kept apart as a factor and not expanded. The size is empirical.
LARGE_EXPONENT = 4
# From this exponent, a power is kept apart as an exponential too. The exponent is empirical.
HIGH_POWER = 16
# Beyond this argument, erfc(u) is split into exp(−u²) and a factor that varies slowly.
LARGE_ERFC_ARGUMENT = 2
# At least this many terms of a series must be left once its leading zeros are divided out.
FEWEST_TERMS = 3
# A series with at most this many terms is a straight line.
LINE_TERMS = 2


@dataclass(frozen=True, slots=True)
class Pair:
    """Taylor coefficients at s = 0, and anywhere on the cell."""

    origin: arb_series
    cell: arb_series

    def map(self, function: Callable[[arb_series], arb_series]) -> "Pair":
        return Pair(function(self.origin), function(self.cell))

    def __add__(self, other: "Pair") -> "Pair":
        return Pair(self.origin + other.origin, self.cell + other.cell)

    def __mul__(self, other: "Pair") -> "Pair":
        return Pair(self.origin * other.origin, self.cell * other.cell)

    def __truediv__(self, other: "Pair") -> "Pair":
        return Pair(self.origin / other.origin, self.cell / other.cell)

    def scaled(self, factor: arb | int) -> "Pair":
        return Pair(self.origin * factor, self.cell * factor)


@dataclass(frozen=True, slots=True)
class Factored:
    """s^zeros · exp(exponent) · rest."""

    rest: Pair
    zeros: int = 0
    exponent: Pair | None = None


@dataclass(frozen=True, slots=True)
class OverLine(Pair):
    """1/line. Dividing by the line takes a few operations for each term, where multiplying by this takes many."""

    line: Pair


class Taylor(Algebra[Factored]):
    """On x = origin + scale·s. The cell is |s| ≤ 1; or 0 < s ≤ 1 if `one_sided`, and may then start at a hole."""

    def __init__(self, origin: arb, scale: arb, terms: int, one_sided: bool = False) -> None:
        self.terms, self.one_sided, self.takes_zeros = terms, one_sided, one_sided
        self.span = arb(0.5, 0.5) if one_sided else arb(0, 1)
        self.s = Pair(arb_series([0, 1], prec=terms), arb_series([self.span, 1], prec=terms))
        self.x = Factored(self.s.map(lambda s: s * scale + origin))

    def constant(self, value: arb) -> Factored:
        series = arb_series([value], prec=self.terms)
        return Factored(Pair(series, series))

    def variable(self, index: int) -> Factored:
        return self.x

    def multiplied_out(self, u: Factored) -> Pair:
        """The plain series. It is undefined if u has a pole at the origin."""
        if u.zeros < 0 and (u := self._without_zeros(u)).zeros < 0:
            raise Undefined
        return self._relative_to(u, 0, None)

    def add(self, a: Factored, b: Factored) -> Factored:
        if self._vanishes(a) or self._vanishes(b):
            return b if self._vanishes(a) else a
        zeros = min(a.zeros, b.zeros)
        larger = max(a, b, key=_logarithm_of_size).exponent if a.exponent or b.exponent else None
        total = self._relative_to(a, zeros, larger) + self._relative_to(b, zeros, larger)
        return Factored(self._settled(total), zeros, larger)

    def multiply(self, a: Factored, b: Factored) -> Factored:
        exponent = self._tightened(a.exponent + b.exponent) if a.exponent and b.exponent else a.exponent or b.exponent
        rest = a.rest / b.rest.line if isinstance(b.rest, OverLine) and len(a.rest.cell) > 1 else a.rest * b.rest
        return Factored(rest, a.zeros + b.zeros, exponent)

    def power(self, u: Factored, exponent: arb) -> Factored:
        whole = whole_number(exponent)
        u = self._prepared(u)
        if self._vanishes(u):
            if exponent < 0:
                raise Undefined
            return self.constant(arb(whole == 0))
        if abs(exponent) >= HIGH_POWER and not u.zeros and abs(u.rest.cell[0].mid()) > 2 * u.rest.cell[0].rad():
            return self._high_power(u, exponent, whole)
        if whole is None:
            self._require_positive(u)
            rest = u.rest.map(lambda series: (series.log() * exponent).exp())
        elif whole < 0:
            sign_of(u.rest.cell[0])
            rest = u.rest.map(lambda series: _whole_power(series.inv(), -whole))
            if whole == -1 and len(u.rest.cell) <= LINE_TERMS:
                rest = OverLine(rest.origin, rest.cell, u.rest)
        else:
            rest = u.rest.map(lambda series: _whole_power(series, whole))
        if (zeros := whole_number_in(exponent * u.zeros)) is None or not self.is_zero(exponent * u.zeros - zeros):
            raise Undecided
        return Factored(rest, zeros, u.exponent and u.exponent.scaled(exponent))

    def _high_power(self, u: Factored, exponent: arb, whole: int | None) -> Factored:
        """It varies like an exponential, so it is kept as one."""
        side = sign_of(u.rest.cell[0])
        if side < 0 and whole is None:
            raise Undefined
        logarithm = self.ln(replace(u, rest=u.rest.scaled(side))).rest
        return replace(self.constant(arb(side ** ((whole or 0) % 2))), exponent=logarithm.scaled(exponent))

    def exp(self, u: Factored) -> Factored:
        exponent = self.multiplied_out(u)
        if abs(finite(exponent.cell[0])) < LARGE_EXPONENT:
            return Factored(exponent.map(arb_series.exp))
        return replace(self.constant(arb(1)), exponent=exponent)

    def ln(self, u: Factored) -> Factored:
        self._require_positive(u := self._prepared(u))
        if u.zeros:
            raise Undecided
        logarithm = u.rest.map(arb_series.log)
        return Factored(self._settled(logarithm + u.exponent if u.exponent else logarithm))

    def analytic(self, name: str, index: int, u: Factored) -> Factored:
        if name == "atan" and (u := self._without_zeros(u)).zeros < 0:
            quarter_turn = self.constant(arb.pi() * self.sign(u) / 2)
            return self.subtract(quarter_turn, self.analytic("atan", 0, self.power(u, arb(-1))))
        inner = self.multiplied_out(u)
        if name in ("sin", "cos", "atan"):
            return Factored(self._settled(inner.map(getattr(arb_series, name))))
        if name == "erfc" and inner.cell[0] > LARGE_ERFC_ARGUMENT:
            scaled = inner.map(lambda series: _composed("erfcx", 0, series))
            return Factored(scaled, exponent=(inner * inner).scaled(-1))
        return Factored(inner.map(lambda series: _composed(name, index, series)))

    def sign(self, u: Factored) -> int:
        return 0 if self._vanishes(u) else sign_of(self._prepared(u).rest.cell[0])

    def typical(self, u: Factored) -> arb:
        return finite(self.multiplied_out(u).origin[0])

    def dynamic_range_of(self, u: Factored) -> int:
        kept_apart = abs(u.exponent.origin[0]).upper() if u.exponent else arb(0)
        return dynamic_range_of(u.rest.origin[0]) + int(1.5 * min(LARGEST_DYNAMIC_RANGE, float(kept_apart)))

    def _settled(self, pair: Pair) -> Pair:
        """Leading zeros are taken where they arise, before a huge or a tiny factor can cast doubt on them."""
        if not self.takes_zeros or not pair.origin[0].contains(0):
            return pair
        rows = pair.origin.coeffs()
        count = next((k for k, row in enumerate(rows) if not self.is_zero(row)), len(rows))
        return Pair(arb_series([0] * count + rows[count:], prec=pair.origin.prec), pair.cell)

    def _require_positive(self, u: Factored) -> None:
        if self._vanishes(u) or sign_of(u.rest.cell[0]) < 0:
            raise Undefined

    @staticmethod
    def _vanishes(u: Factored) -> bool:
        return not len(u.rest.cell)

    def _relative_to(self, u: Factored, zeros: int, exponent: Pair | None) -> Pair:
        """u over s^zeros·exp(exponent)."""
        rest = u.rest
        if u.zeros > zeros:
            rest *= self.s.map(lambda s: _whole_power(s, u.zeros - zeros))
        if u.exponent is exponent:
            return rest
        divisor = exponent and exponent.scaled(-1)
        left = self._tightened(u.exponent + divisor) if u.exponent and divisor else u.exponent or divisor
        return rest * left.map(arb_series.exp) if left else rest

    def _without_zeros(self, u: Factored) -> Factored:
        """If u(0) = 0, the coefficients of u/s are divided differences of u. Those of u, one order up, enclose them."""
        if not self.one_sided or self._vanishes(u):
            return u
        origin, terms = u.rest.origin, u.rest.cell.prec
        count = next((k for k in range(terms) if not self.is_zero(origin[k])), terms)
        if count > terms - FEWEST_TERMS:
            raise Undecided
        if not count:
            return u
        rest = u.rest.map(lambda series: arb_series(series.coeffs()[count:], prec=terms - count))
        return Factored(rest, u.zeros + count, u.exponent)

    def _tightened(self, pair: Pair) -> Pair:
        """Taylor's theorem bounds each coefficient on the cell too, and keeps any cancellation at the origin."""
        last = min(len(pair.cell), pair.cell.prec - 1)
        model = arb_poly([*(pair.origin[k] for k in range(last)), pair.cell[last]])
        shifted = model(arb_poly([self.span, 1]))
        rows = [min(pair.cell[k], shifted[k], key=lambda ball: ball.rad()) for k in range(last + 1)]
        return Pair(pair.origin, arb_series(rows, prec=pair.cell.prec))

    def _prepared(self, u: Factored) -> Factored:
        """For a sign, a power or a logarithm: without its zeros, and as far from 0 as can be shown."""
        u = self._without_zeros(u)
        values, origin = u.rest.cell[0], u.rest.origin
        overestimated = values.rad() > abs(values.mid()) / 16 and values.rad() > 2 * (abs(origin[1]) + abs(origin[2]))
        return replace(u, rest=self._tightened(u.rest)) if overestimated else u


def _logarithm_of_size(u: Factored) -> float:
    """A rough logarithm of |u| near the origin, to tell which of two terms is the larger."""
    size = (abs(u.rest.origin[0]) + abs(u.rest.origin[1])).abs_upper()
    return float((size if size > 0 else arb(1)).log() + (u.exponent.origin[0] if u.exponent else 0))


def _whole_power(series: arb_series, exponent: int) -> arb_series:
    """By squaring. Arb's own power gives up on some series whose first coefficient may be 0."""
    if exponent <= 1:
        return series if exponent else arb_series([1], prec=series.prec)
    half = _whole_power(series, exponent // 2)
    return half * half * series if exponent % 2 else half * half


def _composed(name: str, index: int, inner: arb_series) -> arb_series:
    outer = arb_series(coefficients(name, index, inner[0], inner.prec), prec=inner.prec)
    change = inner.coeffs()[1:]
    # Arb refuses to compose with the series 0, which is the change of a constant.
    return outer(arb_series([0, *change], prec=inner.prec)) if change else arb_series([outer[0]], prec=inner.prec)
