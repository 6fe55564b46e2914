"""Finding the data among titles, comments, headers, footers, settings and other tables."""

from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from approxlab.limits import LIMITS
from approxlab.number_text import counted
from approxlab.refusal import Notice, Refusal
from approxlab.tables.headers import is_comment, names_of
from approxlab.tables.sheet import MOST_QUOTED, Sheet, StoredNumber, lines_named
from approxlab.tables.stacked import after_settings, breaks_in, first_table_in
from approxlab.tables.units import is_column_of_units, quantity, without_units
from approxlab.tables.values import (
    NUMBER,
    UNCALCULATED,
    Mark,
    is_error,
    is_missing,
    is_nearly_a_value,
    is_text,
    looks_like_value,
)

# The search for an earlier table is repeated at most this often, which bounds the time.
MOST_TABLES_ABOVE = 10
# The layout is judged from this many rows at the start, and this many spread through the rest. Both are empirical.
FIRST_ROWS, SPREAD_ROWS = 400, 200


@dataclass(frozen=True)
class Block:
    names: list[str]
    columns: list[tuple[str, ...]]
    lines: list[int]  # For each row, counted from 1.
    separator: str
    settings: set[int]  # The columns that hold an instrument's settings beside the data.
    notices: list[Notice]


@dataclass(frozen=True)
class _Extent:
    kept: list[int]  # The rows of data.
    following: int | None  # The first row of data of the next table.
    restart: int | None  # The row at which x starts again, after an empty line alone.


def block_of(sheet: Sheet, decimal: Mark | None = None) -> Block:
    rows, spaced, most = sheet.rows, sheet.separator == " ", LIMITS.table_columns
    filled = [index for index, row in enumerate(rows) if "".join(row).strip()]
    live = [index for index in filled if rows[index][0][:1].isdigit() or not is_comment(rows[index])]
    if any(len(rows[index]) > most and "".join(rows[index][most:]).strip() for index in live):
        advice = "Keep those you need. If each row is a series, start it with its name."
        raise Refusal(f"The table has over {most} columns. {advice}", kind="too_large")
    plain = without_units(rows)
    extent = _first_table(plain, filled, after_settings(plain, live), spaced)
    kept = extent.kept
    if len(kept) > 1 and rows[kept[0]][0] == "" and _counts_from_0(rows[kept[0]][1:]) and rows[kept[1]][0].strip():
        kept = kept[1:]  # These are pandas' default names, beside its index.
    above = [rows[index] for index in filled if index < kept[0]]
    columns = list(zip_longest(*(rows[index] for index in kept), fillvalue=""))
    while not "".join(columns[-1]).strip():
        columns.pop()
    names, columns = _with_units_joined(above, columns, spaced)

    notices = list(sheet.notices)
    if sheet.separator == ",":
        _refuse_split_decimals(rows, kept, names, columns)
        notices += _doubt_whole_numbers(kept, columns) if not names and decimal != "point" else []
    if all(notice.code != "turned" for notice in notices):
        notices += _doubt_first_line(names, kept[0] + 1, columns)
    # Lines that start with a value, between the header and the first whole row, are faulty rows and not titles.
    short = [*takewhile(lambda row: looks_like_value(row[0]) and row[:1] != names[:1], reversed(above))]
    if (preamble := len(above) - len(short) - any(names)) > 0:
        notices.append(Notice("preamble", f"Skipped {counted(preamble, 'line')} of text above the table."))
    within = set(filled[len(above) - len(short) : None if extent.following is None else bisect(filled, kept[-1])])
    if skipped := [index + 1 for index in sorted(within.difference(kept))]:
        message = (
            f"Skipped {counted(len(skipped), 'line')} that did not fit the table's columns ({lines_named(skipped)})."
        )
        notices.append(Notice("skipped", message))
    notices += _notices_of_other_tables(extent)
    names += [""] * (len(columns) - len(names))
    settings = _settings([rows[index] for index in kept[:FIRST_ROWS]])
    return Block(names[: len(columns)], columns, [index + 1 for index in kept], sheet.separator, settings, notices)


def _with_units_joined(
    above: list[list[str]], columns: list[tuple[str, ...]], spaced: bool
) -> tuple[list[str], list[tuple[str, ...]]]:
    """The names and the columns. Where a column of units changes its prefix, the numbers before it need that."""
    names, columns = names_of(above, columns, spaced), list(columns)
    units = [
        at for at in range(1, len(columns)) if looks_like_value(columns[at - 1][0]) and is_column_of_units(columns[at])
    ]
    for at in units:
        if len({cell.strip() for cell in columns[at]} - {""}) > 1:
            pairs = zip(columns[at - 1], columns[at], strict=True)
            columns[at - 1] = tuple(
                f"{cell} {unit.strip()}" if looks_like_value(cell) else cell for cell, unit in pairs
            )
            columns[at] = ("",) * len(columns[at])
    if spaced and units and not names:  # The space before a unit made a column that the header does not have.
        columns = [column for at, column in enumerate(columns) if at not in units]
        names = names_of(above, columns, spaced)
    return names, columns


def _counts_from_0(cells: list[str]) -> bool:
    return bool(cells) and all(cell.strip() in (str(at), f"{at}.0") for at, cell in enumerate(cells))


def _doubt_first_line(names: list[str], line: int, columns: list[tuple[str, ...]]) -> list[Notice]:
    """A line of numbers may be names, and a line of names may be numbers with a typing error."""
    first = [column[0] for column in columns]
    if not any(names) and _counts_from_0(first) and (len(first) > 1 or "." in "".join(columns[0][1:2])):
        if any("." in cell and not isinstance(cell, StoredNumber) for cell in first):
            return []
        message = (
            f"Line {line} was read as data, but it may be the default names that pandas gives to columns: "
            "0, 1 and so on. If it is, delete it, or name the columns."
        )
        return [Notice("header", message)]
    over_values = [name for name, cell in zip(names, first, strict=False) if name and looks_like_value(cell)]
    words = [name for name in over_values if not looks_like_value(name)]
    if words and 2 * len(words) <= len(over_values):
        message = (
            f"The line above the data was taken for the columns' names, because {words[0][:MOST_QUOTED]!r} is no "
            "number. If that line is data, correct the cell."
        )
        return [Notice("header", message)]
    return []


def _notices_of_other_tables(extent: _Extent) -> list[Notice]:
    notices = []
    if extent.restart is not None:
        message = (
            f"The first column starts again at line {extent.restart + 1}, after an empty line. "
            "All the rows were read as one table; if a second table starts there, load it by itself."
        )
        notices.append(Notice("restart", message))
    if extent.following is not None:
        message = (
            f"Another table follows, with numbers from line {extent.following + 1}. "
            f"Only the first was read, up to line {extent.kept[-1] + 1}. To use the other, load it by itself."
        )
        notices.append(Notice("another_table", message))
    return notices


def _first_table(rows: list[list[str]], filled: list[int], live: list[int], spaced: bool) -> _Extent:
    start, width, numeric = _start(rows, live, spaced)
    following = None
    # The usual row may be that of a longer table further down.
    for _ in range(MOST_TABLES_ABOVE):
        earlier = [index for index in live if index < start]
        if first_table_in(rows, earlier) is None or not _is_parted(rows, earlier[-1], start):
            break
        following, live = start, earlier
        start, width, numeric = _start(rows, live, spaced)
    key, kept, solid = numeric[0], [], []
    for index in live[bisect(live, start - 1) :]:
        row = rows[index]
        if spaced and len(row) != width:  # Nothing shows which column a missing cell was.
            continue
        cell = row[key] if key < len(row) else ""
        plain = cell[-1:].isdigit() and cell[0] in "0123456789-"  # A quick test that most values pass, and few titles.
        if plain or _is_data(row, numeric):
            kept.append(index)
            if plain or not is_text(cell):
                solid.append(index)
    cut, restart = breaks_in(rows, solid, key, [rows[index] for index in filled if index < start])
    if cut == 1 and len(solid) > 2:  # One row of numbers under names of its own is a preamble of settings.
        kept, solid = [index for index in kept if index >= solid[1]], solid[1:]
        cut, restart = breaks_in(rows, solid, key, [rows[index] for index in filled if index < solid[0]])
    if cut is not None:
        kept, following = [index for index in kept if index <= solid[cut - 1]], solid[cut]
    elif following is None:
        following = first_table_in(rows, [index for index in live if index > kept[-1]])
    return _Extent(kept, following, None if restart is None else solid[restart])


def _is_parted(rows: list[list[str]], before: int, start: int) -> bool:
    """Whether a line without numbers, or a title or header, stands just above the row `start`."""
    return before < start - 1 or is_text(rows[before][0]) or not any(map(looks_like_value, rows[before]))


def _start(rows: list[list[str]], live: list[int], spaced: bool) -> tuple[int, int, tuple[int, ...]]:
    """The first row of data, and the usual row's length and columns of values."""
    sample = live[:FIRST_ROWS] + live[FIRST_ROWS :: len(live) // SPREAD_ROWS + 1]
    shapes = {
        index: (len(rows[index]), tuple(at for at, cell in enumerate(rows[index]) if _holds_value(cell)))
        for index in sample
    }
    votes = Counter(shape for shape in shapes.values() if shape[1])
    if not votes:
        raise Refusal("No row holds numbers. Give a table with a column for x and one for y.")
    width, numeric = max(votes, key=lambda shape: (votes[shape] * min(len(shape[1]), 2), len(shape[1])))
    first = next(position for position, index in enumerate(live) if shapes.get(index) == (width, numeric))

    settings = _settings([rows[index] for index in sample if index >= live[first]])
    numeric = tuple(at for at in numeric if at not in settings) or numeric

    def fits(row: list[str]) -> bool:
        cells = [row[at] for at in numeric if at < len(row)]
        present = any(_holds_value(cell) or is_error(cell) for cell in cells)
        return present and not any(map(is_text, cells)) and (len(row) == width or not spaced)

    def has_the_shape(row: list[str]) -> bool:
        cells = [row[at] for at in numeric if at < len(row)]
        if len(row) != width:  # A row may lack its last cells, or have a remark after them.
            return not spaced and len(cells) == len(numeric) and looks_like_value(cells[0])
        if is_text(cells[0]) and not is_nearly_a_value(cells[0]):  # A label with a date or a time is a setting.
            return any(NUMBER.fullmatch(cell.strip()) for cell in cells)
        return any(map(looks_like_value, cells)) or all(map(is_nearly_a_value, cells))

    def is_mistyped(row: list[str]) -> bool:
        """With no header above it, a row is told from one by its x, and by most of its cells."""
        near = [looks_like_value(row[at]) or is_nearly_a_value(row[at]) for at in numeric]
        has_value = any(looks_like_value(row[at]) for at in numeric)
        return has_value and near[0] and 2 * sum(near) >= len(near) and not any(map(str.strip, row[width:]))

    # Under a header, every line of the table's shape is data, whatever its cells hold.
    top = first
    while top and (fits(row := rows[live[top - 1]]) or has_the_shape(row)):
        top -= 1
    header = rows[live[top - 1]] if top else []
    is_setting = any(looks_like_value(cell) or is_nearly_a_value(cell) or quantity(cell) for cell in header)
    if len(header) == width and all(header[at].strip() for at in numeric) and not is_setting:
        first = top
    while first > top and (fits(row := rows[live[first - 1]]) or is_mistyped(row)):
        first -= 1
    return live[first], width, numeric


def _holds_value(cell: str) -> bool:
    return cell == UNCALCULATED or looks_like_value(cell)


def _settings(rows: list[list[str]]) -> set[int]:
    """The columns of values that each have a label of their own on the left, and stand apart from the data.

    They stand apart if an empty column lies between, or if they end before the data do.
    """
    columns = [[cell.strip() for cell in column] for column in zip_longest(*rows, fillvalue="")]
    numeric = [at for at, column in enumerate(columns) if any(map(_holds_value, column))]
    found = set()
    for at in range(1, len(columns)):
        labels = [cell for cell in columns[at - 1] if cell]
        data = [other for other in numeric if other != at]
        if len(data) < 2 or not labels or len(set(labels)) < len(labels) or not all(map(is_text, labels)):
            continue
        nearest = min(data, key=lambda other: abs(other - at))
        fenced = any(not any(column) for column in columns[min(at, nearest) + 1 : max(at, nearest)])
        in_pairs = all(label or not value for label, value in zip(columns[at - 1], columns[at], strict=True))
        if in_pairs and (fenced or len(labels) < len(rows)):
            found.add(at)
    return found if len(set(numeric) - found) >= 2 else set()


def _is_data(row: list[str], numeric: tuple[int, ...]) -> bool:
    if any(map(_holds_value, row)):
        return True
    cells = [row[at] for at in numeric if at < len(row)]
    is_unreadable = len(cells) == len(numeric) > 1 and all(map(is_nearly_a_value, cells))
    return is_unreadable or (bool(cells) and all(is_missing(cell) or is_error(cell) for cell in cells))


def _refuse_split_decimals(
    rows: list[list[str]], kept: list[int], names: list[str], columns: list[tuple[str, ...]]
) -> None:
    """Commas that both separate cells and mark decimals give rows too many cells, or uneven numbers of them."""
    expected = len(names) or min(len(rows[index]) for index in kept)
    if len(columns) <= expected:
        return
    line = next(index for index in kept if "".join(rows[index][expected:]).strip())
    if all(cell.strip().lstrip("-").isdigit() for cell in rows[line][expected - 1 :] if cell):
        raise Refusal(
            f"Line {line + 1} has {len(rows[line])} cells where {expected} were expected. If its numbers hold commas, "
            "save the table with semicolons or tabs between the cells.",
            kind="ambiguous",
        )


def _doubt_whole_numbers(kept: list[int], columns: list[tuple[str, ...]]) -> list[Notice]:
    """With no header, `0,5,1,25` may be four whole numbers, or two with decimal commas."""
    wholes, fractions = columns[::2], columns[1::2]
    if len(wholes) != len(fractions) or not all(all(map(str.isdigit, cells)) for cells in fractions):
        return []
    if not all(cell.strip().lstrip("-").isdigit() for cells in wholes for cell in cells):
        return []
    if signed := [cells.index("-0") for cells in wholes if "-0" in cells]:  # No whole number is written so.
        raise Refusal(
            f"Line {kept[min(signed)] + 1} has the cell '-0', so its commas may both separate cells and mark decimals. "
            "If they do, save the table with semicolons or tabs between the cells.",
            kind="ambiguous",
        )
    message = (
        f"Every comma was taken to separate cells, which gives {len(columns)} columns of whole numbers. "
        "If some commas mark decimals, save the table with semicolons or tabs between the cells."
    )
    return [Notice("separator", message)] * (len(columns) > 2)
