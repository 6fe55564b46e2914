"""How a request becomes a reply: read the body within its limit, look in the cache, and queue the work."""

import hashlib
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, get_type_hints

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from approxlab.contract.requests import ApproximateRequest, ErrorCurveRequest
from approxlab.limits import LIMITS
from approxlab.runtime.validation import as_refusal
from approxlab.web.cache import Packed, Replies
from approxlab.web.errors import TooLarge
from approxlab.web.priority import Job
from approxlab.web.queues import Queues

Model = TypeVar("Model", bound=BaseModel)
SMALL_BODY = 200_000  # Empirical: a body of more bytes takes too long to parse on the event loop, and counts as heavy.
MOST_QUICK_WIDTH, MOST_QUICK_DIMENSION = 512, 2  # Empirical: a larger fit counts as heavy.
CROWDED = 3  # Empirical: a worker with this many quick requests in its queue closes connections after replying.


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


def _is_heavy(request: BaseModel) -> bool:
    if isinstance(request, ApproximateRequest):
        large = (request.width or 0) > MOST_QUICK_WIDTH or (request.target.dimension or 0) > MOST_QUICK_DIMENSION
        return large or request.method.strip().lower() == "train"
    return isinstance(request, ErrorCurveRequest)


class ComputingRoute(APIRoute):
    """A cached, queued route for a plain function from one request model to one reply.

    FastAPI documents the route from the function's signature. But it would parse and serialise on the event loop,
    which a large body would hold up, so this handler does both in the queue's thread.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        model = get_type_hints(self.endpoint)["request"]

        async def handle(request: Request) -> Response:
            queues: Queues = request.app.state.queues
            replies: Replies = request.app.state.replies
            body = await body_of(request, LIMITS.body_bytes)

            async def compute(job: Job) -> Packed:
                early = parsed(model, body) if len(body) <= SMALL_BODY else None
                queue = queues.heavy if early is None or _is_heavy(early) else queues.quick

                def work() -> Packed:
                    reply = self.endpoint(early or parsed(model, body))
                    return (
                        reply
                        if isinstance(reply, Packed)
                        else Packed.of(reply.model_dump_json().encode(), "application/json")
                    )

                with queue.slot():
                    return await queue.run(work, job)

            key = hashlib.sha256(self.path.encode() + body).digest()
            backlog = queues.quick.length
            response = await (await replies.get(key, compute)).response(request)
            if backlog >= CROWDED:
                # A connection stays with one worker. Closing it makes the client reconnect, likely to a less busy one.
                response.headers["Connection"] = "close"
            return response

        return handle
