"""What Yatzy and Yahtzee share: up to three rolls of five dice, and then one box of a sheet is filled."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache, partial
from typing import ClassVar, NamedTuple

from scoring.analysis.holding import DICE, Scores, best_hold, hands, mean_by_hold
from scoring.analysis.rolls import Dice, every_roll
from scoring.display import Box, Offer, Table
from scoring.message import joined, msg
from scoring.moves import FACES, Act, Keep
from scoring.odds import Advice, Figure, Odds
from scoring.rules import Rules
from scoring.state import Effect, State, with_item
from scoring.words import dice, listed

ROLLS = 3
BONUS_FROM = 63
FIVE_ALIKE_POINTS = 50


class Category(NamedTuple):
    """One box of the sheet, and what it gives for five dice in rising order."""

    key: str
    label: str
    score: Callable[[Dice], int]


class Sheet(NamedTuple):
    """One player's sheet, which is kept as their data in the State."""

    points: tuple[int | None, ...]  # For each box in order, or None while it is open.
    extra: int = 0  # The total of the bonuses that `extra_points` has given.

    @property
    def open(self) -> list[int]:
        return [place for place, points in enumerate(self.points) if points is None]

    @property
    def upper_sum(self) -> int:
        return sum(points or 0 for points in self.points[: len(UPPER_BOXES)])


def _sum_of_face(face: int, hand: Dice) -> int:
    return face * hand.count(face)


def five_alike(hand: Dice) -> int:
    return FIVE_ALIKE_POINTS if hand[0] == hand[-1] else 0


def is_full_house(hand: Dice) -> bool:
    return len(set(hand)) == 2 and hand.count(hand[0]) in (2, 3)


UPPER_BOXES = (
    Category("ones", msg("Ones"), partial(_sum_of_face, 1)),
    Category("twos", msg("Twos"), partial(_sum_of_face, 2)),
    Category("threes", msg("Threes"), partial(_sum_of_face, 3)),
    Category("fours", msg("Fours"), partial(_sum_of_face, 4)),
    Category("fives", msg("Fives"), partial(_sum_of_face, 5)),
    Category("sixes", msg("Sixes"), partial(_sum_of_face, 6)),
)


class SheetGame(Rules):
    """State.turn_data is the Table, with the dice in rising order. A box is known by its place in `boxes`."""

    boxes: ClassVar[tuple[Category, ...]]  # They begin with UPPER_BOXES.
    bonus: ClassVar[int]  # It is given once the upper boxes total BONUS_FROM.
    dice = DICE
    has_stop = True
    knocks_out = False
    move_verbs = ("score",)
    roll_limit = ROLLS

    def allowed_boxes(self, sheet: Sheet, hand: Dice) -> dict[int, int]:
        """The boxes that `hand` may fill, with the points of each. A game may vary this for five alike."""
        return {place: _scores(self.boxes[place])[hands()[hand]] for place in sheet.open}

    def extra_points(self, sheet: Sheet, hand: Dice) -> int:
        """What five alike earn beside the points of their box."""
        return 0

    def highest_score(self) -> int:
        return sum(max(_scores(box)) for box in self.boxes) + self.bonus

    def sheet_of(self, state: State, seat: int) -> Sheet:
        return state.data_of(seat) or Sheet((None,) * len(self.boxes))

    def allowed_counts(self, state: State) -> Collection[int]:
        return (state.dice,) if state.dice else ()

    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        hand, again = _sorted(self.dice_on_table(state).kept + values), state.rolls < ROLLS
        best = max(self.allowed_boxes(self.sheet_of(state, state.seat), hand).values())
        state = replace(state, dice=DICE if again else 0, turn_total=best, turn_data=Table(hand, (), again))
        return state, Effect(words=joined([listed(hand), "."], ""))

    def legal_moves(self, state: State) -> tuple[Offer, ...]:
        if not state.rolls:
            return ()
        allowed = self.allowed_boxes(self.sheet_of(state, state.seat), state.turn_data.showing)
        return tuple(
            Offer(Act("score", self.boxes[place].key), self.boxes[place].label, allowed[place])
            for place in sorted(allowed, key=lambda place: (-allowed[place], place))
        )

    def make_move(self, state: State, move: Keep | Act) -> tuple[State, Effect]:
        if isinstance(move, Keep):
            table = replace(state.turn_data, kept=_sorted(move.values))
            return replace(state, dice=DICE - len(move.values), turn_data=table), Effect()
        place, before, hand = self._place(move), self.sheet_of(state, state.seat), state.turn_data.showing
        points, extra = self.allowed_boxes(before, hand)[place], self.extra_points(before, hand)
        sheet = Sheet(with_item(before.points, place, points), before.extra + extra)
        bonus = self._bonus(sheet) - self._bonus(before)
        said = [
            msg("{box}: {points}.", box=self.boxes[place].label, points=points),
            msg("And {points} for another five alike!", points=extra) if extra else "",
            msg("And the bonus of {points}!", points=bonus) if bonus else "",
        ]
        gained = points + extra + bonus
        state = state.with_player_data(sheet).with_score(state.score + gained)
        return state.with_hand(DICE if sheet.open else 0).next_turn(), Effect(gained, words=joined(said))

    def on_stop(self, state: State) -> tuple[State, Effect]:
        return self.make_move(state, self.legal_moves(state)[0].move)

    def dice_on_table(self, state: State) -> Table:
        return state.turn_data or Table()

    def score_sheet(self, state: State, seat: int) -> tuple[Box, ...]:
        sheet, upper = self.sheet_of(state, seat), len(UPPER_BOXES)
        lines = [
            Box(box.key, box.label, points) for box, points in zip(self.boxes, sheet.points, strict=True)
        ]
        settled = self._bonus(sheet) or None not in sheet.points[:upper]
        bonus = self._bonus(sheet) if settled else None
        return (
            *lines[:upper],
            Box("sum", msg("Sum"), sheet.upper_sum, derived=True),
            Box("bonus", msg("Bonus at {points}", points=BONUS_FROM), bonus, derived=True),
            *lines[upper:],
        )

    def turn_prompt(self, state: State) -> str:
        if not state.rolls:
            return ""
        if state.turn_data.kept:
            return msg("Roll {dice}, or fill a box.", dice=dice(state.dice))
        if state.dice:
            return msg("Roll any dice again, or fill a box.")
        best = self.legal_moves(state)[0]
        return msg("Fill a box: Stop takes {box} for {points}.", box=best.label, points=best.points)

    def luck(self, state: State, values: tuple[int, ...]) -> float:
        kept, worths = self.dice_on_table(state).kept, self._worths(state).values()

        def best(roll: Dice) -> int:
            index = hands()[_sorted(kept + roll)]
            return max([scores[index] for scores in worths])

        rolls: int = len(FACES) ** len(values)
        return best(values) - sum(ways * best(roll) for roll, ways in every_roll(len(values))) / rolls

    def advice(self, state: State) -> Advice | None:
        """With no box chosen, the advice is for the one in which these dice most beat an average turn."""
        if not 0 < state.rolls < ROLLS:
            return None
        worths, showing = self._worths(state), state.turn_data.showing

        def lead(place: int) -> float:
            return best_hold(worths[place], showing, ROLLS - state.rolls)[1] - _mean_turn(self.boxes[place])

        allowed = self.allowed_boxes(self.sheet_of(state, state.seat), showing)
        return self.advice_toward(state, Act("score", self.boxes[max(allowed, key=lead)].key))

    def advice_toward(self, state: State, aim: Act) -> Advice | None:
        if state.rolls == ROLLS:
            return None
        place, showing = self._place(aim), state.turn_data.showing
        scores, label = self._worths(state)[place], self.boxes[place].label
        keep, mean = best_hold(scores, showing, ROLLS - state.rolls)
        now = scores[hands()[showing]]
        if len(keep) == DICE:
            said = msg("For {box}, no roll does better: it scores {points}.", box=label, points=now)
            return Advice(said, 0.0, keep=keep)
        how = msg("keep {dice}", dice=listed(keep)) if keep else msg("roll all five")
        said = msg("For {box}, {how}: {mean:.1f} points on average.", box=label, how=how, mean=mean)
        return Advice(said, mean - now, keep=keep)

    def odds(self, players: int) -> Odds:
        means = (
            Figure(f"mean_{box.key.replace('-', '_')}", f"Mean of a turn for {box.label}", _mean_turn(box))
            for box in self.boxes
        )
        return Odds((*means, Figure("highest_score", "Highest score", self.highest_score())))

    def _worths(self, state: State) -> dict[int, Scores]:
        """For each open box, what every hand is worth to a player who aims at it.

        Five alike count with their extra points. If they may not go in that box, they take the best other.
        """
        sheet = self.sheet_of(state, state.seat)
        worths = {place: list(_scores(self.boxes[place])) for place in sheet.open}
        for hand in ((face,) * DICE for face in FACES):
            allowed, extra = self.allowed_boxes(sheet, hand), self.extra_points(sheet, hand)
            best = max(allowed.values())
            for place, scores in worths.items():
                scores[hands()[hand]] = allowed.get(place, best) + extra
        return {place: tuple(scores) for place, scores in worths.items()}

    def _place(self, move: Act) -> int:
        return [box.key for box in self.boxes].index(move.what)

    def _bonus(self, sheet: Sheet) -> int:
        return self.bonus if sheet.upper_sum >= BONUS_FROM else 0


def _sorted(values: tuple[int, ...]) -> Dice:
    return tuple(sorted(values))


@cache
def _scores(box: Category) -> Scores:
    return tuple(map(box.score, hands()))


@cache
def _mean_turn(box: Category) -> float:
    """The mean points of a whole turn that is played for this box alone."""
    return mean_by_hold(_scores(box), ROLLS)[()]
