"""The application: the JSON API and the page."""

import gc
import sys
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from approxlab.lessons import lessons
from approxlab.operations.catalog import catalog
from approxlab.runtime.threads import one_thread
from approxlab.web.cache import Replies
from approxlab.web.errors import handle_errors
from approxlab.web.page import page_router
from approxlab.web.queues import Queues
from approxlab.web.routes import computed, served
from approxlab.web.settings import Settings

DESCRIPTION = "Build a network for a function, and get its error beside what theory promises and forbids."
# Empirical, in seconds. NumPy releases the interpreter's lock thousands of times in one fit, and each time may wait
# this long to get it back. Python's default is 5 ms.
SWITCH_INTERVAL = 5e-4
# Empirical: allocations between garbage collections. A long table is a million small lists, and collecting as often
# as Python does by default would double the time to read it.
COLLECTION_THRESHOLD = 20_000


def create_app() -> FastAPI:
    settings = Settings.from_environment()
    one_thread()
    sys.setswitchinterval(SWITCH_INTERVAL)
    # Both are slow the first time. Building them now keeps that off the event loop.
    catalog()
    lessons()
    app = FastAPI(
        title="approxlab",
        description=DESCRIPTION,
        version=version("approxlab"),
        servers=[{"url": "."}],
        docs_url=None,
        redoc_url=None,
    )
    app.state.queues, app.state.replies = Queues(settings.queue), Replies(settings.cache_mb * 10**6)
    handle_errors(app)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins.split(),
            allow_methods=["GET", "POST"],
            expose_headers=["Retry-After", "Content-Disposition"],
        )
    app.include_router(computed.router, prefix="/api/v1")
    app.include_router(served.router, prefix="/api/v1")
    app.include_router(page_router(settings))
    gc.freeze()  # What exists by now lives as long as the server, so collections need not visit it.
    gc.set_threshold(COLLECTION_THRESHOLD)
    return app
