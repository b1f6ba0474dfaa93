"""Saving a report of a roll that went wrong."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import cast

from aiohttp import web

from pi.errors import RefusedError
from pi.reports import file
from pi.web.body import Body, bad_request, parse_body
from pi.web.context import CONTEXT
from scoring import Game, Roll
from scoring.message import msg

routes = web.RouteTableDef()


class WrongRoll(Body):
    values: list[int] | None = None
    instead: str | None = None
    picture: str | None = None
    back: int = 1


@routes.get("/ui/reports")
async def is_kept(request: web.Request) -> web.Response:
    """Whether the camera's view of a roll is still kept, so that it could be reported."""
    recorder, back = request.app[CONTEXT].loop.recorder, request.query.get("back", "1")
    if not (back.isdecimal() and len(back) <= 9):
        raise bad_request('"back" must be a whole number.')
    with suppress(RefusedError):
        if recorder:
            await asyncio.to_thread(recorder.report, "nothing", request.query.get("picture"), int(back))
            return web.json_response({"kept": True})
    return web.json_response({"kept": False})


@routes.post("/ui/reports")
async def make_report(request: web.Request) -> web.Response:
    body = await parse_body(request, WrongRoll)
    right = body.values or body.instead
    if not file.is_right(right):
        raise bad_request('Give the right "values", from 1 to 6, or "instead": "nothing" or "question".')
    loop, picture = request.app[CONTEXT].loop, body.picture
    if (recorder := loop.recorder) is None:
        raise RefusedError(msg("The camera has sent no picture yet.", code="no_picture"))

    def make() -> bytes:
        report = recorder.report(cast(file.Right, right), picture, body.back)
        return file.pack(replace(report, game=_nameless(loop.snapshot.game, picture)))

    return web.Response(body=await asyncio.to_thread(make), content_type="application/zip")


def _nameless(game: Game, picture: str | None) -> file.Json:
    """The game just before the roll with `picture`, or else as it is now. Players are only seats."""
    steps = (step for step in game.steps() if isinstance(step.move, Roll) and step.move.picture == picture)
    step = next(steps, None) if picture else None
    state = step.before if step else game.state
    return {
        "name": game.rules.name,
        "rules": dict(game.rules.chosen),
        **{key: getattr(state, key) for key in ("scores", "seat", "round", "rolls", "turn_total", "dice")},
    }
