"""The ways to build a network. To add one, write its file and list it here."""

from typing import Any

from approxlab.methods import barron, best, bumps, deep, grid, random, sample, train, two_stage
from approxlab.methods.method import Method
from approxlab.refusal import Refusal

METHODS: dict[str, Method[Any]] = {
    module.METHOD.name: module.METHOD for module in (best, grid, sample, random, bumps, two_stage, barron, deep, train)
}


def method_named(name: str) -> Method[Any]:
    if method := METHODS.get(name.strip().lower()):
        return method
    raise Refusal(f"Unknown method {name[:40]!r}. Choose one of {', '.join(METHODS)}.", "method")
