"""Filling the cache at start-up, whenever a core has nothing else to do."""

import asyncio
import json
from collections.abc import Iterable, Mapping
from typing import Any

from approxlab.refusal import Refusal
from approxlab.web.computing import Computer, ComputingRoute
from approxlab.web.errors import log
from approxlab.web.pool.inside import Fault, ProcessLost
from approxlab.web.pool.job import Asker, Dropped
from approxlab.web.routes import computed

# A route, such as "approximate", and a body. A later request finds the reply only if it has exactly the same fields.
Call = tuple[str, Mapping[str, Any]]
RETRY_SECONDS = 1.0  # Empirical: the wait after the server has had better things to do.


async def warm(computer: Computer, calls: Iterable[Call]) -> None:
    routes = {route.path: route for route in computed.router.routes if isinstance(route, ComputingRoute)}
    asker = Asker(client=None, priority="prefetch")
    for name, body in calls:
        key, work = routes[f"/{name}"].work_for(json.dumps(body).encode())
        while True:
            try:
                await computer.reply(key, work, asker)
            except Dropped:
                await asyncio.sleep(RETRY_SECONDS)
                continue
            except Refusal:
                pass  # A lesson may show a refusal on purpose.
            except (Fault, ProcessLost):
                log.error("A request to %s failed while the cache was being warmed.", name)
            break
