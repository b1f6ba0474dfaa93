"""A snapshot as JSON: the few fields that the API promises, and the fuller form that the page draws."""

import zlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from pi.language.animals import animals_of
from pi.loop.holding import could_be_roll
from pi.loop.snapshot import QuestionView, Snapshot
from scoring import Game, Mend, Roll
from scoring.mending import ended_before, hand_over, hand_overs, turn_ender
from scoring.message import code_of
from scoring.views import game_json, house_rules, offer_json, sheets_json, step_json

Json = dict[str, Any]


def public_state(snapshot: Snapshot) -> Json:
    game = snapshot.game
    return {
        "revision": snapshot.revision,
        "game": game.rules.name,
        "rules": dict(game.rules.chosen),
        "players": list(game.players),
        "scores": game.scores,
        "winners": list(game.winners),
        "left": [name for name in game.players if name not in game.present],
        "player": game.player,
        "turn_total": None if game.over else game.turn_total,
        "dice": None if game.over or game.counts is None else game.dice,
        "counts": game.counts,
        "table": asdict(game.table),
        "offers": [offer_json(offer) for offer in game.offers],
        "sheets": sheets_json(game),
        "question": snapshot.question.reason if snapshot.question else None,
        "question_code": code_of(snapshot.question.reason) if snapshot.question else None,
        "faults": dict(snapshot.faults),
    }


def page_state(snapshot: Snapshot, colours: Mapping[str, str]) -> Json:
    game, offers = snapshot.game, _hand_overs(snapshot)
    return {
        **game_json(game),
        "revision": snapshot.revision,
        "game_id": snapshot.game_id,
        "can_undo": snapshot.can_undo,
        "hand_overs": offers,
        "can_hand_over": bool(offers),
        "pairing_countdown": snapshot.pairing_countdown,
        "house_rules": house_rules(game),
        "animals": animals_of(colours),
        "out": [
            name
            for name, dice in zip(game.players, game.state.hands, strict=False)
            if not dice or name not in game.present
        ],
        "roll": _latest_roll(game),
        "question": _question(snapshot.question, game) if snapshot.question else None,
        "offer": offer_json(snapshot.offer) if snapshot.offer else None,
        "stop_waiting": snapshot.stop_waiting,
        "needs_continue": snapshot.needs_continue,
        "menu": snapshot.menu.label if snapshot.menu else None,
    }


def _hand_overs(snapshot: Snapshot) -> list[Json]:
    """The throws that could have been the next player's, newest first, with what moving each would do."""
    game, offers = snapshot.game, []
    if snapshot.question:  # then "that roll" can only mean this one
        if not (values := snapshot.question.next_players):
            return []
        ended = game.apply(turn_ender(game))
        return [_hand_over(None, values, game.player, ended.player, Mend(game, ended))]
    for step in hand_overs(game):
        assert isinstance(step.move, Roll)
        ended = ended_before(game, step)
        owner, proposal = game.players[step.seat], hand_over(game, step.number)
        offers.append(_hand_over(step.number, step.move.values, owner, ended.player, proposal))
    return offers


def _hand_over(
    number: int | None, values: tuple[int, ...], owner: str | None, taker: str | None, proposal: Mend
) -> Json:
    return {
        "number": number,
        "values": list(values),
        "from": owner,
        "to": taker,  # None if the forgotten Stop ends the game
        "changes": proposal.changes(),
        "warnings": proposal.warnings(),
    }


def _latest_roll(game: Game) -> Json | None:
    """The roll that stays on show, also after a Stop, with what its turn came to."""
    last = step = game.last
    while step and not isinstance(step.move, Roll):
        step = step.previous
    if not (last and step and isinstance(step.move, Roll)):
        return None
    return {
        **step_json(game, step),
        "name": game.rules.name_of_roll(step.move.values),
        "showing": game.rules.dice_on_table(step.after).showing if not step.roll_off else (),
        "ending": last.effect.words if last is not step else "",
        "collected": last.before.turn_total > 0,
        "turn_total": step.after.turn_total,
        "banked": last.banked if last.turn_ended or last.banked else None,
        "score": last.after.scores[last.seat],
    }


def _question(asking: QuestionView, game: Game) -> Json:
    return {
        "id": f"{zlib.crc32(repr(asking).encode()):x}",  # tells a page when to fetch another picture
        "kind": asking.kind,
        "reason": asking.reason,
        "code": code_of(asking.reason),
        "acceptable": asking.acceptable,
        "fits": could_be_roll(game, len(asking.dice)),
        "keeps": sorted(asking.keeps),
        "has_picture": asking.image is not None,
        "dice": [
            {
                "value": int(die.value),
                "x": round(die.x),
                "y": round(die.y),
                "size": round(die.size),
                "doubtful": die.doubt is not None,
            }
            for die in asking.dice
        ],
    }
