"""Refusals are sent in FastAPI's error format. A fault is logged with its type and traceback, and no user's data."""

import json
import logging

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from approxlab.refusal import Refusal
from approxlab.runtime.validation import as_refusal
from approxlab.web.pool.inside import Fault, ProcessLost
from approxlab.web.pool.job import Dropped, QueueFull

log = logging.getLogger("approxlab")


class TooLarge(Exception):
    def __init__(self, most: int) -> None:
        self.most = most


def refusal_body(refusal: Refusal, **more: object) -> bytes:
    detail = {"loc": refusal.field, "msg": refusal.message, "type": refusal.kind, **more}
    return json.dumps({"detail": [detail | ({"span": refusal.span} if refusal.span else {})]}).encode()


def refusal_response(refusal: Refusal, status: int = 422, headers: dict[str, str] | None = None) -> Response:
    return Response(refusal_body(refusal), status, headers, "application/json")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(_: Request, refusal: Refusal) -> Response:
        return refusal_response(refusal.within("body"))

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return refusal_response(as_refusal(error.errors()[0]))

    @app.exception_handler(TooLarge)
    async def too_large(_: Request, error: TooLarge) -> Response:
        message = f"The body is larger than {error.most // 10**6} MB. Send less."
        return refusal_response(Refusal(message, "body", kind="too_large"), 413)

    @app.exception_handler(QueueFull)
    async def full(_: Request, error: QueueFull) -> Response:
        return refusal_response(
            Refusal("The server is full. Try again in a second.", kind="busy"), 503, {"Retry-After": "1"}
        )

    @app.exception_handler(Dropped)
    async def declined(_: Request, error: Dropped) -> Response:
        return Response(status_code=204)

    @app.exception_handler(ProcessLost)
    async def lost(request: Request, error: ProcessLost) -> Response:
        log.error("Computing processes died under a request to %s", request.url.path)
        message = "The process that computed this was stopped, perhaps for want of memory. Try a smaller request."
        return refusal_response(Refusal(message, kind="fault"), 500)

    @app.exception_handler(ClientDisconnect)
    async def gone(_: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=400)

    app.add_middleware(_LogFaults)


class _LogFaults:
    """Without this the server would log the exception's message, which can quote the input."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def noting(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            await self.app(scope, receive, noting)
        except Exception as error:
            name, place = Fault.of(error).args
            log.error("%s in %s\n%s", name, scope.get("path"), place)
            if not started:
                message = "approxlab failed on this request. That is its own fault, and it has been logged."
                await refusal_response(Refusal(message, kind="fault"), 500)(scope, receive, send)
