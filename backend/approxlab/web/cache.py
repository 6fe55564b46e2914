"""A bounded cache of finished replies. Identical requests in flight share one computation."""

import asyncio
import gzip
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from cachetools import LRUCache
from fastapi import Request, Response

from approxlab.web.pool.job import Asker, Demand

# A computed reply gets gzip's fast level. A file that is compressed only once can afford the thorough one.
FAST, THOROUGH = 1, 6
# Empirically, a cached reply takes this many bytes of memory besides its body.
ENTRY_BYTES = 500
# A reply is cached only if this many of its size would fit, so that one cannot push out all the others.
LEAST_ENTRIES = 8


@dataclass(frozen=True)
class Packed:
    """A body that is compressed once, however often it is sent."""

    compressed: bytes
    media_type: str
    headers: dict[str, str] = field(default_factory=dict)
    status: int = 200

    @staticmethod
    def of(body: bytes, media_type: str, headers: dict[str, str] | None = None, level: int = FAST) -> "Packed":
        return Packed(gzip.compress(body, level, mtime=0), media_type, headers or {})

    async def response(self, request: Request) -> Response:
        headers = self.headers | {"Vary": "Accept-Encoding"}
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(self.compressed, self.status, headers | {"Content-Encoding": "gzip"}, self.media_type)
        body = await asyncio.to_thread(gzip.decompress, self.compressed)
        return Response(body, self.status, headers, self.media_type)


class Replies:
    def __init__(self, most_bytes: int) -> None:
        self.finished = LRUCache[bytes, Packed](most_bytes, lambda reply: len(reply.compressed) + ENTRY_BYTES)
        self.pending: dict[bytes, tuple[Demand, asyncio.Future[Packed]]] = {}

    async def get(
        self, key: bytes, compute: Callable[[Demand], Awaitable[Packed]], asker: Asker | None = None
    ) -> Packed:
        """The reply for `key`: from the cache, from a computation under way, or else from `compute`."""
        if reply := self.finished.get(key):
            return reply
        if key not in self.pending:
            demand = Demand()
            task = asyncio.ensure_future(self._remember(key, compute(demand)))
            # If everyone has left by then, asyncio would log a refusal's message, which can quote the input.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
            self.pending[key] = demand, task
        demand, result = self.pending[key]
        with demand.joined_by(asker or Asker(None)):
            # One client that leaves must not cancel the work that others wait for.
            await asyncio.wait([result])
        return result.result()

    async def _remember(self, key: bytes, computation: Awaitable[Packed]) -> Packed:
        try:
            reply = await computation
        finally:
            del self.pending[key]
        if LEAST_ENTRIES * self.finished.getsizeof(reply) <= self.finished.maxsize:
            self.finished[key] = reply
        return reply
