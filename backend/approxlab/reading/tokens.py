"""The pieces that a formula's text is cut into."""

from dataclasses import dataclass
from typing import Literal

from approxlab.refusal import Refusal

Kind = Literal["number", "constant", "variable", "defined", "function", "label", "symbol", "end"]


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    start: int
    end: int
    word: str = ""  # The whole run of letters that a name was cut from.
    spaced: bool = False  # Whether a space comes before it.
    origin: str = ""  # What a renamed variable was called, such as the cell C2.
    library: str = ""  # Whose function it is, where a module such as np. or an import says so.

    def refusal(self, problem: str, advice: str) -> Refusal:
        return Refusal(
            f"{problem} at character {self.start + 1}. {advice}", kind="formula", span=(self.start, self.end)
        )
