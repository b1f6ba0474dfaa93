"""The box itself: its version and updates, its Wi-Fi and its hotspot. Root does the work, through `Admin`."""

import asyncio
from importlib import metadata

from aiohttp import web
from segno.helpers import make_wifi_data

from pi.connecting.network_watch import join_words
from pi.errors import RefusedError
from pi.outputs.state import Json
from pi.system.admin import HOTSPOT_ADDRESS, HOTSPOT_NAME, UPDATE_STEPS, Admin, Network, Update
from pi.system.wifi import Wifi
from pi.web.body import Body, parse_body
from pi.web.context import CONTEXT
from pi.web.languages import translated
from pi.web.qr import qr_rows
from scoring.message import msg

VERSION = metadata.version("dicecam")

routes = web.RouteTableDef()


class NetworkToJoin(Body):
    name: str
    password: str = ""
    hidden: bool = False


class Switch(Body):
    on: bool


@routes.get("/ui/box")
async def describe(request: web.Request) -> web.Response:
    """`network` and `update` are null where they are not dicecam's to change."""
    admin = request.app[CONTEXT].admin
    network = admin.network() if admin else None
    box = {
        "version": VERSION,
        "network": _network_json(network) if network else None,
        "update": _update_json(admin.update()) if admin else None,
    }
    return translated(request, box)


@routes.get("/ui/wifi")
async def networks_nearby(request: web.Request) -> web.Response:
    return web.json_response({"names": await asyncio.to_thread(_admin(request).nearby)})


@routes.post("/ui/wifi")
async def join_network(request: web.Request) -> web.Response:
    body = await parse_body(request, NetworkToJoin)
    wifi = Wifi(body.name, body.password, body.hidden)
    await asyncio.to_thread(_admin(request).join, wifi)
    return web.json_response({})


@routes.post("/ui/hotspot")
async def switch_hotspot(request: web.Request) -> web.Response:
    body = await parse_body(request, Switch)
    await asyncio.to_thread(_admin(request).set_hotspot, body.on)
    return web.json_response({})


@routes.post("/ui/update")
async def start_update(request: web.Request) -> web.Response:
    """The request names nothing: an update comes from the source that was recorded at install."""
    await parse_body(request, Body)
    await asyncio.to_thread(_admin(request).start_update)
    return web.json_response({})


def _admin(request: web.Request) -> Admin:
    if admin := request.app[CONTEXT].admin:
        return admin
    reason = msg("Only the installed service can change the network or update itself.", code="not_a_service")
    raise RefusedError(reason)


def _network_json(network: Network) -> Json:
    return {
        "link": network.link,
        "name": network.name,
        "has_radio": network.has_radio,
        "join": {"count": network.join_count, "result": network.join_result, "words": join_words(network)},
        "hotspot": {
            "on": network.hotspot,
            "name": HOTSPOT_NAME,
            "password": network.hotspot_password,
            "address": HOTSPOT_ADDRESS,
            "rows": qr_rows(make_wifi_data(HOTSPOT_NAME, network.hotspot_password, "WPA")),
        },
    }


def _update_json(update: Update) -> Json:
    """The source's address is left out, as it may hold a password."""
    return {
        "installed": update.version,
        "possible": bool(update.source),
        "status": update.status,
        "step": update.step,
        "steps": UPDATE_STEPS,
    }
