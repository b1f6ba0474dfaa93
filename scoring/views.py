"""Games as plain data, ready for JSON."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

from scoring.game import FIRST_CHOICES, Game
from scoring.mending import can_hand_over
from scoring.moves import Roll
from scoring.options import Option
from scoring.registry import games
from scoring.step import Step

Json = dict[str, Any]


def catalogue_json() -> Json:
    """Everything that a menu needs to start a game."""
    return {
        "games": [
            {
                "name": rules.name,
                "title": rules.title,
                "summary": rules.summary,
                "options": [_option_json(option) for option in rules.options],
            }
            for rules in games().values()
        ],
        "first": [asdict(choice) for choice in FIRST_CHOICES],
    }


def game_json(game: Game) -> Json:
    """Where the game stands."""
    return {
        **_setup_json(game),
        "player": game.player,
        "dice": game.dice,
        "dead_dice": game.dead_dice,
        "turn_total": game.turn_total,
        "round": game.round,
        "progress": {name: game.progress(seat) for seat, name in enumerate(game.players)},
        "roll_off": game.roll_off if game.rolling_off else None,
        "last": step_json(game, game.last) if game.last else None,
        "has_stop": game.rules.has_stop,
        "can_stop": game.can_stop,
        "stop_wins": game.stop_wins,
        "in_play": game.length > 0 and not game.over,
        "can_undo": game.can_undo,
        "can_redo": game.can_redo,
        "can_hand_over": can_hand_over(game),
    }


def step_json(game: Game, step: Step) -> Json:
    roll = step.move if isinstance(step.move, Roll) else None
    values = list(roll.values) if roll else []
    return {
        "number": step.number,
        "player": game.players[step.seat],
        "round": 0 if step.roll_off else step.before.round,
        "move": "roll" if roll else str(step.move),
        "values": values,
        "dead": list(step.effect.dead) or [False] * len(values),
        "points": step.effect.points,
        "effect": step.effect.kind or None,
        "turn_ended": step.turn_ended,
        "score": step.after.scores[step.seat],
        "picture": roll.picture if roll else None,
    }


def scorecard_json(game: Game) -> Json:
    """Every turn with its moves, the scores after each round, and each player's figures."""
    steps = game.steps()
    played = [step for step in steps if not step.roll_off]
    turns = [list(turn) for _, turn in groupby(played, key=lambda step: step.before.turn)]
    after_round = {step.before.round: step.after.scores for step in played}
    return {
        **_setup_json(game),
        "roll_off": [step_json(game, step) for step in steps if step.roll_off],
        "turns": [_turn_json(game, turn) for turn in turns],
        "score_by_round": {
            name: [scores[seat] for scores in after_round.values()] for seat, name in enumerate(game.players)
        },
        "tallies": {name: asdict(tally) for name, tally in zip(game.players, game.tallies, strict=True)},
    }


def house_rules(game: Game) -> list[str]:
    """In plain words, but for the goal, which is told by itself."""
    goals = tuple(f"{option.label}:" for option in game.rules.options if option.name in ("target", "rounds"))
    return [line for line in game.rules.describe() if not line.startswith(goals)]


def _setup_json(game: Game) -> Json:
    return {
        "game": game.rules.name,
        "title": game.rules.title,
        "rules": dict(game.rules.chosen),
        "house_rules": game.rules.describe(),
        "target": game.rules.target,
        "rounds": game.rules.rounds,
        "first": game.first,
        "players": list(game.players),
        "scores": game.scores,
        "winners": list(game.winners),
    }


def _turn_json(game: Game, steps: list[Step]) -> Json:
    last = steps[-1]
    return {
        "player": game.players[last.seat],
        "round": last.before.round,
        "points": last.turn_points + last.after.turn_total,
        "score": last.after.scores[last.seat],
        "ended": last.turn_ended,
        "moves": [step_json(game, step) for step in steps],
    }


def _option_json(option: Option[Any]) -> Json:
    return {
        "name": option.name,
        "label": option.label,
        "default": option.default,
        "choices": [asdict(choice) for choice in option.choices],
        "free_form": option.free_form,
    }
