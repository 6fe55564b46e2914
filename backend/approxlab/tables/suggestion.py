"""Which columns are most likely x and y."""

import re
from itertools import combinations

import numpy as np

from approxlab.limits import LIMITS
from approxlab.tables.columns import Column

# A column with one of these names only numbers the rows.
COUNTER = re.compile(r"index|idx|id|row|rownames?|no\.?|nr\.?|#|obs|unnamed: 0|\.\.\.1", re.IGNORECASE)
# A column with one of these names is a part of a date, if its values repeat.
CALENDAR = re.compile(r"year|yr|month|mon|mo|week|day|hour|minute|second", re.IGNORECASE)
# A column with such a name holds the time, and so is a likely input.
TIMELIKE = re.compile(r"\b(?:time|date|timestamp|zeit|datum|temps)(?:\b|_)|^t(?:\b|_[mµun]?s$)", re.IGNORECASE)
# A column with such a name may hold the time that has passed.
ELAPSED = re.compile(r"\b(?:elapsed|seconds|secs?|millis|ms|tiempo|tempo|tijd)(?:\b|_)", re.IGNORECASE)
# A column with one of these names is the output.
OUTPUT = re.compile(
    r"(?:targets?|outputs?|out|response|outcome|result|dependent|y[ _](?:true|obs|data|train)|f\(.*\))"
    r"(?:[ _]?(?:value|variable|var|\d))?(?:\s*[(\[].*)?",
    re.IGNORECASE,
)
# In the last column such a name marks the output. Elsewhere the column names the rows.
LABELS = ("label", "labels")
# Columns with names such as `x1` and `feature_2` are the inputs.
NUMBERED_INPUT = re.compile(r"(?:x|in|input|feature|feat)[ _]?\d+(?:\s*[(\[].*)?", re.IGNORECASE)
# Two columns are a grid's axes if this share of their combinations occurs. The share is empirical.
LEAST_SHARE_OF_GRID = 0.75


def suggest(columns: list[Column]) -> tuple[int, int]:
    choices = list(range(len(columns)))
    for unlikely in (_is_aside, _counts_rows, _is_constant, _is_part_of_a_date):
        if len(likely := [index for index in choices if not unlikely(columns[index])]) >= 2:
            choices = likely

    def called(letter: str) -> int | None:
        pattern = re.compile(rf"(?:^|\s){letter}\d?(?:\s*[(\[].*)?$", re.IGNORECASE)
        return next((index for index in choices if pattern.search(columns[index].name)), None)

    x, y = called("x"), called("y")
    if y is None:
        y = next((index for index in choices if index != x and OUTPUT.fullmatch(columns[index].name)), None)
    if y is None and columns[choices[-1]].name.lower() in LABELS and x != choices[-1]:
        y = choices[-1]
    clock = next((index for index in choices if index not in (x, y) and _is_clock(columns[index])), None)
    if x is not None and clock is not None and not (clock > x and _is_monotonic(columns[x])):
        # Then x, y and z are a moving thing's coordinates, and each is a function of time.
        wanders = not _is_monotonic(columns[x])
        if (clock < x and (wanders or y is None)) or called("z") is not None:
            return clock, x
    if x is None or x == y:
        others = [index for index in choices if index != y]
        timely = (index for index in others if _is_dated(columns[index]) or TIMELIKE.search(columns[index].name))
        x = next(timely, None)
    axes = _grid_axes(columns, choices)
    if x in axes and y in axes and len(axes) == len(choices) - 1:  # As for z over a grid of x and y.
        y = None
    if x is None:
        x = axes[0] if len(axes) == len(choices) - 1 > 1 else next(index for index in choices if index != y)
    if y is None:
        numbered = [index for index in choices if NUMBERED_INPUT.fullmatch(columns[index].name)]
        inputs = [index for group in (axes, numbered) if x in group for index in group]
        rest = sorted((index for index in choices if index != x), key=lambda index: (index in inputs, index < x))
        y = min(rest, key=lambda index: _is_dated(columns[index]) or _is_part_of_a_date(columns[index]))
    return x, y


def _grid_axes(columns: list[Column], choices: list[int]) -> list[int]:
    """The columns whose values were set, and not measured: each of one's values comes with each of another's."""
    if not 2 < len(choices) <= LIMITS.inputs + 1:
        return []
    codes = {index: np.unique(columns[index].values, return_inverse=True)[1] for index in choices}
    axes: set[int] = set()
    for one, other in combinations(choices, 2):
        levels = int(codes[other].max()) + 1
        size = (int(codes[one].max()) + 1) * levels
        if LEAST_SHARE_OF_GRID * size <= len(codes[one]):
            counts = np.bincount(codes[one] * levels + codes[other], minlength=size)
            if np.mean(counts == counts.max()) >= LEAST_SHARE_OF_GRID:
                axes |= {one, other}
    return sorted(axes)


def _is_aside(column: Column) -> bool:
    return column.aside


def _is_dated(column: Column) -> bool:
    return column.kind != "number"


def _is_monotonic(column: Column) -> bool:
    values = column.values[~np.isnan(column.values)]
    return bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())


def _is_clock(column: Column) -> bool:
    timely = _is_dated(column) or TIMELIKE.search(column.name) or ELAPSED.search(column.name)
    return bool(timely) and _is_monotonic(column)


def _counts_rows(column: Column) -> bool:
    whole = bool((column.values % 1 == 0).all()) and len(np.unique(column.values)) == len(column.values)
    return whole and (
        bool(COUNTER.fullmatch(column.name))
        or (not column.named and float(np.ptp(column.values)) < 2 * len(column.values))
    )


def _is_constant(column: Column) -> bool:
    return bool(np.nanmin(column.values) == np.nanmax(column.values))


def _is_part_of_a_date(column: Column) -> bool:
    """Such as a year that repeats for each of its months."""
    return bool(CALENDAR.fullmatch(column.name)) and len(np.unique(column.values)) < len(column.values)
