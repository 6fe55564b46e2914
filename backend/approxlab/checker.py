"""Check an approxlab certificate: `python checker.py FILE`. It needs Python 3.11 and python-flint, and nothing else.

A certificate claims that |f − g| ≤ bound at every real point of a box, for a network f and a formula g. The exit code
is 0 if that is proven, 1 if it is refuted, and 2 if it is undecided or the file cannot be read. Every number here is an
exact fraction, or a ball from Arb that holds the true value. Between balls, `a < b` is true only if it is certain.

The argument:

1. Write f − g as one program. Each of its steps applies a function to sums of earlier terms.
2. On a box, bound each step from the bounds on its inputs. That shows whether f − g has a value everywhere on the box.
   A ReLU or a condition whose input keeps one sign is *settled*: a sum takes its place, here and in all smaller boxes.
3. A step that may still bend, jump or have a cusp is *rough*. Let an unknown constant within its bounds stand in for
   it, or for a ReLU a line plus such a constant. At any one point some choice of the constants gives f − g, and for
   every choice the program is smooth. So it is enough to bound a smooth function F that has balls for constants.
4. Scale each side of the box to −1 ≤ t ≤ 1. Let P be the polynomial that equals F at the n points t = cos(jπ/(n − 1))
   of a side. As in Taylor's theorem, F − P = c·Π(t − t_j), where c is F's nth Taylor coefficient somewhere on the side.
   Power series of balls enclose c, and |Π(t − t_j)| ≤ 4/2ⁿ. In several variables we interpolate along each axis in
   turn. The errors add, and each later turn magnifies them by at most the Lebesgue constant of the points.
5. P is an average of its Bernstein coefficients, so it lies between the least and the greatest. For n = 2 these are
   F's values at the corners. If they are all within the bound when the error of 4 is added, the box is done.
6. Otherwise cut the box in two. The claim is proven when no box is left. It is refuted only by running the whole
   program at one point. Where the program can jump, a box stands for its inside, and its faces are boxes of their own.

Only the choice of where to cut, and of what to try first, is guesswork. That can cost time, but never truth.
`check_floor` has the argument for a floor.
"""

import ast
import json
import math
import sys
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, reduce
from itertools import compress, pairwise, product, repeat
from operator import mul
from pathlib import Path
from typing import Any, Literal, NamedTuple

try:
    from flint import arb, arb_mat, arb_series, ctx, fmpq
except ImportError:  # Python would exit with 1, which means refuted.
    sys.exit(print("Undecided. The checker needs python-flint: pip install python-flint") or 2)

# A larger certificate is not read.
MOST_BYTES, MOST_WEIGHTS, MOST_CHARACTERS, MOST_VARIABLES = 8_000_000, 300_000, 50_000, 3
# The search stops after this many boxes, or sooner if they are costly: work is about the number of products computed.
MOST_BOXES, MOST_WORK = 100_000, 60_000_000
# A box is cut at most this many times. After one has been given up, this many more are searched for a refutation.
MOST_CUTS, LAST_BOXES = 500, 500
# Arb works to this many bits.
BITS = 128
# The points on a side, by the number of sides. Their Lebesgue constant is below 1 + (2/π)·ln(n), and so below 3.
POINTS, LEBESGUE = {0: 2, 1: 20, 2: 11, 3: 6}, 3

Real = Any  # A fraction or a ball.
Bounds = tuple[Real, Real]
Box = tuple[Bounds, ...]
Sum = dict[int, Real]  # The coefficient of each term. The terms are 1, π, the variables, and then the steps.
ONE, PI, X1, FIRST_STEP = 0, 1, 2, 2 + MOST_VARIABLES
ZERO, UNIT = fmpq(0), fmpq(1)


class Verdict(NamedTuple):
    result: Literal["proven", "refuted", "undecided"]
    message: str


class Unreadable(ValueError):
    """What is wrong with a certificate."""


# The functions that Arb supplies.


@dataclass(frozen=True)
class Function:
    value: Callable[[Any], Any]
    series: Callable[[Any], Any]  # Takes the series u + t to the Taylor series at u. Its constant is never used.
    is_monotone: bool = False  # On each side of 0.
    is_defined: Callable[[Real, Real], bool] = lambda low, high: True  # Between these two.
    takes_fractions: bool = False


def method(name: str, **properties: Any) -> Function:
    return Function(getattr(arb, name), getattr(arb_series, name), **properties)


def power(p: Real) -> Function:
    """A negative number has only whole powers."""
    if not (arb(p).is_integer() and abs(p) < 2**62):
        return Function(lambda u: u**p, lambda s: s ** arb(p), True, lambda low, _: low > 0 or (low >= 0 and p > 0))
    n = int(arb(p).mid().fmpq())

    def whole(u: Real) -> Real:  # Arb's own power has no value for a ball that holds 0, but that of a series does.
        return (arb_series([u], prec=1) ** n)[0] if type(u) is arb and u.contains(0) else u**n

    return Function(whole, lambda s: s**n, True, lambda low, high: n >= 0 or low > 0 or high < 0, abs(n) < 100)


def tanh_series(s: Any) -> Any:
    """By the addition formula, and from the ends of the ball, so that it stays narrow on a wide one."""
    at = s[0].lower().tanh().union(s[0].upper().tanh())
    slope = (s[0].abs_lower().sech() ** 2).union(s[0].abs_upper().sech() ** 2)
    small = 1 - 2 / ((2 * arb_series([0, s[1]], prec=s.prec)).exp() + 1)
    return at + slope * small / (1 + at * small)


def bell(s: Any, rate: Real) -> Any:
    """The same for exp(−r·(u + t)²) = exp(−r·u²)·exp(−r·t·(2u + t)), with the rate r."""
    near, far, t = s[0].abs_lower(), s[0].abs_upper(), arb_series([0, s[1]], prec=s.prec)
    return (-rate * near * near).exp().union((-rate * far * far).exp()) * (-rate * t * (2 * s[0] + t)).exp()


def bessel(name: str, order: int) -> Function:
    """2J′(n) = J(n − 1) − J(n + 1), and the same for I with a plus. So |J′| ≤ 1, and |I′| ≤ I₀."""

    def value(u: arb, n: int = order) -> arb:
        steepest = 1 if name == "besselj" else u.abs_upper().bessel_i(0)
        return (u.mid().bessel_j(n) if name == "besselj" else u.mid().bessel_i(n)) + arb(0, u.rad()) * steepest

    def series(s: Any) -> Any:
        row, sign = [value(s[0], order + k) for k in range(1 - s.prec, s.prec)], -1 if name == "besselj" else 1
        coefficients = []
        for k in range(1, s.prec + 1):
            coefficients.append(row[len(row) // 2])
            row = [(below + sign * above) / (2 * k) for below, above in zip(row, row[2:], strict=False)]
        return arb_series(coefficients, prec=s.prec)

    return Function(value, series)


FUNCTIONS = {
    **{name: method(name) for name in ("sin", "cos", "gamma")},
    **{name: method(name, is_monotone=True) for name in ("exp", "atan")},
    "gaussian": Function(lambda u: (-u * u).exp(), lambda s: bell(s, UNIT), True),
    "normcdf": Function(
        lambda u: (-u / arb(2).sqrt()).erfc() / 2, lambda s: bell(s, UNIT / 2).integral() / (2 * arb.pi()).sqrt(), True
    ),
    "ln": method("log", is_monotone=True, is_defined=lambda low, _: low > 0),
    "asin": method("asin", is_monotone=True, is_defined=lambda low, high: low >= -1 and high <= 1),
    "ln_gamma": method("lgamma", is_defined=lambda low, _: low > 0),
    "tanh": Function(arb.tanh, tanh_series, True),
    "softplus": Function(lambda u: u.exp().log1p(), lambda s: ((1 + tanh_series(s / 2)) / 2).integral(), True),
    "asinh": Function(arb.asinh, lambda s: (1 + s * s).rsqrt().integral(), True),
}
# The rest are defined by those, with the arguments u, v and w. branch(u, a, b, c) is a, b or c as u <, = or > 0.
DEFINED = """
tan = sin(u)/cos(u); cot = cos(u)/sin(u); sec = 1/cos(u); csc = 1/sin(u); sinc = sin(u)/u
acos = pi/2 - asin(u); asec = acos(1/u); acsc = asin(1/u); acot = atan(1/u); radians = pi*u/180; degrees = 180*u/pi
atan2 = where(abs(u) > abs(v), sign(u)*pi/2 - atan(v/u), atan(u/v) + where(v > 0, 0, where(u < 0, -pi, pi)))
sind = sin(radians(u)); cosd = cos(radians(u)); tand = tan(radians(u)); acoth = atanh(1/u)
sinh = (exp(u) - exp(-u))/2; cosh = (exp(u) + exp(-u))/2; sech = 1/cosh(u); csch = 1/sinh(u); coth = 1/tanh(u)
acosh = ln(u + sqrt(u - 1)*sqrt(u + 1)); atanh = (ln(1 + u) - ln(1 - u))/2; asech = acosh(1/u); acsch = asinh(1/u)
log = ln(u); log2 = ln(u)/ln(2); log10 = ln(u)/ln(10); log1p = ln(1 + u); expm1 = exp(u) - 1
sqrt = u**(1/2); cbrt = sign(u)*abs(u)**(1/3); nthroot = where(mod(v, 2) == 1, sign(u)*abs(u)**(1/v), u**(1/v))
abs = relu(u) + relu(-u); max = v + relu(u - v); min = v - relu(v - u); clip = min(max(u, v), w)
sign = branch(u, -1, 0, 1); step = branch(u, 0, 1, 1); where = branch(u, v, w, v); provided = where(v, u, 1/0)
ceil = -floor(-u); round = sign(u)*floor(abs(u) + 1/2); mod = u - v*floor(u/v); j0 = besselj(0, u); j1 = besselj(1, u)
erf = 1 - erfc(u); lgamma = where(u > 0, ln_gamma(u), ln(abs(gamma(u)))); factorial = gamma(u + 1)
normpdf = exp(-u**2/2)/sqrt(2*pi); erfc = 2*normcdf(-sqrt(2)*u); dnorm = normpdf(u); pnorm = normcdf(u)
sigmoid = (1 + tanh(u/2))/2; gelu = u*normcdf(u); silu = u*sigmoid(u); elu = relu(u) + exp(min(u, 0)) - 1
leaky_relu = (u + 99*relu(u))/100; square = u**2; cube = u**3; identity = u; jv = besselj(u, v); iv = besseli(u, v)
Lt = branch(u - v, 1, 0, 0); LtE = branch(u - v, 1, 1, 0); Gt = Lt(v, u); GtE = LtE(v, u)
Eq = branch(u - v, 0, 1, 0); NotEq = 1 - Eq(u, v); And = where(u, v, 0); Or = where(u, u, v); Not = where(u, 0, 1)
"""
DEFINITIONS = {
    name.strip(): (ast.parse(body, mode="eval").body, 1 + ("v" in letters) + ("w" in letters))
    for name, body in (each.split(" = ") for each in DEFINED.strip().replace("\n", ";").split(";"))
    for letters in [{node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}]
}
ACTIVATIONS = "step relu leaky-relu sigmoid tanh softplus gelu gaussian exp cos square cube identity".split()  # noqa: SIM905


# 1. The program.


class Step(NamedTuple):
    action: Function | Literal["product", "relu", "branch", "floor"]
    inputs: list[Sum]
    spans: Any = ()  # The bounds of each input, on the box in hand.


class Program(NamedTuple):
    steps: dict[int, Step]  # By their terms, in order.
    output: Sum


def combined(parts: Iterable[tuple[Real, Sum]], total: Sum | None = None) -> Sum:
    """A term that cancels stays, with the coefficient 0, so that 1/x − 1/x still has no value at 0."""
    total = {} if total is None else total
    for factor, part in parts:
        for term, coefficient in part.items():
            total[term] = total[term] + factor * coefficient if term in total else factor * coefficient
    return total


class Writer:
    """Writes formulas and networks as steps. A formula is parsed, and never run."""

    def __init__(self) -> None:
        self.steps, self.source = dict[int, Step](), ""

    def step(self, action: Any, *inputs: Sum) -> Sum:
        self.steps[term := FIRST_STEP + len(self.steps)] = Step(action, [*inputs])
        return {term: UNIT}

    def network(self, layers: list[tuple[list[list[fmpq]], list[fmpq], str]]) -> Sum:
        values: list[Sum] = [{X1 + axis: UNIT} for axis in range(len(layers[0][0][0]))]
        for weights, biases, activation in layers:
            sums = (
                combined([(bias, {ONE: UNIT}), *(pair for pair in zip(row, values, strict=True) if pair[0])])
                for row, bias in zip(weights, biases, strict=True)
            )
            values = [self.call(activation.replace("-", "_"), [each]) for each in sums]
        return values[0]

    def formula(self, text: str, variables: int) -> Sum:
        self.source = " ".join(text.split())
        try:
            tree = ast.parse(self.source.encode("ascii"), mode="eval").body
        except (SyntaxError, ValueError, MemoryError) as error:
            raise Unreadable(f"the formula is not a Python expression in ASCII ({error})") from error
        return self.expression(tree, {f"x{axis + 1}": {X1 + axis: UNIT} for axis in range(variables)})

    def expression(self, node: ast.expr, names: dict[str, Sum]) -> Sum:
        def read(*nodes: ast.expr) -> list[Sum]:
            return [self.expression(each, names) for each in nodes]

        match node:
            case ast.Constant(value) if type(value) in (int, float):
                typed = Decimal(value if isinstance(value, int) else self.source[node.col_offset : node.end_col_offset])
                require(abs(typed.adjusted()) <= 1000, "the formula has a number with an exponent past 1000")
                return {ONE: fmpq(*typed.as_integer_ratio())}
            case ast.Name(name) if name in (*names, "pi", "e"):
                return names.get(name) or ({PI: UNIT} if name == "pi" else self.call("exp", [{ONE: UNIT}]))
            case ast.UnaryOp(ast.UAdd() | ast.USub() as sign, operand):
                return combined([(UNIT if isinstance(sign, ast.UAdd) else -UNIT, read(operand)[0])])
            case ast.UnaryOp(ast.Not(), operand):
                return self.call("Not", read(operand))
            case ast.BinOp():
                chain = []  # A long sum nests too deeply for recursion.
                while isinstance(node, ast.BinOp):
                    chain.append(node)
                    node = node.left
                return reduce(lambda u, link: self.operate(link.op, u, *read(link.right)), chain[::-1], *read(node))
            case ast.Compare(first, signs, others):
                pairs = zip(signs, pairwise(read(first, *others)), strict=True)
                return self.call("And", [*(self.call(type(s).__name__, [*pair]) for s, pair in pairs), {ONE: UNIT}])
            case ast.BoolOp(word, operands):
                return self.call(type(word).__name__, read(*operands))
            case ast.IfExp(test, then, otherwise):
                return self.call("where", read(test, then, otherwise))
            case ast.Call(ast.Name(name), arguments, []):
                return self.call(name, read(*arguments))
        raise Unreadable(f"the formula may not hold '{self.source[node.col_offset : node.end_col_offset][:40]}'")

    def operate(self, sign: ast.operator, u: Sum, v: Sum) -> Sum:
        match sign:
            case ast.Add() | ast.Sub():
                return combined([(UNIT, u), (UNIT if isinstance(sign, ast.Add) else -UNIT, v)])
            case ast.Mult():
                u, v = (v, u) if v.keys() == {ONE} else (u, v)
                return combined([(u[ONE], v)]) if u.keys() == {ONE} else self.step("product", u, v)
            case ast.Div():
                inverse = {ONE: 1 / v[ONE]} if v.keys() == {ONE} and v[ONE] else self.step(power(-1), v)
                return self.operate(ast.Mult(), u, inverse)
            case ast.Pow() if (exponent := self.constant(v)) is not None:
                return self.step(power(exponent), u)
            case ast.Pow():
                return self.call("exp", [self.operate(ast.Mult(), v, self.call("ln", [u]))])
            case ast.Mod():
                return self.call("mod", [u, v])
        raise Unreadable("the formula's operators may only be + - * / % and **")

    def call(self, name: str, arguments: list[Sum]) -> Sum:
        if (count := len(arguments)) > 2 and name in ("max", "min", "And", "Or"):
            return reduce(lambda u, v: self.call(name, [u, v]), arguments)
        if name in ("max", "min"):  # With a constant last, max(0, u) is seen never to be negative.
            arguments = sorted(arguments, key=lambda each: each.keys() == {ONE})
        if name in DEFINITIONS and count == DEFINITIONS[name][1]:
            return self.expression(DEFINITIONS[name][0], dict(zip("uvw", arguments, strict=False)))
        if count == {"relu": 1, "floor": 1, "branch": 4}.get(name, 1 if name in FUNCTIONS else None):
            return self.step(FUNCTIONS.get(name, name), *arguments)
        if name in ("besselj", "besseli") and count == 2 and (n := self.constant(arguments[0])) in range(-100, 101):
            return self.step(bessel(name, round(float(n))), arguments[1])
        raise Unreadable(f"there is no function '{name[:40]}' for these {count} arguments")

    def constant(self, value: Sum) -> Real:
        """Its value, or None if it varies or has none. With no box, a variable has no bounds."""
        found = bounds_on(pruned(self.steps, value), ())
        return found and (found[0] if found[0] == found[1] else ball(found))


def pruned(steps: dict[int, Step], output: Sum) -> Program:
    """Without the steps that the output does not use."""
    used, pending = set(), [*output]
    while pending:
        if (term := pending.pop()) >= FIRST_STEP and term not in used:
            used.add(term)
            pending.extend(each for part in steps[term].inputs for each in part)
    return Program({term: steps[term] for term in sorted(used)}, output)


# 2. Bounds on a box. A term that may have no value somewhere on the box has no bounds.


def ball(bounds: Bounds) -> arb:
    return arb(bounds[0]).union(arb(bounds[1]))


def hull(values: list[Real]) -> Bounds | None:
    """Fractions stay exact while they are short, so that 1 − x·x/9 is exactly 0 at 3."""
    if all(type(value) is fmpq and value.height_bits() < 8 * BITS for value in values):
        return min(values), max(values)
    balls = [arb(value) for value in values]
    return (min(map(arb.lower, balls)), max(map(arb.upper, balls))) if all(map(arb.is_finite, balls)) else None


def bounds_of(value: Sum, bounds: dict[int, Bounds]) -> Bounds | None:
    low = high = ZERO
    for term, coefficient in value.items():
        if term not in bounds:
            return None
        least, most = bounds[term] if coefficient > ZERO else bounds[term][::-1]
        low, high = low + coefficient * least, high + coefficient * most
    return low, high


def taylor(function: Function, at: arb, count: int) -> list[arb] | None:
    """Balls that hold its first Taylor coefficients at every point of a ball, or None if it may not be smooth there."""
    series = function.series(arb_series([at, 1], prec=count))
    return [series[k] for k in range(count)] if all(map(arb.is_finite, series.coeffs())) else None


def image(function: Function, low: Real, high: Real) -> Bounds | None:
    if not function.is_defined(low, high):
        return None
    places: list[Real] = [ball((low, high))]
    if function.is_monotone or ((first := taylor(function, ball((low, high)), 2)) and not first[1].contains(0)):
        places = [low, high, ZERO] if function.is_monotone and not (low >= ZERO or high <= ZERO) else [low, high]
    found = hull([function.value(x if function.takes_fractions else arb(x)) for x in places])
    is_wave = function in (FUNCTIONS["sin"], FUNCTIONS["cos"])
    return (max(found[0], arb(-1)), min(found[1], arb(1))) if found and is_wave else found


def settle(step: Step) -> Sum | Bounds | None:
    """A sum that equals the step on the box, or else the step's bounds."""
    action, inputs, (first, *others) = step
    if not first:
        return None
    low, high = first
    if isinstance(action, Function):
        return image(action, low, high)
    if action == "product":
        return hull([u * v for u in first for v in others[0]]) if others[0] else None
    if action == "relu":
        return inputs[0] if low >= ZERO else {} if high <= ZERO else hull([ZERO, high])
    if action == "floor":
        return hull([arb(low).floor(), arb(high).floor()])
    # A sloping plane is least and greatest only on the faces of a box, which are checked apart.
    slopes = low < high and all(term == ONE or X1 <= term < FIRST_STEP for term in inputs[0])
    may_be_zero = not (low > ZERO or high < ZERO or (slopes and (low >= ZERO or high <= ZERO)))
    possible = (not low >= ZERO, may_be_zero, not high <= ZERO)
    arms, ends = list(compress(inputs[1:], possible)), list(compress(others, possible))
    if all(arm == arms[0] for arm in arms):
        return arms[0]
    return hull([end for each in ends for end in each]) if all(ends) else None


def narrowed(program: Program, box: Box) -> tuple[Program, dict[int, Bounds]]:
    """The program with its settled steps replaced, and the bounds of its terms."""
    bounds = {ONE: (UNIT, UNIT), PI: (arb.pi(), arb.pi()), **dict(enumerate(box, X1))}
    steps, settled = {}, dict[int, Sum]()

    def replaced(value: Sum) -> Sum:
        if settled.keys().isdisjoint(value):
            return value
        return combined((coefficient, settled.get(term, {term: UNIT})) for term, coefficient in value.items())

    def step_of(action: Any, inputs: list[Sum]) -> Step:
        return Step(action, inputs, [bounds_of(each, bounds) for each in inputs])

    for term, (action, inputs, _) in program.steps.items():
        found = settle(step := step_of(action, [replaced(each) for each in inputs]))
        if action == "floor" and isinstance(found, tuple) and found[1] - found[0] <= 1 and abs(found[1]) < 2**62:
            k = found[1].fmpq()  # One stair is a branch, which can be settled.
            rise = combined([(UNIT, step.inputs[0]), (-k, {ONE: UNIT})])
            found = settle(step := step_of("branch", [rise, {ONE: k - 1}, {ONE: k}, {ONE: k}]))
        if isinstance(found, dict):
            settled[term] = found
        else:
            steps[term] = step
            bounds |= {term: found} if found else {}
    return pruned(steps, replaced(program.output)) if settled else Program(steps, program.output), bounds


def bounds_on(program: Program, point: Iterable[fmpq]) -> Bounds | None:
    program, bounds = narrowed(program, tuple((x, x) for x in point))
    return bounds_of(program.output, bounds)


# 3. The smooth function F that stands in for the program on a box.


class StandIn:
    def __init__(self, program: Program, bounds: dict[int, Bounds], order: int) -> None:
        self.order, self.output = order, dict(program.output)
        self.smooth: list[tuple[int, Step, Any]] = []  # With a product's two factors, or a function's Taylor series.
        self.rough: dict[int, arb] = {}  # The constant for each rough step.
        for term, step in reversed([each for each in program.steps.items() if each[0] in bounds]):
            if step.action == "product":
                self.smooth.append((term, step, [ball(each) for each in step.spans]))
            elif isinstance(step.action, Function) and (found := taylor(step.action, ball(step.spans[0]), order + 1)):
                self.smooth.append((term, step, arb_series([0, *found[1:]], prec=order + 1)))
            else:
                self.rough[term] = ball(bounds[term])
                if step.action == "relu" and term in self.output:
                    self.straighten(term, step.inputs[0], *map(arb, step.spans[0]))
        self.smooth.reverse()

    def straighten(self, term: int, z: Sum, low: arb, high: arb) -> None:
        """For any slope from 0 to 1, max(z, 0) − slope·z is least at 0, where it is 0, and greatest at an end."""
        if 0 <= (slope := (high / (high - low)).mid()) <= 1:
            weight, gap = self.output.pop(term), arb(0).union((1 - slope) * high).union(-slope * low)
            combined([(weight * slope, z), (weight, {ONE: gap})], self.output)

    def __call__(self, points: list[tuple[arb, ...]]) -> list[arb]:
        values: dict[int, Any] = {term: repeat(each) for term, each in {PI: arb.pi(), **self.rough}.items()}
        values.update(enumerate(zip(*points, strict=True), X1))

        def total(value: Sum) -> list[arb]:
            sums = [arb(value.get(ONE, 0))] * len(points)
            for term, factor in ((term, arb(coefficient)) for term, coefficient in value.items() if term != ONE):
                sums = [so_far + factor * each for so_far, each in zip(sums, values[term], strict=False)]
            return sums

        for term, (action, inputs, _), _ in self.smooth:
            values[term] = list(map(action.value if isinstance(action, Function) else mul, *map(total, inputs)))
        return total(self.output)

    def series(self, axis: int, radius: fmpq) -> Any:
        """Balls that hold F's Taylor coefficients in t along an axis, anywhere on the box. The constant is left out."""
        nothing = arb_series([], prec=self.order + 1)
        changes = {X1 + axis: arb_series([0, radius], prec=self.order + 1)}

        def total(value: Sum) -> Any:
            return sum([changes[term] * factor for term, factor in value.items() if term in changes], nothing)

        for term, (action, inputs, _), known in self.smooth:
            u = total(inputs[0])
            if action == "product":
                v = total(inputs[1])
                changes[term] = (u + known[0]) * v + u * known[1]
            elif u.length():
                changes[term] = known(u)
        return total(self.output)


# 4 and 5. Interpolation.


@cache
def interpolation(n: int) -> tuple[list[arb], arb_mat, list[arb_mat]]:
    """The points, scaled to [0, 1]; the matrix from values there to Bernstein coefficients; and those of each half."""
    points = [(1 - arb(fmpq(j, n - 1)).cos_pi()) / 2 for j in range(n)]
    basis = [[math.comb(n - 1, k) * math.prod([t] * k + [1 - t] * (n - 1 - k)) for k in range(n)] for t in points]
    left = [[fmpq(math.comb(j, k), 2**j) for k in range(n)] for j in range(n)]
    return points, arb_mat(basis).inv(), [arb_mat(left), arb_mat([row[::-1] for row in left[::-1]])]


def along_first_axis(matrix: arb_mat, grid: list[arb]) -> list[arb]:
    """The matrix applied along the first axis of a grid of numbers, which then becomes its last."""
    return list((matrix * arb_mat(matrix.nrows(), len(grid) // matrix.nrows(), grid)).transpose().entries())


# 6. The search.


class Search:
    def __init__(self, program: Program, domain: Box, bound: fmpq) -> None:
        self.program, self.domain, self.bound = program, domain, bound
        self.boxes, self.work, self.most_boxes = 0, 0, MOST_BOXES
        self.trouble = ""  # Why the claim can no longer be proven.

    def run(self) -> Verdict:
        sides = [{side, *((end, end) for end in side if can_jump(self.program))} for side in self.domain]
        pending = deque((box, self.program, 0) for box in product(*map(sorted, sides)))
        while pending and self.boxes < self.most_boxes and self.work < MOST_WORK:
            box, program, cuts = pending.popleft()
            self.boxes += 1
            self.spend(program, 10)
            program, bounds = narrowed(program, box)
            found = bounds_of(program.output, bounds)
            if found and self.allows(ball(found)):
                continue
            centre = [(low + high) / 2 for low, high in box]
            doubts, corners = self.examine(program, box, bounds) if found else ([0.0] * len(box), [])
            if doubts is None:
                continue
            suspects = [*corners[:1], centre] if corners or not found else []
            if refuted := next(filter(None, map(self.refutation, suspects)), None):
                return refuted
            is_last = cuts == MOST_CUTS or all(low == high for low, high in box)
            if not self.trouble and (is_last or not (found or bounds_on(program, centre))):
                cause = "the error is too close to the bound, or jumps" if found else "the formula may have no value"
                self.trouble, self.most_boxes = f"Near {place(centre)}, {cause}.", self.boxes + LAST_BOXES
            # Wide boxes go first, or a false claim could draw the search into one point for ever. But a box that may
            # hold a pole or a hole is followed down at once, so as to find the place.
            parts = [] if is_last else [(part, program, cuts + 1) for part in self.cut(program, box, doubts)]
            (pending.extend if found or self.trouble else pending.extendleft)(parts)
        if pending and not self.trouble:
            self.trouble = f"Near {place(low for low, _ in pending[-1][0])}, the budget ended at {self.boxes:,} boxes."
        proof = f"The error is at most {float(self.bound)} everywhere (boxes used: {self.boxes:,})."
        return Verdict("undecided", self.trouble) if self.trouble else Verdict("proven", proof)

    def spend(self, program: Program, runs: int) -> None:
        self.work += runs * (len(program.output) + sum(len(step.inputs[0]) + 3 for step in program.steps.values()))

    def allows(self, error: arb) -> bool:
        return bool(abs(error) <= self.bound)

    def examine(self, program: Program, box: Box, bounds: dict[int, Bounds]) -> tuple[list[float] | None, list[Any]]:
        """None if the box is done, or else how much each axis is to blame; and corners that seem past the bound."""
        free = [axis for axis, (low, high) in enumerate(box) if low < high]
        is_bent = any(step.action in ("relu", "branch", "floor") for step in program.steps.values())
        smooth = StandIn(program, bounds, n := 2 if is_bent else POINTS[len(free)])
        series = [smooth.series(axis, (high - low) / 2) for axis, (low, high) in enumerate(box)]
        sag = sum(each[2] for each in series) * arb(-1).union(0)  # For two points, Π(t − t_j) is t² − 1.
        corners = smooth(list(product(*[(arb(low), arb(high)) for low, high in box])))
        if all(self.allows(value + sag) for value in corners):
            return None, []
        suspects = list(compress(product(*box), [abs(value) > self.bound for value in corners]))
        if n > 2 and not smooth.rough and not suspects:
            error = sum(each[n] for each in series) * arb(0, 4) / 2**n * LEBESGUE ** (len(free) - 1)
            if self.allows(100 * error) and self.interpolates(program, smooth, box, error):
                return None, []
        # A rough step is blamed on the axes that it depends on, and most on those that have been cut least.
        used = pruned(program.steps, smooth.rough).steps.values()
        terms, order = {term for step in used for each in step.inputs for term in each}, 2 if smooth.rough else n
        blurs = [float(corners[0].rad()) * self.share(box, axis) * (X1 + axis in terms) for axis in range(len(box))]
        return [float(each[order].abs_upper()) + blur for each, blur in zip(series, blurs, strict=True)], suspects

    def interpolates(self, program: Program, smooth: StandIn, box: Box, error: arb) -> bool:
        """Whether P + error is within the bound. Halving the box brings P's coefficients closer to its values."""
        points, to_bernstein, halves = interpolation(n := smooth.order)
        sides = [[low + (high - low) * t for t in points] if low < high else [arb(low)] for low, high in box]
        grid, free = smooth(list(product(*sides))), sum(low < high for low, high in box)
        self.spend(program, len(grid))
        for _ in range(free):
            grid = along_first_axis(to_bernstein, grid)
        room, pending = self.bound - error.abs_upper(), [(grid, 0)]
        while pending:
            grid, cuts = pending.pop()
            self.work += n**free
            if not all(abs(each) <= room for each in grid):
                # The first and the last coefficient are values of P, which no halving can change.
                if not (abs(grid[0]) < room and abs(grid[-1]) < room) or cuts > 8 * free or self.work > MOST_WORK:
                    return False
                pending.extend((along_first_axis(half, grid), cuts + 1) for half in halves)
        return True

    def share(self, box: Box, axis: int) -> float:
        return float((box[axis][1] - box[axis][0]) / (self.domain[axis][1] - self.domain[axis][0] or 1))

    def cut(self, program: Program, box: Box, doubts: list[float]) -> list[Box]:
        """Exactly at a corner or a jump that lies across one axis, or else in the middle of the axis most to blame."""
        free, corners = [axis for axis, (low, high) in enumerate(box) if low < high], []
        for action, (z, *_), (ends, *_) in program.steps.values():
            axes = [axis for axis in free if z.get(X1 + axis)]
            if action in ("relu", "branch") and len(axes) == 1 and max(z) < FIRST_STEP and PI not in z:
                (low, high), slope = box[axes[0]], z[X1 + axes[0]]
                corners.append((axes[0], (low if slope > 0 else high) - ends[0] / slope))
        axis = max(free, key=lambda axis: (doubts[axis], self.share(box, axis)))
        axis, at = sorted(corners)[len(corners) // 2] if corners else (axis, (box[axis][0] + box[axis][1]) / 2)
        sides = [(box[axis][0], at), (at, box[axis][1]), *[(at, at)] * can_jump(program)]
        return [(*box[:axis], side, *box[axis + 1 :]) for side in sides]

    def refutation(self, point: list[fmpq]) -> Verdict | None:
        """The nearest floats are tried first, as anyone can put those into the network."""
        for each in dict.fromkeys([tuple(exact(float(x)) for x in point), tuple(point)]):
            self.spend(self.program, 10)
            if (found := bounds_on(self.program, each)) and (found[0] > self.bound or found[1] < -self.bound):
                size = abs(ball(found)).lower().str(6, radius=False)
                return Verdict("refuted", f"At {place(each, True)} the error is {size}, over {float(self.bound)}.")
        return None


def can_jump(program: Program) -> bool:
    return any(step.action in ("branch", "floor") for step in program.steps.values())


def place(point: Iterable[fmpq], exactly: bool = False) -> str:
    written = (str(x) if exactly and exact(float(x)) != x else repr(float(x)) for x in point)
    return ", ".join(f"x{axis} = {x}" for axis, x in enumerate(written, 1))


def check_floor(floor: Any, formula: Program, domain: Box, activation: str) -> Verdict:
    """No hidden layer of m nodes has a worst error below the floor, given m + 1 groups of points in order.

    Each node bends or jumps within at most one group, so on some group the network is straight (ReLUs, with three
    points) or constant (steps, with two). There Σ w_i·f(x_i) = 0, for the weights w_i = 1/Π(x_i − x_j) of a divided
    difference. So |Σ w_i·g(x_i)| = |Σ w_i·(f − g)(x_i)|, which is at most Σ|w_i| times the worst error.
    """
    size = {"step": 2, "relu": 3, "leaky-relu": 3}.get(activation, 0)
    require(size and len(domain) == 1 and isinstance(floor, dict), "a floor is for ReLUs or steps in one variable")
    value, groups = arb(exact(floor.get("value"))), rows(floor.get("points"), size, "the floor's points")
    require(floor.get("nodes") == len(groups) - 1, "a floor needs one more group of points than it has nodes")
    in_order = all(a <= b for a, b in pairwise([domain[0][0], *(x for group in groups for x in group), domain[0][1]]))
    require(in_order and all(len({*group}) == size for group in groups), "the floor's points must rise, in the domain")
    require(len(groups) * size * len(formula.steps) <= MOST_WORK / 100, "the floor has too many points")
    for group in groups:
        weights = [1 / math.prod([x - other for other in group if other != x], start=UNIT) for x in group]
        values = [ball(bounds_on(formula, [x]) or (math.nan, math.nan)) for x in group]
        if not abs(sum(map(mul, weights, values), arb(0))) >= value * sum(abs(w) for w in weights):
            return Verdict("undecided", f"But the points near {place(group[:1])} do not show the floor.")
    return Verdict("proven", f"No hidden layer of {len(groups) - 1:,} such nodes gets below {float(value)}.")


# Reading a certificate. Its numbers are floats, and each is taken exactly.


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Unreadable(fault)


def exact(number: Any) -> fmpq:
    require(type(number) is float and math.isfinite(number), f"{str(number)[:40]} stands where a finite number should")
    return fmpq(*number.as_integer_ratio())


def rows(value: Any, length: int, name: str) -> list[list[fmpq]]:
    is_table = isinstance(value, list) and value and all(isinstance(row, list) and len(row) == length for row in value)
    require(is_table, f"{name} must be a list of rows, with {length} numbers in each")
    return [[exact(number) for number in row] for row in value]


def layers_of(network: Any, inputs: int) -> list[tuple[list[list[fmpq]], list[fmpq], str]]:
    listed = network.get("layers") if isinstance(network, dict) else None
    require(isinstance(listed, list) and all(isinstance(each, dict) for each in listed), "the network needs layers")
    layers, count = [], 0
    for number, layer in enumerate(listed or [], 1):
        weights, activation = layer.get("weights"), layer.get("activation")
        count += inputs * len(weights) if isinstance(weights, list) else 0
        require(count <= MOST_WEIGHTS, f"the network has over {MOST_WEIGHTS:,} weights")
        require(activation in ACTIVATIONS, f"layer {number} needs one of the activations {', '.join(ACTIVATIONS)}")
        weights = rows(weights, inputs, f"the weights of layer {number}")
        inputs = len(weights)
        layers.append((weights, rows([layer.get("biases")], inputs, f"[the biases of layer {number}]")[0], activation))
    require(layers and inputs == 1, "the network's last layer must have one node")
    return layers


def decide(content: bytes) -> Verdict:
    require(len(content) <= MOST_BYTES, f"it has over {MOST_BYTES:,} bytes")
    claim = json.loads(content, parse_int=float)
    require(isinstance(claim, dict) and claim.get("format") == "approxlab-certificate", "its format is not named")
    require(type(claim.get("version")) is float and claim["version"] == 1, "this checker reads only version 1")
    require({"formula", "domain", "network", "bound"} <= claim.keys(), "it needs a formula, domain, network and bound")
    text, bound = claim["formula"], exact(claim["bound"])
    domain = tuple((low, high) for low, high in rows(claim["domain"], 2, "the domain"))
    require(len(domain) <= MOST_VARIABLES, f"it has over {MOST_VARIABLES} variables")
    require(bound >= 0 and all(low <= high for low, high in domain), "its bound, or an interval's length, is negative")
    require(isinstance(text, str) and len(text) <= MOST_CHARACTERS, f"give a formula of up to {MOST_CHARACTERS} signs")
    layers, writer = layers_of(claim["network"], len(domain)), Writer()
    g, f = writer.formula(text, len(domain)), writer.network(layers)
    floor = claim.get("floor") and check_floor(claim["floor"], pruned(writer.steps, g), domain, layers[0][2])
    verdict = Search(pruned(writer.steps, combined([(UNIT, f), (-UNIT, g)])), domain, bound).run()
    return Verdict(floor.result, f"{verdict.message} {floor.message}") if floor and verdict[0] == "proven" else verdict


def check(content: bytes) -> Verdict:
    """The verdict on a certificate's bytes. No fault, in them or in this file, can pass for a refutation."""
    settings = ctx.prec, ctx.cap
    ctx.prec, ctx.cap = BITS, max(POINTS.values()) + 2
    try:
        return decide(content)
    except (Unreadable, json.JSONDecodeError, UnicodeDecodeError, RecursionError) as fault:
        return Verdict("undecided", f"The certificate cannot be read: {fault}.")
    except Exception as error:
        return Verdict("undecided", f"The checker failed, which says nothing of the claim: {error!r}.")
    finally:
        ctx.prec, ctx.cap = settings


def main(path: str) -> int:
    try:
        with Path(path).open("rb") as file:
            result, message = check(file.read(MOST_BYTES + 1))
    except OSError as error:
        result, message = "undecided", f"The certificate cannot be read: {error}."
    print(f"{result.capitalize()}. {message}".encode("ascii", "backslashreplace").decode())
    return ("proven", "refuted", "undecided").index(result)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else print("Usage: python checker.py FILE") or 2)
