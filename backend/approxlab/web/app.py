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
from approxlab.web.queues import Lanes
from approxlab.web.routes import computed, served
from approxlab.web.settings import Settings

DESCRIPTION = "Build a network for a function, and get its error beside what theory promises and forbids."


def create_app() -> FastAPI:
    settings = Settings.from_environment()
    one_thread()
    # NumPy lets go of the interpreter thousands of times in one fit, and by default waits 5 ms to get it back.
    sys.setswitchinterval(5e-4)
    catalog()
    lessons()  # Both take a moment, which must not be the event loop's.
    app = FastAPI(
        title="approxlab",
        description=DESCRIPTION,
        version=version("approxlab"),
        servers=[{"url": "."}],
        docs_url=None,
        redoc_url=None,
    )
    app.state.lanes, app.state.replies = Lanes(settings.queue), Replies(settings.cache_mb * 10**6)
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
    # A long table is a million small lists, and collecting as they are made would double the time to read it.
    gc.freeze()
    gc.set_threshold(20_000)
    return app
