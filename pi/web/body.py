"""Reading a request's JSON, with errors that name the field at fault."""

import asyncio
import json
from collections.abc import Collection
from typing import Any, TypeVar

from aiohttp import web

from pi.web import limits

T = TypeVar("T")
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}


def bad_request(reason: str) -> web.HTTPBadRequest:
    return web.HTTPBadRequest(text=reason)


class RequestBody:
    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields

    def get(self, name: str, kind: type[T]) -> T | None:
        value = self.fields.get(name)
        if value is None or type(value) is kind:  # not isinstance: true is no number
            return value
        raise bad_request(f'"{name}" must be {_KINDS[kind]}.')

    def need(self, name: str, kind: type[T]) -> T:
        value = self.get(name, kind)
        if value is None:
            raise bad_request(f'"{name}" is missing: give {_KINDS[kind]}.')
        return value

    def several(self, name: str, kind: type[T]) -> tuple[T, ...]:
        values = self.need(name, list)
        if any(type(value) is not kind for value in values):
            raise bad_request(f'Each of "{name}" must be {_KINDS[kind]}.')
        return tuple(values)


async def read_body(request: web.Request, known: Collection[str]) -> RequestBody:
    """A misspelt field is refused: silently ignoring "revison" would let a move through twice."""
    try:
        raw = await asyncio.wait_for(request.read(), limits.SILENCE_S)
        fields = json.loads(raw or b"{}")
        json.dumps(fields, ensure_ascii=False).encode()  # half a surrogate pair can't be stored or shown
    except web.HTTPRequestEntityTooLarge:
        reason = f"The body is over the limit of {limits.BODY_BYTES} bytes."
        raise web.HTTPRequestEntityTooLarge(limits.BODY_BYTES, 0, text=reason) from None
    except TimeoutError:
        raise web.HTTPRequestTimeout(text="The body did not arrive. Send it again.") from None
    except (ValueError, RecursionError, web.RequestPayloadError):
        raise bad_request("The body is not JSON in UTF-8.") from None
    if not isinstance(fields, dict):
        raise bad_request("The body must be a JSON object.")
    if unknown := sorted(fields.keys() - set(known)):
        raise bad_request(f"{unknown[0][:40]!r} is not a field here. Use: {', '.join(known) or 'none'}.")
    return RequestBody(fields)
