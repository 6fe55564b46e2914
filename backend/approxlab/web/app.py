"""The application: the JSON API and the page."""

import asyncio
import gc
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from approxlab.lessons.library import Library
from approxlab.runtime.threads import one_thread
from approxlab.web.computing import CLIENT_HEADER, PRIORITY_HEADER, Computer
from approxlab.web.errors import handle_errors
from approxlab.web.page import page_router
from approxlab.web.routes import checking, computed, importing, lessons, served
from approxlab.web.settings import Settings
from approxlab.web.warming import Call, calls_for, warm

# This heads the API's own documentation.
DESCRIPTION = "Build a network for a function, and get its error beside what theory promises and forbids."


def create_app(settings: Settings | None = None, warm_with: Iterable[Call] | None = None) -> FastAPI:
    """The settings come from the environment by default.

    The replies to `warm_with`, which by default are those that the lessons need, are cached in idle time.
    """
    settings = settings or Settings.from_environment()
    one_thread()
    computer = Computer(settings)
    library = Library(Path(settings.lessons).expanduser().absolute() if settings.lessons else None)
    lessons.lessons_reply(library)  # So that faults are logged at the start, and the first reader does not wait.
    calls = calls_for(library.edition().public.lessons) if warm_with is None else warm_with

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        computer.scheduler.processes.keep_spare(0)
        warming = asyncio.ensure_future(warm(computer, calls if settings.warm_cache else ()))
        try:
            yield
        finally:
            warming.cancel()
            computer.scheduler.close()

    app = FastAPI(
        title="approxlab",
        description=DESCRIPTION,
        version=version("approxlab"),
        servers=[{"url": "."}],
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.computer, app.state.catalog, app.state.library = computer, served.catalog_reply(settings), library
    handle_errors(app)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins.split(),
            allow_methods=["GET", "POST"],
            allow_headers=[CLIENT_HEADER, PRIORITY_HEADER],
            expose_headers=["Retry-After", "Content-Disposition"],
        )
    app.include_router(computed.router, prefix="/api/v1")
    app.include_router(served.router, prefix="/api/v1")
    app.include_router(importing.router, prefix="/api/v1")
    app.include_router(checking.router, prefix="/api/v1")
    app.include_router(lessons.router, prefix="/api/v1")
    app.include_router(page_router(settings))
    gc.freeze()  # What exists by now lives as long as the server, so collections need not visit it.
    return app
