"""What the OpenAPI page shows: request bodies, every one of which a test sends, and the shape of a refusal."""

from typing import Any

from fastapi import Body
from pydantic import BaseModel, Field

# The examples share this target, and the three small networks below.
SINE = {"formula": "sin(2πx)", "domain": [[0, 1]]}
TENT = {
    "layers": [
        {"weights": [[1], [1]], "biases": [0, -0.5], "activation": "relu"},
        {"weights": [[2, -4]], "biases": [0], "activation": "identity"},
    ]
}
RAMP = {
    "layers": [
        {"weights": [[1, 1]], "biases": [-1], "activation": "relu"},
        {"weights": [[1]], "biases": [0], "activation": "identity"},
    ]
}
GROWTH = {
    "layers": [
        {"weights": [[1], [-1]], "biases": [0, 0], "activation": "exp"},
        {"weights": [[0.5, 0.5]], "biases": [0], "activation": "identity"},
    ]
}


class Problem(BaseModel):
    loc: list[str | int]
    msg: str = Field(description="The cause, and the way out.")
    type: str
    span: tuple[int, int] | None = Field(None, description="In a formula, the characters at fault.")


class Refused(BaseModel):
    detail: list[Problem]


# Every route that computes documents these refusals.
REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": Refused, "description": "The body is too large."},
    422: {"model": Refused, "description": "The request cannot be served."},
    503: {"model": Refused, "description": "The server is full; see Retry-After."},
}


def examples(**bodies: dict[str, Any]) -> Any:
    return Body(openapi_examples={name: {"summary": name, "value": body} for name, body in bodies.items()})
