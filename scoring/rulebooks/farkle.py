"""Farkle: keep scoring dice and roll the rest. The number of dice thrown says what was kept."""

from collections.abc import Collection
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from scoring.analysis import farkle
from scoring.analysis.farkle_sets import DICE, SINGLES, Points, best_sets
from scoring.analysis.phrases import Best, better_move, stop_ends_game, worth_of_roll
from scoring.analysis.rolls import Dice
from scoring.display import Table, TurnDetails, Way
from scoring.errors import IllegalMove
from scoring.message import joined, msg
from scoring.odds import Advice, Odds
from scoring.options import MAX_POINTS, NamedTable, number, one_of
from scoring.rules import Rules
from scoring.state import Effect, State
from scoring.words import dice, listed, percent

TARGET = number("target", msg("Points to win"), 10_000, 2000, 5000)
OPENING = number("opening", msg("Points needed for a first bank"), 0, 500, least=0)
LEAST = number("least", msg("Points needed for every bank"), 0, 300, 350, least=0)
ONES = one_of("ones", msg("Points for three 1s"), **{"300": "300", "1000": "1000"})
ALIKE = one_of(
    "alike",
    msg("Four, five and six alike"),
    fixed=msg("1000, 2000 and 3000"),
    double=msg("2, 4 and 8 times three alike"),
    add=msg("2, 3 and 4 times three alike"),
)
STRAIGHT = number("straight", msg("Points for 1 to 6"), 1500, 1000, 2500, 0, least=0, most=MAX_POINTS)
PAIRS = number("pairs", msg("Points for three pairs"), 1500, 500, 750, 1000, 0, least=0, most=MAX_POINTS)
TRIPLETS = number("triplets", msg("Points for two triplets"), 2500, 0, least=0, most=MAX_POINTS)
FARKLES = number("farkles", msg("Points lost for three farkles in a row"), 0, 500, 1000, least=0)

FARKLES_IN_A_ROW = 3
FINAL_ROUND = "final round"  # This is State.game_data once someone has banked the target.


class Choosing(NamedTuple):
    """State.turn_data, after a roll that has a set."""

    roll: tuple[int, ...]
    ways: tuple[Way, ...]  # The first keeps the best set.
    set_aside: tuple[Dice, ...]  # The dice kept from each earlier roll, since any hot dice.


class Farkle(Rules):
    """A player's data in the State is how many farkles they have had in a row."""

    name = "farkle"
    title = msg("Farkle")
    summary = msg(
        "Roll six dice. Keep some that score and roll the rest, or stop before a roll scores nothing."
    )
    dice = DICE
    options = (TARGET, OPENING, LEAST, ONES, ALIKE, STRAIGHT, PAIRS, TRIPLETS, FARKLES)
    named_tables = (
        NamedTable("usual", msg("The usual table"), {}),
        NamedTable("boxed", msg("The boxed game"), {"opening": "500"}),
        NamedTable(
            "10000",
            msg("10,000"),
            {"ones": "1000", "alike": "double", "triplets": "0", "opening": "500"},
            typed_as=("10000", "10,000", "10.000", "10 000", "zilch"),
        ),
    )
    has_stop = True
    knocks_out = False
    short_game = MappingProxyType({"target": "2000"})

    def set_up(self) -> None:
        self.target = self.goal = self.value(TARGET)
        self.opening = self.value(OPENING)
        self.least = self.value(LEAST)
        self.penalty = self.value(FARKLES)
        combinations = (self.value(option) for option in (STRAIGHT, PAIRS, TRIPLETS))
        self.points = Points(int(self.value(ONES)), self.value(ALIKE), *combinations)

    def allowed_counts(self, state: State) -> Collection[int]:
        return self._ways(state).keys()

    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        taken = self._ways(state)[len(values)]
        if not (sets := best_sets(tuple(sorted(values)), self.points)):
            return self._farkle(state)
        ways = tuple(Way(kept.to_roll, kept.dice, taken.total + kept.points) for kept in sets)
        set_aside = () if len(values) == DICE else (*state.turn_data.set_aside, taken.kept)
        best, points = ways[0], sets[0].points
        said = [
            msg("{points}, makes {total}.", points=points, total=best.total) if taken.total else f"{points}.",
            msg("Hot dice!") if best.count == DICE else "",
        ]
        state = replace(
            state, turn_total=best.total, dice=best.count, turn_data=Choosing(values, ways, set_aside)
        )
        return state, Effect(points, words=joined(said))

    def on_stop(self, state: State) -> tuple[State, Effect]:
        if state.turn_total < self._least(state):
            raise IllegalMove(self._too_little(state))
        after = self.end_turn(state)
        if after.game_data == state.game_data or after.winners:
            return after, Effect()
        return after, Effect(
            words=msg("{score} banked! Everyone else has one more turn.", score=state.turn_total)
        )

    def end_turn(self, state: State) -> State:
        banked = state.with_score(state.score + state.turn_total)
        if state.turn_total and state.data_of(state.seat):
            banked = banked.with_player_data(0)
        if banked.score >= self.goal or state.game_data == FINAL_ROUND:
            banked = replace(banked.with_hand(0), game_data=FINAL_ROUND)
        return banked.next_turn()

    def dice_on_table(self, state: State) -> Table:
        turn = state.turn_data
        return Table(turn.roll, turn.ways[0].kept) if turn else Table()

    def turn_details(self, state: State) -> TurnDetails:
        turn, to_beat = state.turn_data, self._to_beat(state)
        return TurnDetails(turn.set_aside, turn.ways, to_beat) if turn else TurnDetails(to_beat=to_beat)

    def points_table(self) -> tuple[tuple[str, str], ...]:
        table = self.points
        lines = (
            (msg("A 1"), SINGLES[1]),
            (msg("A 5"), SINGLES[5]),
            (msg("Three 1s"), table.ones),
            (msg("Three of another face"), msg("100 times the face")),
            (ALIKE.label, next(choice.label for choice in ALIKE.choices if choice.value == table.alike)),
            (msg("1 to 6"), table.straight),
            (msg("Three pairs, or four alike with a pair"), table.pairs),
            (msg("Two triplets"), table.triplets),
            (msg("Three farkles in a row"), -self.penalty),
        )
        return tuple((label, str(points)) for label, points in lines if points)

    def turn_prompt(self, state: State) -> str:
        if not state.turn_data:
            return ""
        *most, last = sorted(self.allowed_counts(state))
        due, least = listed([*most, dice(last)], "or"), self._least(state)
        if state.turn_total >= least:
            return msg("Roll {due}, or stop and bank {total}.", due=due, total=state.turn_total)
        if least > self.least:
            return msg("Roll {due}: a first bank needs {least}.", due=due, least=least)
        return msg("Roll {due}: a bank needs {least}.", due=due, least=least)

    def luck(self, state: State, values: tuple[int, ...]) -> float:
        at_stake = self._ways(state)[len(values)].total + self._penalty_at_stake(state)
        sets = best_sets(tuple(sorted(values)), self.points)
        return (sets[0].points if sets else -at_stake) - farkle.roll_worth(len(values), at_stake, self.points)

    def advice(self, state: State) -> Advice:
        """The figures are for the best set, which the screens mark. Keeping another may be advised."""
        penalty, risk = self._penalty_at_stake(state), self._risk(state.dice)
        worth = farkle.roll_worth(state.dice, state.turn_total + penalty, self.points)
        said = [
            msg("{chance} chance of a farkle with {dice}.", chance=percent(risk), dice=dice(state.dice)),
            msg("It would be the third in a row, and cost {points}.", points=penalty) if penalty else "",
            worth_of_roll(worth, another=state.rolls > 0),
        ]
        if not state.turn_data:
            return Advice(joined(said), worth, risk)
        marked, catching_up = state.turn_data.ways[0], (self._to_beat(state) or 0) - state.score
        plan = farkle.quick_plan(self.points, max(self._least(state), catching_up), penalty)
        means = {way: plan.rolling(way.count, way.total) for way in state.turn_data.ways}
        way = max(means, key=means.__getitem__)
        best, why = self._better(state, means[way] - state.turn_total)
        if best != "roll":
            return Advice(joined([*said, why]), worth, risk, best, marked.kept)
        how = msg("Keep {dice}.", dice=listed(way.kept))
        if way != marked:
            how = msg(
                "It is best to keep {kept} and roll {dice}, with a {chance} chance of a farkle.",
                kept=listed(way.kept),
                dice=dice(way.count),
                chance=percent(self._risk(way.count)),
            )
        return Advice(joined([*said, why, how]), worth, risk, best, way.kept)

    def odds(self, players: int) -> Odds:
        return farkle.report(self.points, self.least, self.opening, self.penalty)

    def _farkle(self, state: State) -> tuple[State, Effect]:
        lost, in_a_row = self._penalty_at_stake(state), (state.data_of(state.seat) or 0) + 1
        state = replace(state, turn_total=0).with_player_data(in_a_row % FARKLES_IN_A_ROW)
        if lost:
            said = msg("Farkle, the third in a row! That costs {points}.", points=lost)
            return self.end_turn(state.with_score(state.score - lost)), Effect(
                -lost, kind="crash", words=said
            )
        warning = msg("That is two in a row.") if self._penalty_at_stake(state) else ""
        said = joined([msg("Farkle! No points this turn."), warning])
        return self.end_turn(state), Effect(kind="bust", words=said)

    def _better(self, state: State, edge: float) -> tuple[Best, str]:
        if state.turn_total < self._least(state):
            if self._least(state) > self.least:
                return "roll", msg("It is too little for a first bank.")
            return "roll", msg("It is too little to bank.")
        if state.score + state.turn_total < (self._to_beat(state) or 0):
            return "roll", msg("This is the last turn, and stopping now loses.")
        return stop_ends_game(state.seat, self.end_turn(state).winners) or better_move(edge)

    def _too_little(self, state: State) -> str:
        least, total = self._least(state), state.turn_total
        if least > self.least:
            return msg(
                "A first bank needs {least} points, and this turn has {total}. Roll on.",
                code="opening",
                least=least,
                total=total,
            )
        return msg(
            "A bank needs {least} points, and this turn has {total}. Roll on.",
            code="least",
            least=least,
            total=total,
        )

    def _ways(self, state: State) -> dict[int, Way]:
        """The ways to go on, by the number of dice that each throws."""
        return {way.count: way for way in (state.turn_data.ways if state.turn_data else [Way(DICE, (), 0)])}

    def _risk(self, count: int) -> float:
        return float(farkle.roll_odds(count, self.points).farkle)

    def _least(self, state: State) -> int:
        """The least that a Stop may bank now."""
        return self.least if state.score else max(self.least, self.opening)

    def _penalty_at_stake(self, state: State) -> int:
        """What a farkle now would take from the player's score."""
        return min(self.penalty, state.score) if state.data_of(state.seat) == FARKLES_IN_A_ROW - 1 else 0

    def _to_beat(self, state: State) -> int | None:
        """In the final round, the highest score of the others."""
        others = (state.scores[seat] for seat in state.playing if seat != state.seat)
        return max(others, default=None) if state.game_data == FINAL_ROUND else None
