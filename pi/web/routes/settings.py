"""The everyday settings, which take effect at once, and shutting down."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from aiohttp import web
from pydantic import Field

from pi.settings import SettingsError
from pi.settings.editing import save_settings, section_of
from pi.settings.parsing import checked
from pi.system import power
from pi.system.address import ip_addresses
from pi.web.body import Body, bad_request, parse_body
from pi.web.context import CONTEXT, Context
from pi.web.languages import translated
from pi.web.routes.welcome import language_choices
from scoring.message import msg
from scoring.players import check_name, name_key

NOT_SAVED = msg(
    "That could not be saved, so it lasts until dicecam is switched off. Run the checks under Set up."
)
_LAST_ANSWER_S = 0.2  # This lets the page get its answer before the server closes.

log = logging.getLogger(__name__)
routes = web.RouteTableDef()


class Everyday(Body):
    """The settings that the page may change. Those that are left out stay as they are."""

    language: str | None = None
    speech: bool | None = None
    volume: int | None = None
    calls: str | None = None
    buzzer: bool | None = None
    confirm: bool | None = None
    accept_placed: bool | None = None
    mains_hz: int | None = None


class Spelling(Body):
    name: str
    spoken: str = Field(alias="as")


@routes.get("/ui/settings")
async def settings(request: web.Request) -> web.Response:
    return web.json_response(await asyncio.to_thread(_describe, request.app[CONTEXT]))


@routes.post("/ui/settings")
async def change_settings(request: web.Request) -> web.Response:
    context, body = request.app[CONTEXT], await parse_body(request, Everyday)
    changes = body.model_dump(exclude_none=True)
    async with context.changing_settings:
        warning = await _change(context, changes)
    if changes.keys() & {"language", "speech", "volume"} and context.loop.settings.now.speech:
        context.loop.say(msg("This is how the tray sounds now."))
    return translated(request, {"warning": warning})


@routes.post("/ui/say")
async def say_it_as(request: web.Request) -> web.Response:
    body = await parse_body(request, Spelling)
    name, spelling = check_name(body.name), body.spoken.strip()
    warning = await respell(request.app[CONTEXT], name, spelling and check_name(spelling))
    return translated(request, {"warning": warning})


@routes.post("/ui/shut-down")
async def shut_down(request: web.Request) -> web.Response:
    await parse_body(request, Body)
    power.power_off_at_exit()
    asyncio.get_running_loop().call_later(_LAST_ANSWER_S, request.app[CONTEXT].loop.close)
    return web.json_response({})


async def respell(context: Context, name: str, spelling: str) -> str | None:
    """Set how a name is spoken or, with no `spelling`, forget it. Returns a warning if there is one."""
    async with context.changing_settings:
        before = context.loop.settings.now.say
        say = {other: said for other, said in before.items() if name_key(other) != name_key(name)}
        say |= {name: spelling} if spelling else {}
        return None if say == before else await _change(context, {"say": say})


async def _change(context: Context, changes: Mapping[str, Any]) -> str | None:
    """A full disk, or a mistake elsewhere in the file, must not keep anyone from turning the sound down."""
    try:
        for key, value in changes.items():
            checked(section_of(key), {key: value})
    except SettingsError as error:
        raise bad_request(str(error)) from error
    live = context.loop.settings
    await context.in_loop(lambda: live.adopt(replace(live.now, **changes)))
    try:
        if context.data and changes:
            await asyncio.to_thread(save_settings, context.data, changes)
    except (OSError, SettingsError) as error:
        log.warning("Can't save the settings: %s", error)
        return NOT_SAVED
    return None


def _describe(context: Context) -> dict[str, object]:
    now = context.loop.settings.now
    return {
        "settings": {key: getattr(now, key) for key in Everyday.model_fields},
        "say": dict(now.say),
        "languages": language_choices(),
        "addresses": ip_addresses(context.host),
        "can_shut_down": power.can_power_off(),
    }
