"""A lesson's Markdown to HTML, with its numbers, terms and pointers into the picture."""

import re
from dataclasses import dataclass, field
from html import escape
from urllib.parse import unquote

from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from approxlab.present.typeset import markdown_parser, unbroken

SLOT = re.compile(r"\{\{\s*([\w.-]+)\s*\}\}")


def _slot(state: StateInline, silent: bool) -> bool:
    if not (slot := SLOT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = f'<span data-path="{escape(slot[1])}">…</span>'
    state.pos = slot.end()
    return True


PARSER = markdown_parser()
PARSER.inline.ruler.push("slot", _slot)


@dataclass
class Typesetter:
    """Typesets the texts of one lesson, and gathers the definitions that they use."""

    glossary: dict[str, str]
    terms: dict[str, str] = field(default_factory=dict)

    def html(self, markdown: str) -> str:
        tokens = PARSER.parse(markdown)
        for token in tokens:
            self._links(token.children or [])
        return unbroken(PARSER.renderer.render(tokens, PARSER.options, {}))

    def _links(self, tokens: list[Token]) -> None:
        tag = "a"
        for token in tokens:
            if token.type == "link_open":
                scheme, _, name = unquote(str(token.attrs["href"])).partition(":")
                tag = token.tag = "span" if scheme in ("term", "show") else "a"
                if tag == "span":
                    token.attrs = {f"data-{scheme}": name}
                    if name in self.glossary and name not in self.terms:
                        self.terms[name] = ""  # A definition may use its own term.
                        self.terms[name] = self.html(self.glossary[name])
            elif token.type == "link_close":
                token.tag = tag
