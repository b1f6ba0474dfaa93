"""People come and go: who sits where after a join, a leave, a new name or a head start."""

from collections.abc import Sequence
from dataclasses import replace

from scoring import words
from scoring.errors import BadSetup, IllegalMove
from scoring.message import joined, msg
from scoring.moves import HeadStart, Join, Leave, Move, PlayerMove, Rename
from scoring.options import MAX_NUMBER
from scoring.players import check_name, check_players, name_key
from scoring.rules import Rules
from scoring.state import State, with_item

Players = tuple[str, ...]


def reseat(
    rules: Rules, players: Players, state: State, move: PlayerMove
) -> tuple[PlayerMove, Players, State]:
    """The move with its names as the table spells them, and the players and state after it.

    Someone who leaves in their own turn still has it: the caller ends it.
    """
    try:
        return _reseat(rules, players, state, move)
    except BadSetup as error:
        raise IllegalMove(str(error)) from None


def seat_of(players: Sequence[str], name: str) -> int | None:
    return next((seat for seat, other in enumerate(players) if name_key(other) == name_key(name)), None)


def lineup_before(players: Players, moves: Sequence[Move]) -> Players:
    """Who began a game that has `players` after `moves`. Raises ValueError if they do not fit."""
    names, latecomers = list(players), set()
    for move in reversed(moves):
        match move:
            case Join(name):
                latecomers.add(names.index(name))
            case Leave(name):
                latecomers.discard(names.index(name))  # The later join was a return, not an arrival.
            case Rename(name, to):
                names[names.index(to)] = name
    return tuple(name for seat, name in enumerate(names) if seat not in latecomers)


def _reseat(
    rules: Rules, players: Players, state: State, move: PlayerMove
) -> tuple[PlayerMove, Players, State]:
    seat = seat_of(players, check_name(move.name))
    if seat is None:
        if not isinstance(move, Join):
            raise _unknown(players, move.name)
        players = check_players((*players, move.name))
        state = replace(state, scores=(*state.scores, 0), hands=(*state.hands, rules.dice))
        return Join(players[-1]), players, state
    name = players[seat]
    match move:
        case Join():
            if seat not in state.left:
                reason = msg(
                    "{name} is already playing. Give a newcomer another name.",
                    code="already_playing",
                    name=name,
                )
                raise IllegalMove(reason)
            return Join(name), players, replace(state, left=state.left - {seat})
        case Leave():
            _check_leaving(state, seat, name)
            return Leave(name), players, replace(state, left=state.left | {seat})
        case Rename(to=to):
            players = check_players(with_item(players, seat, to))
            if players[seat] == name:
                raise IllegalMove(msg("That is already {name}'s name.", code="same_name", name=name))
            return Rename(name, players[seat]), players, state
        case HeadStart(points=points):
            _check_head_start(rules, state.scores[seat], points)
            scores = with_item(state.scores, seat, state.scores[seat] + points)
            return HeadStart(name, points), players, replace(state, scores=scores)


def _unknown(players: Players, name: str) -> IllegalMove:
    nobody = msg("No player here is called {name}.", code="no_such_player", name=words.quoted(name))
    return IllegalMove(joined([nobody, words.suggestion(name, players)], ""))


def _check_leaving(state: State, seat: int, name: str) -> None:
    if seat in state.left:
        raise IllegalMove(msg("{name} has already left.", code="already_left", name=name))
    if len(state.playing) == 1:
        raise IllegalMove(
            msg(
                "{name} is the last player, and can't leave. Finish the game instead.",
                code="last_player",
                name=name,
            )
        )


def _check_head_start(rules: Rules, score: int, points: int) -> None:
    most = (rules.target or MAX_NUMBER) - 1 - score
    if most < 1:
        raise IllegalMove(msg("A head start must stop short of the target.", code="bad_head_start"))
    if type(points) is not int or not 1 <= points <= most:
        raise IllegalMove(
            msg("That head start must be from 1 to {most} points.", code="bad_head_start", most=most)
        )
