"""Serving the page. Each file's address holds a hash of all the files, so a browser never mixes two releases."""

import asyncio
import hashlib
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html

from approxlab.web.cache import THOROUGH, Packed
from approxlab.web.settings import Settings

PACKAGE = Path(__file__).parents[1]
FRONTEND = PACKAGE / "frontend" if (PACKAGE / "frontend").is_dir() else PACKAGE.parents[1] / "frontend"
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; object-src 'none'"
)
FOREVER = {"Cache-Control": "public, max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}


def page_router(settings: Settings) -> APIRouter:
    files = {
        path.relative_to(FRONTEND).as_posix(): path.read_bytes()
        for path in sorted(FRONTEND.rglob("*"))
        if path.suffix in MEDIA_TYPES
    }
    plotly = distribution("plotly")
    release = hashlib.sha256(repr((files, plotly.version)).encode()).hexdigest()[:12]
    html = (FRONTEND / "index.html").read_bytes().replace(b'"static/', f'"static/{release}/'.encode())
    router = APIRouter(include_in_schema=False)
    packing = asyncio.Lock()

    @cache
    def packed(name: str) -> Packed:
        content = files.get(name) or Path(str(plotly.locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
        return Packed.of(content, MEDIA_TYPES[Path(name).suffix], FOREVER, level=THOROUGH)

    for path, ancestors in (("/", settings.frame_ancestors), ("/embed", settings.embed_ancestors)):
        headers = {
            "Cache-Control": "no-cache",
            "Content-Security-Policy": f"{POLICY}; frame-ancestors {ancestors}",
        }
        router.add_api_route(path, Packed.of(html, "text/html", headers).response, methods=["GET", "HEAD"])

    @router.api_route("/static/{version}/{name:path}", methods=["GET", "HEAD"])
    async def static(version: str, name: str, request: Request) -> Response:
        if version != release or (name not in files and name != "plotly.min.js"):
            raise HTTPException(404, headers={"Cache-Control": "no-store"})
        async with packing:
            file = await asyncio.to_thread(packed, name)
        return await file.response(request)

    @router.get("/docs")
    async def docs() -> Response:
        """With a relative address for the schema, so that it works under a sub-path."""
        return get_swagger_ui_html(
            openapi_url="openapi.json",
            title="approxlab API",
            swagger_favicon_url=f"static/{release}/icon.svg",
        )

    return router
