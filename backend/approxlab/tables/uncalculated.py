"""Finding the formulas of a workbook that no spreadsheet has calculated.

A program that writes a formula cannot compute it. openpyxl stores no result. XlsxWriter stores 0, unless it is given
the result, and asks for the workbook to be calculated when it is opened. A spreadsheet that saves drops that request.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import iterparse

from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries

from approxlab.refusal import Notice
from approxlab.tables.sheet import check_size, lines_named
from approxlab.tables.values import UNCALCULATED

# The elements of a worksheet are in this XML namespace.
SHEET_NAMESPACE = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
# A worksheet's XML holds a formula only if it has this tag.
FORMULA = re.compile(rb"[<:]f[ >/]")
# With one of these settings, the results that a workbook stores may never have been calculated.
AWAITS_CALCULATION = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)|calcOnSave=["'](?:0|false)""")


def mark_uncalculated(rows: list[list[str]], part: bytes, settings: bytes) -> list[Notice]:
    """Put UNCALCULATED in `rows` for each such formula. `part` is the sheet's XML, and `settings` the workbook's."""
    if not FORMULA.search(part):
        return []
    zeros: dict[int, list[int]] = defaultdict(list)
    calculated, uncalculated = set(), []
    for line, column in _formulas(part):
        row = rows[line - 1] if line <= len(rows) else []
        result = row[column - 1] if column <= len(row) else ""
        if not result:
            uncalculated.append((line, column))
        elif result in ("0", "0.0"):
            zeros[column].append(line)
        else:
            calculated.add(column)
    notices = []
    for column, lines in zeros.items() if AWAITS_CALCULATION.search(settings) else ():
        if column not in calculated:
            uncalculated += [(line, column) for line in lines]
        else:
            message = (
                f"In column {get_column_letter(column)}, a formula's stored result is 0 ({lines_named(lines)}). "
                "A program wrote this workbook, and 0 may only mean that it never calculated the formula."
            )
            notices.append(Notice("stored_zeros", message))
    _mark(rows, uncalculated)
    return notices


def _mark(rows: list[list[str]], places: list[tuple[int, int]]) -> None:
    added = 0
    for line, column in places:
        rows += [[] for _ in range(line - len(rows))]
        row = rows[line - 1]
        check_size(cells=(added := added + max(column - len(row), 0)))
        row += [""] * (column - len(row))
        row[column - 1] = UNCALCULATED


def _formulas(part: bytes) -> Iterator[tuple[int, int]]:
    """The line and column, from 1, of each cell that a formula fills. One whose result is text is passed over."""
    line = spanned = 0
    for _, row in iterparse(io.BytesIO(part)):
        if row.tag != f"{SHEET_NAMESPACE}row":
            continue
        line, column = int(float(row.get("r", line + 1))), 0
        for cell in row:
            column = coordinate_to_tuple(name)[1] if (name := cell.get("r")) else column + 1
            if (formula := cell.find(f"{SHEET_NAMESPACE}f")) is None or cell.get("t") == "str":
                continue
            left, top, right, bottom = column, line, column, line
            if formula.get("t") == "array":
                left, top, right, bottom = (bound or 1 for bound in range_boundaries(formula.get("ref", name or "")))
            spanned += (bottom - top + 1) * (right - left + 1)
            check_size(bottom, spanned)
            yield from product(range(top, bottom + 1), range(left, right + 1))
        row.clear()
