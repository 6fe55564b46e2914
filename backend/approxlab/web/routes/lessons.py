"""The lessons and their images. A lecturer's folder is looked at for each request, so an edit shows on reload."""

import asyncio
from functools import lru_cache

from fastapi import APIRouter, HTTPException, Request, Response

from approxlab.lessons import Lessons
from approxlab.lessons.library import Edition, Library
from approxlab.refusal import Refusal
from approxlab.web.cache import THOROUGH, Packed
from approxlab.web.errors import log

router = APIRouter()
# A lecturer's image is sent with these headers. It may be edited at any time, so a browser must ask again.
IMAGE_HEADERS = {
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
    # An SVG that is opened by itself is a page. With this it runs no script and loads nothing.
    "Content-Security-Policy": "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; sandbox",
}


@lru_cache(maxsize=1)
def _packed(edition: Edition) -> Packed:
    for fault in edition.whole.faults:
        log.warning("%s", fault)
    body = edition.public.model_dump_json().encode()
    return Packed.of(body, "application/json", {"Cache-Control": "no-cache"}, THOROUGH)


def lessons_reply(library: Library) -> Packed:
    """The faults are logged once for each edit."""
    return _packed(library.edition())


@router.get("/lessons", response_model=Lessons)
async def all_lessons(request: Request) -> Response:
    """The lessons, typeset, with the experiment that each step sets."""
    reply = await asyncio.to_thread(lessons_reply, request.app.state.library)
    return await reply.response(request)


@router.get("/lessons/{lesson}/images/{path:path}", include_in_schema=False)
def image(lesson: str, path: str, request: Request) -> Response:
    try:
        content, media_type = request.app.state.library.image(lesson, path)
    except (Refusal, OSError):
        raise HTTPException(404, headers={"Cache-Control": "no-store"}) from None
    return Response(content, media_type=media_type, headers=IMAGE_HEADERS)
