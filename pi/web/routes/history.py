"""Looking back: scorecards, players and fairness."""

import asyncio
from functools import partial

from aiohttp import web

from pi.loop import commands
from pi.outputs.animals import animal_of, animals_of
from pi.web.body import Body, bad_request, parse_body
from pi.web.context import CONTEXT
from pi.web.guards import open_to_all, require_pairing
from pi.web.languages import translated
from pi.web.routes.settings import respell
from scoring.mending import can_undo_mend
from scoring.registry import rulebook_problems
from scoring.views import house_rules, page_scorecard

_GAMES_A_PAGE = 24

routes = web.RouteTableDef()


class Named(Body):
    name: str


@routes.get("/ui/games")
async def games(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    store, before = context.loop.store, request.query.get("before") or None
    found = await context.query_storage(lambda: store.history.games(_GAMES_A_PAGE + 1, before))
    for game in found:
        animals = animals_of(store.colours([seat["name"] for seat in game["players"]]))
        game["players"] = [{**seat, "animal": animals[seat["name"]]} for seat in game["players"]]
    notices = [*store.notices, *rulebook_problems()]
    more = len(found) > _GAMES_A_PAGE
    return translated(request, {"games": found[:_GAMES_A_PAGE], "more": more, "notices": notices})


@routes.get("/ui/games/{id}")
@open_to_all
async def scorecard(request: web.Request) -> web.Response:
    context, game_id = request.app[CONTEXT], request.match_info["id"]
    store, now = context.loop.store, context.loop.snapshot
    if game_id != now.game_id:
        require_pairing(request)

    def draw_up() -> dict[str, object]:
        game = now.game if game_id == now.game_id else store.history.game(game_id)
        animals = animals_of(store.colours(game.players))
        return {
            **page_scorecard(game),
            "house_rules": house_rules(game),
            "animals": animals,
            "can_undo_mend": game_id != now.game_id and can_undo_mend(game),
        }

    return translated(request, await context.query_storage(draw_up))


@routes.delete("/ui/games/{id}")
async def delete_game(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    await context.query_storage(partial(context.loop.store.delete_game, request.match_info["id"]))
    return web.json_response({})


@routes.get("/ui/players")
async def players(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    known = await context.query_storage(context.loop.store.history.players)
    return translated(request, {"players": [{**row, "animal": animal_of(row["colour"])} for row in known]})


@routes.delete("/ui/players")
async def delete_player(request: web.Request) -> web.Response:
    context, name = request.app[CONTEXT], (await parse_body(request, Named)).name

    async def delete() -> None:
        await context.command(commands.ForgetPlayer(name))
        context.programs.forget()
        await respell(context, name, "")

    await asyncio.shield(delete())  # A phone that drops out must not leave the name half deleted.
    return web.json_response({})


@routes.get("/ui/fairness")
async def fairness(request: web.Request) -> web.Response:
    context, text = request.app[CONTEXT], request.query.get("games", "")
    if text and not (text.isdecimal() and len(text) <= 9):
        raise bad_request('"games" must be a whole number.')
    test = await context.query_storage(
        partial(context.loop.store.history.fairness, int(text) if text else None)
    )
    return translated(request, test.as_json())
