"""Tables as people save them: bytes → cells → the block of data → columns of numbers → a suggested x and y."""

from dataclasses import dataclass

import numpy as np

from approxlab.figures import counted
from approxlab.limits import LIMITS
from approxlab.refusal import Notice, Refusal
from approxlab.tables.cells import sheet_of
from approxlab.tables.columns import Column, Conventions, columns_of
from approxlab.tables.layout import block_of, lines_named
from approxlab.tables.suggestion import suggest


@dataclass(frozen=True)
class NamedValues:
    name: str
    values: list[float | None]


@dataclass(frozen=True)
class Table:
    columns: list[NamedValues]
    x: int
    y: int
    warnings: list[Notice]


def read_table(raw: bytes, conventions: Conventions | None = None) -> Table:
    block = block_of(sheet_of(raw))
    if len(block.lines) > LIMITS.table_rows:
        raise Refusal(f"The table has {len(block.lines):,} rows. Keep at most {LIMITS.table_rows:,}.", kind="too_large")
    columns, notices = columns_of(block, conventions or Conventions())
    if not columns:
        raise Refusal("No column holds numbers. Give a table with a column for x and one for y.")
    x, y = suggest(columns) if len(columns) > 1 else (0, 1)
    if len(columns) == 1:
        columns.insert(0, Column("Row", np.arange(1.0, len(block.lines) + 1)))
        notices.append(Notice("one_column", "There is one column of numbers, so x is the row's number."))
    if len(gaps := np.flatnonzero(np.isnan(columns[x].values + columns[y].values))):
        where = lines_named([block.lines[row] for row in gaps])
        notices.append(Notice("gaps", f"The suggested x or y is empty in {counted(len(gaps), 'row')} ({where})."))
    listed = [
        NamedValues(column.name, [None if value != value else value for value in column.values.tolist()])
        for column in columns
    ]
    return Table(listed, x, y, [*block.notices, *notices])
