"""Every refusal leaves in FastAPI's shape, and never echoes the input, which may be huge or not valid JSON."""

import json

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from approxlab.contract.base import as_refusal
from approxlab.refusal import Refusal

MOST_REPORTED = 10


def refusal_response(refusals: list[Refusal], status: int = 422) -> Response:
    detail = [
        {"loc": each.field, "msg": each.message, "type": each.kind}
        | ({"span": each.span} if each.span else {})
        for each in refusals
    ]
    return Response(json.dumps({"detail": detail}), status, media_type="application/json")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(_: Request, refusal: Refusal) -> Response:
        return refusal_response([refusal.within("body")])

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return refusal_response([as_refusal(each) for each in error.errors()[:MOST_REPORTED]])
