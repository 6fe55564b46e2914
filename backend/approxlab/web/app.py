"""The application: the JSON API and the page."""

from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from approxlab.threads import one_thread
from approxlab.web.errors import handle_errors
from approxlab.web.routes import ROUTERS


def create_app() -> FastAPI:
    one_thread()
    app = FastAPI(title="approxlab", version=version("approxlab"), redoc_url=None)
    handle_errors(app)
    for router in ROUTERS:
        app.include_router(router, prefix="/api/v1")
    plotly = Path(find_spec("plotly").origin).parent / "package_data/plotly.min.js"
    app.get("/static/vendor/plotly.min.js", include_in_schema=False)(lambda: FileResponse(plotly))
    frontend = Path(__file__).parents[3] / "frontend"
    app.get("/", include_in_schema=False)(lambda: FileResponse(frontend / "index.html"))
    app.mount("/static", StaticFiles(directory=frontend))
    return app
