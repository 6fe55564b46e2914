"""What an arithmetic must offer to run a program, and the primitives that follow from the others."""

import math
from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from flint import arb

from approxlab.formula.exact.precision import Undecided, Undefined

T = TypeVar("T")

GAMMA_RISES_FROM = 2  # Beyond this, ln Γ and each of its derivatives is monotone.
MOST_GAMMA_SHIFTS = 64  # Empirical: each costs a division, and few people look further left than this.


class Algebra(ABC, Generic[T]):
    """Each method raises `Undefined` or `Undecided` where it has no answer."""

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
