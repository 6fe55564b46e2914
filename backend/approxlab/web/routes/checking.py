"""The routes that check a certificate, and that hand out the checker."""

from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from approxlab import checker
from approxlab.operations.checking import Check, check
from approxlab.web.bodies import body_of, file_work
from approxlab.web.cache import Packed
from approxlab.web.computing import answered
from approxlab.web.examples import REFUSALS, TENT

router = APIRouter()
# The API's documentation shows a certificate of this claim as its example.
CLAIM = {"formula": "sin(pi*x1)", "domain": [[0, 1]], "network": TENT, "bound": 0.25}
CERTIFICATE = {
    "schema": {"type": "object"},
    "examples": {"tent": {"value": {"format": "approxlab-certificate", "version": 1, **CLAIM}}},
}


@router.post(
    "/check",
    response_model=Check,
    responses=REFUSALS,
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": CERTIFICATE}}},
)
async def check_certificate(request: Request) -> Response:
    """Prove or refute a certificate's claim, with code that shares nothing with the prover."""
    body = await body_of(request, checker.MOST_BYTES)
    return await answered(request, *file_work("/check", partial(_reply, body), body))


def _reply(body: bytes) -> Packed:
    return Packed.of(check(body).model_dump_json().encode(), "application/json")


@router.get("/checker.py", response_class=FileResponse, responses={200: {"content": {"text/x-python": {}}}})
async def checker_file() -> FileResponse:
    """The checker itself, to read and to run elsewhere."""
    return FileResponse(checker.__file__, media_type="text/x-python", filename="checker.py")
