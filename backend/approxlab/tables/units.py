"""Numbers with a unit or an SI prefix in their cell, such as `25 °C`, `32.6k` and `4k7`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from approxlab.tables.values import LONGEST_VALUE, NUMBER, is_text, looks_like_value

# Each prefix stands for this power of ten. `u`, `K` and `Meg` are how people and circuit simulators type µ, k and M.
PREFIXES = {"f": -15, "p": -12, "n": -9, "u": -6, "µ": -6, "μ": -6, "m": -3, "c": -2, "h": 2}
PREFIXES |= {"k": 3, "K": 3, "M": 6, "Meg": 6, "meg": 6, "MEG": 6, "G": 9, "T": 12}
# These units take a prefix.
METRIC = r"s|m|g|A|K|M|V|W|N|J|F|H|S|T|C|L|l|Ω|Hz|Pa|eV|Wh|Ah|VA|Nm|mol|bar|rad|Sv|Gy|Bq|cal"
# These units take no prefix.
NOT_METRIC = (
    r"°[CFK]?|deg ?[CF]?|min|h|days?|weeks?|months?|years?|yrs?|dB[A-Za-z]?|pp[mbt]|rpm|RPM|psi|atm|[Tt]orr|mmHg|ft|in|"
    r"mi|lbs?|oz|t|ha|hp|mph|kph|lx|lux|lm|Å|[kKMGT]i?B|[kMG]?bps|bpm|fps|px|USD|EUR|GBP|CHF|kr|zł|Kč|‰|\""
)
# This matches any one prefix.
PREFIX = "|".join(PREFIXES)
# This splits a unit such as `mV` into its prefix and the rest. It finds no prefix where it can do without.
SIMPLE_UNIT = re.compile(rf"(?P<prefix>{PREFIX})??(?P<unit>{METRIC})")
# A compound unit is made of factors such as `km`, `s^-1` and `m²`.
FACTOR = rf"(?:(?:{PREFIX}|d)?(?:{METRIC})|{NOT_METRIC})(?:\^-?\d|⁻?[¹²³]|(?<=m)[23])?"
# A number may be followed by a unit of up to four factors, or by a prefix alone.
SUFFIX = re.compile(rf"{FACTOR}(?:[/·*]{FACTOR}){{0,3}}|(?![ch])(?:{PREFIX})")
# Each of these ways to write a unit is replaced by its usual symbol.
SPELLINGS = {r"[Oo]hms?$|\u2126": "Ω", "º|˚": "°", "℃": "°C", "℉": "°F", "° ": "°", r"(?:sec|second)s?$": "s"}
SPELLINGS |= {r"(?:min|minute)s?$": "min", r"(?:hr|hour)s?$": "h"}
# This splits a cell into a number and a short text after it, which may be a unit.
QUANTITY = re.compile(r"([-+−–]?[$€£¥]?[.,]?\d(?:[\d.,'’ ]*\d)?(?:[eE][-+−]?\d{1,3})?)\s?([^\d\s.,].{0,15})")
# On resistors and capacitors the prefix stands in the place of the decimal mark, and R for no prefix.
MARKING = re.compile(r"(\d{1,3})([pnuµμkKMR])(\d{1,2})|(\d{1,3})R")
# A cell such as `3 pm` is a time of day far more often than a length in picometres.
AFTERNOON = re.compile(r"(?:1[0-2]|0?\d)(?:\.[0-5]\d)?\s?pm")
# Minutes and hours can be converted to seconds, although no prefix relates them.
SECONDS_IN = {"min": 60, "h": 3600}
# These are surely prefixes when they stand alone after a number. The others are as often a footnote's letter, or
# metres.
UNMISTAKABLE_PREFIXES = {"k", "K", "M", "G", "Meg", "meg", "MEG"}
# If a smaller share of a column's cells agree on a unit, cells such as 1A and 2C are labels. The share is empirical.
LEAST_SHARE_OF_ONE_UNIT = 0.75
# A row or a column in which this finds nothing holds no unit. That is quicker to learn than by trying each cell.
POSSIBLE_UNIT = re.compile(r"[^\d\s.,:;/eE+-](?:(?<=\d.)|(?<=\d[\seE].)|(?<=\d\s[eE].))")


@dataclass(frozen=True)
class Quantities:
    numbers: list[str]  # Each cell without its unit. A cell that cannot be read is left as it was.
    factors: list[Decimal]  # What each number is to be multiplied by.
    unit: str
    example: int  # The row of a cell that has a unit or a prefix.


@lru_cache(1024)
def _suffix(typed: str) -> str:
    """In its usual spelling, or nothing if it is no unit or prefix."""
    for pattern, spelling in SPELLINGS.items():
        typed = re.sub(pattern, spelling, typed)
    return typed if SUFFIX.fullmatch(typed) else ""


def quantity(cell: str) -> tuple[str, str] | None:
    """The number and what follows it."""
    if len(cell := cell.strip()) >= LONGEST_VALUE or AFTERNOON.fullmatch(cell):
        return None
    if match := MARKING.fullmatch(cell):
        return (f"{match[1]}{match[3]}e-{len(match[3])}", match[2].strip("R")) if match[1] else (match[4], "")
    if (match := QUANTITY.fullmatch(cell)) and NUMBER.fullmatch(match[1]) and (suffix := _suffix(match[2])):
        return match[1], suffix
    return None


@lru_cache(1024)
def _meanings(suffix: str) -> dict[str, Decimal]:
    """The units that it could be a multiple of. `m` is 1 metre, or a thousandth of no unit."""
    meanings = {}
    if match := SIMPLE_UNIT.fullmatch(suffix):
        meanings[match["unit"]] = Decimal(10) ** PREFIXES.get(match["prefix"], 0)
    elif suffix not in PREFIXES or suffix in SECONDS_IN:
        meanings[suffix] = Decimal(1)
    if suffix in SECONDS_IN:
        meanings["s"] = Decimal(SECONDS_IN[suffix])
    elif suffix in PREFIXES:
        # Alone, M is more often a million than a concentration, so that meaning goes first.
        alone = {"": Decimal(10) ** PREFIXES[suffix]}
        meanings = alone | meanings if suffix == "M" else meanings | alone
    return meanings


def quantities_in(cells: Sequence[str]) -> Quantities | None:
    """A column in the unit that most of its cells share, without its prefix. None if there is no such unit."""
    distinct = set(cells) if POSSIBLE_UNIT.search("\n".join(cells)) else set()
    if not (found := {cell: parts for cell in distinct if (parts := quantity(cell))}):
        return None
    suffixes = Counter(found[cell][1] for cell in cells if cell in found)
    bare = [cell for cell in cells if re.search("[1-9]", cell) and NUMBER.fullmatch(cell.strip())]
    votes = Counter[str]()
    for suffix, count in suffixes.items():
        votes.update(dict.fromkeys(_meanings(suffix), count))
    # Beside plain numbers, as in 10K and 680, a letter that could be either is a prefix.
    unit = max(votes, key=lambda unit: (votes[unit], bool(bare) and not unit))
    factors = {suffix: _meanings(suffix)[unit] for suffix in suffixes if unit in _meanings(suffix)}
    if votes[unit] < LEAST_SHARE_OF_ONE_UNIT * suffixes.total():
        return None
    if bare and not unit and len(factors) == 1:
        # After a space, as in 300 K, a letter that could be a unit may well be one.
        (suffix,) = factors
        could_be_unit = len(_meanings(suffix)) > 1 and any(re.search(r"\d\s+\D+$", cell) for cell in found)
        if could_be_unit or suffix not in ("", *UNMISTAKABLE_PREFIXES):
            return None
    if unit == "g" and "kg" in factors:
        unit, factors = "kg", {suffix: factor / 1000 for suffix, factor in factors.items()}
    # Beside 5 mV, a plain 7 could be volts or millivolts. The cells that are fewer stay unread.
    is_doubtful = bool(unit) and set(factors.values()) != {1}
    if is_doubtful and len(bare) > votes.get(unit, suffixes.total()):
        return None
    unread = set(bare) if is_doubtful else set()
    read = {cell: (number, factors[suffix]) for cell, (number, suffix) in found.items() if suffix in factors}
    pairs = [read.get(cell, ("" if cell in unread else cell, Decimal(1))) for cell in cells]
    example = next(row for row, cell in enumerate(cells) if cell in read)
    return Quantities([number for number, _ in pairs], [factor for _, factor in pairs], unit, example)


def without_units(rows: list[list[str]]) -> list[list[str]]:
    """The rows with plain numbers in the place of quantities, so that the layout can be judged.

    A header may be `time, 10 mV, 20 mV`. So a quantity counts only beside a plain value and no text, or next to a row
    that has the same unit in that column.
    """
    filled = [index for index, row in enumerate(rows) if any(row)]
    found = {
        index: {at: parts for at, cell in enumerate(rows[index]) if (parts := quantity(cell))}
        for index in filled
        if POSSIBLE_UNIT.search("\n".join(rows[index]))
    }
    plain = list(rows)
    for position, index in enumerate(filled if found else ()):
        if not (own := found.get(index)):
            continue
        others = [cell for at, cell in enumerate(rows[index]) if at not in own]
        is_data = any(map(looks_like_value, others)) and not any(map(is_text, others))
        near = [found.get(other, {}) for other in filled[max(position - 1, 0) : position + 2] if other != index]
        plain[index] = list(rows[index])
        for at, (number, suffix) in own.items():
            if is_data or any(at in row and _meanings(row[at][1]).keys() & _meanings(suffix) for row in near):
                plain[index][at] = number
    return plain


def is_column_of_units(cells: Sequence[str]) -> bool:
    """Whether it names one unit throughout, perhaps with different prefixes."""
    distinct = {cell.strip() for cell in set(cells)} - {""}
    if not distinct or not all(len(cell) < LONGEST_VALUE and _suffix(cell) for cell in distinct):
        return False
    return bool(set.intersection(*(set(_meanings(_suffix(cell))) for cell in distinct)) - {""})
