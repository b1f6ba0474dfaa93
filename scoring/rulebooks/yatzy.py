"""Yatzy, the Scandinavian game: three rolls of five dice to fill one of fifteen boxes."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from scoring.analysis.holding import Scorer, best_hold, mean_by_hold
from scoring.analysis.rolls import Dice, every_roll
from scoring.display import Box, Offer, Table
from scoring.message import joined, msg
from scoring.moves import Act, Keep
from scoring.odds import Advice, Figure, Odds
from scoring.rules import Rules
from scoring.state import Effect, State, with_item
from scoring.words import dice, listed

DICE, ROLLS = 5, 3
UPPER_BOXES, BONUS_FROM, BONUS = 6, 63, 50

Sheet = tuple[int | None, ...]  # a player's data: the points in each box, None while it is open


def _face(face: int, hand: Dice) -> int:
    return face * hand.count(face)


def _alike(size: int, groups: int, hand: Dice) -> int:
    """The highest `groups` sets of `size` alike, each of another face."""
    faces = sorted(face for face, count in Counter(hand).items() if count >= size)
    return size * sum(faces[-groups:]) if len(faces) >= groups else 0


def _straight(lowest: int, hand: Dice) -> int:
    return sum(hand) if hand == tuple(range(lowest, lowest + DICE)) else 0


def _full_house(hand: Dice) -> int:
    return sum(hand) if sorted(Counter(hand).values()) == [2, 3] else 0


class Category(NamedTuple):
    key: str
    label: str
    score: Scorer


BOXES = (
    Category("ones", msg("Ones"), partial(_face, 1)),
    Category("twos", msg("Twos"), partial(_face, 2)),
    Category("threes", msg("Threes"), partial(_face, 3)),
    Category("fours", msg("Fours"), partial(_face, 4)),
    Category("fives", msg("Fives"), partial(_face, 5)),
    Category("sixes", msg("Sixes"), partial(_face, 6)),
    Category("one-pair", msg("One pair"), partial(_alike, 2, 1)),
    Category("two-pairs", msg("Two pairs"), partial(_alike, 2, 2)),
    Category("three-of-a-kind", msg("Three of a kind"), partial(_alike, 3, 1)),
    Category("four-of-a-kind", msg("Four of a kind"), partial(_alike, 4, 1)),
    Category("small-straight", msg("Small straight"), partial(_straight, 1)),
    Category("large-straight", msg("Large straight"), partial(_straight, 2)),
    Category("full-house", msg("Full house"), _full_house),
    Category("chance", msg("Chance"), sum),
    Category("yatzy", msg("Yatzy"), lambda hand: 50 if len(set(hand)) == 1 else 0),
)
PLACES = {box.key: place for place, box in enumerate(BOXES)}


class Yatzy(Rules):
    """State.turn_data is the Table, with the dice in rising order."""

    name = "yatzy"
    title = msg("Yatzy")
    summary = msg("Roll five dice up to three times, holding those you like, and fill one of fifteen boxes.")
    dice = DICE
    has_stop = True
    move_verbs = ("score",)

    def set_up(self) -> None:
        """It has no options."""

    def allowed_counts(self, state: State) -> Collection[int]:
        return (state.dice,) if state.dice else ()

    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        hand, again = _sorted(self.dice_on_table(state).kept + values), state.rolls < ROLLS
        best = _best(_open(state), hand)
        state = replace(state, dice=DICE * again, turn_total=best, turn_data=Table(hand, (), again))
        return state, Effect(words=joined([listed(hand), "."], ""))

    def legal_moves(self, state: State) -> tuple[Offer, ...]:
        if not state.rolls:
            return ()
        points = _points(state.turn_data.showing)
        places = sorted(_open(state), key=lambda place: -points[place])
        return tuple(Offer(Act("score", BOXES[at].key), BOXES[at].label, points[at]) for at in places)

    def make_move(self, state: State, move: Keep | Act) -> tuple[State, Effect]:
        if isinstance(move, Keep):
            table = replace(state.turn_data, kept=_sorted(move.values))
            return replace(state, dice=DICE - len(move.values), turn_data=table), Effect()
        place, before = PLACES[move.what], _sheet(state, state.seat)
        points = _points(state.turn_data.showing)[place]
        sheet = with_item(before, place, points)
        bonus = _bonus(sheet) - _bonus(before)
        state = state.with_player_data(sheet).with_score(state.score + points + bonus)
        said = [
            msg("{box}: {points}.", box=BOXES[place].label, points=points),
            msg("And the bonus of {points}!", points=bonus) if bonus else "",
        ]
        return state.with_hand(DICE if None in sheet else 0).next_turn(), Effect(
            points + bonus, words=joined(said)
        )

    def on_stop(self, state: State) -> tuple[State, Effect]:
        return self.make_move(state, self.legal_moves(state)[0].move)

    def dice_on_table(self, state: State) -> Table:
        return state.turn_data or Table()

    def score_sheet(self, state: State, seat: int) -> tuple[Box, ...]:
        sheet = _sheet(state, seat)
        boxes = [Box(box.key, box.label, points) for box, points in zip(BOXES, sheet, strict=True)]
        settled = _bonus(sheet) or None not in sheet[:UPPER_BOXES]
        bonus = Box("bonus", msg("Bonus at {points}", points=BONUS_FROM), _bonus(sheet) if settled else None)
        return (*boxes[:UPPER_BOXES], Box("sum", msg("Sum"), _upper(sheet)), bonus, *boxes[UPPER_BOXES:])

    def turn_prompt(self, state: State) -> str:
        if not state.rolls:
            return ""
        best = self.legal_moves(state)[0]
        fill = msg("Fill a box: Stop takes {box} for {points}.", box=best.label, points=best.points)
        if state.turn_data.kept:
            return msg("Roll {dice}, or fill a box.", dice=dice(state.dice))
        return msg("Roll any dice again, or fill a box.") if state.dice else fill

    def luck(self, state: State, values: tuple[int, ...]) -> float:
        kept, places = self.dice_on_table(state).kept, _open(state)
        total = sum(ways * _best(places, _sorted(kept + roll)) for roll, ways in every_roll(len(values)))
        rolls: int = 6 ** len(values)
        return _best(places, _sorted(kept + values)) - total / rolls

    def advice(self, state: State) -> Advice | None:
        """With no box chosen, it is for the one in which these dice most beat an average turn."""
        if not 0 < state.rolls < ROLLS:
            return None

        def lead(box: Category) -> float:
            return best_hold(box.score, state.turn_data.showing, ROLLS - state.rolls)[1] - _mean(box)

        return self.advice_toward(state, Act("score", max((BOXES[at] for at in _open(state)), key=lead).key))

    def advice_toward(self, state: State, aim: Act) -> Advice | None:
        if state.rolls == ROLLS:
            return None
        box, showing = BOXES[PLACES[aim.what]], state.turn_data.showing
        keep, mean = best_hold(box.score, showing, ROLLS - state.rolls)
        if len(keep) == DICE:
            return Advice(
                msg(
                    "For {box}, no roll does better: it scores {points}.",
                    box=box.label,
                    points=box.score(showing),
                ),
                0.0,
                keep=keep,
            )
        how = msg("keep {dice}", dice=listed(keep)) if keep else msg("roll all five")
        said = msg("For {box}, {how}: {mean:.1f} points on average.", box=box.label, how=how, mean=mean)
        return Advice(said, mean - box.score(showing), keep=keep)

    def odds(self, players: int) -> Odds:
        highest = sum(max(box.score(hand) for hand, _ in every_roll(DICE)) for box in BOXES) + BONUS
        means = (
            Figure(f"mean_{box.key.replace('-', '_')}", f"Mean of a turn for {box.label}", _mean(box))
            for box in BOXES
        )
        return Odds((*means, Figure("highest_score", "Highest score", highest)))


def _sorted(values: tuple[int, ...]) -> Dice:
    return tuple(sorted(values))


@cache
def _points(hand: Dice) -> tuple[int, ...]:
    return tuple(box.score(hand) for box in BOXES)


def _best(places: list[int], hand: Dice) -> int:
    return max(map(_points(hand).__getitem__, places))


def _mean(box: Category) -> float:
    return mean_by_hold(box.score, DICE, ROLLS)[()]


def _sheet(state: State, seat: int) -> Sheet:
    return state.data_of(seat) or (None,) * len(BOXES)


def _open(state: State) -> list[int]:
    return [place for place, points in enumerate(_sheet(state, state.seat)) if points is None]


def _upper(sheet: Sheet) -> int:
    return sum(points or 0 for points in sheet[:UPPER_BOXES])


def _bonus(sheet: Sheet) -> int:
    return BONUS if _upper(sheet) >= BONUS_FROM else 0
