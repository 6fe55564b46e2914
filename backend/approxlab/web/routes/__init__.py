"""The JSON API's routes. They are thin: each names a request, a reply and the function between them."""

from importlib import import_module
from pkgutil import iter_modules

from fastapi import APIRouter

ROUTERS: list[APIRouter] = [
    import_module(f"{__name__}.{module.name}").router for module in iter_modules(__path__)
]
