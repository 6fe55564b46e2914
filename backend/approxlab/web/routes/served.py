"""The routes that stream, take a file, or take nothing."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from functools import cache
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel, Field
from pydantic_core import to_json

from approxlab.contract.replies import Snapshot
from approxlab.contract.requests import TrainRequest
from approxlab.lessons import Lessons, lessons
from approxlab.limits import LIMITS
from approxlab.operations.catalog import Catalog, catalog
from approxlab.operations.training import snapshots
from approxlab.tables import SheetRefusal, Table, read_table
from approxlab.tables.columns import Conventions
from approxlab.tables.dates import DateOrder
from approxlab.tables.values import Mark
from approxlab.web.cache import THOROUGH, Packed
from approxlab.web.computing import body_of, parsed
from approxlab.web.examples import REFUSALS, SINE, Problem
from approxlab.web.queues import Queues

router = APIRouter()
LINES = "application/x-ndjson"
FILE = {"schema": {"type": "string", "format": "binary"}, "example": "x,y\n0,1\n1,3\n"}
TRAINING = {
    "schema": {"$ref": "#/components/schemas/ApproximateRequest"},
    "examples": {"adam": {"value": {"target": SINE, "method": "train", "width": 8, "options": {"steps": 200}}}},
}


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class TableProblem(Problem):
    sheets: list[str] = Field([], description="A workbook's sheets, of which another may be chosen.")
    sheet: str | None = Field(None, description="The sheet that could not be read.")


class TableRefused(BaseModel):
    detail: list[TableProblem]


@router.post(
    "/train",
    response_class=StreamingResponse,
    responses={
        200: {"model": Snapshot, "content": {LINES: {}}, "description": "One snapshot a line."},
        **REFUSALS,
    },
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": TRAINING}}},
)
async def train(request: Request) -> StreamingResponse:
    """Train by gradient descent, and send snapshots as it goes. The last one says why it stopped."""
    queues: Queues = request.app.state.queues
    body = await body_of(request, LIMITS.body_bytes)

    async def lines() -> AsyncGenerator[bytes, None]:
        with queues.heavy.slot():
            run = snapshots(await queues.heavy.run(lambda: parsed(TrainRequest, body)))

            def advance() -> bytes:
                return snapshot.model_dump_json().encode() + b"\n" if (snapshot := next(run, None)) else b""

            while line := await queues.heavy.run(advance):
                yield line
                if await request.is_disconnected():
                    return

    # The first line is made before the headers go, so that a refusal still gets its status.
    rest = lines()
    first = await anext(rest)

    async def all_lines() -> AsyncIterator[bytes]:
        async with aclosing(rest):
            yield first
            async for line in rest:
                yield line

    return StreamingResponse(all_lines(), media_type=LINES, headers={"X-Accel-Buffering": "no"})


@router.post(
    "/table",
    response_model=Table,
    responses=REFUSALS | {422: REFUSALS[422] | {"model": TableRefused}},
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": FILE}}},
)
async def table(
    request: Request, decimal: Mark | None = None, dates: DateOrder | None = None, sheet: str | None = None
) -> Response:
    """Read a CSV, TSV, whitespace or xlsx file. The parameters settle what is ambiguous, and name a sheet."""
    queues: Queues = request.app.state.queues
    with queues.heavy.slot():
        body = await body_of(request, LIMITS.table_bytes)
        try:
            reply = await queues.heavy.run(
                lambda: Packed.of(to_json(read_table(body, Conventions(decimal, dates), sheet)), "application/json")
            )
        except SheetRefusal as refusal:
            problem = {"loc": ["body", *refusal.field], "msg": refusal.message, "type": refusal.kind}
            return JSONResponse({"detail": [problem | {"sheets": refusal.sheets, "sheet": refusal.sheet}]}, 422)
    return await reply.response(request)


@cache
def _constant(name: str) -> Packed:
    content = catalog() if name == "catalog" else lessons()
    return Packed.of(
        content.model_dump_json().encode(), "application/json", {"Cache-Control": "no-cache"}, level=THOROUGH
    )


@router.get("/catalog", response_model=Catalog)
async def choices(request: Request) -> Response:
    """The presets, the activations, what each method accepts, and the limits."""
    return await _constant("catalog").response(request)


@router.get("/lessons", response_model=Lessons)
async def all_lessons(request: Request) -> Response:
    """The lessons, typeset, with the experiment that each step sets."""
    return await _constant("lessons").response(request)


@router.get("/health")
async def health() -> Health:
    """Whether the server is alive."""
    return Health()
