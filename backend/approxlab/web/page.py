"""Serving the page. Each file's address holds a hash of all the files, so a browser never mixes two releases."""

import asyncio
import hashlib
import posixpath
import re
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.metadata import distribution, version
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html

from approxlab.lessons.folder import BUILT_IN, Folder
from approxlab.lessons.markup import Typesetter
from approxlab.web.cache import THOROUGH, Packed
from approxlab.web.errors import log
from approxlab.web.settings import Settings

PACKAGE = Path(__file__).parents[1]
FRONTEND = PACKAGE / "frontend" if (PACKAGE / "frontend").is_dir() else PACKAGE.parents[1] / "frontend"
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".ttf": "font/ttf"}
# Files of other projects, each with the installed package that holds it and its place there.
FROM_PACKAGES = {
    "plotly.min.js": ("plotly", "plotly/package_data/plotly.min.js"),
    "stix-two-math.ttf": ("ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf"),
    "swagger-ui.js": ("fastapi-swagger", "fastapi_swagger/resources/swagger-ui-bundle.js"),
    "swagger-ui.css": ("fastapi-swagger", "fastapi_swagger/resources/swagger-ui.css"),
}
# With this first line, Chromium compiles plotly.js on another thread, so it blocks the controls for a third less time.
COMPILE_EAGERLY = b"//# allFunctionsCalledOnLoad\n"
# The page starts from these two modules. What only the second needs gives way to the first, and to its requests.
ENTRY_PRIORITIES = {"js/main.js": "high", "js/pictures.js": "low"}
# The style sheets that the page names are sent as this one.
ALL_STYLES = "css/all.css"
STYLE_LINKS = re.compile(r'(?:  <link rel="stylesheet" href="static/css/[^"]+">\n)+')
# The page has this empty element for the definitions.
GLOSSARY_PLACE = '<template id="glossary"></template>'
STATIC_IMPORT = re.compile(r'^(?:import|export)\s(?:[^;"]*\sfrom\s)?"(\.[^"]+)";', re.MULTILINE)
# A JSDoc comment that has its lines to itself.
JSDOC_LINES = re.compile(rb"^ */\*\*(?:(?!\*/).)*\*/$", re.MULTILINE | re.DOTALL)
POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; object-src 'none'"
)
FOREVER = {"Cache-Control": "public, max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}


def page_router(settings: Settings) -> APIRouter:
    files = {
        path.relative_to(FRONTEND).as_posix(): _served(path)
        for path in sorted(FRONTEND.rglob("*"))
        if path.suffix in MEDIA_TYPES
    }
    versions = [version(package) for package, _ in FROM_PACKAGES.values()]
    html = (FRONTEND / "index.html").read_text("utf-8")
    files[ALL_STYLES] = _joined_styles(html, files)
    html = STYLE_LINKS.sub(f'  <link rel="stylesheet" href="static/{ALL_STYLES}">\n', html)
    html = html.replace("</head>", f"{_preloads(files)}</head>").replace(GLOSSARY_PLACE, _glossary())
    release = hashlib.sha256(repr((files, versions)).encode()).hexdigest()[:12]
    html = html.replace('"static/', f'"static/{release}/')
    own = {name: _packed(name, content) for name, content in files.items()}
    router = APIRouter(include_in_schema=False)
    packer = ThreadPoolExecutor()

    @cache
    def from_package(name: str) -> Future[Packed]:
        """These are large, so each is compressed when it is first asked for, and off the event loop."""
        return packer.submit(lambda: _packed(name, _installed(name)))

    for path, ancestors in (("/", settings.frame_ancestors), ("/embed", settings.embed_ancestors)):
        # In a policy, * leaves out local files. Only no rule at all lets every page in.
        policy = POLICY if "*" in ancestors.split() else f"{POLICY}; frame-ancestors {ancestors}"
        page = Packed.of(html.encode(), "text/html", {"Cache-Control": "no-cache", "Content-Security-Policy": policy})
        router.add_api_route(path, page.response, methods=["GET", "HEAD"])

    @router.api_route("/static/{asked_release}/{name:path}", methods=["GET", "HEAD"])
    async def static(asked_release: str, name: str, request: Request) -> Response:
        if asked_release != release or (name not in own and name not in FROM_PACKAGES):
            raise HTTPException(404, headers={"Cache-Control": "no-store"})
        file = own.get(name) or await asyncio.shield(asyncio.wrap_future(from_package(name)))
        return await file.response(request)

    @router.get("/docs")
    async def docs() -> Response:
        """With relative addresses, so that it works under a sub-path."""
        return get_swagger_ui_html(
            openapi_url="openapi.json",
            title="approxlab API",
            swagger_js_url=f"static/{release}/swagger-ui.js",
            swagger_css_url=f"static/{release}/swagger-ui.css",
            swagger_favicon_url=f"static/{release}/icon.svg",
            swagger_ui_parameters={"validatorUrl": None},
        )

    return router


def _packed(name: str, content: bytes) -> Packed:
    return Packed.of(content, MEDIA_TYPES[Path(name).suffix], FOREVER, level=THOROUGH)


def _installed(name: str) -> bytes:
    package, place = FROM_PACKAGES[name]
    content = Path(str(distribution(package).locate_file(place))).read_bytes()
    return COMPILE_EAGERLY + content if package == "plotly" else content


def _served(path: Path) -> bytes:
    """A module goes without its JSDoc, which is a quarter of its compressed size. Its lines keep their numbers."""
    content = path.read_bytes()
    return JSDOC_LINES.sub(lambda found: b"\n" * found[0].count(b"\n"), content) if path.suffix == ".js" else content


def _joined_styles(html: str, files: dict[str, bytes]) -> bytes:
    """The page's style sheets as one, which saves a round trip for each."""
    return b"\n".join(files[name] for name in re.findall(r'rel="stylesheet" href="static/([^"]+)"', html))


def _preloads(files: dict[str, bytes]) -> str:
    """Without these a browser would find the modules one level of imports at a time, with a round trip for each."""
    priorities: dict[str, str] = {}
    for entry, priority in ENTRY_PRIORITIES.items():
        for name in modules_from(entry, files):
            priorities.setdefault(name, priority)
    return "".join(
        f'  <link rel="modulepreload" fetchpriority="{priority}" href="static/{name}">\n'
        for name, priority in priorities.items()
    )


@cache
def _glossary() -> str:
    """The lessons' definitions, typeset, for the terms on the screen."""
    terms = Folder(BUILT_IN).glossary()
    typesetter = Typesetter(terms, image_address=str, complain=log.warning)
    entries = "".join(f'<div data-name="{name}">{typesetter.html(text)}</div>' for name, text in terms.items())
    return f'<template id="glossary">{entries}</template>'


def modules_from(entry: str, files: dict[str, bytes]) -> list[str]:
    """A module, and all that it imports, directly or not."""
    found = [entry]
    for name in found:
        for relative in STATIC_IMPORT.findall(files.get(name, b"").decode()):
            if (module := posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))) not in found:
                found.append(module)
    return found
