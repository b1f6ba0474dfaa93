"""Mending a roll of any game, and taking back the mend of a past one."""

from functools import partial

from aiohttp import web

import scoring
from pi.errors import RefusedError, StaleError
from pi.language.catalogue import Language
from pi.loop import commands
from pi.storage import Store
from pi.web.body import RequestBody, read_body
from pi.web.context import CONTEXT
from pi.web.languages import language_of, translated
from pi.web.routes.play import execute
from scoring.mending import can_undo_mend
from scoring.message import msg

routes = web.RouteTableDef()


@routes.post("/ui/games/{id}/mend")
async def mend(request: web.Request) -> web.Response:
    """Mend a roll; or, if that loses moves or a win that the sender has not agreed to lose, say which."""
    context, game_id = request.app[CONTEXT], request.match_info["id"]
    body = await read_body(request, ("move", "was", "values", "dropping"))
    now, lang = context.loop.snapshot, language_of(request)
    if game_id != now.game_id:
        proposal = await context.query_storage(
            partial(_mend_past_game, context.loop.store, game_id, body, lang)
        )
    else:
        proposal = await context.query_storage(partial(_propose, now.game, body, now.question is not None))
        if not _not_agreed(proposal, body, lang):
            number, values = body.need("move", int), body.several("values", int)
            await execute(
                request, commands.MendRoll(number, values, drop_impossible=True, revision=now.revision)
            )
    return translated(
        request, {"impossible": _not_agreed(proposal, body, lang) or None, "changes": proposal.changes()}
    )


@routes.post("/ui/games/{id}/undo-mend")
async def undo_mend(request: web.Request) -> web.Response:
    context, game_id = request.app[CONTEXT], request.match_info["id"]
    await read_body(request, ())
    undone = await context.query_storage(partial(_undo_past_mend, context.loop.store, game_id))
    return translated(request, {"changes": undone.changes()})


def _propose(game: scoring.Game, body: RequestBody, passed_on: bool) -> scoring.Mend:
    number = body.need("move", int)
    proposal = scoring.mend(game, number, body.several("values", int), passed_on)
    roll = game.steps()[number - 1].move
    if not (isinstance(roll, scoring.Roll) and roll.values == body.several("was", int)):
        raise StaleError(msg("That roll has just been changed. Look again, and try once more.", code="stale"))
    return proposal


def _not_agreed(proposal: scoring.Mend, body: RequestBody, lang: Language) -> list[str]:
    """The mend's warnings, unless the page has confirmed them by sending the same ones back."""
    lost = [lang.translate(line) for line in proposal.warnings()]
    return [] if lost == body.get("dropping", list) else lost


def _mend_past_game(store: Store, game_id: str, body: RequestBody, lang: Language) -> scoring.Mend:
    proposal = _propose(store.history.game(game_id), body, passed_on=True)
    if not _not_agreed(proposal, body, lang):
        store.amend(game_id, proposal.game)
    return proposal


def _undo_past_mend(store: Store, game_id: str) -> scoring.Mend:
    game = store.history.game(game_id)
    if not can_undo_mend(game):
        raise RefusedError(msg("That game has no mend to take back. Tap a die to change it.", code="no_mend"))
    store.amend(game_id, game.undo())
    return scoring.Mend(game, game.undo())
