"""Rows of cells, as both text files and workbooks give them."""

from dataclasses import dataclass

from approxlab.limits import LIMITS
from approxlab.refusal import Notice, Refusal

# A file may have this many lines, which leaves room for a preamble and for an empty line after every row.
MOST_LINES = 3 * LIMITS.table_rows
# A message lists at most this many line numbers.
MOST_LINES_NAMED = 5
# A message quotes at most this many characters of a line or a name.
MOST_QUOTED = 40


class StoredNumber(str):
    """A cell that a workbook holds as a number. `float` gives its value, whatever the decimal mark of text cells."""

    __slots__ = ()


@dataclass(frozen=True)
class Sheet:
    rows: list[list[str]]  # Row i is line i + 1.
    separator: str  # " " for runs of whitespace; "" for a workbook.
    notices: tuple[Notice, ...] = ()


def check_size(lines: int = 0, cells: int = 0) -> None:
    if lines > MOST_LINES or cells >= LIMITS.table_cells:
        raise Refusal(
            f"The table is too large. Keep at most {LIMITS.table_rows:,} rows and {LIMITS.table_cells:,} cells.",
            kind="too_large",
        )


def lines_named(lines: list[int]) -> str:
    """Such as "lines 3, 8", for a message."""
    listed = ", ".join(map(str, lines[:MOST_LINES_NAMED])) + ", …" * (len(lines) > MOST_LINES_NAMED)
    return f"line{'s' * (len(lines) > 1)} {listed}"
