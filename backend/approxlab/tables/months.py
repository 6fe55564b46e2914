"""The names of months and weekdays in many languages, from Unicode's CLDR data as Babel ships it."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from approxlab.refusal import Refusal

# Names of months are read in these languages. CLDR has hundreds, but each takes about 10 ms to load.
LANGUAGES = (
    "af ar bg bs ca cs da de de_AT el es es_PE et fi fil fr gl he hi hr hu id is it lt lv mk ms nb nl pl pt ro ru sk "
    "sl sq sr sr_Latn sv sw tr uk"
)
# English is always tried first.
ENGLISH = "en"
# CLDR lacks these names of March. Windows writes the first, and keyboards without umlauts the second.
NOT_IN_CLDR = {"de": {"mrz": 3, "maerz": 3}}
# Spreadsheets and people shorten a name to this many letters, whatever CLDR advises.
CUT_LENGTHS = (3, 4)


def _folded(word: str) -> str:
    """Without case, accents, a final full stop, or Catalan's leading "de"."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("ı", "i").replace("’", "'"))
    letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return letters.removeprefix("de ").removeprefix("d'").rstrip(".")


@cache
def _calendar(language: str) -> tuple[dict[str, int], frozenset[str]]:
    """The month that each name means, and the names of weekdays."""
    from babel import Locale, localedata  # It is slow to import, and few requests need it.

    locale = Locale.parse(language)
    forms = [(context, width) for context in ("format", "stand-alone") for width in ("wide", "abbreviated")]
    months = {_folded(name): month for context, width in forms for month, name in locale.months[context][width].items()}
    weekdays = frozenset(_folded(name) for context, width in forms for name in locale.days[context][width].values())
    localedata.clear_caches()  # Babel would keep all of each language's data, of which these names are a tiny part.
    cut: dict[str, set[int]] = {}
    for name, month in months.items():
        for length in CUT_LENGTHS:
            cut.setdefault(name[:length], set()).add(month)
    shortened = {name: min(meanings) for name, meanings in cut.items() if len(meanings) == 1}
    return shortened | months | NOT_IN_CLDR.get(language, {}), weekdays


def is_english_month(word: str) -> bool:
    return _folded(word) in _calendar(ENGLISH)[0]


@lru_cache(1024)
def is_month(word: str) -> bool:
    name = _folded(word)
    return any(name in _calendar(language)[0] for language in (ENGLISH, *LANGUAGES.split()))


@lru_cache(1024)
def is_weekday(word: str) -> bool:
    name = _folded(word)
    return any(name in _calendar(language)[1] for language in (ENGLISH, *LANGUAGES.split()))


def month_numbers(words: Iterable[str]) -> dict[str, int]:
    """The month of each word that `is_month` accepts.

    Languages disagree: "listopad" is November in Polish and October in Croatian. So the words of a column are read
    together, in the language that knows the most of them.
    """
    names = {word: _folded(word) for word in words}
    distinct = set(names.values())
    english = _calendar(ENGLISH)[0]
    if distinct <= english.keys():
        return {word: english[name] for word, name in names.items()}
    languages = [english, *(_calendar(language)[0] for language in LANGUAGES.split())]
    known = [(len(distinct & months.keys()), months) for months in languages]
    numbers = {}
    for word, name in sorted(names.items()):
        most = max(count for count, months in known if name in months)
        meanings = sorted({months[name] for count, months in known if count == most and name in months})
        if len(meanings) > 1:
            raise Refusal(
                f"The month {word!r} is number {meanings[0]} in one language and {meanings[1]} in another. "
                "Write the dates as 2024-01-31.",
                kind="ambiguous",
            )
        numbers[word] = meanings[0]
    return numbers
