"""Tables as programs write them: `{20, 300},` in C, lists and tuples in Python, matrices in MATLAB, and JSON."""

import re
from itertools import takewhile

from approxlab.refusal import Refusal
from approxlab.tables.sheet import MOST_QUOTED, Sheet, check_size
from approxlab.tables.values import looks_like_value

# A pair of brackets with no others inside it holds a row or a column.
INNERMOST_BRACKETS = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")
# In C only braces hold a row, since a cell may have parentheses of its own.
INNERMOST_BRACES = re.compile(r"\{([^{}]*)\}")
# This finds a comment of C, Python or MATLAB. A % that follows a number is a percentage.
COMMENT = re.compile(r"/\*(?:[^*/]|\*(?!/)|/(?!\*))*+\*/|(?://|#|(?<![\d ])[ ]?%).*")
# This finds the name that an array is assigned to, as in `float t[4] = `, `"t": ` and `t <- c`.
ASSIGNED = re.compile(r"([^\W\d]\w*)[\"']?(?:\[\w*\])?(?: PROGMEM)?\s*(?:=|:|<-)\s*(?:[\w.]+\(?)?\s*$")
# A record's field has a name and a value, as in `"t": 1` and `.t = 1`.
FIELD = re.compile(r"[.\"']?([^\W\d][^:=\"']*)[\"']?\s*[:=]\s*(.*)")
# In C a number may end in letters that give its type, as in `1.5f` and `10UL`.
TYPED_NUMBER = re.compile(r"([-+]?[\d.]+(?:[eE][-+]?\d+)?)(?:[fF]|[uU]?[lL]{0,2})")
# Tables in firmware often hold whole numbers such as `0x1F`.
HEXADECIMAL = re.compile(r"([-+]?0[xX][\da-fA-F]{1,16})[uU]?[lL]{0,2}")
# Within one pair of brackets, a semicolon or a new line ends a row, as in MATLAB.
ROW_END = re.compile(r";[ \t]*\n?|\n")
# Accounts write a negative amount as `(1,234.50)`, which is no pair of values.
LEDGER_LOSS = re.compile(r"\(\d{1,3}(?:,\d{3})+(?:\.\d+)?\)")
# A line that starts with a number is likely to be a row of a plain table.
STARTS_WITH_A_NUMBER = re.compile(r'^[ \t"]*[-+]?\.?\d', re.MULTILINE)
# An array's name is looked for within this many characters before it. The number is empirical.
LONGEST_DECLARATION = 80
# Empirically, this many characters show whether a pair of brackets holds values.
SAMPLED_LENGTH = 300


def sheet_of_literal(text: str) -> Sheet | None:
    """The rows, if the text keeps its numbers between brackets. Nothing in it is run."""
    if (end := max(map(text.rfind, "]})"))) < 0 or STARTS_WITH_A_NUMBER.search(text, end):
        return None
    code = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    return _sheet(text, code, INNERMOST_BRACKETS) or _sheet(text, code, INNERMOST_BRACES)


def _sheet(text: str, code: str, brackets: re.Pattern[str]) -> Sheet | None:
    if STARTS_WITH_A_NUMBER.search(outside := brackets.sub("\0", code)):
        return None
    # Declarations and titles may hold digits. Where other lines do, the brackets are only a part of some cells.
    stray = [line for line in outside.split("\n") if re.search(r"(?<![\w.])\d", line.rpartition("=")[2])]
    if any("\0" in line for line in stray):
        return None
    check_size(lines=outside.count("\0"), cells=max(code.count(","), len(code.split())))
    groups = [group for group in brackets.finditer(code) if _holds_values(group)]
    if len(stray) >= len(groups):
        return None
    if all(LEDGER_LOSS.fullmatch(group[0]) for group in groups):
        raise Refusal(
            f"{groups[0][0][:MOST_QUOTED]!r} could be a point, or a negative amount. "
            "Put a space after a point's comma, or write an amount with a minus sign.",
            kind="ambiguous",
        )
    before = (code[max(group.start() - LONGEST_DECLARATION, 0) : group.start()] for group in groups)
    names = list(takewhile(bool, map(ASSIGNED.search, before)))
    if len(names) == len(groups) and (len(groups) > 1 or not ROW_END.search(groups[0][1].strip())):
        return Sheet([[name[1], *_values(group[1])] for name, group in zip(names, groups, strict=True) if name], "")
    return Sheet(_rows(text, code, groups), "")


def _holds_values(group: re.Match[str]) -> bool:
    """One number alone is an array's size, and words with a number are a remark."""
    values = [value for part in group[1][:SAMPLED_LENGTH].split(";") for value in _values(part)]
    return len(values) > 1 and 2 * sum(map(looks_like_value, values)) >= len(values) + ("," not in group[1])


def _rows(text: str, code: str, groups: list[re.Match[str]]) -> list[list[str]]:
    """Each row keeps the number of its line, as far as there is one row to a line."""
    line, position = code.count("\n", 0, groups[0].start()), groups[0].start()
    fields = [FIELD.fullmatch(cell) for cell in _cells(groups[0][1])]
    keys = [field[1].strip() for field in fields if field] if all(fields) else []
    # A comment or a header above the first row may name the columns.
    lines = text.split("\n", line)[:line]
    rows = [[] if re.search(r"[=\[{]\s*$|^\s*#\w+ [<\w]", each) else _cells(each.strip(" \t/*#%")) for each in lines]
    rows = [*rows[:-1], keys] if keys else rows
    for group in groups:
        line, position = line + code.count("\n", position, group.start()), group.start()
        rows += [[] for _ in range(line - len(rows))]
        if keys:  # Fields may come in any order.
            given = {field[1].strip(): field[2] for field in map(FIELD.fullmatch, _cells(group[1])) if field}
            rows.append([_plain(given.get(key, "")) for key in keys])
        elif len(groups) == 1 and not ROW_END.search(group[1].strip()):
            rows += [[value] for value in _values(group[1])]
        elif len(groups) == 1:  # A matrix.
            rows += [_values(part) for part in ROW_END.split(group[1])]
        else:
            rows.append(_values(group[1]))
    return rows


def _cells(content: str) -> list[str]:
    """Between semicolons, a comma is a decimal mark."""
    separator = ";" if ";" in content else "," if "," in content else None
    return [cell.strip() for cell in content.strip().rstrip(",;").split(separator)]


def _values(content: str) -> list[str]:
    return [_plain(field[2] if (field := FIELD.fullmatch(cell)) else cell) for cell in _cells(content)]


def _plain(cell: str) -> str:
    if match := HEXADECIMAL.fullmatch(cell):
        return str(int(match[1], 16))
    return match[1] if (match := TYPED_NUMBER.fullmatch(cell)) else cell.strip("\"'")
