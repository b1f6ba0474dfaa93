"""The everyday settings, which take effect at once, and shutting down."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from aiohttp import web

from pi.language.catalogue import codes, language
from pi.settings import KEYS, SettingsError
from pi.settings.editing import save_settings, section_of
from pi.system import power
from pi.web.address import ip_addresses
from pi.web.body import bad_request, read_body
from pi.web.context import CONTEXT, Context
from pi.web.languages import translated
from scoring.message import msg
from scoring.players import check_name, name_key

EVERYDAY = {
    "language": str,
    "speech": bool,
    "volume": int,
    "calls": str,
    "buzzer": bool,
    "confirm": bool,
    "accept_placed": bool,
    "mains_hz": int,
}
NOT_SAVED = msg(
    "That could not be saved, so it lasts until dicecam is switched off. Run the checks under Set up."
)
_LAST_ANSWER_S = 0.2  # for the page to get its answer before the server closes

log = logging.getLogger(__name__)
routes = web.RouteTableDef()


@routes.get("/ui/settings")
async def settings(request: web.Request) -> web.Response:
    return web.json_response(await asyncio.to_thread(_describe, request.app[CONTEXT]))


@routes.post("/ui/settings")
async def change_settings(request: web.Request) -> web.Response:
    context, body = request.app[CONTEXT], await read_body(request, EVERYDAY)
    changes = {key: value for key, kind in EVERYDAY.items() if (value := body.get(key, kind)) is not None}
    async with context.changing_settings:
        warning = await _change(context, changes)
    if changes.keys() & {"language", "speech", "volume"} and context.loop.settings.now.speech:
        context.loop.say(msg("This is how the tray sounds now."))
    return translated(request, {"warning": warning})


@routes.post("/ui/say")
async def say_it_as(request: web.Request) -> web.Response:
    body = await read_body(request, ("name", "as"))
    name, spelling = check_name(body.need("name", str)), body.need("as", str).strip()
    warning = await respell(request.app[CONTEXT], name, spelling and check_name(spelling))
    return translated(request, {"warning": warning})


@routes.post("/ui/shut-down")
async def shut_down(request: web.Request) -> web.Response:
    await read_body(request, ())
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
            KEYS[section_of(key)][key].parse(f'"{key}"', value)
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
        "settings": {key: getattr(now, key) for key in EVERYDAY},
        "say": dict(now.say),
        "languages": [{"value": code, "label": language(code).name} for code in codes()],
        "addresses": ip_addresses(context.host),
        "can_shut_down": power.can_power_off(),
    }
