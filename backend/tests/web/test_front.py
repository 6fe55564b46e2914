"""The cache and the log of the front process."""

import asyncio
import os

import httpx

from approxlab.operations import evaluation
from approxlab.web.app import create_app
from approxlab.web.cache import Packed, Replies
from approxlab.web.pool import inside
from approxlab.web.pool.scheduler import Scheduler


def test_the_cache_is_bounded_and_keeps_the_newest():
    computed = []

    async def ask(keys):
        replies = Replies(100_000)
        for key in keys:

            async def compute(_, key=key):
                computed.append(key)
                return Packed(bytes(9_500), "application/json")

            await replies.get(bytes([key]), compute)

    asyncio.run(ask([*range(30), 29, 21, 0]))
    assert computed == [*range(30), 0]


def test_a_fault_is_logged_with_its_place_but_without_the_users_data(monkeypatch, caplog):
    async def compute_here(_, work, demand):
        return inside.attempt(os.getpid(), work.function)

    async def post():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(create_app()), base_url="http://test") as client:
            return await client.post("/api/v1/formula", json={"formula": "secret"})

    monkeypatch.setattr(Scheduler, "run", compute_here)
    monkeypatch.setattr(evaluation, "read", lambda request: float(request.formula))
    reply = asyncio.run(post())
    assert reply.status_code == 500
    assert "ValueError in /api/v1/formula" in caplog.text
    assert "in formula" in caplog.text
    assert "secret" not in caplog.text + reply.text
