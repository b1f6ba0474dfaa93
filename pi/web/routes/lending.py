"""Lending the camera and the panel to other commands. Served on the data folder's socket alone.

A loan lasts as long as its GET, so it also ends when the command is killed.
"""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

from aiohttp import web

from hardware.frames import CameraState
from hardware.panel import CHANNELS, Edge
from pi.web import limits
from pi.web.body import Body, bad_request, parse_body
from pi.web.context import CONTEXT

if TYPE_CHECKING:
    from hardware.sharing import SharedCamera

_HEARTBEAT_S = 0.5

routes = web.RouteTableDef()


class Lock(Body):
    exposure_us: int | None = None
    gain: float | None = None
    colour_gains: tuple[float, float] | None = None
    lens_position: float | None = None


class Shown(Body):
    channel: str
    value: int


@routes.get("/local/camera", allow_head=False)
async def lend_camera(request: web.Request) -> web.StreamResponse:
    """Frames as in a recording but uncompressed, and `{"fault": ...}` while there are none."""
    from hardware import packets  # A scoreboard with no camera starts without OpenCV.

    camera, arrived = _camera(request), asyncio.Event()
    if camera.subscribers >= limits.BORROWERS:
        raise web.HTTPServiceUnavailable(text="Too many commands are using the camera. End one of them.")
    response = web.StreamResponse(headers={"Camera-Name": json.dumps(camera.source.name)})
    wake = partial(asyncio.get_running_loop().call_soon_threadsafe, arrived.set)
    with camera.subscribe(wake, pauses_game="pause" in request.query) as waiting, suppress(ConnectionError):
        await response.prepare(request)
        while True:
            try:
                async with asyncio.timeout(_HEARTBEAT_S):
                    await arrived.wait()
            except TimeoutError:
                await response.write(packets.json_line({"fault": camera.source.fault}))
            arrived.clear()
            while frame := waiting.take():
                await response.write(packets.pack(frame, "raw"))
    return response


@routes.put("/local/camera/lock")
async def lock_camera(request: web.Request) -> web.Response:
    body = await parse_body(request, Lock)
    _camera(request).lock(CameraState(**body.model_dump()))
    return web.json_response({})


@routes.get("/local/panel", allow_head=False)
async def lend_panel(request: web.Request) -> web.StreamResponse:
    """A line of JSON for each button edge."""
    panel, edges = request.app[CONTEXT].panel, asyncio.Queue[Edge]()
    soon = asyncio.get_running_loop().call_soon_threadsafe
    if not (panel and panel.wired and panel.lend(lambda edge: soon(edges.put_nowait, edge))):
        raise web.HTTPNotFound(text="There are no buttons and LEDs to lend.")
    response = web.StreamResponse()
    try:
        with suppress(ConnectionError):
            await response.prepare(request)
            while True:
                await response.write(json.dumps(asdict(await edges.get())).encode() + b"\n")
    finally:
        panel.take_back()
    return response


@routes.put("/local/panel")
async def show_on_panel(request: web.Request) -> web.Response:
    body, panel = await parse_body(request, Shown), request.app[CONTEXT].panel
    if body.channel not in CHANNELS:
        raise bad_request(f"The channels are {', '.join(CHANNELS)}.")
    if not (panel and panel.show_lent(body.channel, body.value)):
        raise web.HTTPConflict(text="The panel is not lent. Hold a GET of this path open first.")
    return web.json_response({})


def _camera(request: web.Request) -> SharedCamera:
    if camera := request.app[CONTEXT].camera:
        return camera
    raise web.HTTPNotFound(text="This dicecam has no live camera.")
