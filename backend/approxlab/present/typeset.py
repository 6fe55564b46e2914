"""Markdown with TeX to HTML with MathML. Only for our own text: TeX can carry markup through."""

import re
from functools import lru_cache
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

SCIENTIFIC = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)e(-?\d+)\b")
PRIMED = re.compile(r"<msup>(<mi>\w</mi>)<mi>(&#x0203[23];)</mi></msup>")
PUNCTUATED = re.compile(r'<span class="math inline">(?:(?!</span>).)*</span>[,.:;?]')
BAR = re.compile(r"<mo[^>]*>(&#x0007C;|&#x02016;)</mo>")


@lru_cache(maxsize=512)
def _mathml(tex: str, display: bool) -> str:
    tex = SCIENTIFIC.sub(r"\1{\\times}10^{\2}", tex).replace("∞", r"\infty ")
    markup: str = convert(tex, display="block" if display else "inline")
    # Browsers space a bar like a relation, but ours are all brackets.
    markup = BAR.sub(r'<mo stretchy="false" lspace="0" rspace="0">\1</mo>', markup)
    # A prime is already raised in most fonts; as a superscript it all but vanishes.
    markup = PRIMED.sub(r"<mrow>\1<mtext>\2</mtext></mrow>", markup)
    return markup.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")


def _math(tex: str, options: dict[str, Any]) -> str:
    return _mathml(tex, options["display_mode"])


def markdown_parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin, renderer=_math, allow_labels=False)


_MARKDOWN = markdown_parser()


def unbroken(html: str) -> str:
    """Browsers would otherwise start a line with the comma that follows a formula."""
    return PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', html)


def as_html(markdown: str) -> str:
    return unbroken(_MARKDOWN.render(markdown))


def paragraphs_as_html(markdown: str) -> str:
    """For plain paragraphs and display formulas. Most of an explanation's are the same from one fit to the next."""
    return "".join(map(_cached_html, markdown.split("\n\n")))


_cached_html = lru_cache(maxsize=256)(as_html)
