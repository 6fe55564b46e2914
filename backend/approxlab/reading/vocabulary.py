"""Every name that the reader knows without being told."""

import re
import unicodedata

from approxlab.reading import normal
from approxlab.reading.derived import DERIVED
from approxlab.reading.spellings import GREEK
from approxlab.rigorous.operations import ALIASES, CONSTANTS, FUNCTIONS

# These functions are built from ours. They are known only as whole words.
BUILT = DERIVED | normal.FUNCTIONS
# These names are also found inside a run of letters, such as `xsin`, so the longest comes first.
NAMES = sorted([*FUNCTIONS, *ALIASES, *CONSTANTS], key=len, reverse=True)


def canonical(name: str) -> str:
    r"""One spelling for `sigma_1`, `\sigma_{1}` and `σ₁`. Letter case is kept: T may be a constant beside t."""
    plain = re.sub(r"[\\_{}]", "", unicodedata.normalize("NFKC", name)) or name  # The name _ has no letters.
    letters = plain.rstrip("0123456789")
    return (GREEK | {"pi": "π", "tau": "τ"}).get(letters, letters) + plain[len(letters) :]
