"""The game in hand: watching it, making moves, and starting another."""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any, TypeVar

from aiohttp import web

import scoring
from hardware.panel import ButtonName
from pi.loop import commands
from pi.outputs.animals import ANIMAL_NAMES, ANIMALS, COLOUR_OF, animal_of
from pi.outputs.state import public_state
from pi.storage import StorageError
from pi.web.body import Body, bad_request, parse_body
from pi.web.context import CONTEXT
from pi.web.guards import is_paired, open_to_all
from pi.web.languages import translated
from scoring import MAX_NAME_CHARS
from scoring.players import check_players
from scoring.views import catalogue_json

T = TypeVar("T")


class MoveBody(Body):
    move: str
    values: tuple[int, ...] | None = None
    revision: int | None = None
    number: int | None = None
    agreed: bool = False
    name: str | None = None
    to: str | None = None
    points: int | None = None
    what: str = ""


class NewGameBody(Body):
    game: str
    players: tuple[str, ...]
    rules: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies it)
    first: str = ""
    head_starts: dict[str, int] = {}  # noqa: RUF012
    revision: int | None = None


class Revision(Body):
    revision: int | None = None


class Animals(Body):
    animals: dict[str, str]  # The keys are players' names.


class VirtualTouch(Body):
    button: ButtonName | None = None
    down: bool | None = None
    throw: bool = False
    autoplay: bool | None = None


_MOVES = {
    "stop": commands.PressStop,
    "continue": commands.PressContinue,
    "undo": commands.Undo,
    "redo": commands.Redo,
    "next-players-roll": commands.NextPlayersRoll,
    "rematch": commands.Rematch,
}
_PLAYED: dict[str, Callable[[MoveBody], scoring.Move]] = {
    "keep": lambda body: scoring.Keep(_given(body.values, "values", "a list")),
    "skip": lambda _: scoring.Skip(),
    "finish": lambda _: scoring.Finish(),
    "join": lambda body: scoring.Join(_given(body.name, "name")),
    "leave": lambda body: scoring.Leave(_given(body.name, "name")),
    "rename": lambda body: scoring.Rename(_given(body.name, "name"), _given(body.to, "to")),
    "head-start": lambda body: scoring.HeadStart(
        _given(body.name, "name"), _given(body.points, "points", "a whole number")
    ),
}

routes = web.RouteTableDef()


@routes.get("/api/state")
@open_to_all
async def state(request: web.Request) -> web.Response:
    return web.json_response(public_state(request.app[CONTEXT].loop.snapshot))


@routes.get("/api/events", allow_head=False)
@open_to_all
async def events(request: web.Request) -> web.StreamResponse:
    return await request.app[CONTEXT].programs.resume(request, is_paired(request))


@routes.post("/api/moves")
async def make_move(request: web.Request) -> web.Response:
    return await execute(request, _command(await parse_body(request, MoveBody)))


async def execute(request: web.Request, command: commands.Command) -> web.Response:
    """Answer with the state after a command. In the demo, whoever sends one takes over the table."""
    context = request.app[CONTEXT]
    if table := context.virtual:
        table.autoplay = False
        context.redraw()
        # A throw that the demo has in the air must not land in their game, or on top of their roll.
        if isinstance(command, commands.NewGame | commands.TakeUp | commands.Rematch):
            # The demo's own moves must not make the visitor's command stale.
            command = replace(command, revision=None)
            await asyncio.to_thread(table.wait_for_hands_off)
        elif isinstance(command, commands.TypedRoll):
            await asyncio.to_thread(table.wait_for_hands_off)
    return web.json_response(public_state(await context.command(command)))


def _given(value: T | None, field: str, kind: str = "text") -> T:
    """For a field that only some moves need."""
    if value is None:
        raise bad_request(f'"{field}" is missing: give {kind}.')
    return value


def _command(body: MoveBody) -> commands.Command:
    name, revision = body.move, body.revision
    if name == "roll":
        return commands.TypedRoll(_given(body.values, "values", "a list"), revision=revision)
    if name in _PLAYED:
        return commands.Play(_PLAYED[name](body), revision=revision)
    if name not in _MOVES:
        verbs = dict.fromkeys(verb for rules in scoring.games().values() for verb in rules.move_verbs)
        if name in verbs:
            return commands.Play(scoring.Act(name, body.what), revision=revision)
        raise bad_request(f"{name[:40]!r} is no move. Use roll, {', '.join([*_MOVES, *_PLAYED, *verbs])}.")
    if name == "next-players-roll":
        return commands.NextPlayersRoll(body.number, body.agreed, revision=revision)
    return _MOVES[name](revision=revision)


@routes.post("/api/games")
async def start_game(request: web.Request) -> web.Response:
    body = await parse_body(request, NewGameBody)
    rules = {name: str(value) for name, value in body.rules.items()}
    command = commands.NewGame(
        body.game, body.players, rules, body.first or "listed", body.head_starts, revision=body.revision
    )
    return await execute(request, command)


@routes.post("/ui/games/{id}/take-up")
async def take_up(request: web.Request) -> web.Response:
    revision = (await parse_body(request, Revision)).revision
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
        known = []  # A bad disk must not stop a new game.
    players = [{"name": row["name"], "animal": animal_of(row["colour"])} for row in known]
    owners = Counter(player["animal"] for player in players)
    last = await asyncio.to_thread(context.loop.store.history.last_setup)
    return translated(
        request,
        {
            **catalogue_json(),
            "players": players,
            "last": asdict(last),
            "animals": ANIMALS,
            "spare_animals": sorted(ANIMALS, key=owners.__getitem__),
            "animal_names": ANIMAL_NAMES,
            "name_chars": MAX_NAME_CHARS,
        },
    )


@routes.post("/ui/animals")
async def choose_animals(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    chosen = (await parse_body(request, Animals)).animals
    check_players(list(chosen))
    if any(animal not in ANIMALS for animal in chosen.values()):
        raise bad_request(f"The animals are {', '.join(ANIMALS)}.")

    def remember() -> None:
        for name, animal in chosen.items():
            context.loop.store.set_colour(name, COLOUR_OF[animal])

    await context.in_loop(remember)
    context.redraw()
    return web.json_response({})


@routes.post("/ui/virtual")
async def use_virtual_table(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    if (table := context.virtual) is None:
        raise web.HTTPNotFound(text="Only the demo has a simulated tray.")
    body = await parse_body(request, VirtualTouch)
    if body.button:
        (table.press if _given(body.down, "down", "true or false") else table.release)(body.button)
    if body.throw:
        table.throw()
    if (autoplay := body.autoplay) is not None:
        table.autoplay = autoplay
    context.redraw()
    return web.json_response({})
