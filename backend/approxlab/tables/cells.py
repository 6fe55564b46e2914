"""From a file's bytes to rows of text cells."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from dataclasses import dataclass

from charset_normalizer import from_bytes

from approxlab.limits import LIMITS
from approxlab.refusal import Notice, Refusal
from approxlab.tables.values import looks_like_value

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # In order: almost any bytes are valid cp1252.
MOST_LINES = 3 * LIMITS.table_rows  # Room for a preamble, and for an empty line after every row.
FULL_WIDTH = re.compile("[＋－．０-９]+")
SPACED_CELL = re.compile(r'"([^"]*)"|(\S+(?:(?<=[-/.]\d\d) \d\d?:\d\d\S*)?)')


@dataclass(frozen=True)
class Sheet:
    rows: list[list[str]]  # Row i is line i + 1.
    separator: str  # " " for runs of whitespace; "" for a workbook.
    notices: tuple[Notice, ...] = ()


def sheet_of(raw: bytes) -> Sheet:
    if raw.startswith(b"PK\x03\x04"):
        return _workbook(raw)
    readings = from_bytes(raw, cp_isolation=ENCODINGS, threshold=10)
    text = str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=""))
    if not raw.strip():
        raise Refusal("The file is empty. Give a table with a column for x and one for y.")
    if not text or "\0" in text:
        raise Refusal("This is neither text nor an xlsx workbook. Save the table as CSV or xlsx.")
    text = FULL_WIDTH.sub(lambda sign: unicodedata.normalize("NFKC", sign[0]), text)
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n", MOST_LINES + 1)
    _check_size(len(lines), 0)
    separator = _separator([line[:2_000] for line in lines[:300] + lines[300:][-40:]])
    marks = len(text.split(None, LIMITS.table_cells)) if separator == " " else text.count(separator)
    _check_size(0, marks)
    return Sheet(_split(lines, separator), separator)


def _check_size(lines: int, cells: int) -> None:
    if lines > MOST_LINES or cells >= LIMITS.table_cells:
        raise Refusal(
            f"The table is too large. Keep at most {LIMITS.table_rows:,} rows and {LIMITS.table_cells:,} cells.",
            kind="too_large",
        )


def _split(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        return [
            [a or b for a, b in SPACED_CELL.findall(line)] if '"' in line or ":" in line else line.split()
            for line in lines
        ]
    reader = csv.reader(
        (f"{line}\n" for line in _without_stray_quotes(lines)), delimiter=separator, skipinitialspace=True
    )
    rows: list[list[str]] = []
    try:
        for row in reader:
            rows.append(row)
            while len(rows) < reader.line_num:
                rows.append([])
    except csv.Error:
        raise Refusal(f"A cell near line {len(rows) + 1} is far too long. Check for an unclosed quote.") from None
    return rows


def _without_stray_quotes(lines: list[str]) -> list[str]:
    """A quoted cell may span a few lines. A quote that is never closed would swallow the rows after it."""
    odd = [index for index, line in enumerate(lines) if '"' in line and line.count('"') % 2]
    lines = list(lines)
    while odd:
        opening = odd.pop()
        if odd and opening - odd[-1] <= 5:
            odd.pop()
        else:
            lines[opening] = lines[opening].replace('"', "")
    return lines


def _separator(lines: list[str]) -> str:
    """The one that yields the most rows of values. A comma or a space counts only where nothing plainer does."""
    counts, shares = {}, {}
    for separator in "\t;|, ":
        divided = [row for row in _split(lines, separator) if len(row) >= 2]
        rows = [[looks_like_value(cell) for cell in row if cell.strip()] for row in divided]
        tabular = [row for row in rows if any(row)]
        counts[separator] = len(tabular)
        shares[separator] = sum(sum(row) / len(row) for row in tabular)
    most = max(counts.values())
    plain = [separator for separator in "\t;|" if counts[separator] >= max(0.6 * most, 1)]
    return max(plain or ", ", key=lambda separator: shares[separator])


def _workbook(raw: bytes) -> Sheet:
    import openpyxl  # It is slow to import, and few requests need it.

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LIMITS.workbook_bytes:
                raise Refusal(
                    f"Unpacked, the workbook is over {LIMITS.workbook_bytes // 10**6} MB. "
                    "Save only the sheet you need.",
                    kind="too_large",
                )
            parts = [archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/")]
            _check_size(
                3 * max(part.count(b"</row>") - 1_000 for part in parts),
                sum(part.count(b"</c>") for part in parts),
            )
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            for sheet in book.worksheets[:20]:
                rows, cells = [], 0
                sheet.reset_dimensions()
                for row in sheet.iter_rows(values_only=True, max_row=MOST_LINES):
                    rows.append(["" if cell is None else str(cell) for cell in row[: LIMITS.table_columns + 1]])
                    _check_size(0, cells := cells + len(row))
                if sum(any(map(looks_like_value, row)) for row in rows[:1_000]) >= 2:
                    others = f"The workbook has {len(book.worksheets)} sheets; {sheet.title!r} was read."
                    return Sheet(rows, "", (Notice("sheets", others),) * (len(book.worksheets) > 1))
    except Refusal:
        raise
    except Exception:  # A damaged archive can fail in any of the zip, XML or workbook layers.
        raise Refusal("This workbook is damaged, or is not xlsx. Save it again as xlsx or CSV.") from None
    raise Refusal("No sheet of this workbook holds numbers. If its cells are formulas, open it and save it again.")
