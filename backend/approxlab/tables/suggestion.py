"""Which columns are most likely x and y."""

import re

import numpy as np

from approxlab.tables.columns import Column

COUNTER = re.compile(r"index|idx|id|row|rownames?|no\.?|nr\.?|#|obs|unnamed: 0|\.\.\.1", re.IGNORECASE)
CALENDAR = re.compile(r"year|yr|month|mon|mo|week|day|hour|minute|second", re.IGNORECASE)
TIMELIKE = re.compile(r"\b(?:time|date|timestamp|zeit|datum|temps)(?:\b|_)|^t(?:\b|_[mµun]?s$)", re.IGNORECASE)
ELAPSED = re.compile(r"\b(?:elapsed|seconds|secs?|millis|ms|tiempo|tempo|tijd)(?:\b|_)", re.IGNORECASE)


def suggest(columns: list[Column]) -> tuple[int, int]:
    choices = list(range(len(columns)))
    for unlikely in (_is_aside, _counts_rows, _is_constant, _is_part_of_a_date):
        if len(likely := [index for index in choices if not unlikely(columns[index])]) >= 2:
            choices = likely

    def called(letter: str) -> int | None:
        pattern = re.compile(rf"(?:^|\s){letter}\d?(?:\s*[(\[].*)?$", re.IGNORECASE)
        return next((index for index in choices if pattern.search(columns[index].name)), None)

    x, y = called("x"), called("y")
    clock = next((index for index in choices if index not in (x, y) and _is_clock(columns[index])), None)
    if x is not None and clock is not None and not (clock > x and _is_monotonic(columns[x])):
        # Then x, y and z are a moving thing's coordinates, and each is a function of time.
        wanders = not _is_monotonic(columns[x])
        if (clock < x and (wanders or y is None)) or called("z") is not None:
            return clock, x
    if x is None or x == y:
        others = [index for index in choices if index != y]
        timely = (index for index in others if _is_dated(columns[index]) or TIMELIKE.search(columns[index].name))
        x = next(timely, others[0])
    if y is None:
        rest = sorted((index for index in choices if index != x), key=lambda index: index < x)
        y = min(rest, key=lambda index: _is_dated(columns[index]) or _is_part_of_a_date(columns[index]))
    return x, y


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
