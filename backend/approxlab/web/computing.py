"""How a request becomes a reply: look in the cache, queue the work, and wait only as long as the client does."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Coroutine, Hashable
from contextlib import aclosing
from functools import partial
from typing import Any, TypeVar, get_type_hints

from cachetools import LRUCache
from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from approxlab.limits import LIMITS
from approxlab.refusal import Refusal
from approxlab.web.bodies import body_of, json_work, parsed
from approxlab.web.cache import Packed, Replies
from approxlab.web.errors import refusal_body
from approxlab.web.pool.attempt import Allowance
from approxlab.web.pool.fairness import REMEMBERED
from approxlab.web.pool.job import PATIENCE, PRIORITIES, Asker, Demand, Dropped, Work
from approxlab.web.pool.scheduler import Scheduler
from approxlab.web.settings import Settings

Result = TypeVar("Result")
# With these headers a client may say who it is, and how urgent its request is.
CLIENT_HEADER, PRIORITY_HEADER = "Approxlab-Client", "Approxlab-Priority"
# A client is known by this many characters of its token, so that a long header cannot fill the memory.
TOKEN_LENGTH = 64


class Computer:
    """The one cache, in front of the one scheduler."""

    def __init__(self, settings: Settings) -> None:
        allowance = Allowance(settings.cpu_seconds, settings.memory_mb)
        self.scheduler = Scheduler(settings.workers, settings.queue * settings.workers, allowance)
        self.replies = Replies(settings.cache_mb * 10**6)
        self._clients = LRUCache[Hashable, bool](REMEMBERED)

    def asker(self, request: Request) -> Asker:
        """A class often shares one address, so a client is a token or else a connection."""
        host, port = request.client or ("", 0)
        token = request.headers.get(CLIENT_HEADER, "")[:TOKEN_LENGTH]
        # A proxy that forwards the address gives no port. Each request without a token then stands for itself.
        client = host, token or port or object()
        is_new, self._clients[client] = not token and client not in self._clients, True
        asked = request.headers.get(PRIORITY_HEADER, "").strip().lower() or PRIORITIES[0]
        for priority in PRIORITIES:
            if priority == asked:
                return Asker(client, host, priority, is_new)
        raise Refusal(f"The header {PRIORITY_HEADER} must be one of {', '.join(PRIORITIES)}.")

    async def reply(self, key: bytes, work: Work, asker: Asker) -> Packed:
        while True:
            try:
                return await self.replies.get(key, partial(self.scheduler.run, work), asker)
            except Dropped:
                # Any other request gets here only by joining a computation just as it was given up.
                if asker.priority in PATIENCE:
                    raise


async def answered(request: Request, key: bytes, work: Work) -> Response:
    """The response for work that returns a `Packed`. The request's body must have been read."""
    computer: Computer = request.app.state.computer
    asker = computer.asker(request)
    reply = computer.replies.finished.get(key) or await _while_connected(request, computer.reply(key, work, asker))
    return await reply.response(request)


async def streamed(request: Request, work: Work) -> AsyncIterator[bytes]:
    """The lines of a stream. The first is made before this returns, so that a refusal still gets its status."""
    computer: Computer = request.app.state.computer
    asker, demand = computer.asker(request), Demand()

    async def attend() -> None:
        with demand.joined_by(asker):
            await _departure(request)

    async def lines() -> AsyncGenerator[bytes, None]:
        # A task of its own, because the client may leave while a line is being sent and nothing here runs.
        attendance = asyncio.ensure_future(attend())
        try:
            await asyncio.sleep(0)
            async for line in computer.scheduler.stream(work, demand):
                yield line
        finally:
            attendance.cancel()

    rest = lines()
    first = await anext(rest)

    async def all_lines() -> AsyncIterator[bytes]:
        async with aclosing(rest):
            yield first
            try:
                async for line in rest:
                    yield line
            except Refusal as refusal:
                yield refusal_body(refusal.within("body")) + b"\n"
            except Dropped:
                return

    return all_lines()


async def _departure(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _while_connected(request: Request, result: Awaitable[Result]) -> Result:
    waiting, departure = asyncio.ensure_future(result), asyncio.ensure_future(_departure(request))
    try:
        await asyncio.wait([waiting, departure], return_when=asyncio.FIRST_COMPLETED)
        if not waiting.done():
            raise ClientDisconnect
        return waiting.result()
    finally:
        waiting.cancel()
        departure.cancel()


def _packed_reply(endpoint: Callable[[Any], BaseModel | Packed], model: type[BaseModel], body: bytes) -> Packed:
    reply = endpoint(parsed(model, body))
    return reply if isinstance(reply, Packed) else Packed.of(reply.model_dump_json().encode(), "application/json")


class ComputingRoute(APIRoute):
    """A cached, queued route for a plain function from one request model to one reply.

    FastAPI documents the route from the function's signature. But it would parse and serialise on the event loop,
    which a large body would hold up, so this handler leaves both to the computing process. Only a small body is also
    validated here, for its key in the cache.
    """

    def work_for(self, body: bytes) -> tuple[bytes, Work]:
        name = "/" + self.path.rpartition("/")[2]
        return json_work(name, partial(_packed_reply, self.endpoint, self._model, body), self._model, body)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        self._model: type[BaseModel] = get_type_hints(self.endpoint)["request"]
        most = LIMITS.export_bytes if self.path.endswith("/export") else LIMITS.body_bytes

        async def handle(request: Request) -> Response:
            return await answered(request, *self.work_for(await body_of(request, most)))

        return handle
