"""Pictures, for paired devices only: the live view, a roll in question, and stored rolls."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from aiohttp import web

from pi.errors import RefusedError
from pi.web.context import CONTEXT, Context
from scoring.message import msg

if TYPE_CHECKING:
    from pi.loop.snapshot import CameraView
    from vision.reading import Image, Reading

_LIVE_WIDTH_PX = 960
_JPEG_QUALITY = 80

routes = web.RouteTableDef()


def current_view(context: Context) -> CameraView:
    """Never the last frame of a camera that has failed: that would pass for a live one."""
    fault, sight = context.loop.snapshot.faults.get("camera"), context.loop.sight
    if fault or sight is None:
        raise RefusedError(fault or msg("The camera has sent no picture yet.", code="no_picture"))
    return sight


@routes.get("/ui/camera.jpg")
async def live_view(request: web.Request) -> web.Response:
    sight = current_view(request.app[CONTEXT])
    reading = sight.reading if "overlay" in request.query else None
    return _jpeg(await asyncio.to_thread(_encode, sight.image, reading, _LIVE_WIDTH_PX))


@routes.get("/ui/question.jpg")
async def roll_in_question(request: web.Request) -> web.Response:
    question = request.app[CONTEXT].loop.snapshot.question
    if question is None or question.image is None:
        raise web.HTTPNotFound(text="No roll is in question.")
    return _jpeg(await asyncio.to_thread(_encode, question.image))


@routes.get("/ui/pictures/{name}")
async def stored_picture(request: web.Request) -> web.Response:
    pictures = request.app[CONTEXT].loop.store.pictures
    picture = await asyncio.to_thread(pictures.load, request.match_info["name"])
    if picture is None:
        raise web.HTTPNotFound(text="That picture is no longer kept.")
    return _jpeg(picture)


@routes.get("/ui/pictures/{name}/notes")
async def where_the_dice_lay(request: web.Request) -> web.Response:
    pictures = request.app[CONTEXT].loop.store.pictures
    return web.json_response(await asyncio.to_thread(pictures.notes, request.match_info["name"]))


def _jpeg(picture: bytes) -> web.Response:
    return web.Response(body=picture, content_type="image/jpeg")


def _encode(image: Image, reading: Reading | None = None, width_px: int | None = None) -> bytes:
    import cv2

    if reading:
        from vision import overlay

        image = overlay.draw(image, reading)
    if width_px and image.shape[1] > width_px:
        scale = width_px / image.shape[1]
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
