"""What a cell can be: a number in either convention, a date, a time of day, or a mark for a missing value."""

import re

MISSING = frozenset(
    ["", "na", "n/a", "#n/a", "nan", "null", "none", "nil", "missing", "-", "--", "–", "—", ".", "?", "*"]
)
NUMBER = re.compile(
    r"\(?[-+−–]?[$€£¥]? ?[-+−]?(?:\d{1,3}(?:[,.'’ \u00a0\u202f]\d{3}){1,8}(?:[.,]\d*)?|\d+(?:[.,]\d*)?|[.,]\d+)"
    r"(?:[eEdD][-+−]?\d{1,4})?[ \u00a0\u202f]?[%€$£¥]?[-)]?",
    re.ASCII,
)
CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?(?: ?(?P<half>[ap])m)?"
TIME = re.compile(CLOCK, re.ASCII | re.IGNORECASE)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?P<name>{'|'.join(MONTHS)})[a-z]*\.?"
DATES = [
    re.compile(
        rf"(?:[a-z]{{3,9}}, )?{day}(?:,?[ t]{CLOCK} ?(?P<zone>z|utc|gmt|[-+]\d\d:?\d\d)?)?",
        re.ASCII | re.IGNORECASE,
    )
    for day in (
        r"(?P<year>\d{4})(?:[-/]|\.(?=\d\d?\.))(?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?",
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
        rf"(?:(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?)?{MONTH}[- /,]*(?P<year>\d{{4}}|\d\d)",
        rf"{MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}})",
        r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
    )
]


def as_date(cell: str) -> re.Match[str] | None:
    return next((match for pattern in DATES if (match := pattern.fullmatch(cell))), None)


def looks_like_value(cell: str) -> bool:
    cell = cell.strip()
    return len(cell) < 60 and bool(NUMBER.fullmatch(cell) or TIME.fullmatch(cell) or as_date(cell))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING
