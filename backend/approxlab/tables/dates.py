"""Dates and times as numbers that a network can take."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal

import numpy as np

from approxlab.arrays import Array
from approxlab.refusal import Refusal
from approxlab.tables.months import is_month, month_numbers
from approxlab.tables.values import TIME, as_date

DateOrder = Literal["day-first", "month-first"]
# Days are counted from this date, as in Unix.
EPOCH = date(1970, 1, 1).toordinal()
# Dates that span fewer days than this are counted in days, and not in decimal years. The number is empirical.
LEAST_DAYS_FOR_YEARS = 60
# A two-digit year from this one up is read as 19xx, and a lower one as 20xx, as Windows does.
CENTURY_PIVOT = 50
# POSIX reads no higher two-digit year than this as 20xx.
LATEST_FORECAST = 68


def hours_of(cells: Sequence[str]) -> Array:
    matches = (TIME.fullmatch(cell.strip()) for cell in cells)
    return np.array([_signed_hours(match) if match else np.nan for match in matches])


def months_of(cells: Sequence[str]) -> Array:
    """From names alone, 1 to 12."""
    numbers = month_numbers(word for word in set(map(str.strip, cells)) if is_month(word))
    return np.array([numbers.get(cell.strip(), np.nan) for cell in cells], dtype=float)


def with_century(years: Array) -> Array:
    """Years of two digits lie between 1950 and 2049; but a run that passes either end stays whole."""
    given = years[~np.isnan(years)]
    if not len(distinct := np.unique(given)):
        return years
    gaps = (distinct - np.roll(distinct, 1) - 1) % 100 + 1  # Before each year, round the century.
    at = int(np.searchsorted(distinct, CENTURY_PIVOT)) % len(distinct)
    first = distinct[gaps.argmax() if 2 * gaps[at] <= gaps.max() else at]
    if len(distinct) == 100:  # No gap shows where the run starts, but the order of the rows does.
        first = given[0] if (given[-1] - given[0]) % 100 == 99 else given[-1]
    is_recent = first < CENTURY_PIVOT and distinct[-1] <= LATEST_FORECAST
    whole: Array = (2000 if is_recent else 1900) + first + (years - first) % 100
    return whole


def days_of(cells: Sequence[str], lines: list[int], order: DateOrder | None) -> Array:
    """Days since the start of 1970."""
    matches = [as_date(cell.strip()) for cell in cells]
    order = order or _order(matches, lines)
    months = month_numbers({match["name"] for match in matches if match and "name" in match.re.groupindex})
    years = np.array([float(match["year"]) if match else np.nan for match in matches])
    is_short = np.array([bool(match and len(match["year"]) == 2) for match in matches])
    years[is_short] = with_century(years[is_short])
    dated = zip(matches, years.tolist(), strict=True)
    return np.array([_days(match, int(year), order, months) if match else np.nan for match, year in dated])


def on_an_axis(days: Array) -> tuple[Array, str]:
    """Days since 1970 as decimal years, or for a short span as days since the first; and the name of that unit."""
    if np.isnan(days).all():
        return days, "days"
    if np.nanmax(days) - (first := np.floor(np.nanmin(days))) < LEAST_DAYS_FOR_YEARS:
        return days - first, f"days since {np.datetime64(int(first), 'D')}"
    years = np.floor(np.nan_to_num(days)).astype("datetime64[D]").astype("datetime64[Y]")
    start, end = ((years + shift).astype("datetime64[D]").astype(float) for shift in (0, 1))
    return 1970 + years.astype(float) + (days - start) / (end - start), "decimal years"


def _order(matches: list[re.Match[str] | None], lines: list[int]) -> DateOrder:
    unsure = [(row, match) for row, match in enumerate(matches) if match and "first" in match.re.groupindex]
    firsts, others = ([int(match[part]) for _, match in unsure] for part in ("first", "other"))
    day_first, month_first = max(firsts, default=0) > 12, max(others, default=0) > 12
    if day_first != month_first:
        return "day-first" if day_first else "month-first"
    if firsts == others or (not day_first and all(match["mark"] == "." for _, match in unsure)):
        return "day-first"
    row, match = next((row, match) for row, match in unsure if int(match["first"]) != int(match["other"]))
    raise Refusal(
        f"The date {match.group()!r} (line {lines[row]}) could have its day or its month first. "
        "Say which, or write the dates as 2024-01-31.",
        "dates",
        kind="ambiguous",
    )


def _hours(match: re.Match[str]) -> float:
    hour = int(match["hour"]) % 12 + 12 * (match["half"].lower() == "p") if match["half"] else int(match["hour"])
    return hour + int(match["minute"]) / 60 + float((match["second"] or "0").replace(",", ".")) / 3600


def _signed_hours(match: re.Match[str]) -> float:
    return -_hours(match) if match["minus"] else 24 * int(match["days"] or 0) + _hours(match)


def _days(match: re.Match[str], year: int, order: DateOrder, months: dict[str, int]) -> float:
    parts = match.groupdict()
    if "first" in parts:
        day, month = (int(parts[key]) for key in (("first", "other") if order == "day-first" else ("other", "first")))
    else:
        day = int(parts.get("day") or 1)
        month = months[parts["name"]] if "name" in parts else int(parts["month"])
    try:
        days = date(year, month, day).toordinal() - EPOCH
    except ValueError:
        return np.nan
    zone = parts["zone"] or "z"
    ahead = int(zone[0] + "1") * (int(zone[1:3]) + int(zone[-2:]) / 60) if zone[0] in "+-" else 0.0
    return days + (_hours(match) - ahead) / 24 if parts["hour"] else days
