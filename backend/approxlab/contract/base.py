"""What every request has in common: unknown fields and numbers that are not finite are refused."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, FailFast, ValidationError
from pydantic_core import ErrorDetails

from approxlab.refusal import Refusal

Norm = Literal["sup", "l2"]


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("Give a number, not true or false.")
    return value


Whole = Annotated[int, BeforeValidator(_not_a_truth_value)]
Numbers = Annotated[list[float], FailFast()]  # Or a million bad entries would make a million complaints.


class Input(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, frozen=True, validate_by_name=True, serialize_by_alias=True
    )


Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], fields: Mapping[str, Any]) -> Model:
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
        case _:
            message = f"{name}: {cause or error['msg']}".removesuffix(".") + "."
    return Refusal(message, *error["loc"], kind=error["type"])
