"""The Markdown of lessons: CommonMark without raw HTML, with tables, TeX and `{{path}}`."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.common.html_re import open_tag
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.front_matter import front_matter_plugin

# Displayed TeX stands between $$ and $$, between \[ and \], or in an environment of its own.
DISPLAY = (
    r"\$\$(?P<dollars>.+?)\$\$|\\\[(?P<brackets>.+?)\\\]|(?P<whole>\\begin\{(?P<name>\w+\*?)\}.*?\\end\{(?P=name)\})"
)
# Displayed TeX starts with one of these marks.
DISPLAY_START = re.compile(r"\$\$|\\\[|\\begin\{")
# Each of these marks opens a stretch that runs until its own closing mark, however far away that is.
OPENING = re.compile(r"(?P<sign>\$\$|\\[\[(]|<!--)|\\begin(?P<environment>\{\w+\*?\})|<(?P<tag>(?i:script|style))\b")
# This finds every closing mark, even where two overlap.
CLOSING = re.compile(r"(?=(\$\$|\\[\])]|-->|\\end\{\w+\*?\}|(?i:</(?:script|style)>)))")
# Each of these opening marks is closed by the mark beside it.
CLOSING_SIGNS = {"$$": "$$", "\\[": "\\]", "\\(": "\\)", "<!--": "-->"}
# This finds a blank line. In a quotation, a line that has only > on it is blank too.
MAY_BE_BLANK = re.compile(r"^[ \t>]*$", re.MULTILINE)
# Only spaces and one mark of punctuation may follow a formula that is a block of its own.
ENDS_LINE = re.compile(r"[^\S\n]*+(?P<punctuation>[.,;]?)[^\S\n]*+$", re.MULTILINE)
# Displayed TeX may run over several lines.
DISPLAY_BLOCK = re.compile(rf"(?:{DISPLAY})", re.DOTALL)
# TeX within a line stands between $ and $, or between \( and \).
INLINE_TEX = re.compile(
    r"\$(?P<tex>(?:\\text\{[^{}]*\}|\\.|[^$\\])++)\$|\\\((?P<other>(?:\\[^()]|[^\\])++)\\\)", re.DOTALL
)
# Each of these rules is tried only where its closing mark is known to follow, which spares a search to the end.
CLOSED_RULES = [
    ("display_tex", DISPLAY_BLOCK),
    ("tex", re.compile(r"\\\((.+?)\\\)", re.DOTALL)),
    ("text", re.compile(r"(<(script|style)\b.*?</\2>|<!--.*?-->)", re.DOTALL | re.IGNORECASE)),
]
# These rules are added to Markdown's own, each under the type of token that it makes.
INLINE_RULES = {
    "tex": INLINE_TEX,
    "slot": re.compile(r"\{\{([^{}\n]*)\}\}"),
    # HTML is shown as typed, so a $ or a * in it means nothing.
    "text": re.compile(f"({open_tag})"),
    # A price such as $5 is no formula.
    "unclosed": re.compile(r"(\$\$?[a-zA-Z\\|][^\s$]*|\$\$|\{\{[\w.]+\}?)"),
}
# Markdown allows no space in an image's path, but people's file names have them.
SPACED_IMAGE = re.compile(r"!\[([^][]*)\]\(([^()<>\n]+\.\w{3,4})\)")


def content_of(found: re.Match[str]) -> str:
    return next(group for group in found.groups() if group is not None).strip()


@lru_cache(maxsize=4)  # A lesson, and the paragraph and the image's description that are being read.
def _places(text: str) -> dict[str, list[int]]:
    """Where each closing mark stands, and under "" the blank lines. To search from each opening would be quadratic."""
    places = defaultdict(list)
    for found in CLOSING.finditer(text):
        places[found[1].lower() if found[1].startswith("<") else found[1]].append(found.start())
    return {**places, "": [found.start() for found in MAY_BE_BLANK.finditer(text)]}


def _closed_at(text: str, start: int) -> int | None:
    """The end of the stretch that opens here. None if none does, or if it is never closed."""
    if not (opening := OPENING.match(text, start)):
        return None
    sign, environment, tag = opening.groups()
    mark = CLOSING_SIGNS[sign] if sign else f"\\end{environment}" if environment else f"</{tag.lower()}>"
    places = _places(text).get(mark, [])
    index = bisect_left(places, opening.end() + (sign in ("$$", "\\[", "\\(")))  # A formula is never empty.
    return places[index] + len(mark) if index < len(places) else None


def _inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\{<":
        return False
    is_closed = (end := _closed_at(state.src, state.pos)) is not None and end <= state.posMax
    for kind, pattern in [*(CLOSED_RULES if is_closed else []), *INLINE_RULES.items()]:
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "", 0).content = content_of(found)
            state.pos = found.end()
            return True
    return False


def _spaced_image(state: StateInline, silent: bool) -> bool:
    """CommonMark takes no image whose file's name has a space, as every screenshot's has."""
    if not (found := SPACED_IMAGE.match(state.src, state.pos, state.posMax)) or " " not in found[2]:
        return False
    if not silent:
        image = state.push("image", "img", 0)
        image.content, image.attrs = found[1], {"src": found[2].strip()}
    state.pos = found.end()
    return True


def _display(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own. It is found before lists are, since one of its lines may start with + or -."""
    start = state.bMarks[first] + state.tShift[first]
    if state.is_code_block(first) or not DISPLAY_START.match(state.src, start):
        return False
    if (stop := _closed_at(state.src, start)) is None or not (after := ENDS_LINE.match(state.src, stop)):
        return False
    last, blanks = bisect_left(state.eMarks, stop), _places(state.src)[""]
    between = range(bisect_left(blanks, start), bisect_left(blanks, stop))
    if last >= end or any(state.isEmpty(bisect_left(state.eMarks, blanks[index])) for index in between):
        return False
    if not (found := DISPLAY_BLOCK.match(state.getLines(first, last + 1, state.blkIndent, False).lstrip())):
        return False
    if not silent:
        state.line = last + 1
        state.push("display_tex", "", 0).content = content_of(found) + after["punctuation"]
    return True


# A lesson is CommonMark with tables. HTML in it is shown as typed.
PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").use(front_matter_plugin)
PARSER.inline.ruler.before("escape", "lesson", _inline)
PARSER.inline.ruler.after("image", "spaced_image", _spaced_image)
PARSER.block.ruler.before("table", "display_tex", _display, {"alt": ["paragraph", "blockquote", "list"]})
