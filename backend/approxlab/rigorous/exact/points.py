"""Values in ball arithmetic: at a point to the last bit, or over a small box."""

from collections.abc import Sequence
from functools import reduce

from flint import arb

from approxlab.rigorous.exact.algebra import Algebra
from approxlab.rigorous.exact.precision import (
    Undecided,
    Undefined,
    dynamic_range_of,
    finite,
    is_narrow_around_zero,
    sign_of,
    whole_number,
)


class Points(Algebra[arb]):
    """With `final`, no more precision is coming, so a narrow ball around 0 may count as 0: see `is_zero`."""

    def __init__(self, coordinates: Sequence[arb], final: bool) -> None:
        self.coordinates = coordinates
        self.takes_zeros = final

    def constant(self, value: arb) -> arb:
        return value

    def variable(self, index: int) -> arb:
        return self.coordinates[index]

    def add(self, a: arb, b: arb) -> arb:
        return self._settled(a + b)

    def subtract(self, a: arb, b: arb) -> arb:
        return arb(0) if a is b else self._settled(a - b)

    def multiply(self, a: arb, b: arb) -> arb:
        return a * b

    def power(self, u: arb, exponent: arb) -> arb:
        whole = whole_number(exponent)
        if whole is not None and whole >= 0:
            # Arb's own power gives up on a ball whose centre is 0.
            return arb(0, u.abs_upper() ** whole) if whole and u.contains(0) else u**whole
        if exponent > 0 and len(self.signs(u)) > 1:
            return arb(0, u.abs_upper() ** exponent)
        side = self.sign(u)
        if side == 0 and exponent > 0:
            return arb(0)
        if side == 0 or (side < 0 and whole is None):
            raise Undefined
        return finite(u ** (exponent if whole is None else whole))

    def exp(self, u: arb) -> arb:
        return finite(u.exp())

    def ln(self, u: arb) -> arb:
        if self.sign(u) <= 0:
            raise Undefined
        return self._settled(u.log())

    def analytic(self, name: str, index: int, u: arb) -> arb:
        if name in ("besselj", "besseli"):
            return finite(u.bessel_j(index) if name == "besselj" else u.bessel_i(abs(index)))
        if index:
            raise Undecided
        return self._settled(finite(getattr(u, name)()))

    def gamma(self, u: arb) -> arb:
        if u < 0.5 and u.contains_integer():
            raise Undecided if self.sign(u - (u.mid() + 0.5).floor()) else Undefined
        return finite(u.gamma())

    def lgamma(self, order: int, u: arb) -> arb:
        if order:
            raise Undecided
        return finite(u.lgamma() if u > 0 else abs(self.gamma(u)).log())

    def sign(self, u: arb) -> int:
        return 0 if self.is_zero(u) else sign_of(u)

    def signs(self, u: arb) -> tuple[int, ...]:
        """Where the branches meet, as in abs(tanh(1e6) − 1), the value is known though the sign is not."""
        if self.takes_zeros and not self.is_zero(u) and is_narrow_around_zero(u):
            return -1, 0, 1
        return (self.sign(u),)

    def hull(self, values: list[arb]) -> arb:
        return reduce(arb.union, values)

    def dynamic_range_of(self, u: arb) -> int:
        return dynamic_range_of(u)

    def typical(self, u: arb) -> arb:
        return finite(u)

    def _settled(self, u: arb) -> arb:
        """A zero is taken where it arises, before a huge or a tiny factor can cast doubt on it."""
        return arb(0) if self.takes_zeros and self.is_zero(u) else u
