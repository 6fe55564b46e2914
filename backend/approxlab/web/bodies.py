"""A request's body: reading it within its limit, and telling the cache and the scheduler what it is."""

import hashlib
import json
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import Request
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from approxlab.runtime.validation import as_refusal
from approxlab.web.errors import TooLarge
from approxlab.web.pool.job import Work

Model = TypeVar("Model", bound=BaseModel)
# In bytes, and empirical.
SMALL_BODY = 30_000  # A longer one takes too long to parse on the event loop.
BULKY_BODY = 1_000_000  # A queue full of longer ones would hold too much memory.
TELLING_START = 4_000  # Long bodies that begin alike for this long are likely to hold the same points.

BULK_ROUTES = ("/train", "/error-curve", "/check")
SIZE_FIELDS = ("width", "widths", "view", "seed")  # Requests that differ only in these are of one kind.


async def body_of(request: Request, most: int) -> bytes:
    """The whole body. Raises `TooLarge` as soon as it is known to exceed `most` bytes."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > most:
        raise TooLarge(most)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise TooLarge(most)
    return bytes(body)


def parsed(model: type[Model], body: bytes) -> Model:
    try:
        return model.model_validate_json(body)
    except ValidationError as invalid:
        raise as_refusal(invalid.errors(include_input=False, include_url=False)[0]) from None


def file_work(route: str, function: Callable[[], Any], body: bytes) -> tuple[bytes, Work]:
    """The cache's key for a body that is taken as bytes, and the work of answering it."""
    key = hashlib.sha256(route.encode() + b"\n" + body).digest()
    return key, Work(function, is_bulk=route in BULK_ROUTES or len(body) > BULKY_BODY)


def json_work(route: str, function: Callable[[], Any], body: bytes) -> tuple[bytes, Work]:
    """As `file_work`. In a small body, spaces and the order of the fields make no difference."""
    if (fields := _fields(body)) is None:
        key, work = file_work(route, function, body)
        return key, Work(function, hash(body[:TELLING_START]), is_bulk=work.is_bulk)
    key, work = file_work(route, function, _canonical(fields))
    kind = _canonical({name: value for name, value in fields.items() if name not in SIZE_FIELDS})
    target = hash(_canonical(fields["target"])) if "target" in fields else None
    return key, Work(function, target, hash((route, kind)), work.is_bulk)


def _fields(body: bytes) -> dict[str, Any] | None:
    try:
        value = from_json(body) if len(body) <= SMALL_BODY else None
    except ValueError:
        return None  # The computing process will say what is wrong with it.
    return value if isinstance(value, dict) else None


def _canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True).encode()
