"""Pig: roll one die as often as you dare. A 1 loses the turn's points."""

from dataclasses import replace
from types import MappingProxyType

from scoring.analysis import pig
from scoring.analysis.phrases import better_move, stop_ends_game, worth_of_roll
from scoring.message import joined, msg
from scoring.odds import Advice, Odds
from scoring.options import number
from scoring.rules import Rules
from scoring.state import Effect, State
from scoring.words import percent

TARGET = number("target", msg("Points to win"), 100, 50, 200)


class Pig(Rules):
    name = "pig"
    title = msg("Pig")
    summary = msg("Roll one die as often as you dare. A 1 loses the turn's points.")
    dice = 1
    options = (TARGET,)
    has_stop = True
    short_game = MappingProxyType({"target": "50"})

    def set_up(self) -> None:
        self.target = self.goal = self.value(TARGET)

    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        (value,) = values
        if value == 1:
            lost = Effect(kind="bust", words=msg("A one! No points this turn."))
            return self.end_turn(replace(state, turn_total=0)), lost
        total = state.turn_total + value
        said = msg("{points}, makes {total}.", points=value, total=total) if state.turn_total else f"{value}."
        return replace(state, turn_total=total), Effect(value, words=said)

    def luck(self, state: State, values: tuple[int, ...]) -> float:
        return (-state.turn_total if values == (1,) else values[0]) - pig.roll_worth(state.turn_total)

    def advice(self, state: State) -> Advice:
        worth = pig.roll_worth(state.turn_total)
        best, why = stop_ends_game(state.seat, self.end_turn(state).winners) or better_move(worth)
        if not state.rolls:
            best, why = None, ""
        risk = msg("{chance} chance to lose the turn.", chance=percent(1 / 6))
        return Advice(joined([risk, worth_of_roll(worth, another=state.rolls > 0), why]), worth, 1 / 6, best)

    def odds(self, players: int) -> Odds:
        return pig.report(self.goal)
