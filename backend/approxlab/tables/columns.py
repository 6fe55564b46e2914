"""From a column of text to numbers. What could be read in two ways is refused, unless the user has said which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from approxlab.arrays import Array
from approxlab.figures import counted
from approxlab.refusal import Notice, Refusal
from approxlab.tables.dates import DateOrder, dates_of, times_of
from approxlab.tables.layout import Block, lines_named
from approxlab.tables.values import NUMBER, TIME, as_date, is_missing

Mark = Literal["point", "comma"]


@dataclass(frozen=True)
class Conventions:
    decimal: Mark | None = None
    dates: DateOrder | None = None


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array  # NaN where there is none.
    named: bool = True
    dated: bool = False


def _evidence(own: str, other: str) -> re.Pattern[str]:
    """A cell that only `own` as the decimal mark explains."""
    return re.compile(
        rf"{own}(?!\d{{3}}(?!\d))\d|(?<![\d.,])0?{own}\d|\d{{4}}{own}\d"
        rf"|{other}\d{{3}}[.,]\d|[ '’\u00a0\u202f]\d{{3}}{own}\d"
    )


EVIDENCE: dict[Mark, re.Pattern[str]] = {"comma": _evidence(",", r"\."), "point": _evidence(r"\.", ",")}
PLAIN = str.maketrans({"−": "-", "–": "-", "d": "e", "D": "e", "(": "-", **dict.fromkeys(")$€£¥%'’ \u00a0\u202f")})


def columns_of(block: Block, conventions: Conventions) -> tuple[list[Column], list[Notice]]:
    kinds = [_kind(cells) for cells in block.columns]
    texts = ["\n".join(cells) if kind == "number" else "" for cells, kind in zip(block.columns, kinds, strict=True)]
    marks = [_marks(text) for text in texts]
    columns, notices = [], []
    for index, (cells, kind) in enumerate(zip(block.columns, kinds, strict=True)):
        name = block.names[index][:80] or f"Column {index + 1}"
        if kind == "text":
            notices += [Notice("text_column", f"{name!r} holds text, so it is left out.")] * any(map(str.strip, cells))
            continue
        if kind == "number":
            mark = conventions.decimal or _mark(name, cells, texts[index], marks[index], set().union(*marks), block)
            values = _numbers(cells, texts[index], mark)
        else:
            values, unit = dates_of(cells, block.lines, conventions.dates) if kind == "date" else times_of(cells)
            notices.append(Notice("dates", f"{name!r} holds {kind}s, which are given as {unit}."))
        if unread := [row for row in np.flatnonzero(np.isnan(values)).tolist() if not is_missing(cells[row])]:
            where = lines_named([block.lines[row] for row in unread])
            example = cells[unread[0]][:20]
            message = f"In {name!r}, {counted(len(unread), 'cell')} such as {example!r} could not be read ({where})."
            notices.append(Notice("unreadable", message))
        if not np.isnan(values).all():
            columns.append(Column(name, values, bool(block.names[index]), kind != "number"))
    return columns, notices


def _kind(cells: Sequence[str]) -> str:
    present = [cell.strip() for cell in (*cells[:100], *cells[100 :: len(cells) // 100 + 1]) if not is_missing(cell)]
    present = [cell for cell in present or map(str.strip, cells) if not is_missing(cell)][:200]
    for kind, test in (("number", NUMBER.fullmatch), ("date", as_date), ("time", TIME.fullmatch)):
        if present and 2 * sum(len(cell) < 60 and bool(test(cell)) for cell in present) >= len(present):
            return kind
    return "text"


def _marks(text: str) -> set[Mark]:
    return {mark for mark, pattern in EVIDENCE.items() if ("," in text or mark == "point") and pattern.search(text)}


def _mark(name: str, cells: Sequence[str], text: str, own: set[Mark], everywhere: set[Mark], block: Block) -> Mark:
    if len(known := own or everywhere) == 1:
        return next(iter(known))
    if "," not in text:
        return "point"
    if not known and block.separator == ";":
        return "comma"
    row = next(row for row, cell in enumerate(cells) if "," in cell)
    raise Refusal(
        f"In {name!r}, the comma in {cells[row][:20]!r} (line {block.lines[row]}) could mark decimals or thousands. "
        "Say whether the decimal mark is a point or a comma.",
        "decimal",
        kind="ambiguous",
    )


def _numbers(cells: Sequence[str], text: str, mark: Mark) -> Array:
    values: Array
    if re.fullmatch(r"[-+0-9eE\n ,]*" if mark == "comma" else r"[-+0-9eE\n .]*", text):
        try:
            values = np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
            return np.where(np.isinf(values), np.nan, values)
        except ValueError:
            pass
    values = np.array([_number(cell.strip(), mark) for cell in cells])
    return np.where(np.isinf(values), np.nan, values)


def _number(cell: str, mark: Mark) -> float:
    own, other = (",", ".") if mark == "comma" else (".", ",")
    grouped = other not in cell or re.search(rf"\d\{other}\d{{3}}(?!\d)", cell)
    if len(cell) >= 60 or not NUMBER.fullmatch(cell) or not grouped:
        return np.nan
    cell = f"-{cell[:-1]}" if cell.endswith("-") else cell  # As ledgers write it.
    try:
        return float(cell.translate(PLAIN).replace(other, "").replace(own, ".")) / (100 if "%" in cell else 1)
    except ValueError:
        return np.nan
