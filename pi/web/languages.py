"""Answering a page in its browser's language."""

from aiohttp import web

from pi.language.catalogue import Language, best_for
from pi.web.context import CONTEXT

COOKIE = "dicecam-language"  # The page sets it, in language.js.


def language_of(request: web.Request) -> Language:
    """The one that was picked on the page, or the browser's, or else the one that the Pi speaks."""
    asked = request.cookies.get(COOKIE) or request.headers.get("Accept-Language", "")
    return best_for(asked, request.app[CONTEXT].loop.settings.now.language)


def translated(request: web.Request, data: object) -> web.Response:
    return web.json_response(language_of(request).translate_all(data))
