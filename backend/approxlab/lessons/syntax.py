"""The Markdown of lessons: CommonMark without raw HTML, with tables, TeX and `{{path}}`."""

import re

from markdown_it import MarkdownIt
from markdown_it.common.html_re import open_tag
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.front_matter import front_matter_plugin

DISPLAY = (
    r"\$\$(?P<dollars>.+?)\$\$|\\\[(?P<brackets>.+?)\\\]|(?P<whole>\\begin\{(?P<name>\w+\*?)\}.*?\\end\{(?P=name)\})"
)
DISPLAY_START = re.compile(r"\$\$|\\\[|\\begin\{")
DISPLAY_BLOCK = re.compile(rf"(?:{DISPLAY})", re.DOTALL)
INLINE_TEX = re.compile(r"\$(?P<tex>(?:\\text\{[^{}]*\}|\\.|[^$\\])++)\$|\\\((?P<other>.+?)\\\)", re.DOTALL)
INLINE_RULES = {
    "display_tex": DISPLAY_BLOCK,
    "tex": INLINE_TEX,
    "slot": re.compile(r"\{\{([^{}\n]*)\}\}"),
    # HTML is shown as typed, so a $ or a * in it means nothing.
    "text": re.compile(rf"(<(script|style)\b.*?</\2>|<!--.*?-->|{open_tag})", re.DOTALL | re.IGNORECASE),
    # A price such as $5 is no formula.
    "unclosed": re.compile(r"(\$\$?[a-zA-Z\\|][^\s$]*|\$\$|\{\{[\w.]+\}?)"),
}
SPACED_IMAGE = re.compile(r"!\[([^][]*)\]\(([^()<>\n]+\.\w{3,4})\)")


def content_of(found: re.Match[str]) -> str:
    return next(group for group in found.groups() if group is not None).strip()


def _inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\{<":
        return False
    for kind, pattern in INLINE_RULES.items():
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
    if state.is_code_block(first) or not DISPLAY_START.match(state.src, state.bMarks[first] + state.tShift[first]):
        return False
    stop = next((line for line in range(first, end) if state.isEmpty(line)), end)
    lines = state.getLines(first, stop, state.blkIndent, False).lstrip()
    found = DISPLAY_BLOCK.match(lines)
    if not found or (after := lines[found.end() :].partition("\n")[0].strip()) not in ("", ".", ",", ";"):
        return False
    if not silent:
        state.line = first + found[0].count("\n") + 1
        state.push("display_tex", "", 0).content = content_of(found) + after
    return True


PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").use(front_matter_plugin)
PARSER.inline.ruler.before("escape", "lesson", _inline)
PARSER.inline.ruler.after("image", "spaced_image", _spaced_image)
PARSER.block.ruler.before("table", "display_tex", _display, {"alt": ["paragraph", "blockquote", "list"]})
