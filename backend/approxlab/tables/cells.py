"""From a text file's bytes to rows of cells."""

import csv
import re
import unicodedata

from approxlab.limits import LIMITS
from approxlab.refusal import Notice, Refusal
from approxlab.runtime.text import text_of
from approxlab.tables.literals import STARTS_WITH_A_NUMBER, sheet_of_literal
from approxlab.tables.sheet import MOST_LINES, MOST_QUOTED, Sheet, check_size
from approxlab.tables.units import quantity
from approxlab.tables.values import NUMBER, TO_ASCII, Mark, in_ascii, is_date_shaped, looks_like_value

# East Asian keyboards type signs and digits in these wide forms.
FULL_WIDTH = re.compile("[＋－．０-９]+")
# Where spaces part the cells, a quoted text is one cell, and so is a date with its time.
SPACED_CELL = re.compile(r'"([^"]*)"|(\S+(?:(?<=[-/.]\d\d) \d\d?:\d\d\S*)?)')
# Above the data, a line such as `Range: 10 V` is an instrument's setting, and no row.
SETTING = re.compile(r"[^\t;|,:=]+[:=]\s+[^\t;|,]*")
# A comma that does not stand between two digits cannot be a decimal mark, so it parts cells.
COMMA_OUTSIDE_NUMBERS = re.compile(r",(?!\d)|(?<!\d),")
# The separator is chosen from this many lines at the start and the end, each cut to this length. All are empirical.
FIRST_LINES, LAST_LINES, SAMPLED_LENGTH = 300, 40, 2_000
# Commas both part cells and mark decimals, as in `0,5, 1,25`, only if this share of the lines looks so. It is
# empirical.
LEAST_DATA_SHARE = 0.25
# A quote that is not closed within this many lines is taken for a stray one. The number is empirical.
MOST_QUOTED_LINES = 5
# A tab, ; or | wins if it yields this share of the rows that the best separator does. The share is empirical.
PLAIN_SEPARATOR_SHARE = 0.6


def sheet_of_text(raw: bytes, decimal: Mark | None) -> Sheet:
    if not raw.strip():
        raise Refusal("The file is empty. Give a table with a column for x and one for y.")
    text = text_of(raw)
    if not text or "\0" in text:
        raise Refusal("This is neither text nor an xlsx workbook. Save the table as CSV or xlsx.")
    text = FULL_WIDTH.sub(lambda sign: unicodedata.normalize("NFKC", sign[0]), text)
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n", MOST_LINES + 1)
    check_size(lines=len(lines))
    if literal := sheet_of_literal("\n".join(lines)):
        return literal
    sample = [line[:SAMPLED_LENGTH] for line in lines[:FIRST_LINES] + lines[FIRST_LINES:][-LAST_LINES:]]
    if shown := _with_commas_in_numbers(sample, decimal):
        check_size(cells=text.count(","))
        shown = shown[:MOST_QUOTED]
        message = f"In lines such as {shown!r}, only a comma with a space after it was taken to separate cells."
        rows = [[cell.strip(' \t"') for cell in COMMA_OUTSIDE_NUMBERS.split(line)] for line in lines]
        return Sheet(rows, ", ", (Notice("separator", message),))
    separator = _separator(sample)
    if separator == " ":
        check_size(cells=len(text.split(None, LIMITS.table_cells)))
    else:
        # A spreadsheet saves cells that have only a colour as empty cells, by the thousand.
        if (padding := separator * LIMITS.table_columns) in text:
            lines = [line.rstrip(separator) if line.endswith(padding) else line for line in lines]
        check_size(cells="".join(lines).count(separator))
    rows = _split(lines, separator)
    if not text.isascii() and any(chr(code) in text for code in TO_ASCII):
        rows = [list(map(in_ascii, row)) for row in rows]
    return Sheet(rows, separator)


def _with_commas_in_numbers(lines: list[str], decimal: Mark | None) -> str:
    """A line such as `0,5, 1,25`, if all the data are like it. Graph digitisers write so where decimals have commas."""
    divided = [(line, [cell.strip() for cell in re.split(r",\s", line)]) for line in lines if line.strip()]
    data = [(line, row) for line, row in divided if len(row) > 1 and any(map(looks_like_value, row))]
    inner = [(line, cell) for line, row in data for cell in row if "," in cell]
    numeric = sum(looks_like_value(line.split(",")[0]) for line, _ in divided)
    if not inner or len(data) < max(numeric, LEAST_DATA_SHARE * len(divided)) or len({len(row) for _, row in data}) > 1:
        return ""
    if not all(NUMBER.fullmatch(cell) for _, cell in inner):
        return ""
    if decimal == "point" and any(re.search(r",(?!\d{3}(?!\d))", cell) for _, cell in inner):
        return ""
    # If every comma has its own name in the header, the spaces are only uneven.
    header = divided[max(divided.index(data[0]) - 1, 0)][0]
    named = header != data[0][0] and {line.count(",") for line, _ in data} == {header.count(",")}
    return "" if named else inner[0][0]


def _split(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        return [
            [a or b for a, b in SPACED_CELL.findall(line)] if '"' in line or ":" in line else line.split()
            for line in lines
        ]
    reader = csv.reader(
        (f"{line}\n" for line in _without_stray_quotes(lines, separator)), delimiter=separator, skipinitialspace=True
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


def _without_stray_quotes(lines: list[str], separator: str) -> list[str]:
    """A quoted cell may span a few lines. A quote that is never closed would swallow the rows after it.

    A quote within a cell opens nothing, and is a part of it, as in `Z"/ohm`.
    """
    start, end = rf"(?<![^{separator}]) *", rf" *(?![^{separator}])"
    whole_cell, opener = re.compile(rf'{start}"(?:[^"]|"")*"{end}'), re.compile(f'{start}"')
    unescaped = re.compile(rf'{start}"([^"{separator}]*)"([^"{separator}]*)"{end}')
    odd = [index for index, line in enumerate(lines) if '"' in line and line.count('"') % 2]
    lines = list(lines)
    for index in odd:  # Some programs quote such a cell without doubling its own quote.
        lines[index] = unescaped.sub(r'"\1""\2"', lines[index])
    odd = [index for index in odd if lines[index].count('"') % 2]
    while odd:
        opening = odd.pop()
        if odd and opening - odd[-1] <= MOST_QUOTED_LINES:
            odd.pop()
        elif opener.search(whole_cell.sub("", lines[opening])):
            lines[opening] = lines[opening].replace('"', "")
    return lines


def _separator(lines: list[str]) -> str:
    """Settings above a table may be divided in another way, so they have no say if rows of numbers follow them."""
    first = next((index for index, line in enumerate(lines) if STARTS_WITH_A_NUMBER.match(line)), len(lines))
    settings = [index for index, line in enumerate(lines[:first]) if SETTING.fullmatch(line)]
    first = (settings[-1] + 1 if settings and first == len(lines) else first) % len(lines)
    separator = _likeliest_separator(lines[first:])
    rows = _split(lines[first:], separator) if first else []
    numeric = sum(sum(map(_is_value, row)) > 1 and (bool(settings) or _is_value(row[0])) for row in rows)
    return separator if not first or numeric > 1 else _likeliest_separator(lines)


def _is_value(cell: str) -> bool:
    return looks_like_value(cell) or is_date_shaped(cell) or bool(quantity(cell))


def _likeliest_separator(lines: list[str]) -> str:
    """The one that yields the most rows of values. Commas and spaces also occur inside cells, so they come last."""
    counts, shares = {}, {}
    for separator in "\t;|, ":
        divided = [row for row in _split(lines, separator) if len(row) >= 2]
        rows = [[_is_value(cell) for cell in row if cell.strip()] for row in divided]
        tabular = [row for row in rows if any(row)]
        counts[separator] = len(tabular)
        shares[separator] = sum(sum(row) / len(row) for row in tabular)
    most = max(counts.values())
    plain = [separator for separator in "\t;|" if counts[separator] >= max(PLAIN_SEPARATOR_SHARE * most, 1)]
    return max(plain or ", ", key=lambda separator: shares[separator])
