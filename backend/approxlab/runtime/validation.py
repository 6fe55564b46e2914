"""Checking what a user sends, be it a request or a method's options.

Unknown fields are refused, and a number must be finite and not true or false.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import chain
from typing import Annotated, Any, TypeVar, get_args

import numpy as np
from pydantic import BaseModel, ConfigDict, FailFast, ValidationError, ValidationInfo, field_validator
from pydantic_core import ErrorDetails

from approxlab.refusal import Refusal

Numbers = Annotated[list[float], FailFast()]  # Or a million bad entries would make a million complaints.

# No field nests its numbers deeper than the rows of a matrix.
DEEPEST_LIST = 2
# A message words each of pydantic's kinds of limit in this way.
LIMIT_WORDS = {
    "greater_than": "above",
    "greater_than_equal": "at least",
    "less_than": "below",
    "less_than_equal": "at most",
}


class Input(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, frozen=True, validate_by_name=True, serialize_by_alias=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _no_truth_value_as_number(cls, value: Any, info: ValidationInfo) -> Any:
        """pydantic would read true as 1. Its strict mode is no help, as it also refuses "0.5" and NumPy's integers."""
        if info.field_name not in _numeric_fields(cls):
            return value
        value = list(value) if isinstance(value, Iterator) else value
        if _holds_truth_value(value):
            raise ValueError("Give a number, not true or false.")
        return value


@cache
def _numeric_fields(model: type[BaseModel]) -> set[str]:
    def is_numeric(annotation: Any) -> bool:
        return annotation in (int, float) or type(annotation) is int or any(map(is_numeric, get_args(annotation)))

    return {name for name, field in model.model_fields.items() if is_numeric(field.annotation)}


def _holds_truth_value(value: Any) -> bool:
    """One level of nesting at a time, so that a long list costs no Python call for each entry."""
    entries = [value]
    for _ in range(DEEPEST_LIST + 1):
        kinds = set(map(type, entries))
        if kinds & {bool, np.bool_}:
            return True
        lists = tuple(kind for kind in kinds if issubclass(kind, Collection) and not issubclass(kind, str | bytes))
        if not lists:
            break
        rows = (entry for entry in entries if isinstance(entry, lists))
        entries = list(chain.from_iterable(row.flat if isinstance(row, np.ndarray) else row for row in rows))
    return False


Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], fields: Mapping[str, Any]) -> Model:
    """The fields as an instance of the model, or a `Refusal` that names the first bad one."""
    try:
        return model.model_validate(fields)
    except ValidationError as invalid:
        raise as_refusal(invalid.errors()[0]) from None


def as_refusal(error: ErrorDetails) -> Refusal:
    """One of pydantic's complaints, as a sentence that names the field."""
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, Refusal):
        return cause.within(*error["loc"])
    name = next((str(part)[:40] for part in reversed(error["loc"]) if isinstance(part, str)), "request")
    match error["type"]:
        case "extra_forbidden":
            message = f"Unknown field {name!r}. Remove it, or check its spelling."
        case "missing" if isinstance(error["loc"][-1], int):
            message = f"An entry of {name!r} is too short. Add the missing number."
        case "missing":
            message = f"The field {name!r} is missing. Add it."
        case "json_invalid":
            message = f"The body is not valid JSON: {cause}. Send one complete JSON object."
        case kind if kind in LIMIT_WORDS:
            (limit,) = error["ctx"].values()
            written = f"{int(limit):,}" if float(limit).is_integer() else f"{limit:g}"
            message = f"The field {name!r} is out of range. Choose a value that is {LIMIT_WORDS[kind]} {written}."
        case _:
            message = f"{name}: {cause or error['msg']}".removesuffix(".") + "."
    return Refusal(message, *error["loc"], kind=error["type"])
