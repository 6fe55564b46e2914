"""A lesson's text to HTML. Whatever the text holds, the HTML runs nothing and loads only the lesson's own images."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from latex2mathml.converter import Converter
from markdown_it.token import Token

from approxlab.lessons.page import PARTS
from approxlab.lessons.syntax import INLINE_TEX, PARSER, content_of
from approxlab.lessons.wording import quoted, unknown
from approxlab.present.mathml import BrokenTex, markup_of, require_whole, text_of, tree_of
from approxlab.present.typeset import unbroken
from approxlab.refusal import Refusal

# This finds a live number such as {{errors.sup}} inside a formula, where it cannot be filled in.
SLOT_IN_TEX = re.compile(r"\{\{\s*[a-z_]{2,}(\.\w+)+\s*\}\}|\{\{\s*proven_\w+\s*\}\}")


@dataclass
class Typesetter:
    """Typesets the texts of one lesson. What is wrong goes to `complain`, and is shown as it was typed."""

    glossary: Mapping[str, str]
    image_address: Callable[[str], str]  # From the path in the text. It may raise a `Refusal`.
    complain: Callable[[str], None]
    terms: dict[str, str] = field(default_factory=dict)  # The definitions that have been used.
    converter: Converter = field(default_factory=Converter)
    references: dict[str, Any] = field(default_factory=dict)  # Markdown's link definitions.

    def html(self, markdown: str) -> str:
        return self.rendered(PARSER.parse(markdown, self.references))

    def rendered(self, tokens: Sequence[Token]) -> str:
        self._resolve(tokens)
        return unbroken(PARSER.renderer.render(tokens, PARSER.options, {}))

    def plain(self, text: str) -> str:
        """For titles and labels, which take no markup: TeX is written out on one line."""

        def written(found: re.Match[str]) -> str:
            tree = self._tree(content_of(found), display=False)
            return found[0] if tree is None else text_of(tree)

        return " ".join(INLINE_TEX.sub(written, text).split())

    def _resolve(self, tokens: Sequence[Token]) -> None:
        link_tag = "a"
        for token in tokens:
            match token.type:
                case "inline":
                    self._resolve(token.children or [])
                case "tex" | "display_tex":
                    _become(token, self._formula(token.content, token.type == "display_tex", token.block))
                case "slot":
                    _become(token, f'<span data-path="{escape(token.content)}">…</span>')
                case "unclosed":
                    self.complain(f"{quoted(token.content)} is never closed. For a plain $ or {{, put \\ before it.")
                    _become(token, escape(token.content))
                case "image":
                    self._image(token)
                case "link_open":
                    link_tag, token.attrs = self._link(str(token.attrs["href"]))
                    token.tag = link_tag
                case "link_close":
                    token.tag = link_tag

    def _tree(self, tex: str, display: bool) -> Element | None:
        try:
            if SLOT_IN_TEX.search(tex):
                raise BrokenTex("a number in {{…}} must stand outside the formula")
            tree = tree_of(tex, display, self.converter)
            require_whole(tree)
        except BrokenTex as broken:
            self.complain(f"The TeX {quoted(tex)} cannot be read: {broken}.")
            return None
        return tree

    def _formula(self, tex: str, display: bool, is_block: bool) -> str:
        if (tree := self._tree(tex, display)) is None:
            return f"<code>{escape(tex)}</code>"
        if not len(tree[0]):
            return ""  # It only defines macros.
        tag, kind = "div" if is_block else "span", "block" if display else "inline"
        return f'<{tag} class="math {kind}">{markup_of(tree)}</{tag}>'

    def _image(self, token: Token) -> None:
        source, words = str(token.attrs["src"]), self.plain(token.content)
        try:
            address = source if source.startswith("data:image/") else self.image_address(unquote(source))
        except Refusal as refusal:
            self.complain(refusal.message)
            _become(token, escape(f"[{words or 'image'}]"))
        else:
            _become(token, f'<img src="{escape(address)}" alt="{escape(words)}">')

    def _link(self, address: str) -> tuple[str, dict[str, str | int | float]]:
        """The tag and its attributes."""
        scheme, _, name = unquote(address).partition(":")
        if scheme in ("term", "show"):
            self._define(name)
            if scheme == "term" and name not in self.glossary:
                self.complain(unknown("term", name, self.glossary) + " Terms are defined in [terms] or glossary.toml.")
                return "span", {}
            if scheme == "show" and name not in PARTS and not re.fullmatch(r"node-\d+|trace/.+", name):
                self.complain(unknown("part of the picture", name, [*PARTS, "node-1", "trace/Name"]))
            return "span", {f"data-{scheme}": name}
        if address.startswith("#"):
            return "a", {"href": address}
        if scheme.lower() in ("http", "https", "mailto"):
            return "a", {"href": address, "target": "_blank", "rel": "noreferrer"}
        self.complain(f"The link {quoted(address)} leads nowhere. Start it with https:, mailto:, #, term: or show:.")
        return "span", {}

    def _define(self, name: str) -> None:
        if name in self.glossary and name not in self.terms:
            self.terms[name] = ""  # A definition may use its own term.
            complain = self.complain
            self.complain = lambda cause: complain(f"In the definition of {quoted(name)}: {cause}")
            self.terms[name] = self.html(self.glossary[name])
            self.complain = complain


def _become(token: Token, html: str) -> None:
    token.type, token.content = "html_inline", html
