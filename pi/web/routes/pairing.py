"""Pairing a device, and taking that back."""

from dataclasses import asdict

from aiohttp import web

from pi.web import limits
from pi.web.body import bad_request, read_body
from pi.web.context import CONTEXT
from pi.web.guards import COOKIE, device_of, open_to_all
from pi.web.stream import message

_COOKIE_S = 400 * 24 * 3600  # the longest that browsers allow

routes = web.RouteTableDef()


@routes.post("/api/pair")
@open_to_all
async def pair(request: web.Request) -> web.Response:
    """With a code it answers at once. Without, it answers when Stop has been held."""
    context, address = request.app[CONTEXT], request.remote or ""
    body = await read_body(request, ("code", "name"))
    name, code = body.get("name", str) or "Program", body.get("code", str)
    if len(name) > limits.DEVICE_NAME_CHARS or not name.isprintable():
        raise bad_request(f'"name" must be at most {limits.DEVICE_NAME_CHARS} printable characters.')
    if code is None:
        await context.hold.wait(address, context.redraw)
    else:
        context.code.redeem(code, address)
    token = context.devices.add(name)
    context.pages.send(message("written", {}))  # lists of devices
    response = web.json_response({"token": token})
    response.set_cookie(COOKIE, token, max_age=_COOKIE_S, httponly=True, samesite="Strict")
    return response


@routes.get("/ui/devices")
async def devices(request: web.Request) -> web.Response:
    own = device_of(request)
    rows = [{**asdict(device), "own": device == own} for device in request.app[CONTEXT].devices.all()]
    return web.json_response({"devices": rows})


@routes.delete("/ui/devices/{id}")
async def revoke(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    try:
        context.devices.revoke(request.match_info["id"])
    finally:
        context.pages.send(message("session", {}))  # each page asks whether it is still paired
    return web.json_response({})
