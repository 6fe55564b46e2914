"""A straight-line program in a few primitives, its derivative, and running it in any algebra."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from flint import arb, ctx, fmpq

from approxlab.rigorous.exact.algebra import LARGEST_DYNAMIC_RANGE, Algebra
from approxlab.rigorous.exact.points import Points
from approxlab.rigorous.exact.precision import Undecided, Undefined, precision, whole_number_in

T = TypeVar("T")

# A constant that the working precision leaves in doubt is computed again with each of these, until it is settled.
DECIDING_BITS = (4_096, 32_768)
# This takes the place of `BITS_PER_DYNAMIC_RANGE` for a constant. It is stricter, because precision is cheap there.
CONSTANT_BITS_PER_DYNAMIC_RANGE = 16


class Step(NamedTuple):
    """`branch` takes a test, and then the results for its being negative, zero and positive."""

    primitive: str
    arguments: tuple[int, ...] = ()  # Earlier steps.
    which: int = 0  # A variable's place, a Bessel function's order, or how often lgamma is differentiated.
    ratio: tuple[int, int] = (0, 1)  # A number's numerator and denominator.


class Program:
    """Equal steps are stored once. Derivatives add steps, so use it only inside `precision`, which holds a lock."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.varies: list[bool] = []
        self._places: dict[Step, int] = {}
        self._constants: dict[tuple[int, int], tuple[arb, int]] = {}
        self._slopes: list[Term] = []

    def term(self, step: Step) -> "Term":
        if step not in self._places:
            self._places[step] = len(self.steps)
            self.steps.append(step)
            self.varies.append(step.primitive == "variable" or any(self.varies[each] for each in step.arguments))
        return Term(self, self._places[step])

    def number(self, numerator: int, denominator: int = 1) -> "Term":
        return self.term(Step("number", ratio=(numerator, denominator)))

    def constant(self, place: int) -> arb:
        """The value of a step with no variable in it. If it is a whole number, the ball is exact."""
        return self._constant(place)[0]

    def _constant(self, place: int) -> tuple[arb, int]:
        """With the dynamic range of the numbers behind it."""
        key = place, ctx.prec
        if key not in self._constants:
            self._constants[key] = self._settled(place)
        return self._constants[key]

    def _settled(self, place: int) -> tuple[arb, int]:
        """The precision rises while a branch is undecided, or the ball is wide or may be a whole number."""
        algebra, dynamic_ranges = Points((), final=ctx.prec >= DECIDING_BITS[0]), dict[int, int]()
        algebra.bits_per_dynamic_range = CONSTANT_BITS_PER_DYNAMIC_RANGE
        more_bits = next((bits for bits in DECIDING_BITS if bits > ctx.prec), None)
        with suppress(Undecided):
            ball = self.run(place, algebra, {}, dynamic_ranges, folding=True)
            if (whole := whole_number_in(ball)) is not None and algebra.is_zero(ball - whole):
                return arb(whole), 0
            if not more_bits or (whole is None and ball.rel_accuracy_bits() >= ctx.prec // 2):
                return ball, dynamic_ranges[place]
        if not more_bits:
            raise Undecided
        with precision(more_bits):
            return self._constant(place)

    def run(
        self,
        place: int,
        algebra: Algebra[T],
        known: dict[int, T],
        dynamic_ranges: dict[int, int],
        folding: bool = False,
    ) -> T:
        """The value of a step. Only the branches that are taken are computed, and each is left in `known`.

        If the algebra takes zeros, `dynamic_ranges` gets for each step the greatest among the numbers behind it.
        """
        pending, tracks = [place], folding or algebra.takes_zeros
        while pending:
            at = pending[-1]
            step = self.steps[at]
            if at in known:
                pending.pop()
                continue
            if not (folding or self.varies[at]):
                value, algebra.dynamic_range = self._constant(at)
                known[at], dynamic_ranges[at] = algebra.constant(value), algebra.dynamic_range
                continue
            needed = step.arguments[:1] if step.primitive == "branch" else step.arguments
            if step.primitive == "branch" and needed[0] in known:
                algebra.dynamic_range = dynamic_ranges[needed[0]] if tracks else 0
                needed = tuple(step.arguments[2 + sign] for sign in algebra.signs(known[needed[0]]))
            if missing := [each for each in needed if each not in known]:
                pending += missing
                continue
            values = [known[each] for each in needed]
            if tracks:
                algebra.dynamic_range = max((dynamic_ranges[each] for each in needed), default=0)
            known[at] = self._applied(step, algebra, values)
            if tracks:
                dynamic_ranges[at] = max(algebra.dynamic_range, _own_dynamic_range(step, algebra, values, known[at]))
        algebra.dynamic_range = dynamic_ranges.get(place, 0)
        return known[place]

    def _applied(self, step: Step, algebra: Algebra[T], values: list[T]) -> T:
        match step.primitive:
            case "add" | "subtract" | "multiply" | "exp" | "ln" | "floor" | "gamma":
                result: T = getattr(algebra, step.primitive)(*values)
                return result
            case "branch":
                return values[0] if len(values) == 1 else algebra.hull(values)
            case "variable":
                return algebra.variable(step.which)
            case "power":
                return algebra.power(values[0], self.constant(step.arguments[1]))
            case "number":
                return algebra.constant(arb(fmpq(*step.ratio)))
            case "pi":
                return algebra.constant(arb.pi())
            case "lgamma":
                return algebra.lgamma(step.which, values[0])
            case "undefined":
                raise Undefined
        return algebra.analytic(step.primitive, step.which, values[0])

    def derivative(self, place: int) -> "Term":
        """In one variable, and wherever no branch changes."""
        while len(self._slopes) <= place:
            self._slopes.append(self._slope(len(self._slopes)))
        return self._slopes[place]

    def _slope(self, place: int) -> "Term":
        step, result = self.steps[place], Term(self, place)
        if step.primitive == "variable":
            return self.number(1)
        if step.primitive == "floor" or not self.varies[place]:
            return self.number(0)
        u, *others = (Term(self, each) for each in step.arguments)
        du, *slopes = (self._slopes[each] for each in step.arguments)
        match step.primitive:
            case "add":
                return du + slopes[0]
            case "subtract":
                return du - slopes[0]
            case "multiply":
                return sum((a * b for a, b in ((du, others[0]), (slopes[0], u)) if not a.is_zero), self.number(0))
            case "branch":
                return u.branch(*slopes)
            case "power":
                return others[0] * u ** (others[0] - 1) * du
        return du * SLOPES[step.primitive](u, result)


def _own_dynamic_range(step: Step, algebra: Algebra[T], values: list[T], result: T) -> int:
    dynamic_range = algebra.dynamic_range_of(result)
    if step.primitive == "erfc":  # Far to the left it is 2 less about exp(−u²), which its own size does not show.
        with suppress(Undecided, Undefined):
            return max(
                dynamic_range, int(1.5 * min(LARGEST_DYNAMIC_RANGE, float(algebra.typical(values[0]).mid() ** 2)))
            )
    return dynamic_range


@dataclass(frozen=True, eq=False)
class Term:
    """One step of a program, with operators that add further steps."""

    program: Program
    place: int

    @property
    def step(self) -> Step:
        return self.program.steps[self.place]

    @property
    def varies(self) -> bool:
        return self.program.varies[self.place]

    @property
    def arguments(self) -> list["Term"]:
        return [Term(self.program, each) for each in self.step.arguments]

    @property
    def is_zero(self) -> bool:
        return self.step == Step("number")

    @property
    def pi(self) -> "Term":
        return self.program.term(Step("pi"))

    @property
    def undefined(self) -> "Term":
        return self.program.term(Step("undefined"))

    def run(self, algebra: Algebra[T]) -> T:
        return self.program.run(self.place, algebra, {}, {})

    def derivative(self) -> "Term":
        return self.program.derivative(self.place)

    def apply(self, primitive: str, which: int = 0) -> "Term":
        return self.program.term(Step(primitive, (self.place,), which))

    def branch(self, negative: "Term | int", zero: "Term | int", positive: "Term | int") -> "Term":
        return self._with("branch", negative, zero, positive)

    def sqrt(self) -> "Term":
        return self ** self.program.number(1, 2)

    def _with(self, primitive: str, *others: "Term | int") -> "Term":
        places = (each.place if isinstance(each, Term) else self.program.number(each).place for each in others)
        return self.program.term(Step(primitive, (self.place, *places)))

    def __add__(self, other: "Term | int") -> "Term":
        return self._with("add", other)

    def __sub__(self, other: "Term | int") -> "Term":
        # 1 − erf(x) is 1 − (1 − erfc(x)), which would need hundreds of digits.
        if isinstance(other, Term) and other.step.primitive == "subtract" and other.step.arguments[0] == self.place:
            return other.arguments[1]
        difference = self._with("subtract", other)
        # And erf(x) − 1 is (1 − erfc(x)) − 1.
        if self.step.primitive == "subtract" and self.step.arguments[0] == difference.step.arguments[1]:
            return -self.arguments[1]
        return difference

    def __mul__(self, other: "Term | int") -> "Term":
        return self._with("multiply", other)

    def __pow__(self, exponent: "Term | int") -> "Term":
        """The exponent is a constant."""
        return self._with("power", exponent)

    def __truediv__(self, other: "Term | int") -> "Term":
        if isinstance(other, Term) and other.place == self.place:
            return self.branch(1, self.undefined, 1)
        return self * (other if isinstance(other, Term) else self.program.number(other)).reciprocal()

    def __rtruediv__(self, other: int) -> "Term":
        return self.reciprocal() if other == 1 else self.reciprocal() * other

    def __rsub__(self, other: int) -> "Term":
        return self.program.number(other) - self

    def __neg__(self) -> "Term":
        return self * -1

    __radd__ = __add__
    __rmul__ = __mul__

    def reciprocal(self, depth: int = 8) -> "Term":
        """Factor by factor, because inverting a product's series on a box gives much wider balls."""
        match self.step.primitive if depth and self.varies else None:
            case "multiply":
                first, second = self.arguments
                return first.reciprocal(depth - 1) * second.reciprocal(depth - 1)
            case "power" if (exponent := self.arguments[1]).step.primitive == "number" and not exponent.is_zero:
                numerator, denominator = exponent.step.ratio
                return self.arguments[0] ** self.program.number(-numerator, denominator) if numerator > 0 else self**-1
        return self**-1


# This gives the derivative of each primitive of one argument, from that argument u and the primitive's own term. Each
# but ln and the Bessel functions has the name of its method in python-flint's `arb` and `arb_series`.
SLOPES: dict[str, Callable[[Term, Term], Term]] = {
    "exp": lambda _, own: own,
    "ln": lambda u, _: 1 / u,
    "sin": lambda u, _: u.apply("cos"),
    "cos": lambda u, _: -u.apply("sin"),
    "atan": lambda u, _: 1 / (1 + u**2),
    "erfc": lambda u, _: -2 * (-(u**2)).apply("exp") / u.pi.sqrt(),
    "gamma": lambda u, own: own * u.apply("lgamma", 1),
    "lgamma": lambda u, own: u.apply("lgamma", own.step.which + 1),
    "besselj": lambda u, own: (u.apply("besselj", own.step.which - 1) - u.apply("besselj", own.step.which + 1)) / 2,
    "besseli": lambda u, own: (u.apply("besseli", own.step.which - 1) + u.apply("besseli", own.step.which + 1)) / 2,
}
