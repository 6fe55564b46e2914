"""How a request becomes a reply: read the body within its limit, look in the cache, and compute in a lane."""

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
from approxlab.web.queues import Lanes

Model = TypeVar("Model", bound=BaseModel)
SMALL_BODY = 200_000
CROWDED = 3


async def body_of(request: Request, most: int) -> bytes:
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
        large = (request.width or 0) > 512 or (request.target.dimension or 0) > 2
        return large or request.method.strip().lower() == "train"
    return isinstance(request, ErrorCurveRequest)


class ComputingRoute(APIRoute):
    """For a plain function from one request model to one reply. FastAPI documents it from its signature, but even
    the parsing and the serialising of a large body would hold up the event loop, so this runs them in a lane."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        model = get_type_hints(self.endpoint)["request"]

        async def handle(request: Request) -> Response:
            lanes: Lanes = request.app.state.lanes
            replies: Replies = request.app.state.replies
            body = await body_of(request, LIMITS.body_bytes)

            async def compute(job: Job) -> Packed:
                early = parsed(model, body) if len(body) <= SMALL_BODY else None
                lane = lanes.heavy if early is None or _is_heavy(early) else lanes.quick

                def work() -> Packed:
                    reply = self.endpoint(early or parsed(model, body))
                    return (
                        reply
                        if isinstance(reply, Packed)
                        else Packed.of(reply.model_dump_json().encode(), "application/json")
                    )

                with lane.place():
                    return await lane.run(work, job)

            key = hashlib.sha256(self.path.encode() + body).digest()
            backlog = lanes.quick.taken
            response = await (await replies.get(key, compute)).response(request)
            if backlog >= CROWDED:
                # A connection stays with one worker. The next one will likely go to a worker with less to do.
                response.headers["Connection"] = "close"
            return response

        return handle
