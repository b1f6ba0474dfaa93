"""Games as plain data, ready for JSON."""

from collections import Counter
from dataclasses import asdict
from itertools import groupby
from typing import Any

from scoring.analysis.sums import Summary, summarise
from scoring.display import Box, Offer, TurnDetails
from scoring.game import FIRST_CHOICES, Game
from scoring.mending import Mend
from scoring.message import msg
from scoring.moves import HeadStart, Roll, verb_of
from scoring.options import NamedTable, Option
from scoring.registry import games_for_menus
from scoring.rules import Rules
from scoring.scorecard import Row, scorecard_rows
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
                "short_game": {str(name): str(value) for name, value in rules.short_game.items()},
                "tables": [_named_table_json(rules, table) for table in rules.named_tables],
            }
            for rules in games_for_menus().values()
        ],
        "first": [asdict(choice) for choice in FIRST_CHOICES],
    }


def game_json(game: Game) -> Json:
    """Where the game stands."""
    rules, without_turns = game.rules, list(game.without_turns)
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
        "rolls": game.state.rolls,
        "most_rolls": rules.roll_limit,
        **asdict(rules.turn_details(game.state) if game.in_play else TurnDetails()),
        "out": without_turns if rules.knocks_out else [],
        "done": [] if rules.knocks_out else without_turns,
        "summary": None if rules.has_players else _summary_json(game),
        "round": game.round,
        "progress": {name: game.progress(seat) for seat, name in enumerate(game.players)},
        "roll_off": game.roll_off if game.rolling_off else None,
        "last": step_json(game, game.last) if game.last else None,
        "has_stop": game.rules.has_stop,
        "can_stop": game.can_stop,
        "stop_wins": game.stop_wins,
        "stop_ties": game.stop_ties,
        "in_play": game.length > 0 and game.played and bool(game.players) and not game.over,
        "can_undo": game.can_undo,
        "can_redo": game.can_redo,
    }


def offer_json(offer: Offer) -> Json:
    return {"move": str(offer.move), **asdict(offer.move), "label": offer.label, "points": offer.points}


def step_json(game: Game, step: Step) -> Json:
    roll = step.move if isinstance(step.move, Roll) else None
    values = list(roll.values) if roll else []
    return {
        "number": step.number,
        "player": game.name_at(step.subject),
        "round": 0 if step.roll_off else step.before.round,
        "move": verb_of(step.move),
        "text": " ".join(str(step.move).split()),
        "values": values,
        "dead": list(step.effect.dead) or [False] * len(values),
        "points": step.move.points if isinstance(step.move, HeadStart) else step.effect.points,
        "effect": step.effect.kind or None,
        "words": step.effect.words,
        "turn_ended": step.turn_ended,
        "score": step.after.scores[step.subject],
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


def page_scorecard(game: Game) -> Json:
    """The scorecard with `rows` in place of `turns`. Each player's rows add up to their score."""
    card = scorecard_json(game)
    del card["turns"]
    card["roll_off"] = [step for step in card["roll_off"] if step["move"] == "roll"]
    return {**card, "rows": [_row_json(game, row) for row in scorecard_rows(game)]}


def mend_json(mend: Mend) -> Json:
    """What a correction would do, to show before it is agreed to."""
    was = mend.before.scores
    return {
        "changes": mend.changes(),
        "warnings": mend.warnings(),
        "scores": [
            {"player": name, "was": was[name], "now": now}
            for name, now in mend.game.scores.items()
            if was.get(name, now) != now
        ],
        "dropped": [{**step_json(mend.before, lost.step), "reason": lost.reason} for lost in mend.impossible],
    }


def house_rules(game: Game) -> list[str]:
    """In plain words. The goal and the rules of a named table are left out, as they are shown apart."""
    table = game.rules.table_in_use()
    return game.rules.describe(but=("target", "rounds", *(table.rules if table else ())))


def throws_summary(game: Game) -> Summary:
    return summarise([step.move.values for step in game.steps() if isinstance(step.move, Roll)])


def _points_json(rules: Rules) -> Json:
    table = rules.table_in_use()
    return {
        "table_name": table.label if table else None,
        "points": [{"label": label, "points": points} for label, points in rules.points_table()],
    }


def _named_table_json(rules: type[Rules], table: NamedTable) -> Json:
    points = _points_json(rules(table.rules))["points"]
    return {"name": table.name, "label": table.label, "rules": dict(table.rules), "points": points}


def _summary_json(game: Game) -> Json:
    summary = throws_summary(game)
    bars = [
        {"low": low, "high": high, "count": seen, "expected": mean} for low, high, seen, mean in summary.sums
    ]
    return {**summary._asdict(), "sums": bars}


def _row_json(game: Game, row: Row) -> Json:
    last = row.steps[-1]
    is_open = row.kind == "turn" and not last.turn_ended
    return {
        "kind": row.kind,
        "player": game.name_at(row.seat),
        "round": last.before.round,
        "points": row.points,
        "pending": last.after.turn_total if is_open else 0,
        "score": row.score,
        "ended": not is_open,
        "moves": [step_json(game, step) for step in row.steps],
    }


def _setup_json(game: Game) -> Json:
    return {
        "game": game.rules.name,
        "title": game.rules.title,
        "rules": dict(game.rules.chosen),
        "house_rules": game.rules.describe(),
        "target": game.rules.target,
        "rounds": game.rules.rounds,
        "first": game.first,
        **_points_json(game.rules),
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
    sheets = {seat: sheet for seat in range(len(game.players)) if (sheet := game.sheet(seat))}
    given: Counter[int] = Counter()
    for step in game.steps() if sheets else ():
        if isinstance(step.move, HeadStart):
            given[step.subject] += step.move.points
    return {
        game.players[seat]: [
            {**asdict(box), "would": would.get(box.key) if seat == game.seat else None}
            for box in (*sheet, *([Box("head-start", msg("Head start"), given[seat], True)] if given else []))
        ]
        for seat, sheet in sheets.items()
    }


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
