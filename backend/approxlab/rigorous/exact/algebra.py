"""What an arithmetic must offer to run a program, and the primitives that follow from the others."""

import math
from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from flint import arb, ctx

from approxlab.rigorous.exact.precision import Undecided, Undefined, is_narrow_around_zero

T = TypeVar("T")

# Beyond this argument, ln Γ and each of its derivatives is monotone.
GAMMA_RISES_FROM = 2
# A smaller argument is moved up by Γ(u + 1) = u·Γ(u) at most this many times, as each step costs a division.
MOST_GAMMA_SHIFTS = 64
# Before a ball is taken to be 0, the precision must be this many times the dynamic range, in bits, of the numbers
# behind it. The sum of a huge and a tiny number needs 2, and a deeper cancellation more. It is empirical.
BITS_PER_DYNAMIC_RANGE = 4
# A dynamic range is counted only up to this many bits, since no precision comes near it.
LARGEST_DYNAMIC_RANGE = 1e9


class Algebra(ABC, Generic[T]):
    """Each method raises `Undefined` or `Undecided` where it has no answer."""

    takes_zeros = False  # Whether it may take a narrow ball around 0 to be 0.
    bits_per_dynamic_range = BITS_PER_DYNAMIC_RANGE
    dynamic_range = 0  # The greatest among all the numbers that the present step comes from. `Program.run` sets it.
    lacked_bits = False  # Whether only a want of precision has kept some ball from being taken to be 0.

    @abstractmethod
    def constant(self, value: arb) -> T: ...

    @abstractmethod
    def variable(self, index: int) -> T: ...

    @abstractmethod
    def add(self, a: T, b: T) -> T: ...

    @abstractmethod
    def multiply(self, a: T, b: T) -> T: ...

    @abstractmethod
    def power(self, u: T, exponent: arb) -> T: ...

    @abstractmethod
    def exp(self, u: T) -> T: ...

    @abstractmethod
    def ln(self, u: T) -> T: ...

    @abstractmethod
    def analytic(self, name: str, index: int, u: T) -> T:
        """One of the functions in `coefficients.py`."""

    @abstractmethod
    def sign(self, u: T) -> int:
        """The one sign that u has throughout."""

    @abstractmethod
    def typical(self, u: T) -> arb:
        """A value that u takes or tends to."""

    @abstractmethod
    def dynamic_range_of(self, u: T) -> int:
        """As in `precision.py`, for u's value or its leading coefficient."""

    def is_zero(self, ball: arb) -> bool:
        """No precision can show that sin(π) is 0, so a narrow ball around 0 is taken to be.

        But tanh(200) − 1 looks just the same until the precision can hold both 1 and exp(400). So the precision must
        also be several times what the largest and the smallest numbers behind the ball call for.
        """
        if ball.is_zero() or not (self.takes_zeros and is_narrow_around_zero(ball)):
            return ball.is_zero()
        is_enough = self.bits_per_dynamic_range * self.dynamic_range <= ctx.prec
        self.lacked_bits |= not is_enough
        return is_enough

    def signs(self, u: T) -> tuple[int, ...]:
        """The signs that u may have. An algebra that gives several must offer `hull`."""
        return (self.sign(u),)

    def hull(self, values: list[T]) -> T:
        """A value that covers all of these."""
        raise Undecided

    def subtract(self, a: T, b: T) -> T:
        # Balls cannot show that a function less itself is 0 on a whole box.
        return self.constant(arb(0)) if a is b else self.add(a, self.multiply(self.constant(arb(-1)), b))

    def shifted(self, u: T, by: arb | int) -> T:
        return self.add(u, self.constant(arb(by)))

    def floor(self, u: T) -> T:
        nearest = (self.typical(u).mid() + 0.5).floor().mid()
        if not abs(nearest) < 2**100:
            raise Undecided
        whole = nearest - (self.sign(self.shifted(u, -nearest)) < 0)
        if self.sign(self.shifted(u, -whole)) < 0 or self.sign(self.shifted(u, -whole - 1)) >= 0:
            raise Undecided
        return self.constant(whole)

    def gamma(self, u: T) -> T:
        """Γ(u) = Γ(u + n)/(u(u + 1)…(u + n − 1)), so that its poles are plain divisions."""
        factors, beyond = self._steps_up(u)
        result = self.exp(self.analytic("lgamma", 0, beyond))
        for factor in factors:
            result = self.multiply(result, self.power(factor, arb(-1)))
        return result

    def lgamma(self, order: int, u: T) -> T:
        """The derivative of that order of ln|Γ|, by the same recurrence."""
        factors, beyond = self._steps_up(u)
        result = self.analytic("lgamma", order, beyond)
        for factor in factors:
            if order:
                scale = self.constant(arb((-1) ** (order - 1) * math.factorial(order - 1)))
                term = self.multiply(scale, self.power(factor, arb(-order)))
            elif side := self.sign(factor):
                term = self.ln(self.multiply(self.constant(arb(side)), factor))
            else:
                raise Undefined
            result = self.subtract(result, term)
        return result

    def _steps_up(self, u: T) -> tuple[list[T], T]:
        below = GAMMA_RISES_FROM + 1 - float(self.typical(u))
        if not below < MOST_GAMMA_SHIFTS:
            raise Undecided
        count = math.ceil(max(below, 0))
        return [self.shifted(u, step) for step in range(count)], self.shifted(u, count)
