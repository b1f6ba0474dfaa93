"""Setting up: calibration, the playing area, teaching dice, and the doctor's checks."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from aiohttp import web
from pydantic import Field

from pi.errors import RefusedError
from pi.language.calibration import worded_all, worded_errors
from pi.web.body import Body, bad_request, parse_body
from pi.web.context import CONTEXT, Context
from pi.web.languages import translated
from pi.web.routes.camera import current_view
from scoring.message import msg

if TYPE_CHECKING:
    from calibration.calibrator import Calibrator
    from vision.reading import Image

_CHECK_FRAMES = 5
_BETWEEN_FRAMES_S = 0.1
Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]  # The unit is the pixel.

routes = web.RouteTableDef()


class Step(Body):
    step: str
    face: int | None = None
    area: list[tuple[Coordinate, Coordinate]] | None = None


def _calibrator(context: Context) -> Calibrator:
    if context.calibrator is None:
        raise RefusedError(msg("There is no camera to calibrate.", code="no_camera"))
    return context.calibrator


async def _status(context: Context) -> dict[str, Any]:
    """The calibrator belongs to the loop's thread, so even its status is asked for there."""
    return worded_all(await context.in_loop(_calibrator(context).status))


@routes.get("/ui/calibration")
async def calibration_status(request: web.Request) -> web.Response:
    return translated(request, await _status(request.app[CONTEXT]))


@routes.post("/ui/calibration")
async def take_step(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    calibrator = _calibrator(context)
    body = await parse_body(request, Step)
    steps: dict[str, Callable[[], object]] = {
        "recalibrate": calibrator.recalibrate,
        "cancel-recalibrating": calibrator.cancel_recalibrating,
        "reset": calibrator.reset,
        "set-area": lambda: calibrator.set_area(body.area),
        "start-teaching": calibrator.start_teaching,
        "teach": lambda: calibrator.teach(_face(body), current_view(context).image),
        "finish-teaching": calibrator.finish_teaching,
        "cancel-teaching": calibrator.cancel_teaching,
    }
    if body.step not in steps:
        raise bad_request(f"The steps are {', '.join(steps)}.")
    if body.step in ("recalibrate", "start-teaching"):
        current_view(context)  # With no picture, these would pause the game for nothing.
    with worded_errors():
        answer = await context.in_loop(lambda: {"result": steps[body.step](), **calibrator.status()})
    context.redraw()
    return translated(request, worded_all(answer))


def _face(body: Step) -> int:
    if body.face is None:
        raise bad_request('"face" is missing: give a whole number.')
    return body.face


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
    # Play shows more than one picture can.
    if why := context.calibrator and (await _status(context))["stale"]:
        stale = named("Calibration", calibration.stale(why))
        checks = [stale if check.name == stale.name else check for check in checks]
    return translated(request, {"checks": [check.as_json() for check in checks]})
