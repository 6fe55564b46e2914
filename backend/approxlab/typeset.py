"""Markdown with TeX to HTML with MathML. Only for our own text: TeX can carry markup through."""

import re
from functools import lru_cache
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

SCIENTIFIC = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)e(-?\d+)\b")


@lru_cache(maxsize=512)
def _mathml(tex: str, display: bool) -> str:
    tex = SCIENTIFIC.sub(r"\1{\\times}10^{\2}", tex).replace("∞", r"\infty ")
    markup: str = convert(tex, display="block" if display else "inline")
    return markup.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")


def _math(tex: str, options: dict[str, Any]) -> str:
    return _mathml(tex, options["display_mode"])


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).use(
    dollarmath_plugin, renderer=_math, allow_labels=False
)


def as_html(markdown: str) -> str:
    html: str = _MARKDOWN.render(markdown)
    return html
