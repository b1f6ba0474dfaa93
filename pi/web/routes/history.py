"""Looking back: scorecards, players and fairness, and the mending of any game's rolls."""

from functools import partial

from aiohttp import web

import scoring
from pi.errors import StaleError
from pi.loop import commands
from pi.storage import Store
from pi.web.body import Body, bad_request, read_body
from pi.web.context import CONTEXT
from pi.web.guards import open_to_all
from pi.web.state import animal_of, animals_of, house_rules
from scoring.views import scorecard_json

_GAMES_A_PAGE = 24

routes = web.RouteTableDef()


@routes.get("/ui/games")
@open_to_all
async def games(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    store, before = context.loop.store, request.query.get("before") or None
    found = await context.in_archive(lambda: store.history.games(_GAMES_A_PAGE + 1, before))
    for game in found:
        animals = animals_of(store.colours([seat["name"] for seat in game["players"]]))
        game["players"] = [{**seat, "animal": animals[seat["name"]]} for seat in game["players"]]
    more = len(found) > _GAMES_A_PAGE
    return web.json_response({"games": found[:_GAMES_A_PAGE], "more": more, "notices": store.notices})


@routes.get("/ui/games/{id}")
@open_to_all
async def scorecard(request: web.Request) -> web.Response:
    context, game_id = request.app[CONTEXT], request.match_info["id"]
    store, now = context.loop.store, context.loop.snapshot

    def draw_up() -> dict[str, object]:
        game = now.game if game_id == now.game_id else store.history.game(game_id)
        animals = animals_of(store.colours(game.players))
        return {**scorecard_json(game), "house_rules": house_rules(game), "animals": animals}

    return web.json_response(await context.in_archive(draw_up))


@routes.delete("/ui/games/{id}")
async def delete_game(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    await context.in_archive(partial(context.loop.store.delete_game, request.match_info["id"]))
    return web.json_response({})


@routes.post("/ui/games/{id}/mend")
async def mend(request: web.Request) -> web.Response:
    """Mend a roll; or, if that loses moves that the sender has not agreed to lose, say which."""
    context, game_id = request.app[CONTEXT], request.match_info["id"]
    body = await read_body(request, ("move", "was", "values", "dropping"))
    now = context.loop.snapshot
    if game_id != now.game_id:
        impossible = await context.in_archive(partial(_mend_past_game, context.loop.store, game_id, body))
    elif not (impossible := _not_agreed(await context.in_archive(partial(_propose, now.game, body)), body)):
        number, values = body.need("move", int), body.several("values", int)
        await context.command(commands.Mend(number, values, drop_impossible=True, revision=now.revision))
    return web.json_response({"impossible": impossible or None})


def _propose(game: scoring.Game, body: Body) -> scoring.Mend:
    number = body.need("move", int)
    proposal = scoring.mend(game, number, body.several("values", int))
    roll = game.steps()[number - 1].move
    if not (isinstance(roll, scoring.Roll) and roll.values == body.several("was", int)):
        raise StaleError("That roll has just been changed. Look again, and try once more.")
    return proposal


def _not_agreed(proposal: scoring.Mend, body: Body) -> list[str]:
    lost = proposal.describe()
    return [] if lost == body.get("dropping", list) else lost


def _mend_past_game(store: Store, game_id: str, body: Body) -> list[str]:
    proposal = _propose(store.history.game(game_id), body)
    if not (impossible := _not_agreed(proposal, body)):
        store.amend(game_id, proposal.game)
    return impossible


@routes.get("/ui/players")
@open_to_all
async def players(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    known = await context.in_archive(context.loop.store.history.players)
    return web.json_response({"players": [{**row, "animal": animal_of(row["colour"])} for row in known]})


@routes.delete("/ui/players")
async def delete_player(request: web.Request) -> web.Response:
    name = (await read_body(request, ("name",))).need("name", str)
    await request.app[CONTEXT].command(commands.ForgetPlayer(name))
    return web.json_response({})


@routes.get("/ui/fairness")
@open_to_all
async def fairness(request: web.Request) -> web.Response:
    context, text = request.app[CONTEXT], request.query.get("games", "")
    if text and not (text.isdecimal() and len(text) <= 9):
        raise bad_request('"games" must be a whole number.')
    test = await context.in_archive(partial(context.loop.store.history.fairness, int(text) if text else None))
    return web.json_response(test.as_json())
