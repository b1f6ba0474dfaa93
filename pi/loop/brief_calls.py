"""Calls that end before the next throw: the running total, and more only when something happens."""

from collections.abc import Sequence

from pi.loop.calls import last_turn, sentence, stop_to_win
from pi.loop.events import Event
from scoring import Game, Step, words
from scoring.message import joined, msg

_TURN_ENDERS = ("roll", "stop", "move", "skip")


def brief(event: Event, events: Sequence[Event], game: Game) -> str:
    """The words for one of `events`, which together have led to `game`. They may be none."""
    if not game.players:
        return event.call
    if event.kind == "roll" and (step := game.last_roll):
        return _roll(game, step, event.call)
    if event.kind == "stop" and not (game.last and game.last.effect.words):
        return _has(event.details["player"], game.scores[event.details["player"]])
    if event.kind == "turn" and _is_plain_turn(game) and any(each.kind in _TURN_ENDERS for each in events):
        return joined([sentence(game.player), last_turn(game)])
    return event.call


def _roll(game: Game, step: Step, full: str) -> str:
    name, score = game.players[step.seat], step.after.scores[step.seat]
    if step.roll_off:
        return full
    if step.effect.words:
        banked = _has(name, score) if step.turn_points else ""
        return joined([step.effect.words, banked if step.turn_ended else stop_to_win(game)])
    if step.effect.kind == "bust":
        return msg("Bust!")
    if step.effect.kind == "crash":
        return msg("Crash! Back to {score}.", score=score)
    if step.effect.kind == "overshoot":
        return msg("Too many!")
    if step.turn_ended:
        return _has(name, score) if step.turn_points else ""
    if step.banked:
        return joined([_has(name, score), msg("Roll again.")])
    total = step.after.turn_total
    return joined([sentence(total if step.effect.points else words.dice(step.after.dice)), stop_to_win(game)])


def _has(name: str, score: int) -> str:
    return msg("{name} has {score}.", name=name, score=score)


def _is_plain_turn(game: Game) -> bool:
    """Whether the name alone tells the next player what to do."""
    return not (game.rolling_off or game.state.rolls or game.prompt) and game.dice == game.rules.dice
