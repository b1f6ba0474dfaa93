"""What a phone needs to know before it is paired, to lead its owner through a first visit."""

import asyncio

from aiohttp import web

from pi.language.catalogue import codes, language
from pi.settings import Settings
from pi.web.context import CONTEXT, Context
from pi.web.guards import open_to_all

routes = web.RouteTableDef()


@routes.get("/ui/welcome")
@open_to_all
async def is_new(request: web.Request) -> web.Response:
    return web.json_response({"new": _is_new(request.app[CONTEXT])})


@routes.get("/ui/languages")
@open_to_all
async def languages(request: web.Request) -> web.Response:
    return web.json_response({"languages": await asyncio.to_thread(language_choices)})


def _is_new(context: Context) -> bool:
    """No one has paired a phone or given a name. Dice may well have been thrown while a phone was fetched."""
    unnamed = context.loop.snapshot.game.players == Settings().players
    return unnamed and not (context.all_paired or context.devices.all())


def language_choices() -> list[dict[str, str]]:
    return [{"value": code, "label": language(code).name} for code in codes()]
