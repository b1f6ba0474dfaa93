"""Games as plain data, ready for JSON."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

from scoring.display import Offer
from scoring.game import FIRST_CHOICES, Game
from scoring.mending import can_hand_over
from scoring.moves import HeadStart, PlayerMove, Rename, Roll, verb_of
from scoring.options import Option
from scoring.registry import games_for_menus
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
                "has_players": rules.has_players,
                "short_game": dict(rules.short_game),
            }
            for rules in games_for_menus().values()
        ],
        "first": [asdict(choice) for choice in FIRST_CHOICES],
    }


def game_json(game: Game) -> Json:
    """Where the game stands."""
    return {
        **_setup_json(game),
        "player": game.player,
        "dice": game.dice,
        "counts": game.counts,
        "table": asdict(game.table),
        "offers": [offer_json(offer) for offer in game.offers],
        "prompt": game.prompt,
        "dead_dice": game.dead_dice,
        "turn_total": game.turn_total,
        "round": game.round,
        "progress": {name: game.progress(seat) for seat, name in enumerate(game.players)},
        "roll_off": game.roll_off if game.rolling_off else None,
        "last": step_json(game, game.last) if game.last else None,
        "has_stop": game.rules.has_stop,
        "has_turn_total": game.rules.has_turn_total,
        "can_stop": game.can_stop,
        "stop_wins": game.stop_wins,
        "in_play": game.length > 0 and game.played and bool(game.players) and not game.over,
        "can_undo": game.can_undo,
        "can_redo": game.can_redo,
        "can_hand_over": can_hand_over(game),
    }


def offer_json(offer: Offer) -> Json:
    return {"move": str(offer.move), **asdict(offer.move), "label": offer.label, "points": offer.points}


def step_json(game: Game, step: Step) -> Json:
    roll = step.move if isinstance(step.move, Roll) else None
    values = list(roll.values) if roll else []
    return {
        "number": step.number,
        "player": game.name_at(subject_of(step)),
        "round": 0 if step.roll_off else step.before.round,
        "move": verb_of(step.move),
        "text": " ".join(str(step.move).split()),
        "values": values,
        "dead": list(step.effect.dead) or [False] * len(values),
        "points": step.move.points if isinstance(step.move, HeadStart) else step.effect.points,
        "effect": step.effect.kind or None,
        "words": step.effect.words,
        "turn_ended": step.turn_ended,
        "score": step.after.scores[subject_of(step)],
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
            name: [scores[seat] if seat < len(scores) else 0 for scores in after_round.values()]
            for seat, name in enumerate(game.players)
        },
        "tallies": {name: asdict(tally) for name, tally in zip(game.players, game.tallies, strict=False)},
    }


def house_rules(game: Game) -> list[str]:
    """In plain words, but for the goal, which is told by itself."""
    return game.rules.describe(but=("target", "rounds"))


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
        "left": [game.players[seat] for seat in sorted(game.state.left)],
        "has_players": game.rules.has_players,
        "sheets": sheets_json(game),
    }


def sheets_json(game: Game) -> Json:
    """Each player's sheet, if the game has them, with what each open box `would` score now."""
    would = {offer.move.what: offer.points for offer in game.offers}
    return {
        name: [{**asdict(box), "would": would.get(box.key) if seat == game.seat else None} for box in sheet]
        for seat, name in enumerate(game.players)
        if (sheet := game.sheet(seat))
    }


def subject_of(step: Step) -> int:
    """The seat of the player whom a move is about."""
    move = step.move
    if not isinstance(move, PlayerMove):
        return step.seat
    return step.players.index(move.to if isinstance(move, Rename) else move.name)


def _turn_json(game: Game, steps: list[Step]) -> Json:
    last = steps[-1]
    return {
        "player": game.name_at(last.seat),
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
