"""Where a traced formula changes from one case to another. Random points would miss a case that is narrow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.formula.tree import Apply, Node, Number, apply, minus, walk
from approxlab.rigorous import evaluate

# Each condition is followed to at most this many of the places where it changes.
MOST_CROSSINGS = 12
# A crossing is closed in on by cutting its bracket into PARTS, ROUNDS times over, which reaches neighbouring floats.
PARTS, ROUNDS = 32, 11
# The search for a narrow case takes at most DESCENT_STEPS steps, and tries DESCENT_TRIES points at each.
DESCENT_STEPS, DESCENT_TRIES = 200, 128
# Its radius starts at the first of these shares of the box, and it ends below the second.
FIRST_RADIUS, LAST_RADIUS = 0.2, 1e-15
# A place is also tried with this many decimals, since people write conditions at round numbers.
ROUND_DECIMALS = 10


@dataclass(frozen=True)
class Condition:
    """The formula takes another case where `test` changes sign, or for a staircase, where it changes at all."""

    test: Node
    may_jump: bool = False
    is_staircase: bool = False
    is_divisor: bool = False


def conditions_of(tree: Node) -> list[Condition]:
    """The innermost come first, since the places that they lead to help to find the others."""
    nodes = [node for node, _ in sorted(walk(tree), key=lambda each: -each[1]) if isinstance(node, Apply)]
    return list(dict.fromkeys(condition for node in nodes for condition in _conditions_at(node)))


def _conditions_at(node: Apply) -> Iterator[Condition]:
    first, last = node.arguments[0], node.arguments[-1]
    match node.operation:
        case "<" | ">" | "≤" | "≥":
            yield Condition(minus(first, last), may_jump=True)
        case "sign" | "step" | "atan2":
            yield Condition(first, may_jump=True)
        case "floor" | "ceil":
            yield Condition(node, may_jump=True, is_staircase=True)
        case "mod":
            yield Condition(apply("floor", apply("/", first, last)), may_jump=True, is_staircase=True)
        case "max" | "min":
            yield Condition(minus(first, last))
        case "/":
            yield Condition(last, is_divisor=True)
        case "^" if not (isinstance(last, Number) and last.value.is_integer()):
            yield Condition(first, is_divisor=not isinstance(last, Number))
        case "ln" | "log2" | "log10":
            yield Condition(first, is_divisor=True)
        case "abs" | "sqrt":
            yield Condition(first)
        case "asin" | "acos" | "atanh" | "acosh" | "log1p":
            yield Condition(minus(apply("abs", first), 1))


@dataclass(frozen=True)
class Search:
    intervals: Mapping[str, Array]

    @property
    def box(self) -> Array:
        return np.array(list(self.intervals.values()))

    def values(self, node: Node, points: Array) -> Array:
        coordinates = dict(zip(self.intervals, np.moveaxis(points, -1, 0), strict=True))
        return np.broadcast_to(evaluate.values(node, coordinates), points.shape[:-1])

    def places(self, condition: Condition, known: Array) -> Array:
        """Points at which the condition changes, or comes nearest to it."""
        nearest = known[:0]
        if not condition.is_staircase and not {-1, 1} <= set(self._cases(condition, known).tolist()):
            nearest = self._nearest_to_zero(condition.test, known)
        known = np.unique(np.vstack([known, nearest]), axis=0)
        changes = np.flatnonzero(np.diff(self._cases(condition, known)))
        changes = changes[np.unique(np.linspace(0, len(changes) - 1, min(len(changes), MOST_CROSSINGS)).astype(int))]
        places = np.vstack([*self._closed_in(condition, known[changes], known[changes + 1]), nearest])
        return np.vstack([places, self._rounded(places)])

    def _cases(self, condition: Condition, points: Array) -> Array:
        """A number for each case. Having no value is a case too."""
        values = self.values(condition.test, points)
        return np.nan_to_num(values if condition.is_staircase else np.sign(values), nan=0.5)

    def _rounded(self, points: Array) -> Array:
        rounded: Array = np.clip(points.round(ROUND_DECIMALS) + 0.0, *self.box.T)  # Adding 0 turns −0 into 0.
        return rounded

    def _closed_in(self, condition: Condition, before: Array, after: Array) -> tuple[Array, Array]:
        rows = np.arange(len(before))
        for _ in range(ROUNDS if len(rows) else 0):
            between = np.linspace(before, after, PARTS + 1)
            cases = self._cases(condition, between)
            changed = np.maximum((cases != cases[0]).argmax(axis=0), 1)
            before, after = between[changed - 1, rows], between[changed, rows]
        return before, after

    def _nearest_to_zero(self, test: Node, known: Array) -> Array:
        """For a test that was seen with one sign only: the point at which it has gone farthest towards the other."""
        sign = -1 if (self.values(test, known) < 0).any() else 1
        low, high = self.box.T
        generator, radius = np.random.default_rng(0), FIRST_RADIUS
        best: Array = known[[self._lowest(sign, test, known)]]
        for _ in range(DESCENT_STEPS):
            steps = radius * (high - low) * generator.uniform(-1, 1, (DESCENT_TRIES, len(low)))
            near = np.vstack([best, self._rounded(best), np.clip(best + steps, low, high)])
            best = near[[lowest := self._lowest(sign, test, near)]]
            radius *= 0.9 if lowest else 0.25  # It shrinks quickly only when no step gains.
            if radius < LAST_RADIUS:
                break
        return best

    def _lowest(self, sign: int, test: Node, points: Array) -> int:
        return int(np.nan_to_num(sign * self.values(test, points), nan=np.inf).argmin())
