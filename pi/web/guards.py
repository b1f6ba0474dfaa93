"""What every request must pass, and what every answer carries."""

import logging
from http import HTTPStatus
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler

from pi.errors import DicecamError, RefusedError
from pi.storage.errors import NotFoundError
from pi.system.address import is_our_name
from pi.web.context import CONTEXT
from pi.web.devices import Device
from pi.web.languages import language_of
from pi.web.pairing import TooManyError, WrongCodeError
from pi.web.stream import message
from scoring import BadSetup
from scoring.message import Message, code_of, msg

H = TypeVar("H", bound=Handler)
COOKIE = "dicecam"
TV_PATH = "/tv"  # Only this page may be framed, since it has nothing to tap.

_FOR_NAMED_ORIGINS = ("/api/events", "/api/state")
_POLICY = (
    "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# aiohttp's exceptions turn a Message into plain text, so translatable ones are looked up by status.
_BY_STATUS: dict[int, str] = {HTTPStatus.UNAUTHORIZED: msg("Pair this device first.", code="not_paired")}

log = logging.getLogger(__name__)
_open_handlers: set[Handler] = set()


def open_to_all(handler: H) -> H:
    """Mark a route as needing no pairing. Every other route needs it, so forgetting the mark is safe."""
    _open_handlers.add(handler)
    return handler


def device_of(request: web.Request) -> Device | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    shown = token.strip() if scheme.lower() == "bearer" else request.cookies.get(COOKIE, "")
    return request.app[CONTEXT].devices.find(shown)


def is_paired(request: web.Request) -> bool:
    return request.app[CONTEXT].all_paired or device_of(request) is not None


def require_pairing(request: web.Request) -> None:
    if not is_paired(request):
        raise web.HTTPUnauthorized(headers={"WWW-Authenticate": "Bearer"})


@web.middleware
async def check_access(request: web.Request, handler: Handler) -> web.StreamResponse:
    context = request.app[CONTEXT]
    host = request.headers.get("Host", "")
    if not is_our_name(host, context.host):
        raise web.HTTPMisdirectedRequest(text="dicecam does not go by that name. Use its .local name or IP.")
    own = request.headers.get("Origin", f"http://{host}").lower() == f"http://{host}".lower()
    if not (own or _named_origin(request)):
        raise web.HTTPForbidden(text="Pages of other sites may not use dicecam. Open its own scoreboard.")
    if error := request.match_info.http_exception:
        raise error
    if request.match_info.handler not in _open_handlers:
        require_pairing(request)
    return await handler(request)


@web.middleware
async def explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Every failure is `{"error": in English, "message": in the browser's language, "code": ...}`."""

    def failure(status: int, cause: object, headers: dict[str, str] | None = None) -> web.Response:
        reason = str(cause)
        arguments = reason.arguments if isinstance(reason, Message) else {}
        answer = {
            "error": reason,
            "message": language_of(request).translate(reason),
            "code": code_of(reason),
            "about": {name: value for name, value in arguments.items() if type(value) in (str, int)},
        }
        return web.json_response(answer, status=status, headers=headers)

    try:
        return await handler(request)
    except web.HTTPError as error:
        kept = {name: error.headers[name] for name in ("Allow", "WWW-Authenticate") if name in error.headers}
        return failure(error.status, _BY_STATUS.get(error.status, error.text), kept)
    except TooManyError as error:
        return failure(HTTPStatus.TOO_MANY_REQUESTS, error, {"Retry-After": str(error.wait_s)})
    except DicecamError as error:
        return failure(_status_of(error), error)
    except ConnectionError:
        return failure(HTTPStatus.BAD_REQUEST, msg("The connection broke. Try again.", code="connection"))
    except OSError as error:
        reason = msg("{cause}. Check dicecam's disk.", code="disk", cause=error.strerror)
        return failure(HTTPStatus.INSUFFICIENT_STORAGE, reason)
    except Exception:
        log.exception("A request failed, and the game goes on.")
        reason = msg("That went wrong inside dicecam. Its log says how.", code="internal")
        return failure(HTTPStatus.INTERNAL_SERVER_ERROR, reason)


@web.middleware
async def announce_changes(request: web.Request, handler: Handler) -> web.StreamResponse:
    """After a write, even one that failed half way, open pages fetch their lists again."""
    try:
        return await handler(request)
    finally:
        if request.method not in ("GET", "HEAD") and is_paired(request):
            request.app[CONTEXT].pages.send(message("written", {}))


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if origin := _named_origin(request):
        response.headers["Access-Control-Allow-Origin"] = origin
    if request.path == TV_PATH and (origins := request.app[CONTEXT].loop.settings.now.origins):
        response.headers["Content-Security-Policy"] = f"{_POLICY}; frame-ancestors {' '.join(origins)}"
    response.headers["Server"] = "dicecam"
    response.headers.setdefault("Cache-Control", "no-store")


def _named_origin(request: web.Request) -> str | None:
    """The request's origin, if the settings name it and it asks only for what any viewer may read."""
    origin = request.headers.get("Origin", "")
    watches = request.method == "GET" and request.path in _FOR_NAMED_ORIGINS
    return origin if watches and origin in request.app[CONTEXT].loop.settings.now.origins else None


def _status_of(error: Exception) -> HTTPStatus:
    if isinstance(error, WrongCodeError):
        return HTTPStatus.FORBIDDEN
    if isinstance(error, NotFoundError):
        return HTTPStatus.NOT_FOUND
    cause = error.__cause__ if isinstance(error, RefusedError) else error
    return HTTPStatus.BAD_REQUEST if isinstance(cause, BadSetup) else HTTPStatus.CONFLICT
