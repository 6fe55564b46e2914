"""Streams whose readers are slow or absent, in real processes but with a clock that moves only when told."""

import asyncio
from contextlib import ExitStack
from functools import partial

import pytest

from approxlab.refusal import Refusal
from approxlab.web.pool.attempt import Allowance
from approxlab.web.pool.job import UNREAD_ITEMS, Asker, Demand, Work
from approxlab.web.pool.scheduler import LONGEST_UNREAD, Scheduler

ITEMS = range(3 * UNREAD_ITEMS)
WORK = Work(partial(iter, ITEMS), is_bulk=True, is_stream=True)


async def unread_streams_make_way_and_end_but_slow_ones_lose_nothing():
    now = 0.0
    scheduler = Scheduler(1, 4, Allowance(20, 100), clock=lambda: now)

    async def stalled(client):
        demand = Demand()
        readers.enter_context(demand.joined_by(Asker(client)))
        stream = scheduler.stream(WORK, demand)
        assert await anext(stream) == 0
        while not all(job.awaits_reader for job in scheduler._jobs):
            await asyncio.sleep(0.01)
        return stream

    with ExitStack() as readers:
        readers.callback(scheduler.close)
        # They are more than the queue has places, and more than there are processes for.
        slow, *unread = [await stalled(client) for client in range(7)]
        assert [item async for item in await stalled("newcomer")] == list(ITEMS[1:])
        for item in ITEMS[1:]:
            now += LONGEST_UNREAD / 2
            scheduler.tick()
            assert await anext(slow) == item
        for stream in unread:
            with pytest.raises(Refusal, match="not read"):
                _ = [item async for item in stream]


def test_unread_streams_make_way_and_end_but_slow_ones_lose_nothing():
    asyncio.run(asyncio.wait_for(unread_streams_make_way_and_end_but_slow_ones_lose_nothing(), 120))
