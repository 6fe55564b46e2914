"""From text to the reading that is taken, and to the other natural readings, if there are any."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from approxlab.formula.products import factors, shallow
from approxlab.formula.render import as_text
from approxlab.formula.tree import Apply, Node, Variable, walk
from approxlab.limits import LIMITS
from approxlab.reading.checks import check_tree, check_variables
from approxlab.reading.doubts import Doubt, Doubts
from approxlab.reading.indexing import with_indices
from approxlab.reading.letters import with_functions
from approxlab.reading.lexer import tokenize
from approxlab.reading.parser import parse
from approxlab.reading.wrapping import unwrap, without_trailing_comment
from approxlab.refusal import Notice, Refusal
from approxlab.rigorous.constants import fold_constants

# These doubts are about a comma. If its usual reading is refused, the other reading is taken.
COMMAS = frozenset([Doubt.SEPARATOR, Doubt.DECIMAL])
# A warning quotes this many characters of a reading, which is about three lines.
QUOTED = 200


@dataclass(frozen=True)
class Interpretation:
    tree: Node
    names: dict[str, str]  # For each variable that was renamed, what the text calls it.
    manner: str = ""  # What sets it apart from the other readings.

    @property
    def text(self) -> str:
        """It reads back as this tree, and in no other way."""
        text = as_text(self.tree)
        return text if re.search(r"\bx1\b", text) else re.sub(r"\bx(?=[0-9])", "x_", text)

    def described(self, with_names: bool) -> str:
        text = self.text if len(self.text) <= QUOTED else self.text[:QUOTED] + "…"
        names = " and ".join(f"{origin} is {variable}" for variable, origin in self.names.items())
        return f"{text}, {self.manner}" + (f" ({names})" if with_names and 0 < len(names) <= QUOTED else "")


@lru_cache(maxsize=256)
def interpretations(text: str) -> tuple[Interpretation, ...]:
    """The reading that is taken comes first."""
    if len(text) > LIMITS.formula_length:
        raise Refusal(
            f"The formula has {len(text):,} characters. Shorten it to {LIMITS.formula_length:,}.", kind="formula"
        )
    try:
        return _with_either_comma(text)
    except Refusal as refusal:
        if (uncommented := without_trailing_comment(text)) == text:
            raise
        try:
            return _with_either_comma(uncommented)
        except Refusal:
            raise refusal from None


def ambiguity(formula: str | None, activations: Iterable[str] = ()) -> tuple[Notice, ...]:
    """One warning for all the texts of a request, or none if each has a single reading."""
    texts = [("formula", formula)] if formula else []
    texts += [("activation", text) for text in dict.fromkeys(activations)]
    message = " ".join(_both_ways(found, subject) for subject, text in texts if len(found := interpretations(text)) > 1)
    return (Notice("ambiguous", message),) if message else ()


def _both_ways(readings: tuple[Interpretation, ...], subject: str) -> str:
    with_names = any(reading.names != readings[0].names for reading in readings)
    taken, *others = (reading.described(with_names) for reading in readings)
    return (
        f"The {subject} has {'two' if len(others) == 1 else 'several'} natural readings. "
        f"It was read as {taken}. It could also mean {'; or '.join(others)}."
    )


def _with_either_comma(text: str) -> tuple[Interpretation, ...]:
    doubts = Doubts()
    try:
        taken = _read(text, doubts)
    except Refusal as refusal:
        if not COMMAS.intersection(doubts.met):
            raise
        doubts = Doubts(COMMAS)
        try:
            taken = _read(text, doubts)
        except Refusal as second:
            # The reading that got further names the real cause.
            raise max(refusal, second, key=lambda each: each.span or (len(text), 0)) from None
    return _with_others(text, taken, doubts)


def _with_others(text: str, taken: Interpretation, doubts: Doubts) -> tuple[Interpretation, ...]:
    """Each kind of doubt is reversed alone, and then all of them together."""
    others: list[Interpretation] = []
    seen = {_outline(taken.tree)} if doubts.met else set()

    def differs(kinds: list[Doubt]) -> bool:
        try:
            other = _read(text, Doubts(doubts.reversed.union(kinds)))
            fold_constants(other.tree)
        except Refusal:
            return False
        if (outline := _outline(other.tree)) in seen:
            return False
        seen.add(outline)
        others.append(Interpretation(other.tree, other.names, _manner(kinds, 1)))
        return True

    real = [doubt for doubt in doubts.met if doubt not in doubts.reversed and differs([doubt])]
    if len(real) > 1:
        differs(real)
    return Interpretation(taken.tree, taken.names, _manner(real, 0)), *others


def _manner(kinds: list[Doubt], side: int) -> str:
    return " and ".join(dict.fromkeys(kind.value[side] for kind in kinds))


def _outline(node: Node) -> str:
    """The same for two trees that differ only in the order of terms or factors."""
    if not isinstance(node, Apply):
        return as_text(node)
    parts = [_outline(part) for part in (factors(node) if node.operation == "*" else node.arguments)]
    return f"{node.operation}({','.join(sorted(parts) if node.operation in ('+', '*', 'max', 'min') else parts)})"


def _with_flat_sums(node: Node) -> Node:
    """(a + b) + c is written out as a + b + c, which reads back as one sum."""
    if not isinstance(node, Apply):
        return node
    first, *rest = map(_with_flat_sums, node.arguments)
    joins = isinstance(first, Apply) and first.operation == node.operation == "+"
    return Apply(node.operation, (*(first.arguments if isinstance(first, Apply) and joins else [first]), *rest))


def _read(text: str, doubts: Doubts) -> Interpretation:
    source = unwrap(text)
    tokens = with_functions(tokenize(source, doubts), source.text)
    counters = {tokens[at + 3].text for at, token in enumerate(tokens[:-3]) if token.text in ("∑", "∏")}
    tokens = with_indices(tokens, source, doubts, counters)
    check_variables(tokens, counters)
    tree = shallow(parse(tokens, source, doubts), LIMITS.formula_depth)
    check_tree(tree, tokens, counters)
    tree = _with_flat_sums(tree)
    used = {node.name for node, _ in walk(tree) if isinstance(node, Variable)}
    if not used and any(definition.name == "x" for definition in source.definitions):
        raise Refusal("x is given a value, so the formula has no variable. Remove that definition.", kind="formula")
    renamed = {t.text: t.origin for t in reversed(tokens) if t.kind == "variable" and t.origin not in ("", t.text)}
    in_order = sorted(used.intersection(renamed), key=lambda name: (len(name), name))
    return Interpretation(tree, {name: renamed[name] for name in in_order})
