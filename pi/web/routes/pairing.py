"""Pairing a device, and taking that back."""

from dataclasses import asdict

from aiohttp import web
from pydantic import field_validator

from pi.loop.events import Event
from pi.web import limits
from pi.web.body import Body, parse_body
from pi.web.context import CONTEXT
from pi.web.guards import COOKIE, device_of, open_to_all
from pi.web.qr import qr_rows
from pi.web.stream import message
from scoring.message import msg

_COOKIE_S = 400 * 24 * 3600  # Browsers allow no longer.

routes = web.RouteTableDef()


class Proof(Body):
    code: str | None = None
    ticket: str | None = None
    name: str = ""

    @field_validator("name")
    @classmethod
    def _fits_a_list(cls, name: str) -> str:
        if len(name) > limits.DEVICE_NAME_CHARS or not name.isprintable():
            raise ValueError(f"give at most {limits.DEVICE_NAME_CHARS} printable characters")
        return name


@routes.post("/ui/code-to-show")
@open_to_all
async def code_to_show(request: web.Request) -> web.Response:
    """A code for the phone to hold under the camera, and the ticket with which to wait for that."""
    ticket, code = request.app[CONTEXT].shown_codes.issue()
    return web.json_response({"ticket": ticket, "text": code, "rows": qr_rows(code)})


@routes.post("/api/pair")
@open_to_all
async def pair(request: web.Request) -> web.Response:
    """A code is answered at once, a ticket when its code is seen, and neither when Stop has been held."""
    context, address = request.app[CONTEXT], request.remote or ""
    proof = await parse_body(request, Proof)
    if proof.code is not None:
        context.code.redeem(proof.code, address)
    elif proof.ticket is not None:
        await context.shown_codes.wait(proof.ticket)
    else:
        await context.hold.wait(address, context.redraw)
    token = context.devices.add(proof.name or "Program")
    if proof.code is None and proof.ticket is not None:
        context.loop.announce(Event("paired", {}, msg("The phone is paired. Take it out of the tray.")))
    context.pages.send(message("written", {}))  # Open pages fetch their lists of devices again.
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
        context.pages.send(message("session", {}))  # Each page asks whether it is still paired.
    return web.json_response({})
