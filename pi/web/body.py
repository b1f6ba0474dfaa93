"""Reading a request's JSON into a pydantic model, with errors that name the field at fault."""

import asyncio
import json
from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel, ConfigDict, ValidationError

from pi.web import limits

# What to call each type of JSON Schema, and each of pydantic's errors about a type.
_TYPE_NAMES = {
    **dict.fromkeys(("string", "string_type"), "text"),
    **dict.fromkeys(("integer", "int_type"), "a whole number"),
    **dict.fromkeys(("number", "float_type", "finite_number"), "a number"),
    **dict.fromkeys(("boolean", "bool_type"), "true or false"),
    **dict.fromkeys(("array", "list_type", "tuple_type"), "a list"),
    **dict.fromkeys(("object", "dict_type"), "an object"),
}


class Body(BaseModel):
    """The base of every request's model. By itself it is the model of an empty body.

    A misspelt field is refused: silently ignoring "revison" would let a move through twice.
    """

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


B = TypeVar("B", bound=Body)


def bad_request(reason: str) -> web.HTTPBadRequest:
    return web.HTTPBadRequest(text=reason)


async def parse_body(request: web.Request, model: type[B]) -> B:
    return validated(model, await _read_object(request))


def validated(model: type[B], fields: dict[str, Any]) -> B:
    """Check fields that came as JSON. One that is null counts as left out."""
    given = {name: value for name, value in fields.items() if value is not None}
    try:
        return model.model_validate_json(json.dumps(given))
    except ValidationError as error:
        raise bad_request(_first_fault(model, error)) from None


async def _read_object(request: web.Request) -> dict[str, Any]:
    try:
        raw = await asyncio.wait_for(request.read(), limits.SILENCE_S)
        fields = json.loads(raw or b"{}")
        json.dumps(fields, ensure_ascii=False).encode()  # Half a surrogate pair can't be stored or shown.
    except web.HTTPRequestEntityTooLarge:
        reason = f"The body is over the limit of {limits.BODY_BYTES} bytes."
        raise web.HTTPRequestEntityTooLarge(limits.BODY_BYTES, 0, text=reason) from None
    except TimeoutError:
        raise web.HTTPRequestTimeout(text="The body did not arrive. Send it again.") from None
    except (ValueError, RecursionError, web.RequestPayloadError):
        raise bad_request("The body is not JSON in UTF-8.") from None
    if not isinstance(fields, dict):
        raise bad_request("The body must be a JSON object.")
    return fields


def _first_fault(model: type[Body], error: ValidationError) -> str:
    # A misspelt field is named first, since it may be why another is missing.
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    kind, place = fault["type"], fault["loc"]
    if not place:
        return f"{fault['msg'].removeprefix('Value error, ').rstrip('.')}."
    name, known = str(place[0]), model.model_json_schema()["properties"]
    if kind == "extra_forbidden":
        return f"{name[:40]!r} is not a field here. Use: {', '.join(known) or 'none'}."
    if kind == "missing" and len(place) == 1:
        return f'"{name}" is missing: give {_TYPE_NAMES.get(known[name].get("type"), "it")}.'
    subject = f'Each of "{name}"' if len(place) > 1 else f'"{name}"'
    if kind in _TYPE_NAMES:
        return f"{subject} must be {_TYPE_NAMES[kind]}."
    if fault["msg"].startswith("Input should be "):
        return f"{subject} must be {fault['msg'].removeprefix('Input should be ')}."
    return f"{subject} is wrong: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."
