"""The ways to build a network. To add one, write its file and list it here."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from approxlab.methods.method import Method
from approxlab.refusal import Refusal

_MODULES = ("best", "grid", "sample", "random", "bumps", "two_stage", "barron", "deep", "train")
METHODS: dict[str, Method[Any]] = {
    method.name: method
    for method in (
        import_module(f"{__name__}.{name}").METHOD for name in _MODULES if find_spec(f"{__name__}.{name}")
    )
}


def method_named(name: str) -> Method[Any]:
    if method := METHODS.get(name.strip().lower()):
        return method
    raise Refusal(f"Unknown method {name[:40]!r}. Choose one of {', '.join(METHODS)}.", "method")
