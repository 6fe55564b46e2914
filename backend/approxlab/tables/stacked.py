"""Where one table ends and another begins below it."""

import re
from itertools import pairwise

import numpy as np

from approxlab.arrays import Array
from approxlab.refusal import Refusal
from approxlab.tables.dates import DateOrder, days_of, hours_of
from approxlab.tables.headers import BRACKETED, is_comment, is_rule
from approxlab.tables.values import as_date, is_missing, is_text, looks_like_value

# Empirically, fewer rows of numbers than this are more often an instrument's settings than a table.
FEWEST_ROWS = 3
# At most this many interruptions of the data are examined, which bounds the time.
MOST_GAPS = 200
# A table is looked for under at most this many lines of settings, which bounds the time.
MOST_SETTINGS = 2_000
# If x has kept its direction for this many rows, it is taken to be sorted. The number is empirical.
ROWS_BEFORE_GAP = 10


def first_table_in(rows: list[list[str]], indices: list[int]) -> int | None:
    """The first row of a table, among lines that were taken for text.

    Under a header, two rows make a table, and they may have labels. Without one, labelled rows are settings.
    """
    start = previous = -2
    for index in indices:
        row = rows[index]
        if sum(map(looks_like_value, row)) < 2 or any(map(is_text, row[1:])):
            continue
        if previous != index - 1 or len(rows[previous]) != len(row):
            start = index
        previous, length = index, index - start + 1
        headed = (
            length == 2 and start > 0 and len(rows[start - 1]) == len(row) and _is_header(rows[start - 1], len(row))
        )
        if headed or (length >= FEWEST_ROWS and not is_text(row[0])):
            return start
    return None


def after_settings(rows: list[list[str]], indices: list[int]) -> list[int]:
    """The lines without the settings that stand above a table, which may be more than its rows.

    A setting is a label with one value, or with a colon. The table has a header, or is of another width.
    """
    labelled = []
    for position, index in enumerate(indices[:MOST_SETTINGS]):
        if not any(map(looks_like_value, row := rows[index])):
            continue
        is_headed = position > 0 and _is_header(rows[indices[position - 1]], len(row))
        if is_text(row[0]) and (_is_setting(row) or not is_headed):
            labelled.append(index)
            continue
        below = [rows[other] for other in indices[position : position + 2]]
        if len(below) < 2 or any(sum(map(looks_like_value, each)) < 2 for each in below):
            continue
        if not labelled:
            break
        # Under the table's own header, a short line that starts with a word is a faulty row.
        is_own = labelled[0] > 0 and _is_header(rows[labelled[0] - 1], len(row))
        is_wider = _last_filled_index(rows[labelled[-1]]) != _last_filled_index(row) and not is_own
        is_apart = is_wider or not any(map(looks_like_value, rows[indices[position - 1]]))
        settings = sum(_is_setting(rows[other]) for other in labelled)
        if is_apart and 2 * settings > len(labelled) and first_table_in(rows, indices[:position]) is None:
            return [other for other in indices if other > labelled[-1]]
        break
    return indices


def _is_setting(row: list[str]) -> bool:
    return sum(map(looks_like_value, row)) == 1 or any(cell.rstrip().endswith((":", "=")) for cell in row)


def breaks_in(
    rows: list[list[str]], solid: list[int], key: int, above: list[list[str]]
) -> tuple[int | None, int | None]:
    """Where in `solid` a second table surely starts; and where x starts again with only an empty line to mark it.

    `solid` lists the rows that are surely data, and `key` is their first column of values.
    """
    headers = {_words(row) for row in above[-FEWEST_ROWS:]}
    gaps = [at for at, (before, after) in enumerate(pairwise(solid), 1) if after > before + 1]
    worded = [at for at in gaps if any("".join(row).strip() for row in rows[solid[at - 1] + 1 : solid[at]])]
    doubt = None
    for at in sorted({*gaps[:MOST_GAPS], *worded[:MOST_GAPS]}):
        between = rows[solid[at - 1] + 1 : solid[at]]
        text = [row for row in between if "".join(row).strip() and not is_rule(row)]
        recent = solid[max(at - ROWS_BEFORE_GAP, 0) : at + 1]
        # An empty line means nothing in a file that has one after every row.
        spaced_out = any(not "".join(row).strip() for row in between) and (at < 2 or recent[-2] - recent[-3] == 1)
        trend = trend_of([rows[index][key] if key < len(rows[index]) else "" for index in recent])
        restarts = trend == "restarts" and at >= FEWEST_ROWS
        width = sum(map(looks_like_value, rows[solid[at]]))
        header = next((row for row in reversed(text) if _is_header(row, width)), None)
        if header is None:
            titled = any(not is_comment(row) and "page" not in _words(row) for row in text)
            reach = max(map(_last_filled_index, [*above[-1:], *(rows[index] for index in recent[:-1])]))
            wider = all(_last_filled_index(rows[index]) > reach for index in solid[at : at + FEWEST_ROWS])
            parted = spaced_out and (titled or wider) and FEWEST_ROWS <= at <= len(solid) - FEWEST_ROWS
            another = parted or (restarts and bool(text))
        elif _words(header) in headers:  # It may only be repeated at the top of a page.
            titled = any(_words(row) not in headers and "page" not in _words(row) for row in text)
            another = trend == "restarts" or (spaced_out and titled)
        elif is_comment(header):
            another = restarts or (spaced_out and _is_terse(header) and len(_words(header)) == width)
        else:
            another = restarts or spaced_out or _is_terse(header)
        if another:
            return at, doubt
        if restarts and recent[-2] - recent[0] == len(recent) - 2:
            doubt = doubt or at
    return None, doubt


def _last_filled_index(row: list[str]) -> int:
    return max((at for at, cell in enumerate(row) if cell.strip()), default=0)


def _words(row: list[str]) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", " ".join(row).lower()))


def _is_header(row: list[str], width: int) -> bool:
    cells = [cell for cell in row if not is_missing(cell) and cell.strip("#%/ ")]
    return len(set(cells)) >= 2 and width <= len(cells) <= 2 * width and all(map(is_text, cells))


def _is_terse(row: list[str]) -> bool:
    """Its cells are names, and not the parts of a remark."""
    return all(len(BRACKETED.sub("", cell).strip("#%/ ").split()) <= 1 for cell in row)


def trend_of(cells: list[str]) -> str:
    """Whether the last cell "continues" the direction of the others, "restarts" it, or they are "unsorted"."""
    if all(as_date(cell.strip()) for cell in cells):
        readings = [_days(cells, "day-first"), _days(cells, "month-first")]
    elif ":" in cells[0]:
        readings = [hours_of(cells)]
    else:
        readings = [np.array([_rough_number(cell) for cell in cells])]
    # Halved, so that no difference overflows.
    signs = [np.sign(np.diff(values / 2)) for values in readings if np.isfinite(values).all()]
    steady = [sign for sign in signs if len(set(sign[:-1])) == 1 and sign[0]]
    if not steady:
        return "unsorted"
    return "continues" if any(sign[-1] == sign[0] for sign in steady) else "restarts"


def _days(cells: list[str], order: DateOrder) -> Array:
    try:
        return days_of(cells, [], order)
    except Refusal:  # A month's name may be ambiguous among so few cells, and not in the whole column.
        return np.array([np.nan])


def _rough_number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return np.nan
