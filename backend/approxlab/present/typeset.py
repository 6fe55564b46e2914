"""The methods' explanations: from Markdown with TeX to HTML with MathML."""

import re
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from approxlab.present.mathml import markup_of, tree_of

# This finds a number such as 1.5e-3, which is typeset with a power of ten.
SCIENTIFIC = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)e(-?\d+)\b")
# This finds an inline formula and the punctuation mark after it.
PUNCTUATED = re.compile(r'<span class="math inline">(?:(?!</span>).)*</span>[,.:;?]')


@lru_cache(maxsize=512)
def _mathml(tex: str, display: bool) -> str:
    return markup_of(tree_of(SCIENTIFIC.sub(r"\1{\\times}10^{\2}", tex).replace("∞", r"\infty "), display))


def _math(tex: str, options: dict[str, Any]) -> str:
    return _mathml(tex, options["display_mode"])


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin, renderer=_math, allow_labels=False)


def unbroken(html: str) -> str:
    """Browsers would otherwise start a line with the comma that follows a formula."""
    return PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', html)


def as_html(markdown: str) -> str:
    return unbroken(_MARKDOWN.render(markdown))


def paragraphs_as_html(markdown: str) -> str:
    """For plain paragraphs and display formulas. Most of an explanation's are the same from one fit to the next."""
    return "".join(map(_cached_html, markdown.split("\n\n")))


_cached_html = lru_cache(maxsize=256)(as_html)
