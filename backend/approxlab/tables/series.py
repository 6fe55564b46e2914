"""Tables that have each series along a row, as textbooks print them."""

import re
from itertools import zip_longest

from approxlab.limits import LIMITS
from approxlab.refusal import Notice, Refusal
from approxlab.tables.headers import is_comment, is_rule
from approxlab.tables.months import is_month
from approxlab.tables.sheet import Sheet, check_size, lines_named
from approxlab.tables.stacked import MOST_SETTINGS, trend_of
from approxlab.tables.units import quantity
from approxlab.tables.values import LONGEST_VALUE, is_missing, is_text, looks_like_value

Series = tuple[str, list[str]]  # A name, which may be empty, and cells.
# A row whose name starts in this way is likely to hold the input.
INPUT_NAME = re.compile(r"(?:x|t|time|year|date)\b", re.IGNORECASE)
# If more rows than this have no names, each is taken for a point and not for a variable. The number is empirical.
MOST_UNNAMED_SERIES = 3
# Empirically, this many cells at the start of a row show what it is.
SAMPLED_CELLS = 40


def in_columns(sheet: Sheet) -> Sheet:
    """The sheet, turned if its series lie along its rows."""
    series: dict[int, tuple[list[str], int]] = {}  # Each row, and the place of its first value.
    above: list[str] = []
    skipped = []
    for index, row in enumerate(sheet.rows):
        if index > MOST_SETTINGS or len(series) > LIMITS.table_columns:
            return sheet
        if is_rule(row) or (is_comment(row) and series):
            continue
        row = [cell.removesuffix(",") for cell in row] if sheet.separator == " " else row
        if not is_comment(row) and (start := _first_value(row)) is not None:
            series[index] = row, start
        elif not series:
            above = row if _filled(row) >= _filled(above) else above
        elif any(map(looks_like_value, row)) and not is_text(row[0]):
            return sheet
        else:
            skipped.append(index + 1)
    # Between spaces a name may take several cells. Elsewhere the cells line up, even if some first one is faulty.
    spaced, least = sheet.separator == " ", min((start for _, start in series.values()), default=0)
    listed = [_series(row, start if spaced else least) for row, start in series.values()]
    listed = listed if listed and _filled(above) >= _filled(listed[0][1]) else _unwrapped(listed)
    if listed and listed[0][0] and _filled(above[1:]) > len(listed) and all(map(_is_month, above[1:])):
        listed, above = [(above[0].strip(), above[1:]), *listed], []
    if not listed or not _lie_in_rows(listed, above):
        return sheet
    names, cells = zip(*listed, strict=True)
    where = lines_named([index + 1 for index in series])
    if spaced and not all(map(all, zip_longest(*cells))):
        raise Refusal(
            f"The rows are series of different lengths ({where}), so their values cannot be paired. "
            "Give each as many values, with NA for one that is missing."
        )
    check_size(lines=max(map(len, cells)), cells=len(cells) * max(map(len, cells)))
    rows = [list(names)] * any(names) + [list(row) for row in zip_longest(*cells, fillvalue="")]
    message = (
        f"Each row was read as a series, and is shown as a column ({where}). "
        "Any other message counts its lines down those columns."
    )
    if skipped:
        message += f" What holds no series was skipped ({lines_named(skipped)})."
    # A semicolon still suggests decimal commas, but the doubts about commas and spaces do not hold down a column.
    return Sheet(rows, ";" if sheet.separator == ";" else "", (*sheet.notices, Notice("turned", message)))


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_entry(cell: str) -> bool:
    return looks_like_value(cell) or bool(quantity(cell))


def _is_month(cell: str) -> bool:
    return len(cell) < LONGEST_VALUE and is_month(cell.strip())


def _unwrapped(series: list[Series]) -> list[Series]:
    """A table that is too wide for its page goes on below, under the same names."""
    names = [name for name, _ in series]
    count = len(set(names))
    if count < 2 or not all(names) or names != names[:count] * (len(names) // count):
        return series
    # With few cells to a row, names that repeat are the groups that points belong to.
    if len(series[0][1]) <= len(series) and not INPUT_NAME.match(names[0]):
        return series
    joined: list[Series] = [(name, []) for name in names[:count]]
    for start in range(0, len(series), count):
        for point in zip_longest(*(cells for _, cells in series[start : start + count]), fillvalue=""):
            for (_, cells), cell in zip(joined, point, strict=True):
                cells.append(cell)
    return joined


def _first_value(row: list[str]) -> int | None:
    """Where a row's name ends, if most of the cells after it are values."""
    start = next(
        (at for at, cell in enumerate(row) if cell.strip() and (not is_text(cell) or quantity(cell))), len(row)
    )
    sample = [cell for cell in row[start : start + SAMPLED_CELLS] if not is_missing(cell)]
    return start if len(sample) > 1 and 2 * sum(map(_is_entry, sample)) > len(sample) else None


def _series(row: list[str], start: int) -> Series:
    return " ".join(" ".join(row[:start]).split()).rstrip(":= "), row[start:]


def _lie_in_rows(series: list[Series], above: list[str]) -> bool:
    """Points have a header above them, or else are more than their columns."""
    names, first = [name for name, _ in series], [cell for cell in series[0][1] if cell.strip()]
    count, length = len(series), len(first)
    is_sorted = trend_of([(quantity(cell) or [cell])[0] for cell in first[:SAMPLED_CELLS]]) == "continues"
    if _filled(above) >= length and not (INPUT_NAME.match(names[0]) and is_sorted):
        return False
    if not any(names):
        return count <= MOST_UNNAMED_SERIES and length > 2 * count and is_sorted
    if not all(names[1:]) or len(set(names)) < count:
        return False
    if INPUT_NAME.match(names[0]) and (length >= count or is_sorted):
        return True
    if (
        len({name.rstrip("0123456789") for name in names}) == 1 < count
    ):  # Points are numbered, as in "Run 1" and "Run 2".
        return length > max(count, LIMITS.inputs + 1)
    return length > 2 * count or (length > count and (is_sorted or count == 2))
