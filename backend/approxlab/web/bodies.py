"""A request's body: reading it within its limit, and telling the cache and the scheduler what it is."""

import hashlib
import json
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import Request
from pydantic import BaseModel, ValidationError

from approxlab.contract.requests import ErrorCurveRequest
from approxlab.runtime.validation import as_refusal
from approxlab.web.errors import TooLarge
from approxlab.web.pool.job import Work

Model = TypeVar("Model", bound=BaseModel)
# A body of up to this many bytes is validated on the event loop. Empirically, a longer one would hold the loop up.
SMALL_BODY = 30_000
# A body of more bytes than this waits as bulk work, because a queue full of them would hold too much memory.
BULKY_BODY = 1_000_000
# Long bodies whose first bytes agree this far probably hold the same points, and count as one target.
TARGET_PREFIX_BYTES = 4_000

# These routes take long by their nature, so they always wait as bulk work.
BULK_ROUTES = ("/train", "/error-curve", "/check")
# The scheduler counts requests that differ only in these fields as one kind of work.
SIZE_FIELDS = ("width", "widths", "view", "seed")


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


def json_work(route: str, function: Callable[[], Any], model: type[BaseModel], body: bytes) -> tuple[bytes, Work]:
    """As `file_work`. A small body is known by the request that it validates to, however that is written."""
    if (fields := _fields(model, body)) is None:
        key, work = file_work(route, function, body)
        return key, Work(function, hash(body[:TARGET_PREFIX_BYTES]), is_bulk=work.is_bulk)
    key, work = file_work(route, function, _canonical(fields))
    kind = _canonical({name: value for name, value in fields.items() if name not in SIZE_FIELDS})
    target = hash(_canonical(fields["target"])) if "target" in fields else None
    return key, Work(function, target, hash((route, kind)), work.is_bulk)


def _fields(model: type[BaseModel], body: bytes) -> dict[str, Any] | None:
    """The fields of the request that differ from their defaults. None if the body is large or not valid."""
    if len(body) > SMALL_BODY:
        return None
    try:
        request = model.model_validate_json(body)
    except ValidationError:
        return None  # The computing process will say what is wrong with it.
    fields = {name: value for name, value in request.model_dump(exclude_defaults=True).items() if value != {}}
    if isinstance(request, ErrorCurveRequest) and "norm" in request.model_fields_set:
        fields["norm"] = request.norm  # A curve that names no norm takes its method's own, and not the default.
    if "options" in fields:  # They are validated later, by their method, and JavaScript writes 1.0 as 1.
        fields["options"] = {name: _whole_if_possible(value) for name, value in fields["options"].items()}
    return fields


def _whole_if_possible(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True).encode()
