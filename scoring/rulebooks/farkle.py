"""Farkle: keep scoring dice and roll the rest. The number of dice thrown says what was kept."""

from collections.abc import Collection
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from scoring.analysis import farkle
from scoring.analysis.farkle import DICE, ScoringSet
from scoring.analysis.phrases import Best, better_move, stop_to_win, worth_of_roll
from scoring.display import Table
from scoring.errors import IllegalMove
from scoring.message import joined, msg
from scoring.odds import Advice, Odds
from scoring.options import number, one_of
from scoring.rules import Rules
from scoring.state import Effect, State
from scoring.words import dice, listed, percent

TARGET = number("target", msg("Points to win"), 10_000, 2000, 5000)
OPENING = number("opening", msg("Points needed for a first bank"), 0, 500, least=0)
ONES = one_of("ones", msg("Points for three 1s"), **{"300": "300", "1000": "1000"})
FINAL_ROUND = "final round"  # State.game_data, once someone has banked the target


class Choosing(NamedTuple):
    """State.turn_data, after a roll that has a set."""

    earlier: int  # the points kept before that roll
    roll: tuple[int, ...]
    sets: tuple[ScoringSet, ...]  # the best first


class Farkle(Rules):
    name = "farkle"
    title = msg("Farkle")
    summary = msg(
        "Roll six dice. Keep some that score and roll the rest, or stop before a roll scores nothing."
    )
    dice = DICE
    options = (TARGET, OPENING, ONES)
    has_stop = True
    short_game = MappingProxyType({"target": "2000"})

    def set_up(self) -> None:
        self.target = self.goal = self.value(TARGET)
        self.opening = self.value(OPENING)
        self.ones = int(self.value(ONES))

    def allowed_counts(self, state: State) -> Collection[int]:
        return self._totals(state).keys()

    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        earlier = self._totals(state)[len(values)]
        if not (sets := self._sets(values)):
            lost = Effect(kind="bust", words=msg("Farkle! No points this turn."))
            return self.end_turn(replace(state, turn_total=0)), lost
        best, total = sets[0], earlier + sets[0].points
        said = msg("{points}, makes {total}.", points=best.points, total=total) if earlier else f"{total}."
        hot = msg("Hot dice!") if len(best.dice) == len(values) else ""
        state = replace(state, turn_total=total, dice=best.to_roll, turn_data=Choosing(earlier, values, sets))
        return state, Effect(best.points, words=joined([said, hot]))

    def on_stop(self, state: State) -> tuple[State, Effect]:
        if state.turn_total < self._least(state):
            raise IllegalMove(
                msg(
                    "A first bank needs {least} points, and this turn has {total}. Roll on.",
                    code="opening",
                    least=self.opening,
                    total=state.turn_total,
                )
            )
        after = self.end_turn(state)
        if after.game_data == state.game_data or after.winners:
            return after, Effect()
        return after, Effect(
            words=msg("{score} banked! Everyone else has one more turn.", score=after.scores[state.seat])
        )

    def end_turn(self, state: State) -> State:
        banked = state.with_score(state.score + state.turn_total)
        if banked.score >= self.goal or state.game_data == FINAL_ROUND:
            banked = replace(banked.with_hand(0), game_data=FINAL_ROUND)
        return banked.next_turn()

    def dice_on_table(self, state: State) -> Table:
        turn = state.turn_data
        return Table(turn.roll, turn.sets[0].dice) if turn else Table()

    def turn_prompt(self, state: State) -> str:
        if not state.turn_data:
            return ""
        *most, last = sorted(self.allowed_counts(state))
        due = listed([*most, dice(last)], "or")
        if state.turn_total < self._least(state):
            return msg("Roll {due}: a first bank needs {least}.", due=due, least=self.opening)
        return msg("Roll {due}, or stop and bank {total}.", due=due, total=state.turn_total)

    def luck(self, state: State, values: tuple[int, ...]) -> float:
        earlier, sets = self._totals(state)[len(values)], self._sets(values)
        return (sets[0].points if sets else -earlier) - farkle.roll_worth(len(values), earlier, self.ones)

    def advice(self, state: State) -> Advice:
        totals, least = self._totals(state), min(self._least(state), farkle.NEVER_ROLL_FROM)
        means = {
            count: farkle.worth_rolling(count, total, self.ones, least) for count, total in totals.items()
        }
        count = max(means, key=means.__getitem__)
        worth = totals[count] + farkle.roll_worth(count, totals[count], self.ones) - state.turn_total
        risk = float(farkle.farkle_chance(count))
        said = [
            msg("{chance} chance of a farkle with {dice}.", chance=percent(risk), dice=dice(count)),
            worth_of_roll(worth, another=state.rolls > 0),
        ]
        if not state.turn_data:
            return Advice(joined(said), worth, risk)
        best, why = self._better(state, means[count] - state.turn_total)
        keep = next(kept.dice for kept in state.turn_data.sets if kept.to_roll == count)
        how = msg("Keep {dice}.", dice=listed(keep)) if best == "roll" else ""
        return Advice(joined([*said, why, how]), worth, risk, best, keep)

    def odds(self, players: int) -> Odds:
        return farkle.report(self.ones, self.opening)

    def _better(self, state: State, edge: float) -> tuple[Best, str]:
        if state.turn_total < self._least(state):
            return "roll", msg("It is too little for a first bank.")
        if state.seat in self.end_turn(state).winners:
            return stop_to_win()
        leader = max(state.scores[seat] for seat in state.playing)
        if state.game_data == FINAL_ROUND and state.score + state.turn_total < leader:
            return "roll", msg("This is the last turn, and stopping now loses.")
        return better_move(edge)

    def _sets(self, values: tuple[int, ...]) -> tuple[ScoringSet, ...]:
        return farkle.best_sets(tuple(sorted(values)), self.ones)

    def _totals(self, state: State) -> dict[int, int]:
        """For each number of dice that may be rolled, the points that are then at stake."""
        turn = state.turn_data
        return {kept.to_roll: turn.earlier + kept.points for kept in turn.sets} if turn else {DICE: 0}

    def _least(self, state: State) -> int:
        return 0 if state.score else self.opening
