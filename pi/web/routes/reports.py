"""Saving a report of a roll that went wrong."""

import asyncio
from dataclasses import replace
from typing import cast

from aiohttp import web

from pi.errors import RefusedError
from pi.reports import file
from pi.web.body import bad_request, read_body
from pi.web.context import CONTEXT
from scoring import Game, Roll
from scoring.message import msg

routes = web.RouteTableDef()


@routes.post("/ui/reports")
async def make_report(request: web.Request) -> web.Response:
    body = await read_body(request, ("values", "instead", "picture", "back"))
    right = body.get("values", list) or body.get("instead", str)
    if not file.is_right(right):
        raise bad_request('Give the right "values", from 1 to 6, or "instead": "nothing" or "question".')
    loop, picture, back = request.app[CONTEXT].loop, body.get("picture", str), body.get("back", int)
    if (recorder := loop.recorder) is None:
        raise RefusedError(msg("The camera has sent no picture yet.", code="no_picture"))

    def make() -> bytes:
        report = recorder.report(cast(file.Right, right), picture, 1 if back is None else back)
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
