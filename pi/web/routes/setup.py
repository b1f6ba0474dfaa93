"""Setting up: calibration, the playing area, teaching dice, and the doctor's checks."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from aiohttp import web

from pi.errors import RefusedError
from pi.web.body import RequestBody, bad_request, read_body
from pi.web.context import CONTEXT, Context
from pi.web.languages import translated
from pi.web.routes.camera import current_view
from scoring.message import msg

if TYPE_CHECKING:
    from calibration.calibrator import Calibrator
    from vision.reading import Image, Point

_CHECK_FRAMES = 5
_BETWEEN_FRAMES_S = 0.1
_FARTHEST_PX = 100_000

routes = web.RouteTableDef()


def _calibrator(context: Context) -> Calibrator:
    if context.calibrator is None:
        raise RefusedError(msg("There is no camera to calibrate.", code="no_camera"))
    return context.calibrator


@routes.get("/ui/calibration")
async def calibration_status(request: web.Request) -> web.Response:
    return translated(request, _calibrator(request.app[CONTEXT]).status())


@routes.post("/ui/calibration")
async def take_step(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    calibrator = _calibrator(context)
    body = await read_body(request, ("step", "face", "area"))
    steps: dict[str, Callable[[], object]] = {
        "recalibrate": calibrator.recalibrate,
        "cancel-recalibrating": calibrator.cancel_recalibrating,
        "reset": calibrator.reset,
        "set-area": lambda: calibrator.set_area(_polygon(body)),
        "start-teaching": calibrator.start_teaching,
        "teach": lambda: calibrator.teach(body.need("face", int), current_view(context).image),
        "finish-teaching": calibrator.finish_teaching,
        "cancel-teaching": calibrator.cancel_teaching,
    }
    step = steps.get(body.need("step", str))
    if step is None:
        raise bad_request(f"The steps are {', '.join(steps)}.")
    result = await context.in_loop(step)
    context.redraw()
    return translated(request, {**calibrator.status(), "result": result})


def _polygon(body: RequestBody) -> list[Point] | None:
    if body.get("area", list) is None:
        return None
    corners = body.several("area", list)
    if not all(len(corner) == 2 and all(map(_is_coordinate, corner)) for corner in corners):
        raise bad_request('"area" must be a list of [x, y] in pixels.')
    return [(float(x), float(y)) for x, y in corners]


def _is_coordinate(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= _FARTHEST_PX


@routes.post("/ui/checks")
async def run_checks(request: web.Request) -> web.Response:
    from pi.doctor import calibration, checks_for_page
    from pi.doctor.check import named

    context = request.app[CONTEXT]
    frames: list[Image] = []
    fault = None
    try:
        for _ in range(_CHECK_FRAMES):
            frames.append(current_view(context).image)
            await asyncio.sleep(_BETWEEN_FRAMES_S)
    except RefusedError as error:
        frames, fault = [], str(error)
    checks = await context.query_storage(lambda: checks_for_page(context.data, frames, fault))
    if why := context.calibrator and context.calibrator.status()["stale"]:  # known from play, not one picture
        stale = named("Calibration", calibration.stale(why))
        checks = [stale if check.name == stale.name else check for check in checks]
    return web.json_response({"checks": [check.as_json() for check in checks]})
