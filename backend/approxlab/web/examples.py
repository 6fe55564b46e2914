"""Request bodies for the OpenAPI page. A test sends every one."""

from typing import Any

from fastapi import Body

SINE = {"formula": "sin(2πx)", "domain": [[0, 1]]}
TENT = {
    "layers": [
        {"weights": [[1], [1]], "biases": [0, -0.5], "activation": "relu"},
        {"weights": [[2, -4]], "biases": [0], "activation": "identity"},
    ]
}


def examples(**bodies: dict[str, Any]) -> Any:
    return Body(openapi_examples={name: {"summary": name, "value": body} for name, body in bodies.items()})
