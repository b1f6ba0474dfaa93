"""The game in hand: watching it, making moves, and starting another."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from aiohttp import web

import scoring
from hardware.panel import BUTTONS
from pi.language.animals import ANIMAL_NAMES, ANIMALS, COLOUR_OF, animal_of
from pi.loop import commands
from pi.storage import StorageError
from pi.web.body import RequestBody, bad_request, read_body
from pi.web.context import CONTEXT
from pi.web.guards import open_to_all
from pi.web.languages import translated
from pi.web.state import public_state
from scoring import MAX_NAME_CHARS
from scoring.players import check_players
from scoring.views import catalogue_json

_MOVES = {
    "stop": commands.PressStop,
    "continue": commands.PressContinue,
    "undo": commands.Undo,
    "redo": commands.Redo,
    "next-players-roll": commands.NextPlayersRoll,
    "rematch": commands.Rematch,
}
_PLAYED: dict[str, Callable[[RequestBody], scoring.Move]] = {
    "keep": lambda body: scoring.Keep(body.several("values", int)),
    "skip": lambda _: scoring.Skip(),
    "finish": lambda _: scoring.Finish(),
    "join": lambda body: scoring.Join(body.need("name", str)),
    "leave": lambda body: scoring.Leave(body.need("name", str)),
    "rename": lambda body: scoring.Rename(body.need("name", str), body.need("to", str)),
    "head-start": lambda body: scoring.HeadStart(body.need("name", str), body.need("points", int)),
}

routes = web.RouteTableDef()


@routes.get("/api/state")
@open_to_all
async def state(request: web.Request) -> web.Response:
    return web.json_response(public_state(request.app[CONTEXT].loop.snapshot))


@routes.get("/api/events", allow_head=False)
@open_to_all
async def events(request: web.Request) -> web.StreamResponse:
    context = request.app[CONTEXT]
    return await context.programs.serve(request, context.for_program())


@routes.post("/api/moves")
async def make_move(request: web.Request) -> web.Response:
    body = await read_body(
        request, ("move", "values", "revision", "number", "agreed", "name", "to", "points", "what")
    )
    return await execute(request, _command(body))


async def execute(request: web.Request, command: commands.Command) -> web.Response:
    """Answer with the state after a command. In the demo, whoever sends one takes over the table."""
    context = request.app[CONTEXT]
    if table := context.virtual:
        table.autoplay = False
        context.redraw()
        # A throw that the demo has in the air must not land in their game, or on top of their roll.
        if isinstance(command, commands.NewGame | commands.TakeUp | commands.Rematch):
            command = replace(command, revision=None)  # the demo's own moves must not make it stale
            await asyncio.to_thread(table.wait_for_hands_off)
        elif isinstance(command, commands.TypedRoll):
            await asyncio.to_thread(table.wait_for_hands_off)
    return web.json_response(public_state(await context.command(command)))


def _command(body: RequestBody) -> commands.Command:
    name, revision = body.need("move", str), body.get("revision", int)
    if name == "roll":
        return commands.TypedRoll(body.several("values", int), revision=revision)
    if name in _PLAYED:
        return commands.Play(_PLAYED[name](body), revision=revision)
    if name not in _MOVES:
        verbs = dict.fromkeys(verb for rules in scoring.games().values() for verb in rules.move_verbs)
        if name in verbs:
            return commands.Play(scoring.Act(name, body.get("what", str) or ""), revision=revision)
        raise bad_request(f"{name[:40]!r} is no move. Use roll, {', '.join([*_MOVES, *_PLAYED, *verbs])}.")
    if name == "next-players-roll":
        return commands.NextPlayersRoll(
            body.get("number", int), bool(body.get("agreed", bool)), revision=revision
        )
    return _MOVES[name](revision=revision)


@routes.post("/api/games")
async def start_game(request: web.Request) -> web.Response:
    body = await read_body(request, ("game", "players", "rules", "first", "head_starts", "revision"))
    head_starts = body.get("head_starts", dict) or {}
    if any(type(points) is not int for points in head_starts.values()):
        raise bad_request('Each of "head_starts" must be a whole number.')
    command = commands.NewGame(
        body.need("game", str),
        body.several("players", str),
        {name: str(value) for name, value in (body.get("rules", dict) or {}).items()},
        body.get("first", str) or "listed",
        head_starts,
        revision=body.get("revision", int),
    )
    return await execute(request, command)


@routes.post("/ui/games/{id}/take-up")
async def take_up(request: web.Request) -> web.Response:
    revision = (await read_body(request, ("revision",))).get("revision", int)
    return await execute(request, commands.TakeUp(request.match_info["id"], revision=revision))


@routes.get("/ui/odds")
@open_to_all
async def odds(request: web.Request) -> web.Response:
    """Apart from the stream, since unusual rules can take a moment and a roll must not wait for that."""
    context = request.app[CONTEXT]
    game, wanted = context.loop.snapshot.game, request.query.get("aim")
    aim = next((offer.move for offer in game.offers if str(offer.move) == wanted), None)
    advice = await context.query_storage(partial(game.advice, aim))
    return translated(request, {"advice": advice.as_json() if advice else None})


@routes.get("/ui/menu")
async def menu(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    try:
        known = await asyncio.to_thread(context.loop.store.history.players)
    except StorageError:
        known = []  # a bad disk must not stop a new game
    players = [{"name": row["name"], "animal": animal_of(row["colour"])} for row in known]
    return translated(
        request,
        {
            **catalogue_json(),
            "players": players,
            "animals": ANIMALS,
            "animal_names": ANIMAL_NAMES,
            "name_chars": MAX_NAME_CHARS,
        },
    )


@routes.post("/ui/animals")
async def choose_animals(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    chosen = (await read_body(request, ("animals",))).need("animals", dict)
    check_players(list(chosen))
    if any(animal not in ANIMALS for animal in chosen.values()):
        raise bad_request(f"The animals are {', '.join(ANIMALS)}.")

    def remember() -> None:
        for name, animal in chosen.items():
            context.loop.store.set_colour(name, COLOUR_OF[animal])

    await asyncio.to_thread(remember)
    context.redraw()
    return web.json_response({})


@routes.post("/ui/virtual")
async def use_virtual_table(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    if (table := context.virtual) is None:
        raise web.HTTPNotFound(text="Only the demo has a simulated tray.")
    body = await read_body(request, ("button", "down", "throw", "autoplay"))
    if (button := body.get("button", str)) is not None:
        if button not in BUTTONS:
            raise bad_request(f"The buttons are {' and '.join(BUTTONS)}.")
        (table.press if body.need("down", bool) else table.release)(button)
    if body.get("throw", bool):
        table.throw()
    if (autoplay := body.get("autoplay", bool)) is not None:
        table.autoplay = autoplay
    context.redraw()
    return web.json_response({})
