"""The route that takes a network's file."""

from functools import partial

from fastapi import APIRouter, Request, Response

from approxlab.importing.reading import Imported, read_file
from approxlab.limits import LIMITS
from approxlab.web.bodies import body_of, file_work
from approxlab.web.cache import Packed
from approxlab.web.computing import answered
from approxlab.web.examples import REFUSALS

router = APIRouter()
FILE = {
    "schema": {"type": "string", "format": "binary"},
    "example": '{"layers": [{"weights": [[1]], "biases": [0], "activation": "relu"}, '
    '{"weights": [[2]], "biases": [1], "activation": "identity"}]}',
}


@router.post(
    "/import",
    response_model=Imported,
    responses=REFUSALS,
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": FILE}}},
)
async def import_network(request: Request, output: int | None = None) -> Response:
    """Read a fully connected network from ONNX, or from our JSON. `output` chooses among several, from 0."""
    body = await body_of(request, LIMITS.network_bytes)
    return await answered(request, *file_work(repr(("/import", output)), partial(_reply, body, output), body))


def _reply(body: bytes, output: int | None) -> Packed:
    return Packed.of(read_file(body, output).model_dump_json().encode(), "application/json")
