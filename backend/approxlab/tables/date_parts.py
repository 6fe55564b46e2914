"""One date from several columns: a year with a month and perhaps a day, or a date with a time of day."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

import numpy as np

from approxlab.arrays import Array
from approxlab.refusal import Notice
from approxlab.tables.columns import Column
from approxlab.tables.dates import on_an_axis, with_century

# Each part of a date goes by these names in a header, and has this least and greatest value.
PARTS = {
    "year": ("year|yr|yyyy|jahr|année|annee|an|año|ano|anno|jaar|år|rok|vuosi|yy|год|年", 0, 9999),
    "month": ("month|mon|mo|mm|mth|monat|mois|mes|mês|mese|maand|månad|måned|miesiąc|měsíc|месяц|月", 1, 12),
    "quarter": ("quarter|qtr|q|quartal|trimestre", 1, 4),
    "week": ("week|wk|woche|kw|semaine|semana", 1, 53),
    "day": ("day|dd|dy|tag|jour|día|dia|giorno|dag|dzień|den|день|日", 1, 31),
    "day of the year": ("day|doy|yday|day[ _]of[ _]year", 1, 366),
    "hour": ("hour|hr|hh|stunde|heure|hora", 0, 24),
    "minute": ("minute|min|mn", 0, 59),
}


def with_one_date(columns: list[Column]) -> tuple[list[Column], list[Notice]]:
    """The joined date goes last, so that the file's own columns keep their places."""
    days, used = _date_and_time(columns) or _calendar(columns) or (np.empty(0), [])
    if not used or len(used) == len(columns) or np.isnan(days).all():
        return columns, []
    values, unit = on_an_axis(days)
    name = "-".join(column.name for column in used)
    listed = ", ".join(repr(column.name) for column in used[:-1]) + f" and {used[-1].name!r}"
    notice = Notice("dates", f"{listed} make one date, which is added as {name!r} and given as {unit}.")
    kept = [replace(column, aside=True) if column in used else column for column in columns]
    return [*kept, Column(name, values, kind="date", days=days)], [notice]


def _date_and_time(columns: list[Column]) -> tuple[Array, list[Column]] | None:
    for date, time in pairwise(columns):
        if date.days is None or time.kind != "time" or np.nanmax(time.values) > 24:
            continue
        known = date.days[~np.isnan(date.days)]
        if 1 < len(np.unique(known)) < len(known) and not (known % 1).any():
            return date.days + time.values / 24, [date, time]
    return None


def _calendar(columns: list[Column]) -> tuple[Array, list[Column]] | None:
    parts = _named_parts(columns)
    if "year" not in parts or len(parts) == 1:
        parts = _unnamed_parts(columns)
    if not parts or any(_is_whole_date(column, parts["year"]) for column in columns):
        return None
    if "month" in parts:
        keys = list(takewhile(parts.__contains__, ("month", "day", "hour", "minute")))
    else:
        keys = [key for key in PARTS if key in parts and key in ("quarter", "week", "day of the year")][-1:]
    year = parts["year"].values
    year = with_century(year) if np.nanmax(year) < 100 else year
    if not keys or (len(keys) == 1 and np.nanmin(year) == np.nanmax(year)):
        return None  # Within one year, the month is x as it stands.
    return _days(year, {key: parts[key].values for key in keys}), [parts[key] for key in ("year", *keys)]


def _days(year: Array, parts: dict[str, Array]) -> Array:
    """Days since the start of 1970. NaN where a part is missing, or the month has no such day."""
    month = _month(parts["month"]) if "month" in parts else 3 * parts.get("quarter", 1) - 2
    months = 12 * (year - 1970) + month - 1
    start, end = (
        (np.nan_to_num(months) + shift).astype("datetime64[M]").astype("datetime64[D]").astype(float)
        for shift in (0, 1)
    )
    days = start + parts.get("day", parts.get("day of the year", 1)) - 1
    if "week" in parts:  # By ISO 8601, week 1 holds 4 January. Day 0 was a Thursday.
        days = start + 3 - (start + 6) % 7 + 7 * (parts["week"] - 1)
    exists = ~np.isnan(months) & ((days < end) | ("day" not in parts))
    return np.where(exists, days + parts.get("hour", 0) / 24 + parts.get("minute", 0) / 1440, np.nan)


def _could_be(column: Column, part: str) -> bool:
    values, (_, least, most) = column.values[~np.isnan(column.values)], PARTS[part]
    return column.kind == "number" and bool(((values % 1 == 0) & (least <= values) & (values <= most)).all())


def _month(values: Array) -> Array:
    """Months that were read from their names may have been counted on past 12."""
    return (values - 1) % 12 + 1


def _named_parts(columns: list[Column]) -> dict[str, Column]:
    parts: dict[str, Column] = {}
    for part, (names, _, _) in PARTS.items():
        for column in columns:
            if column.kind == part or (re.fullmatch(names, column.name, re.IGNORECASE) and _could_be(column, part)):
                parts.setdefault(part, column)
    return parts


def _unnamed_parts(columns: list[Column]) -> dict[str, Column]:
    """Neighbours whose values give them away, whatever their names: they step evenly through the calendar."""
    for at, year in enumerate(columns):
        if not _could_be(year, "year") or np.nanmin(year.values) < 1000 or len(year.values) < 3:
            continue
        # As offsets from the year: year-month-day, day-month-year, month-day-year, year-month, month-year.
        for offsets in ((1, 2), (-1, -2), (-2, -1), (1,), (-1,)):
            if not all(0 <= at + offset < len(columns) for offset in offsets) or len(offsets) + 1 == len(columns):
                continue
            parts = {key: columns[at + offset] for key, offset in zip(("month", "day"), offsets, strict=False)}
            by_name = parts["month"].kind == "month"
            if not all(_could_be(column, key) or (by_name and key == "month") for key, column in parts.items()):
                continue
            if (by_name and offsets != (1, 2)) or _runs_through_calendar(year.values, parts):
                return {"year": year, **parts}
    return {}


def _runs_through_calendar(year: Array, parts: dict[str, Column]) -> bool:
    """Whether the dates keep one direction, mostly one month or day at a time, past the end of a year or month."""
    month = parts["month"].values
    if "day" in parts:
        steps = np.diff(_days(year, {"month": month, "day": parts["day"].values}))
        turns = np.ptp(month) > 0 or parts["month"].kind == "month"
    else:
        steps, turns = np.diff(12 * year + month), np.max(month) == 12  # Quarters never reach 12.
    return bool(turns and (np.abs(steps) == 1).mean() > 0.5 and ((steps > 0).all() or (steps < 0).all()))


def _is_whole_date(column: Column, year: Column) -> bool:
    """Whether the file already has the date in one column, written out or as a decimal year."""
    if column.kind == "date" or column is year:
        return column is not year
    both = ~np.isnan(column.values) & ~np.isnan(year.values)
    fraction = column.values[both] - year.values[both]
    return bool(((fraction >= 0) & (fraction <= 1)).all() and fraction.any())
