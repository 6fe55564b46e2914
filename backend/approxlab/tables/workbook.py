"""From an xlsx workbook's bytes to the rows of one of its sheets."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

import openpyxl
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.datetime import to_excel

from approxlab.limits import LIMITS
from approxlab.refusal import Notice, Refusal
from approxlab.tables.sheet import Sheet, StoredNumber, check_size
from approxlab.tables.uncalculated import mark_uncalculated
from approxlab.tables.values import UNCALCULATED, in_ascii, looks_like_value

# Strict Open XML differs from the usual kind, which is all that openpyxl knows, in these namespaces.
STRICT_NAMESPACES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
# The format allows no worksheet more rows than this.
LAST_ROW = 2**20
# At most this many sheets are searched for numbers, which bounds the time.
MOST_SHEETS_TRIED = 20
# A sheet may have this many empty cells. Empirically, they take about a second to pass over.
MOST_EMPTY_CELLS = 20 * LIMITS.table_cells
# The quick check of a sheet's size allows for this many rows of titles and notes. The number is empirical.
ROWS_BESIDES_DATA = 1_000


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which are not read.
            yield
    except Refusal:
        raise
    except Exception:  # A damaged archive can fail in any of the zip, XML or workbook layers.
        raise Refusal("This workbook is damaged, or is not xlsx. Save it again as xlsx or CSV.") from None


class Workbook:
    """Lists its sheets at once, and reads cells only when asked."""

    def __init__(self, raw: bytes) -> None:
        with _reading():
            self._raw = _checked_and_transitional(raw)
            reader = ExcelReader(io.BytesIO(self._raw), read_only=True, keep_links=False)
            reader.read_manifest()
            reader.read_workbook()
            tabs = list(reader.parser.find_sheets())
            self._archive = reader.archive
            self._settings = reader.archive.read(reader.parser.workbook_part_name)
            self._parts: dict[str, str] = {
                tab.name: link.target for tab, link in tabs if link.Type.endswith("/worksheet")
            }
            self._hidden = {tab.name for tab, _ in tabs if tab.state not in (None, "visible")}
            active = next((view.activeTab for view in reader.wb.views), 0)
            self._open = next((tab.name for index, (tab, _) in enumerate(tabs) if index == active), None)
        self.names = list(self._parts)

    def likeliest_first(self) -> list[str]:
        """The sheet that was open, the other visible ones, then the hidden ones."""
        return sorted(self.names, key=lambda name: (name in self._hidden, name != self._open))[:MOST_SHEETS_TRIED]

    def sheet(self, name: str) -> Sheet:
        with _reading():
            part = self._archive.read(self._parts[name])
            # Counting tags refuses a large sheet before it is parsed. A filled row counts as 3 lines: see MOST_LINES.
            check_size(3 * (part.count(b"</c></row>") - ROWS_BESIDES_DATA), part.count(b"</c>"))
            rows = self._rows(name)
            notices = mark_uncalculated(rows, part, self._settings)
        if len(self.names) > 1:
            which = f"the hidden sheet {name!r}" if name in self._hidden else repr(name)
            notices.insert(0, Notice("sheets", f"The workbook has {len(self.names)} sheets; {which} was read."))
        return Sheet(rows, "", tuple(notices))

    @cached_property
    def _book(self) -> Any:
        return openpyxl.load_workbook(io.BytesIO(self._raw), read_only=True, data_only=True, keep_links=False)

    def _rows(self, name: str) -> list[list[str]]:
        sheet, epoch = self._book[name], self._book.epoch
        sheet.reset_dimensions()  # The size that a file states is often wrong.
        rows: list[list[str]] = []
        filled = empty = 0
        formatted = enumerate(sheet.iter_rows(max_row=LAST_ROW), 1)  # Slower, so it is advanced only for a format.
        for line, cells in enumerate(sheet.iter_rows(max_row=LAST_ROW, values_only=True), 1):
            if not cells:
                continue
            if datetime.datetime in map(type, cells) and any(_is_early(value, epoch) for value in cells):
                cells = [_value(cell, epoch) for cell in next(found for at, found in formatted if at == line)]
            row = list(map(_text, cells))
            while row and not row[-1].strip():  # Cells that have only a colour or a border.
                row.pop()
            filled, empty = filled + len(row), empty + len(cells) - len(row)
            if empty > MOST_EMPTY_CELLS:
                raise Refusal(
                    "The sheet has millions of formatted cells that are empty. Copy the table to a new workbook.",
                    kind="too_large",
                )
            if row:
                check_size(line, filled)
                while len(rows) < line - 1:
                    rows.append([])
                rows.append(row)
        return rows


def holds_numbers(sheet: Sheet) -> bool:
    rows = (row for row in sheet.rows if any(cell == UNCALCULATED or looks_like_value(cell) for cell in row))
    return bool(next(rows, None) and next(rows, None))


def _checked_and_transitional(raw: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > LIMITS.workbook_bytes:
            raise Refusal(
                f"Unpacked, the workbook is over {LIMITS.workbook_bytes // 10**6} MB. Save only the sheet you need.",
                kind="too_large",
            )
        names = archive.namelist()
        links = b"".join(archive.read(name) for name in names if name.endswith(".rels"))
        if not any(namespace in links for namespace in STRICT_NAMESPACES):
            return raw
        with zipfile.ZipFile(repacked := io.BytesIO(), "w") as copy:
            for name in names:
                part = archive.read(name)
                for strict, transitional in STRICT_NAMESPACES.items():
                    part = part.replace(strict, transitional)
                copy.writestr(name, part)
    return repacked.getvalue()


def _is_early(value: object, epoch: datetime.datetime) -> bool:
    """A duration of over a day arrives as a date in the workbook's first year, if its format is that of a clock."""
    return isinstance(value, datetime.datetime) and value.year <= epoch.year + 1


def _value(cell: Any, epoch: datetime.datetime) -> object:
    if not (_is_early(cell.value, epoch) and _shows_only_time(cell.number_format)):
        return cell.value
    days = to_excel(cell.value, epoch)  # type: ignore[no-untyped-call]
    return datetime.timedelta(milliseconds=round(days * 86_400_000))


def _text(value: object) -> str:
    if type(value) is float or type(value) is int:
        return StoredNumber(value)
    if value is None:
        return ""
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return in_ascii(str(value))


@lru_cache(64)
def _shows_only_time(number_format: str) -> bool:
    codes = re.sub(r'"[^"]*"|\[[^\]]*\]', "", number_format).lower()
    return bool(re.search("[hs]", codes)) and not re.search("[dy]", codes)
