"""Answering a page in its browser's language."""

from aiohttp import web

from pi.language.catalogue import Language, best_for
from pi.web.context import CONTEXT


def language_of(request: web.Request) -> Language:
    """A browser that asks for none of ours gets the language that the Pi speaks."""
    spoken = request.app[CONTEXT].loop.settings.now.language
    return best_for(request.headers.get("Accept-Language", ""), spoken)


def translated(request: web.Request, data: object) -> web.Response:
    return web.json_response(language_of(request).translate_all(data))
