"""Finding the data among titles, comments, headers and footers."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from approxlab.figures import counted
from approxlab.limits import LIMITS
from approxlab.refusal import Notice, Refusal
from approxlab.tables.cells import Sheet
from approxlab.tables.values import is_missing, looks_like_value

COMMENT = re.compile(r"\s*(?:#(?!N/A|[A-Z/0]+[!?])|%|//)")
UNIT = re.compile(r"[(\[].*[)\]]|[mkµn]?(?:s|m|g|V|A|W|N|J|K|Hz|Pa)(?:/[sh]|\d)?|°[CF]|%|ppm|min|cm")


@dataclass(frozen=True)
class Block:
    names: list[str]
    columns: list[tuple[str, ...]]
    lines: list[int]  # For each row, counted from 1.
    separator: str
    notices: list[Notice]


def lines_named(lines: list[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:5]))}{', …' * (len(lines) > 5)}"


def block_of(sheet: Sheet) -> Block:
    rows, spaced = sheet.rows, sheet.separator == " "
    filled = [index for index, row in enumerate(rows) if "".join(row).strip()]
    live = [index for index in filled if not COMMENT.match(rows[index][0])]
    if any(len(rows[index]) > LIMITS.table_columns for index in live):
        raise Refusal(f"The table has over {LIMITS.table_columns} columns. Keep those you need.", kind="too_large")
    start, width, numeric = _start(rows, live, spaced)
    kept = [index for index in live if index >= start and _is_data(rows[index], numeric, width if spaced else None)]
    above = [rows[index] for index in filled if index < start]
    columns = list(zip_longest(*(rows[index] for index in kept), fillvalue=""))
    while not "".join(columns[-1]).strip():
        columns.pop()
    names = _names(above, columns, spaced)
    if sheet.separator == ",":
        _refuse_split_decimals(rows, kept, names, columns)

    notices = list(sheet.notices)
    if (preamble := len(above) - any(names)) > 0:
        notices.append(Notice("preamble", f"Skipped {counted(preamble, 'line')} of text above the table."))
    if skipped := [index + 1 for index in sorted(set(filled[len(above) :]).difference(kept))]:
        message = (
            f"Skipped {counted(len(skipped), 'line')} that did not fit the table's columns ({lines_named(skipped)})."
        )
        notices.append(Notice("skipped", message))
    names += [""] * (len(columns) - len(names))
    return Block(names[: len(columns)], columns, [index + 1 for index in kept], sheet.separator, notices)


def _start(rows: list[list[str]], live: list[int], spaced: bool) -> tuple[int, int, tuple[int, ...]]:
    """The first row of data, and the usual row's length and columns of values."""
    sample = live[:400] + live[400 :: len(live) // 200 + 1]
    shapes = {
        index: (len(rows[index]), tuple(at for at, cell in enumerate(rows[index]) if looks_like_value(cell)))
        for index in sample
    }
    votes = Counter(shape for shape in shapes.values() if shape[1])
    if not votes:
        raise Refusal("No row holds numbers. Give a table with a column for x and one for y.")
    width, numeric = max(votes, key=lambda shape: (votes[shape] * min(len(shape[1]), 2), len(shape[1])))
    first = next(position for position, index in enumerate(live) if shapes.get(index) == (width, numeric))

    def fits(row: list[str]) -> bool:
        cells = [row[at] for at in numeric if at < len(row) and not is_missing(row[at])]
        values = sum(map(looks_like_value, cells))
        return values > 0 and values == len(cells) and (len(row) == width or not spaced)

    def under_a_header(position: int) -> bool:
        """A first row with a typing error in it still has a header above, and some value of its own."""
        row, above = rows[live[position]], rows[live[position - 1]] if position else []
        heading = len(above) == len(row) == width and all(above) and not any(map(looks_like_value, above))
        return heading and any(looks_like_value(row[at]) for at in numeric)

    while first and (fits(rows[live[first - 1]]) or under_a_header(first - 1)):
        first -= 1
    return live[first], width, numeric


def _is_data(row: list[str], numeric: tuple[int, ...], width: int | None) -> bool:
    """With whitespace between the cells, nothing shows which column a missing one was."""
    if width is not None and len(row) != width:
        return False
    if len(row) > numeric[0] and row[numeric[0]][-1:].isdigit():
        return True
    cells = [row[at] for at in numeric if at < len(row)]
    return any(map(looks_like_value, row)) or (bool(cells) and all(map(is_missing, cells)))


def _names(above: list[list[str]], columns: list[tuple[str, ...]], spaced: bool) -> list[str]:
    above = [row for row in above if not re.fullmatch(r"[-=_:+ ]*", "".join(row))]  # Rules under a header.
    # Comments may sit between a header and its data; and the header may itself be one.
    above = [row for row in above if not COMMENT.match(row[0])] or above
    if not above:
        return []
    header = [" ".join(cell.split()) for cell in above[-1]]
    commented = (bool(COMMENT.match(header[0])) and len(header[0]) > 1) or (spaced and header[0] == "#")
    header[0] = header[0].lstrip("#%/ ") if commented else header[0]
    if spaced:
        header = re.findall(r"\S+(?: [(\[]\S+[)\]])?", " ".join(header)) if len(header) > len(columns) else header
        header = header[1:] if len(header) > len(columns) and header[0].endswith(":") else header
    count = len(header) - next((at for at, name in enumerate(reversed(header)) if name), 0)
    row_names = not looks_like_value(columns[0][0]) or columns[0][:3] == ("1", "2", "3")
    if count == len(header) == len(columns) - 1 and count > 1 and row_names:
        return ["", *header]  # R gives its column of row names no heading.
    if ((spaced or commented) and count != len(columns)) or (count < 2 and len(columns) > 1):
        return []
    upper = [cell.strip() for cell in above[-2]] if len(above) > 1 else []
    if len(upper) == len(header) and all(upper) and all(UNIT.fullmatch(unit) for unit in header if unit):
        return [f"{name} ({unit.strip('()[]')})" if unit else name for name, unit in zip(upper, header, strict=True)]
    if len(set(header)) < len(header) and sum(map(bool, upper)) > 1:
        groups = [next((name for name in upper[at::-1] if name), "") for at in range(len(header))]
        return [f"{group} {name}".strip() for group, name in zip(groups, header, strict=True)]
    return header[:count]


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
