"""The page itself: its files, its live stream, and the QR code that brings phones to it."""

import asyncio
import html
import io
import json
from pathlib import Path

import segno
from aiohttp import web

from pi.system.address import is_loopback
from pi.web.context import CONTEXT
from pi.web.guards import TV_PATH, is_paired, open_to_all
from pi.web.languages import language_of
from scoring.message import msg

STATIC = Path(__file__).parent.parent / "static"
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
# Requests are looked up in this table, so no path that a visitor writes ever reaches the disk.
_FILES = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in _TYPES}

routes = web.RouteTableDef()


@routes.get("/")
@routes.get(TV_PATH)
@routes.get("/static/{name:.+}")
@open_to_all
async def static_file(request: web.Request) -> web.StreamResponse:
    path = _FILES.get(request.match_info.get("name", "index.html"))
    if path is None:
        raise web.HTTPNotFound
    return web.FileResponse(path, headers={"Content-Type": _TYPES[path.suffix], "Cache-Control": "no-cache"})


@routes.get("/old-browser")
@open_to_all
async def old_browser(request: web.Request) -> web.Response:
    """Where js/supported.js sends a browser that can't run the page. It needs no script and no styles."""
    lang = await asyncio.to_thread(language_of, request)
    heading = lang.translate(msg("This browser is too old for the scoreboard"))
    cure = lang.translate(
        msg("Update it, or use another device. It takes Chrome 94, Firefox 98, Safari 15.4 or later.")
    )
    page = (
        f'<!doctype html><html lang="{lang.code}"><meta name="viewport" content="width=device-width">'
        f"<title>dicecam</title><h1>{html.escape(heading)}</h1><p>{html.escape(cure)}</p></html>"
    )
    return web.Response(text=page, content_type="text/html")


@routes.get("/ui/stream", allow_head=False)
@open_to_all
async def stream(request: web.Request) -> web.StreamResponse:
    context = request.app[CONTEXT]
    lang = await asyncio.to_thread(language_of, request)  # The first visitor in a language loads its file.
    return await context.pages.serve(request, context.for_page(lang), lang.code)


@routes.get("/ui/catalogue.js")
@open_to_all
async def catalogue(request: web.Request) -> web.Response:
    """As a module, so that the page has its words before any of its own code runs."""
    lang = await asyncio.to_thread(language_of, request)
    return web.Response(text=f"export default {json.dumps(lang.as_json())};", content_type="text/javascript")


@routes.get("/ui/session")
@open_to_all
async def session(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    url = "" if context.all_paired else _address_for_phones(request)  # No phone can reach loopback.
    return web.json_response({"paired": is_paired(request), "demo": context.virtual is not None, "url": url})


@routes.get("/ui/qr.svg")
@open_to_all
async def qr_code(request: web.Request) -> web.Response:
    """Only the address: whoever scans it can watch, and no more."""
    drawing = io.BytesIO()
    code = segno.make_qr(_address_for_phones(request))
    code.save(drawing, kind="svg", border=3, dark="#0b2b33", light="#fff", omitsize=True)
    return web.Response(body=drawing.getvalue(), content_type="image/svg+xml")


def _address_for_phones(request: web.Request) -> str:
    """The name that this screen used is known to work on this network, unless it is the Pi's own screen."""
    try:
        on_the_pi = is_loopback(request.url.host or "")
    except ValueError:
        on_the_pi = True
    return request.app[CONTEXT].url if on_the_pi else f"http://{request.host}/"
