"""What a cell can be: a number in either convention, a date, a time, a missing value, or a failed calculation."""

import re
from typing import Literal

from approxlab.tables.months import is_month, is_weekday

Mark = Literal["point", "comma"]
# People and programs write these for a value that is missing.
MISSING = frozenset(
    ["", "na", "n/a", "#n/a", "nan", "null", "none", "nil", "missing", "-", "--", "–", "—", ".", "?", "*"]
)
# This matches a number as a spreadsheet may show it, with either decimal mark, grouping, a currency or a percent sign.
NUMBER = re.compile(
    r"\(?[-+−–]?[$€£¥]? ?[-+−]?(?:\d{1,3}(?:[,.'’ \u00a0\u202f]\d{3}){1,8}(?:[.,]\d*)?|\d+(?:[.,]\d*)?|[.,]\d+)"
    r"(?:[eEdD][-+−]?\d{1,4})?[ \u00a0\u202f]?[%€$£¥]?[-)]?",
    re.ASCII,
)
# This stands in for a workbook's formula that has no stored result.
UNCALCULATED = "#UNCALCULATED!"
# This matches a spreadsheet's errors in any language (#DIV/0!, #¡VALOR!, #NV, Err:502), a cell that was too narrow to
# show, and infinities.
ERROR = re.compile(r"#[¡¿]?[^\s!?a-z]{2,20}[!?]|#(?:N/?[ADBV]|Н/Д)|#{4,}|Err:\d+|(?i:[-+]?(?:inf|infinity|∞))")
# This matches hours and minutes, with any seconds and any am or pm.
CLOCK = r"(?P<hour>\d{1,7}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?(?: ?(?P<half>[ap])m)?"
# This matches a time of day or a duration. Python and pandas write a duration's whole days in front.
TIME = re.compile(rf"(?:(?P<days>-?\d{{1,6}}) days?,? \+?|(?P<minus>-))?{CLOCK}", re.ASCII | re.IGNORECASE)
# A month or a weekday is matched as any word, and is looked up afterwards. These three are parts of `DATES`.
WORD = r"[^\s\d.,/:;()-]{2,20}"
MONTH = rf"(?:de )?(?P<name>{WORD})\.?"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|[.º°])?"
# A date is written in one of these ways. Each may have a weekday before it and a time after it.
DATES = [
    re.compile(
        rf"(?:(?P<weekday>{WORD}(?:-feira)?)\.?(?P<comma>,)? )??{day}"
        rf"(?:,?[ t]{CLOCK} ?(?P<zone>z|utc|gmt|[-+]\d\d:?\d\d)?)?",
        re.ASCII | re.IGNORECASE,
    )
    for day in (
        r"(?P<year>\d{4})(?:[-/]|\.(?=\d\d?\.))(?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?",
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
        rf"(?:{DAY}[- /]?(?:of )?)?{MONTH}[- /,]*(?:del? )?(?P<year>\d{{4}}|\d\d)(?: ?(?:г|р|r|года|року))?\.?",
        rf"{MONTH} {DAY},? (?P<year>\d{{4}})",
        r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
        rf"(?P<year>\d{{4}})\.?[- /](?:m\. |gada )?{MONTH}(?:[- /]{DAY}(?: d\.)?)?",
        rf"(?P<year>\d{{4}})\. gada {DAY} {MONTH}",
        r"(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월](?: ?(?P<day>\d\d?) ?[日일])?",
    )
]
# A cell with this many characters or more is text, and no pattern is tried on it. The number is empirical.
LONGEST_VALUE = 60
# This turns full-width forms, and Arabic, Persian and Devanagari digits, into ASCII.
TO_ASCII = {
    **{0xFF01 + offset: 0x21 + offset for offset in range(94)},
    **{ord(zero) + digit: ord("0") + digit for zero in "٠۰०" for digit in range(10)},
    **str.maketrans("\u3000￥￡٫", " ¥£."),
}


def is_date_shaped(cell: str, year_digits: int = 4) -> bool:
    """Whether it would be a date with a year of at least so many digits, if its word were a month."""
    matches = (pattern.fullmatch(cell) for pattern in DATES) if len(cell) < LONGEST_VALUE else ()
    return any(match and len(match["year"]) >= year_digits for match in matches)


def as_date(cell: str) -> re.Match[str] | None:
    cell = cell.replace("\u00a0", " ").replace("\u202f", " ")
    for pattern in DATES if len(cell) < LONGEST_VALUE else ():
        if (
            (match := pattern.fullmatch(cell))
            and ("name" not in pattern.groupindex or is_month(match["name"]))
            and (not match["weekday"] or match["comma"] or is_weekday(match["weekday"]))
        ):
            return match
    return None


def looks_like_value(cell: str) -> bool:
    cell = cell.strip()
    return 0 < len(cell) < LONGEST_VALUE and bool(NUMBER.fullmatch(cell) or TIME.fullmatch(cell) or as_date(cell))


def is_nearly_a_value(cell: str) -> bool:
    """Such as `<0.5`, `1.2.3`, `1O` with the letter O, or a date whose month is not known. No name looks so."""
    cell = cell.strip()
    is_number = re.search(r"\d", cell) and not re.search(r"[^\W\dOo]|^[Oo]\d$|^[#(\[]", cell)
    return bool(is_number) or (cell[:1].isdigit() and is_date_shaped(cell))


def in_ascii(cell: str) -> str:
    """A value with plain digits and signs. Any other text stays as it was typed."""
    if cell.isascii() or (plain := cell.translate(TO_ASCII)) == cell:
        return cell
    return plain if looks_like_value(plain) or is_missing(plain) else cell


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def is_error(cell: str) -> bool:
    return bool(ERROR.fullmatch(cell.strip()))


def is_text(cell: str) -> bool:
    """Neither a value nor what stands in the place of one."""
    return not (is_missing(cell) or looks_like_value(cell) or is_error(cell))
