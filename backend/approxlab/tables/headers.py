"""The columns' names, from the lines above the data."""

import re

from approxlab.tables.values import is_error, is_text, looks_like_value

# A line that starts with one of these signs is a comment.
COMMENT = re.compile(r"\s*(?:#|%|//)")
# This matches the symbol of a common unit, with any prefix and power.
SYMBOL = (
    r"(?:[pnµμumcdhkMG]?(?:s|m|g|V|A|W|N|J|K|Hz|Pa|L|mol|eV|bar|Ω|[Oo]hm|Wh|rad)|[mµμ]l|°[CF]?|deg ?[CF]?|"
    r"sec|min|h|hr|ppm|ppb|dB|rpm|psi|ft|lb)(?:\^?-?\d|[²³])?"
)
# A cell in a header's row of units looks like this: `(any text)`, `m/s`, `%` or `seconds`.
UNIT = re.compile(
    rf"[(\[].*[)\]]|(?:1/)?{SYMBOL}(?:[/·*]{SYMBOL}){{0,3}}|%|-|a\.u\.|"
    r"(?:second|minute|hour|day|year|met(?:er|re)|gram|volt|degree)s"
)
# Text in brackets is usually the unit in a column's name.
BRACKETED = re.compile(r"[(\[].*?[)\]]")
# Words that follow a comma in this way go on with a remark, and do not name another column.
CLAUSE = re.compile(r"(?:and|but|then|by|with|without|on|at|after|before|see|not|using) [^(\[]")
# At most this many lines of notes may stand between a header and its data. The number is empirical.
MOST_NOTES = 8
# Empirically, a cell with this many words is more likely a note than a name.
LEAST_WORDS_IN_A_NOTE = 3


def is_comment(row: list[str]) -> bool:
    if not COMMENT.match(row[0]):
        return False
    if row[0].strip("# "):
        return not is_error(row[0])
    # Hashes alone are a banner, unless values follow: a spreadsheet shows them in a cell that is too narrow.
    return not (is_error(row[0]) and any(map(looks_like_value, row)) and not any(map(is_text, row)))


def is_rule(row: list[str]) -> bool:
    """A line drawn under a header."""
    return bool(re.fullmatch(r"[-=_:+ ]*", "".join(row)))


def names_of(above: list[list[str]], columns: list[tuple[str, ...]], spaced: bool) -> list[str]:
    above = [row for row in above if not is_rule(row)]
    # Comments may sit between a header and its data; and the header may itself be one.
    plain, comments = ([row for row in above if is_comment(row) == wanted] for wanted in (False, True))
    return _names(plain[-MOST_NOTES:], columns, spaced) or _names(comments[-MOST_NOTES:], columns, spaced)


def _names(rows: list[list[str]], columns: list[tuple[str, ...]], spaced: bool) -> list[str]:
    if not rows:
        return []
    lines = [_cells(row, len(columns), spaced) for row in rows]
    at = _header_among(lines, len(columns), spaced or is_comment(rows[0]))
    header, upper = lines[at], lines[at - 1] if at else []
    count = _count(header)
    row_names = not looks_like_value(columns[0][0]) or columns[0][:3] == ("1", "2", "3")
    if count == len(header) == len(columns) - 1 and count > 1 and row_names:
        return ["", *header]  # R gives its column of row names no heading.
    if len(upper) == len(header) and all(upper) and _are_units(header) and not (spaced and _is_sentence(upper)):
        if is_comment(rows[at]):
            return upper if len(upper) == len(columns) else []
        if len(upper) == len(columns) or not spaced:
            return [
                f"{name} ({unit.strip('()[]')})" if unit else name for name, unit in zip(upper, header, strict=True)
            ]
    if not _could_be_header(header, len(columns), spaced or is_comment(rows[at])):
        return []
    if len(set(header)) < len(header) and sum(map(bool, upper)) > 1:
        groups = [next((name for name in upper[at::-1] if name), "") for at in range(len(header))]
        return [f"{group} {name}".strip() for group, name in zip(groups, header, strict=True)]
    return header[:count]


def _cells(row: list[str], width: int, spaced: bool) -> list[str]:
    """Without a comment's mark. Between spaces, a unit in brackets stays with its name."""
    cells = [" ".join(cell.split()) for cell in row]
    if is_comment(row) and (len(cells[0]) > 1 or (spaced and len(cells) != width) or (spaced and cells[0] == "#")):
        cells[0] = cells[0].lstrip("#%/ ")
    if spaced and (len(cells) > width or not cells[0]):
        cells = [cell for cell in cells if cell]
        cells = re.findall(r"\S+(?: [(\[]\S+[)\]])?", " ".join(cells)) if len(cells) > width else cells
        cells = cells[1:] if len(cells) > width and cells[0].endswith(":") else cells
    return cells


def _header_among(lines: list[list[str]], width: int, exact: bool) -> int:
    """The last line, unless it is a note and a plainer header stands above it."""
    last = len(lines) - 1
    fits = _could_be_header(lines[last], width, exact)
    if _are_units(lines[last]) and (fits or (last and len(lines[last - 1]) == len(lines[last]))):
        return last
    fits = fits and not any(map(CLAUSE.match, lines[last][1:]))
    if fits and not _is_wordy(lines[last]) and _count(lines[last]) >= width:
        return last
    for at in reversed(range(last)):
        line = lines[at]
        if _count(line) != width or any(map(looks_like_value, line)) or (exact and _is_sentence(line)):
            continue
        # A line that could be the header gives way only to one that is clearly no title or setting.
        clear = all(name[:1].islower() or len(name) == 1 or BRACKETED.search(name) for name in line)
        clear = clear or bool(re.match(r"(?i:time|date|year|[xt])\b", line[0]) and _is_wordy(lines[last]))
        if not fits or (clear and not _is_wordy(line)):
            return at
    return last


def _count(cells: list[str]) -> int:
    """The number of cells, up to the last one that is not empty."""
    return max((at + 1 for at, cell in enumerate(cells) if cell), default=0)


def _could_be_header(cells: list[str], width: int, exact: bool) -> bool:
    return _count(cells) == width if exact else _count(cells) >= min(width, 2)


def _are_units(cells: list[str]) -> bool:
    present = [cell for cell in cells if cell]
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in present) > len(present)


def _is_wordy(cells: list[str]) -> bool:
    return any(len(cell.split()) >= LEAST_WORDS_IN_A_NOTE for cell in cells) and not any(map(BRACKETED.search, cells))


def _is_sentence(words: list[str]) -> bool:
    """Such as the title "Tank test": only its first word has a capital."""
    return len(words) > 1 and len(words[0]) > 1 and words[0].istitle() and all(map(str.islower, words[1:]))
