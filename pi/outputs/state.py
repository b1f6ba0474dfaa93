"""A snapshot as JSON: the few fields that the API promises, and the fuller form that the page draws."""

import zlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from pi.loop.holding import could_be_roll
from pi.loop.snapshot import QuestionView, Snapshot
from pi.outputs.animals import animals_of
from scoring import Finish, Game, Mend, Roll, ScoringError, Step
from scoring.mending import ended_before, hand_over, hand_overs, turn_ender
from scoring.message import code_of
from scoring.views import game_json, house_rules, mend_json, offer_json, sheets_json, step_json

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
    game = snapshot.game
    try:
        offers = _hand_overs(snapshot)
    except ScoringError:  # A fault in someone's own rulebook must not blank the page.
        offers = []
    roll, later = _latest_roll(game)
    return {
        **game_json(game),
        "revision": snapshot.revision,
        "game_id": snapshot.game_id,
        "can_undo": snapshot.can_undo,
        "hand_overs": offers,
        "pairing_countdown": snapshot.pairing_countdown,
        "house_rules": house_rules(game),
        "animals": animals_of(colours),
        "roll": _roll(game, roll) if roll else None,
        "outcome": _outcome(game, roll, later) if roll and game.players else None,
        "question": _question(snapshot.question, game) if snapshot.question else None,
        "offer": offer_json(snapshot.offer) if snapshot.offer else None,
        "stop_waiting": snapshot.stop_waiting,
        "needs_continue": snapshot.needs_continue,
        "menu": snapshot.menu.label if snapshot.menu else None,
    }


def _hand_overs(snapshot: Snapshot) -> list[Json]:
    """The throws that could have been the next player's, newest first, with what moving each would do."""
    game, offers = snapshot.game, []
    if snapshot.question:  # The throw in question is then the only one that can be meant.
        if not (values := snapshot.question.next_players):
            return []
        ended = game.apply(turn_ender(game))
        return [_hand_over(None, values, game.player, ended.player, Mend(game, ended))]
    for step in hand_overs(game):
        assert isinstance(step.move, Roll)
        taker, proposal = ended_before(game, step).player, hand_over(game, step.number)
        offers.append(_hand_over(step.number, step.move.values, game.players[step.seat], taker, proposal))
    return offers


def _hand_over(
    number: int | None, values: tuple[int, ...], owner: str | None, taker: str | None, proposal: Mend
) -> Json:
    """There is no `taker` if the forgotten Stop ends the game."""
    return {"number": number, "values": list(values), "from": owner, "to": taker, **mend_json(proposal)}


def _latest_roll(game: Game) -> tuple[Step | None, list[Step]]:
    """The roll that stays on show, also after a Stop, and the moves made since, oldest first."""
    step, later = game.last, []
    while step and not isinstance(step.move, Roll):
        later.append(step)
        step = step.previous
    return step, later[::-1]


def _roll(game: Game, step: Step) -> Json:
    assert isinstance(step.move, Roll)
    return {
        **step_json(game, step),
        "name": game.rules.name_of_roll(step.move.values),
        "showing": () if step.roll_off else game.rules.dice_on_table(step.after).showing,
    }


def _outcome(game: Game, roll: Step, later: list[Step]) -> Json | None:
    """What the latest roll's turn came to, or None while its points are still building up.

    The name and the numbers all come from one move, so that a name never meets another player's total.
    """
    ending = next((step for step in (roll, *later) if step.turn_ended), None)
    if ending is None and game.rules.has_turn_total and not (roll.roll_off or roll.banked):
        return None
    told = ending if ending and (ending.banked or not roll.banked) else roll
    score = game.state.scores[told.seat]
    outdated = told.after.scores[told.seat] != score  # A head start has been given since.
    # The rulebook's words may say what happens next, so they hold only until another turn has ended.
    words_hold = told.after.turn == game.state.turn and not (outdated or isinstance(told.move, Finish))
    return {
        "kind": "rolled" if outdated else _kind_of_outcome(game, told),
        "player": game.players[told.seat],
        "points": told.banked,
        "score": score,
        "words": told.effect.words if words_hold and told is not roll else "",
    }


def _kind_of_outcome(game: Game, step: Step) -> str:
    if step.roll_off:
        return "started"
    if step.banked < 0:
        return "back"
    if step.banked > 0:
        return "banked" if step.before.turn_total and not game.sheet(step.seat) else "scored"
    return step.effect.kind if step.effect.kind in ("bust", "overshoot") else "stays"


def _question(asking: QuestionView, game: Game) -> Json:
    return {
        "id": f"{zlib.crc32(repr(asking).encode()):x}",  # A new id tells a page to fetch another picture.
        "kind": asking.kind,
        "reason": asking.reason,
        "code": code_of(asking.reason),
        "acceptable": asking.acceptable,
        "fits": could_be_roll(game, len(asking.dice)),
        "keeps": sorted(asking.keeps),
        "waiting": asking.waiting,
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
