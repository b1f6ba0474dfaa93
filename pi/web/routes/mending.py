"""Mending a roll of any game, and taking back the mend of a past one."""

from functools import partial

from aiohttp import web

import scoring
from pi.errors import RefusedError, StaleError
from pi.language.catalogue import Language
from pi.loop import commands
from pi.storage import Store
from pi.web.body import Body, parse_body
from pi.web.context import CONTEXT
from pi.web.languages import language_of, translated
from pi.web.routes.play import execute
from scoring.mending import can_undo_mend
from scoring.message import msg
from scoring.views import mend_json

routes = web.RouteTableDef()


class MendBody(Body):
    move: int
    was: tuple[int, ...]
    values: tuple[int, ...]
    dropping: list[str] | None = None  # These are the warnings that the sender has agreed to.
    preview: bool = False  # Only say what the mend would do.


@routes.post("/ui/games/{id}/mend")
async def mend(request: web.Request) -> web.Response:
    """Mend a roll; or, if that loses moves or a win that the sender has not agreed to lose, say which."""
    context, game_id = request.app[CONTEXT], request.match_info["id"]
    body = await parse_body(request, MendBody)
    now, lang = context.loop.snapshot, language_of(request)
    if game_id != now.game_id:
        proposal = await context.query_storage(
            partial(_mend_past_game, context.loop.store, game_id, body, lang)
        )
    else:
        proposal = await context.query_storage(partial(_propose, now.game, body, now.question is not None))
        if not (body.preview or _not_agreed(proposal, body, lang)):
            command = commands.MendRoll(body.move, body.values, drop_impossible=True, revision=now.revision)
            await execute(request, command)
    return translated(
        request, {**mend_json(proposal), "impossible": _not_agreed(proposal, body, lang) or None}
    )


@routes.post("/ui/games/{id}/undo-mend")
async def undo_mend(request: web.Request) -> web.Response:
    context, game_id = request.app[CONTEXT], request.match_info["id"]
    await parse_body(request, Body)
    undone = await context.query_storage(partial(_undo_past_mend, context.loop.store, game_id))
    return translated(request, {"changes": undone.changes()})


def _propose(game: scoring.Game, body: MendBody, passed_on: bool) -> scoring.Mend:
    proposal = scoring.mend(game, body.move, body.values, passed_on)
    roll = game.steps()[body.move - 1].move
    if not (isinstance(roll, scoring.Roll) and roll.values == body.was):
        raise StaleError(msg("That roll has just been changed. Look again, and try once more.", code="stale"))
    return proposal


def _not_agreed(proposal: scoring.Mend, body: MendBody, lang: Language) -> list[str]:
    """The mend's warnings, unless the page has confirmed them by sending the same ones back."""
    lost = [lang.translate(line) for line in proposal.warnings()]
    return [] if lost == body.dropping else lost


def _mend_past_game(store: Store, game_id: str, body: MendBody, lang: Language) -> scoring.Mend:
    proposal = _propose(store.history.game(game_id), body, passed_on=True)
    if not (body.preview or _not_agreed(proposal, body, lang)):
        store.amend(game_id, proposal.game)
    return proposal


def _undo_past_mend(store: Store, game_id: str) -> scoring.Mend:
    game = store.history.game(game_id)
    if not can_undo_mend(game):
        raise RefusedError(msg("That game has no mend to take back. Tap a die to change it.", code="no_mend"))
    store.amend(game_id, game.undo())
    return scoring.Mend(game, game.undo())
